package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// randomQuip returns programs end to end, each of which starts by emptying the string, and what they print.
func randomQuip(seed uint64, programs int) (source, output string) {
	random := rand.New(rand.NewPCG(seed, 0))
	pieces := []string{"a", "p", " ", "\t", "#", `"`, "'", "`", `\`, `\u0041`, "${x}", "%s", "%%", "</script>", "\x01", "é", "e\u0301",
		"世", "\u2028", "\uFEFF", "\uFFFD", "😀", "👍🏽", "👩‍💻", "🇳🇱"}
	var lines, printed strings.Builder
	for range programs {
		var text []rune
		lines.WriteString("-9999999999\n")
		for range random.IntN(40) {
			switch random.IntN(8) {
			case 0, 1, 2:
				more := ""
				for range random.IntN(5) {
					more += pieces[random.IntN(len(pieces))]
				}
				text = append(text, []rune(more)...)
				fmt.Fprintf(&lines, "+%s\n", more)
			case 3, 4:
				count := random.IntN(6)
				text = text[:max(0, len(text)-count)]
				fmt.Fprintf(&lines, "-%d\n", count)
			case 5, 6:
				lines.WriteString("print\n")
				printed.WriteString(string(text) + "\n")
			default:
				lines.WriteString("\n# +nothing\n")
			}
		}
	}
	return lines.String(), printed.String()
}

func TestQuipRoutesAgree(t *testing.T) {
	// Together they pass every 16-bit limit of a class file: code, constants, the length of one, and line numbers.
	source, want := randomQuip(1, 4000)
	long := "x" + strings.Repeat("😀", 50_000)
	source, want = source+"-9999999999\n+"+long+"é\n-1\np\n", want+long+"\n"
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "my prog.qs"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	check := func(t *testing.T, got outcome) {
		t.Helper()
		if got != (outcome{stdout: want}) {
			t.Errorf("exits %d with %d bytes, want %d: %s", got.status, len(got.stdout), len(want), got.stderr)
		}
	}
	t.Run("interpreted", func(t *testing.T) { check(t, runCommand(t, dir, "quip", "my prog.qs")) })
	for _, way := range []string{"--compile", "--optimise"} {
		t.Run(way, func(t *testing.T) { check(t, runCommand(t, dir, "quip", "--offline", way, "my prog.qs")) })
		t.Run(way+" to class", func(t *testing.T) {
			mustRun(t, dir, "quip", way, "--to", "class", "my prog.qs")
			check(t, bromo(t, dir, "-Dstdout.encoding=US-ASCII", "my_prog"))
		})
		t.Run(way+" to js", func(t *testing.T) {
			node, err := exec.LookPath("node")
			if err != nil {
				t.Skip(err)
			}
			mustRun(t, dir, "quip", way, "--to", "js", "my prog.qs")
			check(t, runApp(t, node, nil, filepath.Join(dir, "my_prog.js")))
		})
	}
}

func TestQuipExamples(t *testing.T) {
	dir := inRepo(t, "examples/quip")[0]
	const fault = "Error: broken.qs: line 4: a line starts with +, -, p or #, not \"o\"\n"
	for line, want := range map[string]outcome{
		"hello.qs":                         {stdout: "Hello, world\nHello, \"QuipScript\" 🎉\n"},
		"broken.qs":                        {"So far, so good\n", fault, 1},
		"broken.qs --compile":              {"", fault, 1},
		"hello.qs --optimise --to js -o -": {stdout: `console.log("Hello, world");` + "\n" + `console.log("Hello, \"QuipScript\" 🎉");` + "\n"},
		"hello.qs --to c":                  {"", "Error: to write a file, give --to class or --to js\n", 1},
	} {
		if got := runCommand(t, dir, append([]string{"quip"}, strings.Fields(line)...)...); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
