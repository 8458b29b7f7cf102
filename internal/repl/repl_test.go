package repl

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/classpath/jdktest"
	"github.com/bromo-vm/bromo/internal/java"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

var rewrite = flag.Bool("update", false, "write the expected transcripts again")

// role makes the test binary a REPL or an engine.
const role = "BROMO_TEST_ROLE"

func TestMain(m *testing.M) {
	if os.Getenv(role) != "" {
		status, err := play(os.Getenv(role), os.Args[1:])
		if err != nil {
			fmt.Fprintln(os.Stderr, "Error:", err)
			status = 1
		}
		os.Exit(status)
	}
	scratch, err := os.MkdirTemp("", "bromo-repl")
	if err = errors.Join(err, os.Setenv("BROMO_CACHE", scratch), os.Setenv("XDG_STATE_HOME", scratch)); err != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(status)
}

func findJDK(bool) (classpath.JDK, error) { return classpath.FindJDK(os.Getenv) }

func play(part string, args []string) (int, error) {
	if part == "repl" {
		return Command{
			Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, FindJDK: findJDK,
			Engine: func(vmArgs []string) *exec.Cmd { return self(context.Background(), "engine", vmArgs...) },
		}.Run(args)
	}
	opts, err := EngineOptions(args, os.Getenv)
	jdk, missing := findJDK(true)
	if err = errors.Join(err, missing); err != nil {
		return 1, err
	}
	return engine.Serve(opts, jdk)
}

func self(ctx context.Context, part string, args ...string) *exec.Cmd {
	path, _ := os.Executable() // without it, starting fails
	command := exec.CommandContext(ctx, path, args...)
	command.Env = append(os.Environ(), role+"="+part, "LC_ALL=C.UTF-8", "CLASSPATH=", "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=")
	return command
}

type outcome struct {
	stdout, stderr string
	status         int
}

func piped(t *testing.T, dir, input string, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	command := self(ctx, "repl", args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, strings.NewReader(input), &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTranscripts(t *testing.T) {
	varying := regexp.MustCompile(`(0x[0-9a-f]+@[0-9a-f]+|\.java:\d+)`)
	scripts, _ := filepath.Glob("testdata/*.jsh")
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			golden := strings.TrimSuffix(script, ".jsh") + ".out"
			got := piped(t, "", read(t, script))
			text := varying.ReplaceAllString(got.stdout, "…")
			if *rewrite {
				write(t, golden, text)
			} else if text != read(t, golden) || got.stderr != "" || got.status != 0 {
				t.Errorf("exit status %d\n%s%s", got.status, got.stderr, text)
			}
		})
	}
}

func TestScriptsAndOptions(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "my script.jsh"), "\uFEFFint f(int n) {\r\n  return n + 1;\r\n}\r\nvar s = \"\"\"\r\n  a\r\n  \"\"\"\r\n")
	write(t, filepath.Join(dir, "loop.jsh"), "/open loop.jsh\n")
	write(t, filepath.Join(dir, "latin.jsh"), "int a = 1\n\"caf\xe9\"\n")
	write(t, filepath.Join(dir, "utf16.jsh"), "\xff\xfe"+strings.Join(strings.Split("int a = 2", ""), "\x00")+"\x00")
	compileLibrary(t, filepath.Join(dir, "classes"))
	for _, test := range []struct {
		args  []string
		input string
		want  outcome
	}{
		{[]string{"my script.jsh"}, "f(s.length())", outcome{stdout: "$3 ==> 3\n"}},
		{[]string{"-q"}, "\uFEFF/open my script.jsh\r\n/save saved\r\n/reset\r\n/open saved\r\ns\r\n", outcome{stdout: "s ==> \"a\\n\"\n"}},
		{[]string{"PRINTING", "-"}, "int x = 3\nprintln(x)\n1 / 0\n/exit x + 1\n", outcome{
			"3\n", "Exception java.lang.ArithmeticException: / by zero\n      at (#24:1)\n", 4,
		}},
		{[]string{"-cp", "classes", "-Dk=v"}, "lib.Greeter.hi() + System.getProperty(\"k\")", outcome{stdout: "$1 ==> \"hiv\"\n"}},
		{[]string{"-q"}, "int kept = 1\n/env -class-path classes\nlib.Greeter.hi() + kept", outcome{stdout: "$2 ==> \"hi1\"\n"}},
		{[]string{"--no-startup"}, "/imports\n/open loop.jsh", outcome{stdout: "|  File 'loop.jsh' opens itself.\n"}},
		{[]string{"latin.jsh"}, "a", outcome{"a ==> 1\n", "Line 2 is not UTF-8 text. Save it in that encoding.\n", 0}},
		{[]string{"utf16.jsh"}, "a\r/ex a\r", outcome{"a ==> 2\n|  Goodbye (2)\n", "", 2}},
		{[]string{"missing.jsh"}, "", outcome{"", "Error: File 'missing.jsh' for '/open' is not found.\n", 1}},
	} {
		if got := piped(t, dir, test.input, test.args...); got != test.want {
			t.Errorf("%q: got %+v, want %+v", test.args, got, test.want)
		}
	}
}

