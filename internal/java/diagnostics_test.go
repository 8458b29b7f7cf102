package java

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestWarnings(t *testing.T) {
	inFolder(t, map[string]string{
		"A.java": "class A { strictfp void m(java.util.List l) { l.add(new java.util.Date(1, 2, 3)); System.runFinalization(); } }",
		"B.java": "class B { Object o = new java.util.Date(1, 2, 3); }",
	})
	const (
		notes   = "Note: A.java uses or overrides a deprecated API.|Note: A.java uses unchecked or unsafe operations."
		removal = "[removal]|"
	)
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"A.java", 0, "[strictfp]|" + removal + notes + "|2 warnings"},
		{"-nowarn A.java", 0, removal + notes + "|1 warning"},
		{"-Xlint:unchekced B.java", 2, ""},
		{"-Werror B.java", 0, "Note: B.java uses or overrides a deprecated API."},
		{"-Werror -deprecation B.java", 1, "[deprecation]|1 error|1 warning"},
		{"-Xlint:all,-strictfp,-removal A.java", 0, "[rawtypes]|[unchecked]|[deprecation]|" +
			"Note: A.java uses or overrides a deprecated API that is marked for removal.|3 warnings"},
		{"-Xlint:none,unchecked,removal A.java B.java", 0, "[unchecked]|" + removal +
			"Note: Some input files use or override a deprecated API.|2 warnings"},
	} {
		status, output := javac(t, strings.Fields(test.args)...)
		got := strings.Join(regexp.MustCompile(`(?m)\[[a-z]+\]|^Note: .* uses? .*|^\d+ \w+$`).FindAllString(output, -1), "|")
		if status != test.status || got != test.want {
			t.Errorf("%s: status %d\n got %s\nwant %s", test.args, status, got, test.want)
		}
	}
}

func TestMissingSupertype(t *testing.T) {
	inFolder(t, map[string]string{
		"lib/Lib.java": "class Base { void m() { } } class Lib extends Base { }",
		"Use.java":     "class Use { void m(Lib lib) { lib.m(); lib.m(); } }",
	})
	mustCompile(t, "-d", "classes", "lib/Lib.java")
	if err := os.Remove("classes/Base.class"); err != nil {
		t.Fatal(err)
	}
	_, output := javac(t, "-cp", "classes", "Use.java")
	if !strings.HasPrefix(output, "Use.java:1: error: cannot access Base\n") || !strings.HasSuffix(output, "Base not found\n1 error\n") {
		t.Error(output)
	}
}
