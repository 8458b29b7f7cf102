package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// checkText checks one file, which must parse.
func checkText(t *testing.T, name, text string) (*types.Info, *diag.List) {
	t.Helper()
	diags := diag.NewList(diag.NewSource(name, text))
	file := syntax.Parse(diags)
	if diags.Errors() > 0 {
		t.Fatal(diags.All())
	}
	return Declare(Config{Modules: plainGraph(t)}, []Unit{{File: file, Diags: diags}}).Check(0), diags
}

// TestSources compares what the checker finds with the comments in the sources. `// ERROR` gives javac's headline
// for that line, and `// TYPE` and `// CONST` the type and the value of the last variable declared on it.
func TestSources(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.java")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			info, diags := checkText(t, name, string(text))
			errors, vars := map[int]string{}, map[int]*types.Var{}
			for _, d := range diags.All() {
				if headline, _, _ := strings.Cut(d.Message, "\n"); d.Severity == diag.Error {
					errors[d.Source.Line(d.Pos)] += headline
				}
			}
			syntax.Inspect(info.File, func(n syntax.Node) bool {
				if decl, ok := n.(*syntax.VarDecl); ok && decl.Init != nil {
					vars[diags.Source.Line(decl.Pos)] = info.VarOf(decl)
				}
				return true
			})
			for i, line := range strings.Split(string(text), "\n") {
				expect := func(marker string, got func() any) {
					if _, want, ok := strings.Cut(line, marker); ok && fmt.Sprint(got()) != want {
						t.Errorf("%s:%d: got %v, want %s", name, i+1, got(), want)
					}
				}
				if _, want, _ := strings.Cut(line, "// ERROR "); errors[i+1] != want {
					t.Errorf("%s:%d: got error %q, want %q", name, i+1, errors[i+1], want)
				}
				expect("// TYPE ", func() any { return vars[i+1].Type })
				expect("// CONST ", func() any { return vars[i+1].Const })
			}
		})
	}
}

func TestHints(t *testing.T) {
	for code, want := range map[string]string{
		`int total = 0; totl++;`:        "did you mean 'total'?",
		`"".lnegth();`:                  "did you mean 'length'?",
		`string s;`:                     "did you mean 'String'?",
		`Strnig s;`:                     "did you mean 'String'?",
		`system.out.println();`:         "did you mean 'System'?",
		`Runnable r = ""::trin;`:        "did you mean 'trim'?",
		`Scanner s;`:                    "add 'import java.util.Scanner;'",
		`for (int i = 0; ; ) {} i = 1;`: "'i' is declared on line 1, in a scope that has ended",
	} {
		_, diags := checkText(t, "A.java", "class A { void m() { "+code+" } }")
		if all := diags.All(); len(all) != 1 || !strings.HasSuffix(all[0].Message, "\n  hint: "+want) {
			t.Errorf("%s: got %v, want the hint %q", code, all, want)
		}
	}
}

// Checking each level again for each overload would take 2^100 steps.
func TestNestingIsNotExponential(t *testing.T) {
	const depth = 100
	for _, level := range []string{"f(() -> ", "id(", "g(x%d -> "} {
		var nest strings.Builder
		for i := range depth {
			nest.WriteString(strings.Replace(level, "%d", strconv.Itoa(i), 1))
		}
		_, diags := checkText(t, "A.java", `import java.util.function.*;
			class A {
				<T> T id(T x) { return x; }
				<T> T f(Supplier<T> s) { return null; }
				int f(IntSupplier s) { return 0; }
				<T> T g(Function<String, T> s) { return null; }
				String s = `+nest.String()+`""`+strings.Repeat(")", depth)+`;
			}`)
		if diags.Errors() > 0 {
			t.Errorf("%s: %v", level, diags.All())
		}
	}
}

func TestClassNames(t *testing.T) {
	info, _ := checkText(t, "A.java", `package p;
		class A {
			void m() { class L { class M {} } new Object() { Object o = new Object() {}; }; }
			void n() { class L {} }
			enum E { X {} }
		}`)
	var names []string
	for _, k := range info.Classes {
		names = append(names, k.Name)
	}
	if got, want := strings.Join(names, " "), "p/A p/A$1L p/A$1L$M p/A$1 p/A$1$1 p/A$2L p/A$E p/A$E$1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// plainGraph has the JDK's modules and no others.
func plainGraph(t testing.TB) *modules.Graph {
	return modules.New(modules.Config{System: modules.Image{Image: jdktest.Image(t)}})
}
