//go:build linux

package compare

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/launch/options"
)

// compareScript compares three routes of a shell script that stands in for bromo. It has the route in $route.
func compareScript(t *testing.T, script string, adjust func(*Request)) *Report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vm")
	const opening = `#!/bin/sh
[ "$BROMO_DRY_RUN" ] && exit
[ "$BROMO_JIT" ] && echo "compiled 2 methods in 1.250 s" >&2 && exit
case "$*" in *-Xint*) route=interpreter;; *StopAt*) route=baseline;; *) route=tiered;; esac
`
	opts, err := options.Parse([]string{"Main"}, func(string) string { return "" })
	if err == nil {
		err = os.WriteFile(path, []byte(opening+script), 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	request := Request{
		Options: opts, Routes: []Route{Interpreter, Baseline, Tiered, Java}, Bromo: path, Java: path + "-missing", Runs: 2,
		Timeout: time.Minute, Stdin: strings.NewReader(""), Environment: os.Environ(), Progress: io.Discard,
	}
	if adjust != nil {
		adjust(&request)
	}
	report, err := Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestVerdicts(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		script string
		agree  bool
		says   string
	}{
		{`echo same`, true, "java skipped: there is no "},
		{`echo Error: no >&2; exit 3`, true, `exits with status 3, and its standard error has "Error: no"`},
		{`exit 3`, true, "exits with status 3.\n"},
		{`echo $route >&2`, true, `baseline agrees: but against interpreter, standard error has "baseline" at line 1, not "interpreter"`},
		{`echo a; [ $route = interpreter ] && echo b || echo c`, false, `interpreter differs: against baseline, the output has "b" at line 2, not "c"`},
		{`[ $route = tiered ] || echo a`, false, `tiered differs: against interpreter, the output ends before line 1, "a"`},
		{`[ $route = tiered ] && printf a || echo a`, false, "differs at its end, with 1 bytes against 2"},
		{`[ $route != tiered ]`, false, "the exit status is 1, not 0"},
		{`echo $route > result`, false, `the file "result" is not the same`},
		{`echo $$`, false, "tiered varies: its own runs differ"},
		{`[ $route != baseline ] || kill -9 $$`, false, "baseline failed: ended by signal: killed"},
	} {
		if report := compareScript(t, test.script, nil); report.Agree != test.agree || !strings.Contains(report.String(), test.says) {
			t.Errorf("%s: want %s in\n%s", test.script, test.says, report)
		}
	}
}

func TestTimeoutEndsARoute(t *testing.T) {
	report := compareScript(t, "sleep 600", func(r *Request) { r.Timeout, r.Routes = 100*time.Millisecond, []Route{Tiered} })
	if got := report.Routes[0]; report.Agree || got.Verdict != Failed || got.Total != nil || !strings.Contains(got.Detail, "stopped after 100ms") {
		t.Error(report)
	}
}

func TestEachRunHasTheSameFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("log", []byte("old\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	report := compareScript(t, "echo new >> log; cat log; mkdir made", nil)
	kept, _ := os.ReadFile("log")
	if got := report.Routes[2]; !report.Agree || *got.ExitStatus != 0 || got.Printed[len(got.Printed)-1].Count != 2 || string(kept) != "old\n" {
		t.Errorf("the log has %q after\n%s", kept, report)
	}
	compareScript(t, "echo new >> log", func(r *Request) { r.InPlace, r.Routes = true, []Route{Interpreter} })
	if kept, _ = os.ReadFile("log"); string(kept) != "old\nnew\nnew\n" {
		t.Errorf("in place, the log has %q", kept)
	}
}

func TestEachRunHasTheSameInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	const lines = 100_000
	input := io.MultiReader(strings.NewReader(strings.Repeat("line\n", lines)), silent) // which never ends
	report := compareScript(t, "[ $route = interpreter ] || head -n 100000", func(r *Request) { r.Stdin = input })
	for _, got := range report.Routes[1:3] {
		if got.Verdict != Agrees || got.Printed[len(got.Printed)-1].Count != lines || *got.JIT != 1250 {
			t.Error(report)
		}
	}
}

func TestOptionsWorkFromAnyFolder(t *testing.T) {
	t.Chdir("/")
	opts, err := options.Parse(strings.Fields("-Xmx64m -p a:b --patch-module m=c -Xbootclasspath/a:d -Dx=e -m m"), func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	got, err := portableOptions(opts)
	if want := strings.Fields("-Xmx64m --module-path=/a:/b --patch-module=m=/c -Xbootclasspath/a:/d -Dx=e"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCurveStaysSmall(t *testing.T) {
	var c curve
	for i := range 100_000 {
		c.add(Milliseconds(i), 1)
	}
	points := c.points()
	if n := len(points); n > mostPoints || n < mostPoints/2 || points[0] != (Point{0, 1}) || points[n-1] != (Point{99_999, 100_000}) {
		t.Error(points)
	}
}

func TestPlot(t *testing.T) {
	var out strings.Builder
	compilationsPlot([]*Result{{Route: Tiered, Compiled: []Point{{63, 12}}}, {Route: Interpreter}}).draw(&out)
	for _, want := range []string{"12 |" + strings.Repeat(" ", 61) + "ttt\n", " 0 |ttt\n", "63 ms\n", "  t tiered, * several"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in%s", want, &out)
		}
	}
}
