package main

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	screenshots = flag.String("explain.screenshots", "", "a folder for pictures of the pages that TestExplainPage opens")
	otherPage   = flag.String("explain.page", "", "a page for TestExplainPage to open too, and to say how long that took")
)

// expect requires that an expression's value matches each pattern.
func (b *browser) expect(expression string, patterns ...string) {
	b.t.Helper()
	requireMatches(b.t, b.evaluate(expression), patterns...)
}

func litIn(pane string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("#%s .lit")].map(row => row.textContent).join("\n")`, pane)
}

// checkLooks tries a laptop and a phone, in light and dark.
func (b *browser) checkLooks(name string) {
	b.t.Helper()
	for _, width := range []int{390, 1366} {
		for scheme, paper := range map[string]string{"light": `255, 255, 255`, "dark": `13, 17, 23`} {
			b.look(width, 768, scheme)
			b.expect("getComputedStyle(document.body).backgroundColor", paper)
			b.expect("document.documentElement.scrollWidth <= innerWidth", "true")
			if *screenshots != "" {
				picture, err := base64.StdEncoding.DecodeString(b.call("Page.captureScreenshot", object{"captureBeyondViewport": true})["data"].(string))
				requireNoError(b.t, err)
				requireNoError(b.t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), picture, 0o644))
			}
		}
	}
}

func TestExplainPage(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.look(1366, 768, "light")

	page, _, _ := explainPage(t, inRepo(t, "examples")[0], "--method", "Collatz", "-Xbatch", "Collatz.java")
	b.open(page)
	b.tabTo("method")
	for range 3 {
		if !strings.Contains(b.evaluate(`$("method").value`), "steps") {
			b.press("ArrowDown")
		}
	}
	b.tabTo("forward")
	b.press("Enter", "Enter", "Enter", "Enter")
	b.expect(`$("frame").textContent`, `Step 5 of \d+, before4: lcmp`, `top last:6L1L`, `n = 6Lsteps = 0`)
	b.tabTo("step")
	b.press("End")
	b.expect(`$("frame").textContent`, `ireturn`, `top last:8Live`, `The call returns`)
	b.tabTo("kind")
	b.press("ArrowDown")
	b.expect(`$("moments").textContent`, `LoadCollatz by the loader`)
	b.evaluate(`$("kind").value = "", showTimeline(), $("method").focus()`)
	b.tabTo("source")
	b.press("Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown")
	for pane, pattern := range map[string]string{
		"source": `^ +n = 3 \* n \+ 1;$`, "tokens": `literal 3`, "tree": `Binary \*`, "types": `3 \* n : long`, "bytecode": `lmul`,
	} {
		b.expect(litIn(pane), pattern)
	}
	if compiles() {
		b.expect(litIn("graph"), `Add`)
		b.expect(litIn("asm"), `add`)
	}
	b.expect(`$("route").querySelector("svg").textContent`, `Java`, `Bytecode`)
	b.checkLooks("collatz")

	page, _, _ = explainPage(t, inRepo(t, "examples")[0], "Mistakes.java")
	b.open(page)
	b.expect(`$("errors").textContent`, `The parser`, `';' expected`)
	b.expect(litIn("source"), `println\(answer\)`)
	b.checkLooks("mistakes")

	dir := t.TempDir()
	const markup = `</script><img src=x onerror=window.ran=1><!-- /*script*/`
	writeFiles(t, dir, map[string]string{"<b>Markup.java": "class Markup {\r\n  public static void main(String[] args) {\r\n" +
		"    String text = \"" + markup + "\";\r\n    System.out.println(text);\r\n  }\r\n}\r\n"})
	page, _, _ = explainPage(t, dir, "--method", "main", "<b>Markup.java")
	b.open(page)
	b.evaluate("showStep(1)")
	for _, id := range []string{"source", "bytecode", "frame"} {
		b.expect(fmt.Sprintf("$(%q).textContent.includes(%q)", id, markup), "true")
	}
	b.expect(`[$("program").textContent, document.images.length, window.ran]`, `^<b>Markup.java,0,$`)

	writeFiles(t, dir, map[string]string{"long.qs": strings.Repeat("+a\n", 4000) + "-4000\n"})
	page, _, _ = explainPage(t, dir, "-Xint", "--method", "main", "long.qs")
	b.open(page)
	b.tabTo("source")
	b.press("End")
	b.expect(litIn("source")+"+"+litIn("bytecode"), `^-4000.*int 4000`)
	b.expect(`$("bytecode").firstChild.textContent`, `^6,003 rows before$`)
	b.evaluate(`$("bytecode").querySelector("button").click()`)
	b.expect(`$("bytecode").firstChild.textContent + $("bytecode").lastChild.textContent`, `^5,002 rows before1,001 rows after$`)

	if *otherPage != "" {
		b.open(*otherPage)
		t.Logf("opened in %s ms", b.evaluate(`performance.getEntriesByType("navigation")[0].loadEventStart`))
		b.checkLooks("other")
	}
	if b.faults != nil {
		t.Errorf("the pages had faults:\n%s", strings.Join(b.faults, "\n"))
	}
}
