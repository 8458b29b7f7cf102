package repl

import (
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// declaring returns a REPL with no engine, which knows some declarations.
func declaring(t *testing.T, texts ...string) *repl {
	r := &repl{image: jdktest.Image(t), pending: &pendingInput{}}
	r.state = newState(newCompiler(modules.Config{System: modules.Image{Image: r.image}}))
	for _, text := range texts {
		text, nodes, _ := syntax.ParseSnippet(text)
		s := newSnippet(text, nodes[0])
		u := r.newUpdate(s, nil)
		if problems := u.plan(); problems != nil {
			t.Fatal(text, problems)
		}
		u.commit()
		r.accept(s)
	}
	return r
}

func TestCompletion(t *testing.T) {
	r := declaring(t, "import module java.base", "import static java.lang.Math.*", "List<String> names", "int[] numbers",
		"class Box { private int secret; int size; static int count; }", "Box makeBox() { return null; }")
	for line, want := range map[string]string{
		"nam":                             "names",
		"1 + makeB":                       "makeBox()",
		"makeBox().s":                     "size",
		"Box.c":                           "class count",
		"numbers.le":                      "length",
		"names.get(0).toUpp":              "toUpperCase(",
		"names.stream().map(s -> s.isB":   "isBlank()",
		"names.stream().map(String::isB":  "isBlank",
		"System.out.println(names.isE":    "isEmpty()",
		"int n = \"a\".leng":              "length()",
		"for (int i = 0; i < names.si":    "size()",
		"if (names.isE":                   "isEmpty()",
		"void f(Path path) { pat":         "path",
		"void f(Path path) { path.getFil": "getFileName() getFileSystem()",
		"class C { int own; { this.o":     "own",
		"Map.En":                          "Entry",
		"new ConcurrentHashM":             "ConcurrentHashMap",
		"cbr":                             "cbrt(",
		"import java.sq":                  "sql.",
		"import java.sql.ResultSetM":      "ResultSetMetaData",
		"import static java.util.List.co": "copyOf",
		"java.util.concurrent.atom":       "atomic.",
		"import jdk.inter":                "",
		"\"nam":                           "",
		"/v":                              "/vars ",
		"/drop nu":                        "numbers",
		"/open testdata/red":              "testdata/redefinition.jsh testdata/redefinition.out",
	} {
		if _, got := r.complete(line); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	r.pending.add("int f(BitSet bits) {")
	if _, got := r.complete("  return bits.card"); !slices.Equal(got, []string{"cardinality()"}) {
		t.Errorf("on a second line: got %q", got)
	}
}
