package java

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

// javac runs the command line, and returns its status and what it printed.
func javac(t *testing.T, args ...string) (status int, output string) {
	t.Helper()
	jdk := jdktest.JDK(t)
	var out bytes.Buffer
	status = Command{
		Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" },
		FindJDK: func() (classpath.JDK, error) { return jdk, nil },
		Prepare: func(int) {},
		RunJava: func(args []string) int {
			fmt.Fprintln(&out, "java", strings.Join(args, " "))
			return 0
		},
	}.Run(args)
	return status, out.String()
}

func mustCompile(t *testing.T, args ...string) {
	t.Helper()
	if status, output := javac(t, args...); status != 0 {
		t.Fatalf("exit status %d\n%s", status, output)
	}
}

// hotSpot runs the JDK's own VM, whose verifier judges the class files.
func hotSpot(t *testing.T, args ...string) string {
	t.Helper()
	java := filepath.Join(jdktest.JDK(t).Home, "bin", "java")
	if _, err := os.Stat(java); err != nil {
		t.Skip(err)
	}
	out, err := exec.Command(java, append([]string{"-Xint", "-ea", "-Dstdout.encoding=UTF-8"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// inFolder makes a folder with the given files the working folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// TestPrograms compares what each testdata/NAME.java prints with NAME.out, which it printed when javac compiled it.
func TestPrograms(t *testing.T) {
	sources, _ := filepath.Glob("testdata/*.java")
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".java")
		for _, option := range []string{"-g", "-XDstringConcat=inline"} {
			t.Run(name+option, func(t *testing.T) {
				classes := t.TempDir()
				mustCompile(t, option, "-d", classes, source)
				want, err := os.ReadFile("testdata/" + name + ".out")
				if err != nil {
					t.Fatal(err)
				}
				if got := hotSpot(t, "-cp", classes, name); got != string(want) {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

func TestOutputIsDeterministic(t *testing.T) {
	image, err := classpath.OpenImage(jdktest.JDK(t).ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob("testdata/*.java")
	options, _ := ParseOptions(sources, os.Getenv)
	first, _ := Compile(options, image)
	second, _ := Compile(options, image)
	if len(first.Classes) == 0 || !reflect.DeepEqual(first.Classes, second.Classes) {
		t.Errorf("two runs differ: %d and %d classes", len(first.Classes), len(second.Classes))
	}
	if err := image.Close(); err != nil {
		t.Error(err)
	}
}

func TestLongMethods(t *testing.T) {
	program := func(statements int) string {
		return fmt.Sprintf(`void main() { long n = 0; for (int i = 0; i < 2; i++) { %s } IO.println((n%s).length()); }`,
			strings.Repeat("n += 7;", statements), strings.Repeat(`+ "" + n`, 250))
	}
	inFolder(t, map[string]string{"Far.java": program(7000), "Huge.java": program(12000)})
	mustCompile(t, "Far.java")
	if got := hotSpot(t, "Far"); got != "1255\n" {
		t.Errorf("got %q", got)
	}
	if status, output := javac(t, "Huge.java"); status != 1 || !strings.HasPrefix(output, "Huge.java:1: error: code too large\n") {
		t.Errorf("exit status %d\n%.100s", status, output)
	}
}

func TestFieldNamedLikeACapture(t *testing.T) {
	program := func(fieldType string) string {
		return `void main() { int n = "ab".length(); class Box {` + "\n" + fieldType + ` val$n = 1; long sum() { return n + val$n; } } IO.println(new Box().sum()); }`
	}
	inFolder(t, map[string]string{"Apart.java": program("long"), "Clash.java": program("int")})
	mustCompile(t, "Apart.java")
	if got := hotSpot(t, "Apart"); got != "3\n" {
		t.Errorf("got %q", got)
	}
	if status, output := javac(t, "Clash.java"); status != 1 || !strings.HasPrefix(output, "Clash.java:2: error: error while generating class Box\n") {
		t.Errorf("exit status %d\n%s", status, output)
	}
}

func TestSourcePathAndArgumentFile(t *testing.T) {
	inFolder(t, map[string]string{
		"args":            `-d "class files" -sourcepath src -encoding windows-1252 Main.java`,
		"Main.java":       "import p.A;\r\nclass Main { public static void main(String[] a) { System.out.println(A.of() + \"\x80\"); } }",
		"src/p/A.java":    `package p; public class A { public static B of() { return B.ONE; } }`,
		"src/p/B.java":    `package p; public enum B { ONE }`,
		"src/p/Idle.java": `not Java`,
	})
	mustCompile(t, "@args")
	if got := hotSpot(t, "-cp", "class files", "Main"); got != "ONE€\n" {
		t.Errorf("got %q", got)
	}
}

func TestNewerSourceReplacesItsClass(t *testing.T) {
	inFolder(t, map[string]string{"Main.java": "void main() { IO.println(Rate.N); }", "Rate.java": "interface Rate { int N = 1; }"})
	mustCompile(t, "Main.java")
	later := time.Now().Add(time.Hour)
	if err := errors.Join(os.WriteFile("Rate.java", []byte("interface Rate { int N = 2; }"), 0o666), os.Chtimes("Rate.java", later, later)); err != nil {
		t.Fatal(err)
	}
	mustCompile(t, "Main.java")
	if got := hotSpot(t, "Main"); got != "2\n" {
		t.Errorf("got %q", got)
	}
}

func TestFailures(t *testing.T) {
	inFolder(t, map[string]string{
		"Good.java": "class Good {}", "Bad.java": "class Bad { int n = \"\"; }", "Latin.java": "// \xe9", "R.java": "record R() {}",
		"Inner.java": "class Inner { class I { static final int N = 1; static int n; } }",
		"Any.java":   `class Any { boolean b = "" instanceof String s; }`,
		"bad.jar":    "no archive", "Blank.java": `class Blank { boolean b = "".isBlank(); }`, "Wide.java": "\xff\xfe;\x00",
	})
	for _, test := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 2, "error: no source files\n"},
		{"-x Good.java", 2, "error: invalid flag: -x\n"},
		{"Good.java -d", 2, "error: -d requires an argument\n"},
		{"--release 99 Good.java", 2, "error: release version 99 not supported\n"},
		{"--release 17 -source 17 Good.java", 2, "error: option --source cannot be used together with --release\n"},
		{"-target 11 Good.java", 2, "error: specified target release 11 is too old for the default source release 25\n"},
		{"-source 7 Good.java", 2, "error: Source option 7 is no longer supported. Use 8 or later.\n"},
		{"--release 8 -p lib Good.java", 2, "error: option --module-path not allowed with target 8\n"},
		{"--add-exports java.base Good.java", 2, "error: bad value for --add-exports option: 'java.base'\n"},
		{"-d Good.java Good.java", 2, "error: not a directory: Good.java\n"},
		{"-cp bad.jar Good.java", 1, "error: error reading bad.jar; "},
		{"--add-modules absent Good.java", 1, "error: module not found: absent\n1 error\n"},
		{"--release 8 -Werror Good.java", 1, "warning: [options] source value 8 is obsolete"},
		{"--release 11 Inner.java", 1, "Inner.java:1: error: Illegal static declaration in inner class Inner.I\n"},
		{"--release 17 Any.java", 1, "Any.java:1: error: unconditional patterns in instanceof are not supported in -source 17\n"},
		{"--release 10 Blank.java", 1, "Blank.java:1: error: cannot find symbol\n"},
		{"Absent.java", 2, "error: file not found: Absent.java\n"},
		{"--release 11 R.java", 1, "R.java:1: error: records are not supported in -source 11\n"},
		{"Latin.java", 1, "Latin.java:1: error: unmappable character (0xE9) for encoding UTF-8\n"},
		{"Wide.java", 1, "error: Wide.java is in UTF-16; save it as UTF-8, or compile it with -encoding UTF-16\n"},
		{"Good.java Bad.java", 1, "Bad.java:1: error: incompatible types: String cannot be converted to int\n" +
			"class Bad { int n = \"\"; }\n                    ^\n1 error\n"},
	} {
		if status, output := javac(t, strings.Fields(test.args)...); status != test.status || !strings.HasPrefix(output, test.want) {
			t.Errorf("%s: exit status %d\n%s", test.args, status, output)
		}
	}
	if written, _ := filepath.Glob("*.class"); written != nil {
		t.Errorf("wrote %v", written)
	}
}

func TestCompileInMemory(t *testing.T) {
	image, err := classpath.OpenImage(jdktest.JDK(t).ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	options := NewOptions()
	options.Classes = modules.Memory{}
	for _, text := range []string{"package p; public class A {}", "package q; import p.*; public class B extends A {}"} {
		options.Sources = []Source{{Name: "typed", Text: text, AnyName: true}}
		result, err := Compile(options, image)
		if err != nil || len(result.Classes) != 1 {
			t.Fatalf("%s: %v, %v", text, result, err)
		}
		options.Classes.Add(result.Classes[0].Name, result.Classes[0].Bytes)
	}
}

// TestOldReleases runs a program that is full of private access from nested classes, with and without nestmates.
func TestOldReleases(t *testing.T) {
	want, err := os.ReadFile("testdata/Nest.out")
	if err != nil {
		t.Fatal(err)
	}
	for release, major := range map[string]byte{"8": 52, "10": 54, "11": 55} {
		classes := t.TempDir()
		mustCompile(t, "--release", release, "-d", classes, "testdata/Nest.java")
		if class, _ := os.ReadFile(filepath.Join(classes, "Nest.class")); class[7] != major {
			t.Errorf("release %s has version %d", release, class[7])
		}
		if got := hotSpot(t, "-cp", classes, "Nest"); got != string(want) {
			t.Errorf("release %s: got\n%s\nwant\n%s", release, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	for encoding, text := range map[string]string{
		"Cp1251": "\xc6", "KOI8-R": "\xf6", "ISO8859_5": "\xb6", "MS932": "\x84\x47", "GBK": "\xa7\xa8", "UTF-16": "\xff\xfe\x16\x04",
	} {
		inFolder(t, map[string]string{"A.java": text})
		if diags, err := readSource("A.java", encoding); err != nil || diags.Errors() > 0 || diags.Source.Text != "\u0416" {
			t.Errorf("%s: %v, %v", encoding, diags, err)
		}
	}
}

func TestHandOver(t *testing.T) {
	inFolder(t, map[string]string{
		"A.java": "class A {}", "N.java": "class N { native void f(); }", "U.java": "class U { int _ = 1, b = _; }",
		"plugin/META-INF/services/com.sun.source.util.Plugin":               "P",
		"processor/META-INF/services/javax.annotation.processing.Processor": "P",
	})
	for args, handed := range map[string]bool{
		"-processor P A.java": true, "-processor P -proc:none A.java": false, "-Akey A.java": true, "-proc:full A.java": true,
		"-cp processor A.java": false, "-cp plugin A.java": true, "-Xplugin:P A.java": true,
		"-Xdoclint A.java": true, "-Xdoclint:none A.java": false, "--enable-preview --release 25 A.java": true,
		"-h include A.java": false, "-h include N.java": true, "--release 8 U.java": true, "-encoding Big5 A.java": true,
	} {
		status, output := javac(t, strings.Fields("-J-Xss4m "+args)...)
		if status != 0 || strings.HasSuffix(output, " -Xss4m -m jdk.compiler/com.sun.tools.javac.Main "+args+"\n") != handed {
			t.Errorf("%s: exit status %d\n%s", args, status, output)
		}
	}
}

func TestAnonymousConstructorsCopyParameterNames(t *testing.T) {
	inFolder(t, map[string]string{
		"Base.java": `class Base { Base(long size, String... more) {} }`,
		"Main.java": `void main() { IO.println(List.of(new Base(1) {}.getClass().getDeclaredConstructors()[0].getParameters())); }`,
	})
	mustCompile(t, "-g", "Base.java")
	mustCompile(t, "-parameters", "Main.java")
	if got := hotSpot(t, "Main"); got != "[final Main this$0, long size, java.lang.String... more]\n" {
		t.Errorf("got %q", got)
	}
}

// TestChainOfSources is long enough for guessing, which takes the inherited Part for the broken file of that name.
func TestChainOfSources(t *testing.T) {
	files := map[string]string{"C9.java": "class C9 extends Whole { Part part; }", "Whole.java": "class Whole { class Part {} }"}
	for i := range 9 {
		files[fmt.Sprintf("C%d.java", i)] = fmt.Sprintf("class C%d extends Whole { Object next = new C%d(); }", i, i+1)
	}
	for _, stray := range []string{"Unrelated.java", "Part.java"} {
		files[stray] = "not Java"
		inFolder(t, files)
		mustCompile(t, "C0.java")
		if written, _ := filepath.Glob("*.class"); len(written) != 12 {
			t.Errorf("with %s, wrote %v", stray, written)
		}
	}
}