func TestModules(t *testing.T) {
	dir := t.TempDir()
	compileLibrary(t, filepath.Join(dir, "my mods", "lib"), java.Source{Name: "module-info.java", Text: "module lib { exports lib; }"})
	for _, test := range []struct {
		args  []string
		input string
		want  outcome
	}{
		{[]string{"-q", "-p", "my mods", "--add-modules=lib"}, "import module lib\nGreeter.class.getModule()", outcome{stdout: "$2 ==> module lib\n"}},
		{[]string{"-q"}, "int kept = 1\n/env -module-path my mods -add-modules lib\nlib.Greeter.hi() + kept", outcome{stdout: "$2 ==> \"hi1\"\n"}},
		{[]string{"-q", "--add-exports", "java.base/jdk.internal.misc"}, "jdk.internal.misc.VM.isBooted()", outcome{stdout: "$1 ==> true\n"}},
		{[]string{"-q"}, "int kept = 1\n/env -add-modules nope\nkept\n/env", outcome{stdout: "|  module not found: nope\nkept ==> 1\n"}},
		{[]string{"--add-modules", "nope"}, "1", outcome{"", "Error: module not found: nope\n", 1}},
	} {
		if got := piped(t, dir, test.input, test.args...); got != test.want {
			t.Errorf("%q: got %+v, want %+v", test.args, got, test.want)
		}
	}
}

func TestEdit(t *testing.T) {
	const session = "int a = 1, b = 2\nint f() {\n  return 10;\n}\na++\n"
	for _, test := range []struct{ editor, input, want string }{
		{"sed -i s/10/20/", "/edit\nf() + a", "|  modified method f()\n$6 ==> 22\n"},
		{"cat", "/edit a b f 4", "int a = 1, b = 2;\nint f() {\n  return 10;\n}\na++;\n"},
		{`printf '\357\273\277int c = b\r\nc * 3\r\n' >`, "/edit f", "c ==> 2\n$6 ==> 6\n"},
		{"sed -i s/10/20/ \"$1\"; false", "/edit f\nf()", "|  The editor failed, so nothing has changed: exit status 1\n$5 ==> 10\n"},
		{"", "/edit", "|  There is no editor. Name one in the environment variable EDITOR.\n"},
	} {
		t.Setenv("JSHELLEDITOR", "")
		t.Setenv("VISUAL", "")
		t.Setenv("EDITOR", test.editor)
		if _, got, _ := strings.Cut(piped(t, "", session+test.input).stdout, "$4 ==> 1\n"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.editor, got, test.want)
		}
	}
}

func compileLibrary(t *testing.T, dir string, more ...java.Source) {
	options := java.NewOptions()
	options.Sources = append(more, java.Source{Name: "Greeter.java", Text: `package lib; public class Greeter { public static String hi() { return "hi"; } }`})
	result, err := java.Compile(options, jdktest.Image(t))
	if err != nil || result.Errors > 0 {
		t.Fatal(err, result)
	}
	for _, class := range result.Classes {
		write(t, filepath.Join(dir, class.Name+".class"), string(class.Bytes))
	}
}
