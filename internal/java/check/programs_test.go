package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// program is one section of a file in testdata/programs: a header `-- Name.java --`, the source, and for each of
// javac's errors and warnings a line `! LINE severity: headline`.
type program struct {
	name, source string
	want         []string
}

func readPrograms(t testing.TB) (programs []*program) {
	t.Helper()
	files, _ := filepath.Glob("testdata/programs/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var p *program
		for line := range strings.Lines(string(text)) {
			if name, ok := strings.CutPrefix(line, "-- "); ok {
				p = &program{name: strings.TrimSuffix(name, " --\n")}
				programs = append(programs, p)
			} else if want, ok := strings.CutPrefix(line, "! "); ok {
				p.want = append(p.want, strings.TrimSpace(want))
			} else {
				p.source += line
			}
		}
	}
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	return programs
}

// diagnose takes a file through the parser and, if it has no syntax errors, the checker.
func diagnose(graph *modules.Graph, name, source string) []diag.Diagnostic {
	diags := diag.NewList(diag.NewSource(name, source))
	if file := syntax.Parse(diags); diags.Errors() == 0 {
		Declare(Config{Modules: graph, Lint: diag.Enabled([]string{"all"})}, []Unit{{File: file, Diags: diags}}).Check(0)
	}
	return diags.All()
}

// TestPrograms compares warnings only for the programs that have no errors.
func TestPrograms(t *testing.T) {
	graph := plainGraph(t)
	for _, p := range readPrograms(t) {
		found := diagnose(graph, p.name, p.source)
		rejected := slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
		var got []string
		for _, d := range found {
			if headline, _, _ := strings.Cut(d.Message, "\n"); d.Severity == diag.Error || !rejected {
				got = append(got, fmt.Sprintf("%d %s: %s", d.Source.Line(d.Pos), d.Severity, headline))
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(p.want))) {
			t.Errorf("%s: got\n%s\nwant\n%s", p.name, strings.Join(got, "\n"), strings.Join(p.want, "\n"))
		}
	}
}

func FuzzCheck(f *testing.F) {
	graph := plainGraph(f)
	for _, p := range readPrograms(f) {
		f.Add(p.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, d := range diagnose(graph, "T.java", source) {
			if text := d.String(); strings.Contains(text, "%!") && !strings.Contains(source, "%") {
				t.Errorf("badly formatted: %s", text)
			}
		}
	})
}
