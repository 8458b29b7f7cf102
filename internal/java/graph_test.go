package java

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func TestModule(t *testing.T) {
	inFolder(t, map[string]string{
		"module-info.java": `import p.Main; @Deprecated module m { requires java.logging; exports p; uses Runnable; provides Runnable with Main; }`,
		"p/Main.java": `package p; public class Main implements Runnable {
			public void run() { System.out.println(getClass().getModule()); }
			public static void main(String[] a) { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); } }`,
	})
	mustCompile(t, "-d", "out", "module-info.java", "p/Main.java")
	if got := hotSpot(t, "-p", "out", "-m", "m/p.Main"); got != "module m\n" {
		t.Errorf("got %q", got)
	}
}

// library has two modules in a tree, of which lib passes java.logging on and keeps a package for app.
func library() map[string]string {
	return map[string]string{
		"src/lib/main/module-info.java": `module lib { requires transitive java.logging; exports open; exports friendly to app; }`,
		"src/lib/main/open/A.java":      `package open; public class A { public static int n() { return closed.C.N; } }`,
		"src/lib/main/friendly/B.java":  `package friendly; public class B {}`,
		"src/lib/main/closed/C.java":    `package closed; public class C { public static int N = 7; }`,
		"src/app/main/module-info.java": `module app { requires lib; }`,
		"src/app/main/app/Main.java": `package app; import module lib;
			class Main { Logger l; B b; void main() { IO.println(A.n() + " " + Main.class.getModule().getDescriptor().toNameAndVersion()); } }`,
	}
}

func TestModuleSourcePath(t *testing.T) {
	inFolder(t, library())
	mustCompile(t, "-d", "out", "--module-source-path", "src/*/{main,test}", "--module-version", "1.2", "-m", "app")
	if got := hotSpot(t, "-p", "out", "-m", "app/app.Main"); got != "7 app@1.2\n" {
		t.Errorf("got %q", got)
	}
}

// writeJar packs files from the working folder, under other names.
func writeJar(t *testing.T, path, manifest string, files map[string]string) {
	t.Helper()
	var content bytes.Buffer
	jar := zip.NewWriter(&content)
	add := func(name string, data []byte) error {
		w, err := jar.Create(name)
		if err == nil {
			_, err = io.Copy(w, bytes.NewReader(data))
		}
		return err
	}
	err := add("META-INF/MANIFEST.MF", []byte(manifest))
	for name, file := range files {
		data, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, add(name, data))
	}
	if err := errors.Join(err, jar.Close(), os.WriteFile(path, content.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestVisibility(t *testing.T) {
	inFolder(t, library())
	mustCompile(t, "-d", "mods", "--module-source-path", "src/*/main", "-m", "lib")
	closed := map[string]string{"closed/C.class": "mods/lib/closed/C.class"}
	writeJar(t, "some_tool-1.0.jar", "", closed)
	writeJar(t, "named.jar", "Automatic-Module-Name: org.\r\n named\r\n", closed)
	writeJar(t, "index.jar", "Class-Path: named.jar\n", nil)
	writeJar(t, "multi.jar", "Multi-Release: true\n", map[string]string{"META-INF/versions/17/closed/C.class": "mods/lib/closed/C.class"})
	for _, test := range []struct{ options, directives, uses, want string }{
		{"-p mods", "requires lib;", "open.A", ""},
		{"-p mods", "requires lib;", "java.util.logging.Level", ""},
		{"-p mods", "", "open.A", "(package open is declared in module lib, but module m does not read it)"},
		{"-p mods --add-modules lib --add-reads m=lib", "", "open.A", ""},
		{"-p mods", "requires lib;", "friendly.B", "which does not export it to module m)"},
		{"-p mods", "requires lib;", "closed.C", "which does not export it)"},
		{"-p mods --add-exports lib/closed=m", "requires lib;", "closed.C", ""},
		{"-p mods", "-", "open.A", "which is not in the module graph)"},
		{"-p mods --add-modules ALL-MODULE-PATH", "-", "open.A", ""},
		{"-p some_tool-1.0.jar", "requires some.tool;", "closed.C", ""},
		{"-p named.jar", "requires org.named;", "closed.C", ""},
		{"-p named.jar:some_tool-1.0.jar", "requires org.named;", "Object", "module m reads package closed from both org.named and some.tool"},
		{"-cp named.jar", "", "closed.C", "is declared in the unnamed module, but module m does not read it)"},
		{"-cp named.jar --add-reads m=ALL-UNNAMED", "", "closed.C", ""},
		{"-cp index.jar", "-", "closed.C", ""},
		{"-cp multi.jar", "-", "closed.C", ""},
		{"-cp multi.jar --release 11", "-", "closed.C", "package closed does not exist"},
		{"", "", "java.sql.Date", "but module m does not read it)"},
		{"", "-", "sun.nio.ch.Net", "which does not export it to the unnamed module)"},
		{"--add-exports java.base/sun.nio.ch=ALL-UNNAMED", "-", "sun.nio.ch.Net", ""},
		{"--release 21 --add-exports java.base/sun.nio.ch=ALL-UNNAMED", "-", "Object", "is not allowed with --release"},
		{"--limit-modules java.base", "-", "java.sql.Date", "package java.sql is not visible"},
		{"", "-", "jdk.incubator.vector.Vector", "which is not in the module graph)"},
		{"-nowarn --add-modules jdk.incubator.vector", "-", "jdk.incubator.vector.Vector", ""},
		{"-nowarn --release 8", "-", "javax.xml.bind.JAXB", ""},
		{"--release 17", "requires java.sql;", "java.sql.Date", ""},
		{"--release 17", "-", "java.util.SequencedMap", "cannot find symbol"},
		{"", "requires absent;", "Object", "module-info.java:1: error: module not found: absent\n"},
		{"", "requires m;", "Object", "cyclic dependence involving m"},
		{"", "exports p; exports p;", "Object", "duplicate or conflicting exports: p"},
		{"", "exports q;", "Object", "package is empty or does not exist: q"},
		{"", "provides Runnable with p.T;", "Object", "must be a subtype of the service interface type"},
	} {
		files, args := map[string]string{"T.java": "package p; public class T { " + test.uses + " field; }"}, strings.Fields(test.options)
		if test.directives != "-" {
			files["module-info.java"] = "module m { " + test.directives + " }"
		}
		for name, text := range files {
			if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			args = append(args, name)
		}
		status, output := javac(t, append(args, "-d", t.TempDir())...)
		if (status == 0) != (test.want == "") || !strings.Contains(output, test.want) {
			t.Errorf("%+v: exit status %d\n%s", test, status, output)
		}
	}
}

// TestPatch compiles tests into the module that they test, as build tools do.
func TestPatch(t *testing.T) {
	files := library()
	files["test/closed/Test.java"] = `package closed; class Test { void main() { IO.println(C.N + " " + getClass().getModule()); } }`
	inFolder(t, files)
	mustCompile(t, "-d", "mods", "--module-source-path", "lib=src/lib/main", "-m", "lib")
	mustCompile(t, "-d", "tests", "-p", "mods", "--patch-module", "lib=test", "test/closed/Test.java")
	if got := hotSpot(t, "-p", "mods", "--patch-module", "lib=tests", "-m", "lib/closed.Test"); got != "7 module lib\n" {
		t.Errorf("got %q", got)
	}
}
