package syntax

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

func parse(text string) (*File, *diag.List) {
	diags := diag.NewList(diag.NewSource("T.java", text))
	return Parse(diags), diags
}

// outline lists the nodes under n in the order of a walk.
func outline(n Node) string {
	var words []string
	Inspect(n, func(n Node) bool {
		switch n := n.(type) {
		case *Ident:
			words = append(words, n.Name)
		case *Binary:
			words = append(words, n.Op.String())
		case *Literal:
			words = append(words, fmt.Sprintf("%d/%g/%q", n.Int, n.Float, n.Text))
		default:
			words = append(words, strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax."))
		}
		return true
	})
	return strings.Join(words, " ")
}

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		"a + b * c - d":                        "- + a * b c d",
		"(a) - b":                              "- Paren a b",
		"(int) -b":                             "Cast Primitive Unary b",
		"(A & B) () -> c":                      "Cast IntersectionType A B Lambda c",
		"f(a < b, c > d)":                      "Call f < a b > c d",
		"(a < b ? c > d : e)":                  "Paren Conditional < a b > c d e",
		"(a < b & c > d)":                      "Paren & < a b > c d",
		"A<B<c>>::new":                         "MethodRef TypeApply A TypeApply B c",
		"a[].class":                            "ClassLit ArrayType a",
		"a instanceof R(var x, _)":             "InstanceOf a RecordPattern R TypePattern VarDecl AnyPattern",
		"-2147483648":                          `-2147483648/0/""`,
		"0xFFFF_FFFF":                          `-1/0/""`,
		"0x1.8p1f":                             `0/3/""`,
		`\u0061\uuu0062 + größe`:               "+ ab größe",
		`"\0\101\\u0041\ud800"`:                `0/0/"\xc0\x80A\\u0041\xed\xa0\x80"`,
		"\"\"\"\r\n  a \r\n   b\\\r\n  \"\"\"": `0/0/"a\n b"`,
		"switch (a) { case B b when c -> d; }": "SwitchExpr Paren a Case TypePattern VarDecl B c Yield d",
	} {
		file, diags := parse("\uFEFFclass T { Object o = " + source + "; }")
		if diags.Errors() > 0 {
			t.Errorf("%s: %v", source, diags.All())
		} else if got := outline(file.Classes[0].Members[0].(*VarDecl).Init); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestCompactFileStartsWithBoundedMethod(t *testing.T) {
	file, diags := parse("<T extends A & B<T>, U> T f(T t) { return t; }")
	if diags.Errors() > 0 || !file.Classes[0].Implicit {
		t.Errorf("not a compact file: %v", diags.All())
	}
}

func TestErrors(t *testing.T) {
	for body, want := range map[string]string{
		"int a = 1\nint b = 2\n": "1: ';' expected; 2: ';' expected",
		"f(\"a);\ng();":          "1: unclosed string literal",
		"int a = 2147483648;":    "1: integer number too large",
		"a + 1;":                 "1: not a statement",
		"f(a;":                   "1: ')' or ',' expected",
		"if (a) {":               "1: reached end of file while parsing",
		"try { }":                "1: 'try' without 'catch', 'finally' or resource declarations",
		`f("\q");`:               "1: illegal escape character",
		"a = 1" + strings.Repeat("+1", MaxChain+1): "1: expression is too long (the limit is 100000 operators)",
		strings.Repeat("{", 2000):                  "1: code is nested too deeply (the limit is 1000 levels)",
	} {
		_, diags := parse("class T { void m() { " + body + " } }")
		var got []string
		for _, d := range diags.All() {
			got = append(got, fmt.Sprintf("%d: %s", d.Source.Line(d.Pos), d.Message))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%.40s:\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestRendering(t *testing.T) {
	_, diags := parse("class T {\r\n\tint é = 1\r\n}")
	if got, want := diags.All()[0].String(), "T.java:2: error: ';' expected\n\tint é = 1\n\t         ^\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// TestCorpus parses every source file under the folder that BROMO_JAVA_SOURCES names, such as an unpacked src.zip.
func TestCorpus(t *testing.T) {
	root := os.Getenv("BROMO_JAVA_SOURCES")
	if root == "" {
		t.Skip("BROMO_JAVA_SOURCES is not set")
	}
	var parser Parser
	files := 0
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".java") {
			return err
		}
		text, err := os.ReadFile(path)
		diags := diag.NewList(diag.NewSource(path, string(text)))
		if parser.Parse(diags); diags.Errors() > 0 {
			t.Error(diags.All()[0])
		}
		files++
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d files", files)
}

func FuzzParse(f *testing.F) {
	f.Add(`package a; import b.*; @A(x = {1}) sealed class C<T extends U> permits D { enum E { A { }, B(1) } }`)
	f.Add(`void main() { for (var x : y) switch (x) { case R(int a) when a > 0 -> f(() -> '\u0041', """` + "\n" + `"""); } }`)
	f.Add(`open module a.b { requires transitive c; provides d.E with f.G; }`)
	f.Fuzz(func(t *testing.T, text string) {
		file, diags := parse(text)
		for _, d := range diags.All() {
			_ = d.String()
		}
		Inspect(file, func(n Node) bool {
			if id := n.Head().ID; id < 1 || int(id) >= file.NodeCount {
				t.Fatalf("%T has id %d of %d", n, id, file.NodeCount)
			}
			return true
		})
	})
}
