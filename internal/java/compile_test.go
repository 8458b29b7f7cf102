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
)

func findJDK(t *testing.T) classpath.JDK {
	t.Helper()
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	return jdk
}

// javac runs the command line, and returns its status and what it printed.
func javac(t *testing.T, args ...string) (status int, output string) {
	t.Helper()
	jdk := findJDK(t)
	var out bytes.Buffer
	status = Command{
		Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" },
		FindJDK: func() (classpath.JDK, error) { return jdk, nil },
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
	java := filepath.Join(findJDK(t).Home, "bin", "java")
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
	image, err := classpath.OpenImage(findJDK(t).ImagePath())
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

func TestFailures(t *testing.T) {
	inFolder(t, map[string]string{
		"Good.java": "class Good {}", "Bad.java": "class Bad { int n = \"\"; }", "Latin.java": "// \xe9", "R.java": "record R() {}",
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
		{"-processor P Good.java", 2, "error: -processor is not supported yet\n"},
		{"Absent.java", 2, "error: file not found: Absent.java\n"},
		{"--release 11 R.java", 1, "R.java:1: error: records are not supported in -source 11\n"},
		{"Latin.java", 1, "Latin.java:1: error: unmappable character (0xE9) for encoding UTF-8\n"},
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
	image, err := classpath.OpenImage(findJDK(t).ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	options := NewOptions()
	options.Classes = map[string][]byte{}
	for _, text := range []string{"package p; public class A {}", "package q; import p.*; public class B extends A {}"} {
		options.Sources = []Source{{Name: "typed", Text: text, AnyName: true}}
		result, err := Compile(options, image)
		if err != nil || len(result.Classes) != 1 {
			t.Fatalf("%s: %v, %v", text, result, err)
		}
		options.Classes[result.Classes[0].Name] = result.Classes[0].Bytes
	}
}
