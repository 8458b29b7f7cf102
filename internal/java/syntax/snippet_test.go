package syntax

import (
	"strings"
	"testing"
)

func TestSplitSnippets(t *testing.T) {
	for text, want := range map[string]string{ // snippets end in |, and the rest follows
		"int a = 1; a + 1 // b": "int a = 1;|a + 1|",
		"class A {} ;; f()":     "class A {}|f()|",
		"a; if (a)":             "a;|if (a)",
		"int f()":               "int f()",
		"int a = 1,":            "int a = 1,",
		"1 +":                   "1 +",
		"try {}":                "try {}",
		"a; /* b":               "a;|/* b",
		"f(\"a)":                "f(\"a)|",
		"a; 1 +* 2; b":          "a;|1 +* 2; b|",
		"}":                     "}|",
	} {
		snippets, rest := SplitSnippets(text)
		if got := strings.Join(append(snippets, rest), "|"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSwitchSnippets(t *testing.T) {
	for text, isExpr := range map[string]bool{
		"switch (a) { case 1 -> b; default -> 2; }":                  true,
		"switch (a) { default: yield f(); }":                         true,
		"switch (a) { case 1 -> f(); default -> b++; }":              false,
		"switch (a) { default -> f(switch (b) { default -> 1; }); }": false,
	} {
		_, nodes, errors := ParseSnippet(text)
		if _, got := lastOf(nodes).(*ExprStmt); errors != nil || got != isExpr {
			t.Errorf("%s: got %T and %v", text, lastOf(nodes), errors)
		}
	}
}

func FuzzSnippets(f *testing.F) {
	f.Add("import a.b; int[] x = {1}, y; <T> T f(T t) { return t; } try {} finally {} x -> \"\"\"\n\"\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		snippets, rest := SplitSnippets(text)
		for _, snippet := range snippets {
			if _, nodes, errors := ParseSnippet(snippet); nodes == nil && errors == nil {
				t.Errorf("%q is neither parsed nor refused", snippet)
			}
		}
		if !strings.HasSuffix(text, rest) {
			t.Errorf("the rest is %q", rest)
		}
	})
}
