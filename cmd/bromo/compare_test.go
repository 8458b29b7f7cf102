package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/compare"
)

func TestCompareMeasuresEveryRoute(t *testing.T) {
	got := mustRun(t, inRepo(t, "examples/compare")[0], "compare", "--json", "--runs", "1", "--offline", "Rounds.java", "6")
	var report compare.Report
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || !report.Agree || len(report.Routes) != 6 || report.Source == nil {
		t.Fatalf("%v in %s", err, got.stdout)
	}
	for _, r := range report.Routes {
		if r.Verdict == compare.Skipped {
			continue
		}
		worksAhead := r.Route == compare.Cached || r.Route == compare.Built
		compiles := r.Route != compare.Interpreter
		if *r.StartUp <= 0 || *r.Total <= 0 || r.PeakMemory <= 0 || r.Printed[len(r.Printed)-1].Count != 6 ||
			(r.Ahead != nil) != worksAhead || (r.JIT != nil) != compiles || (r.Compiled != nil) != (compiles && !worksAhead) {
			t.Errorf("%+v\n%s", r, report.Notes)
		}
	}
}

func TestCompareCommandLine(t *testing.T) {
	dir := inRepo(t, "examples/quip")[0]
	for line, want := range map[string]outcome{
		"--routes=interpreter,tiered --runs 1 hello.qs": {"The routes that ran agree.\n", "Measuring tiered", 0},
		"--routes tiered Missing":                       {"starting failed: status 1: Error: Could not find or load main class Missing", "", 1},
		"broken.qs":                                     {"", "broken.qs: line 4:", 1},
		"--routes fast hello.qs":                        {"", `there is no route "fast"`, 1},
		"-Xint hello.qs":                                {"", "leave out -Xint", 1},
		"--java ./none hello.qs":                        {"", "--java: ", 1},
		"--runs many hello.qs":                          {"", `--runs cannot be "many"`, 1},
		"--json":                                        {"", "needs a program", 1},
		"--help":                                        {compareUsage, "", 0},
	} {
		got := runCommand(t, dir, append([]string{"compare"}, strings.Fields(line)...)...)
		if got.status != want.status || !strings.Contains(got.stdout, want.stdout) || !strings.Contains(got.stderr, want.stderr) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestCompareFindsWhatIsBesideASource(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"lib/Lib.java":  `public class Lib { public static int one() { return 1; } }`,
		"src/data.txt":  "x",
		"src/Main.java": `void main() throws Exception { System.exit(Lib.one() + getClass().getResourceAsStream("data.txt").read()); }`,
	})
	mustRun(t, dir, "compile", "-d", ".", "lib/Lib.java")
	got := mustRun(t, dir, "compare", "-ea", "--json", "--routes", "tiered", "--runs", "1", "src/Main.java")
	requireMatches(t, got.stdout, `"exit_status":121\b`)
}

func TestDryRunOfSourceRunsNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "Main.java"), []byte(`void main() { IO.println("ran"); }`), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := bromo(t, dir, "--dry-run", "Main.java"); got != (outcome{}) {
		t.Errorf("got %+v", got)
	}
}
