package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// jarOf returns a jar with these lines in its manifest.
func jarOf(t *testing.T, manifest string, files map[string]string) string {
	t.Helper()
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	files["META-INF/MANIFEST.MF"] = "Manifest-Version: 1.0\r\n" + manifest + "\r\n"
	for name, text := range files {
		entry, err := w.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func mustRun(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	got := runCommand(t, dir, args...)
	if got.status != 0 {
		t.Fatalf("bromo %s: %+v", strings.Join(args, " "), got)
	}
	return got
}

// buildFrom builds in dir, which it then removes. It returns the executable, and what the build printed.
func buildFrom(t *testing.T, dir string, args ...string) (string, outcome) {
	t.Helper()
	app := filepath.Join(t.TempDir(), "my app")
	built := mustRun(t, dir, append([]string{"build", "-o", app}, args...)...)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	return app, built
}

// runApp runs an executable with no environment but the one given.
func runApp(t *testing.T, app string, environment []string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, app, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = "/", append([]string{}, environment...), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func TestBuiltProgramFindsEverythingInsideItself(t *testing.T) {
	dir := t.TempDir()
	mustRun(t, dir, "compile", "-d", "out", inRepo(t, "testdata/build/Tour.java")[0])
	writeFiles(t, dir, map[string]string{
		"bin/tour.jar": jarOf(t, "Main-Class: Tour\r\nClass-Path: ../lib/two%20words.jar ../files/ gone.jar tour.pom\r\n  "+dir+"/far/a.jar\r\n", map[string]string{
			"Tour.class": readFile(t, dir+"/out/Tour.class"),
		}),
		"lib/two words.jar": jarOf(t, "Multi-Release: true\r\n", map[string]string{
			"Tour$Greeting.class": readFile(t, dir+"/out/Tour$Greeting.class"), "META-INF/services/java.util.function.Supplier": "Tour$Greeting",
			"version.txt": "old", "META-INF/versions/21/version.txt": "new",
		}),
		"files/data/a note.txt": "noted",
		"bin/tour.pom":          "<project/>",
		"far/a.jar":             jarOf(t, "Class-Path: b.jar\r\n", map[string]string{}),
		"far/b.jar":             jarOf(t, "Class-Path: a.jar\r\n", map[string]string{"far.txt": "reached"}),
	})
	args := []string{"--help", "@file", "", "-jar", "é"}
	want := mustRun(t, dir, slices.Concat([]string{"-Dkept=1", "-Dadded=2", "-jar", "bin/tour.jar"}, args)...)
	app, _ := buildFrom(t, dir, "-Dkept=1", "-jar", "bin/tour.jar")
	for _, options := range []string{"-Dadded=2", "-Dadded=2 -Xshare:off"} {
		want.stderr = "Picked up JAVA_TOOL_OPTIONS: " + options + "\n"
		if got := runApp(t, app, []string{"LC_ALL=C.UTF-8", "JAVA_TOOL_OPTIONS=" + options, "JDK_JAVA_OPTIONS=-bad"}, args...); got != want {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestBuiltSourceProgram(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"demo/Main.java": `package demo;
			class Unused {}
			public class Main {
				public static void main(String[] args) throws Exception {
					if (args.length > 0) throw new RuntimeException(new NoClassDefFoundError(args[0]));
					String path = "spelt";
					try { java.nio.file.Path.of(Word.TEXT); } catch (IllegalArgumentException e) { path = "unspellable"; }
					System.out.println(Word.TEXT + " " + System.err.charset() + " " + path);
					System.exit(3);
				}
			}`,
		"demo/Word.java": `package demo; class Word { static String TEXT = "é"; }`,
	})
	app, built := buildFrom(t, dir, "demo/Main.java")
	if built.stdout != "" || !strings.Contains(built.stderr, ": java.base java.logging jdk.charsets jdk.zipfs\n") {
		t.Errorf("the build printed %+v", built)
	}
	t.Run("starts from its image in both locales", func(t *testing.T) {
		for locale, want := range map[string]string{"LC_ALL=C.UTF-8": "é UTF-8 spelt\n", "LC_ALL=": "? US-ASCII unspellable\n"} {
			home := t.TempDir()
			got := runApp(t, app, []string{locale, "HOME=" + home, "JAVA_TOOL_OPTIONS=-verbose:class"})
			if got.status != 3 || !strings.Contains(got.stdout, "\n"+want) || !strings.Contains(got.stdout, "java.lang.Object source: "+app) {
				t.Errorf("with %s: status %d, %s%s", locale, got.status, got.stdout[max(len(got.stdout)-500, 0):], got.stderr)
			}
			if !strings.Contains(got.stdout, "demo.Word source: file:/proc/bromo/compiled/ (cached)") {
				t.Errorf("with %s, a class that main names was not saved", locale)
			}
			if written, _ := os.ReadDir(home); len(written) > 0 {
				t.Errorf("the run wrote %v", written)
			}
		}
	})
	t.Run("runs by any name", func(t *testing.T) {
		link := filepath.Join(t.TempDir(), "javac")
		if err := os.Symlink(app, link); err != nil {
			t.Fatal(err)
		}
		if got, want := runApp(t, link, nil), (outcome{"? US-ASCII unspellable\n", "", 3}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
	t.Run("shows the licences of all that it holds", func(t *testing.T) {
		got := runApp(t, app, []string{"BROMO_NOTICES=1"})
		for _, want := range []string{"==== Go: LICENSE", "==== golang.org/x/sys: LICENSE", "==== bromo: LICENSE", "legal/java.base/"} {
			if got.status != 0 || !strings.Contains(got.stdout, want) {
				t.Errorf("no %q: status %d, %s", want, got.status, got.stderr)
			}
		}
	})
	t.Run("names a module that it lacks", func(t *testing.T) {
		for _, got := range []outcome{runApp(t, app, nil, "java/sql/Date"), runApp(t, app, []string{"JAVA_TOOL_OPTIONS=--add-modules=java.sql"})} {
			if got.status != 1 || !strings.Contains(got.stderr, "it again with --add-modules java.sql") {
				t.Errorf("got %+v", got)
			}
		}
	})
	t.Run("reports damage", func(t *testing.T) {
		whole := readFile(t, app)
		flipped := func(at int) string { return whole[:at] + string([]byte{^whole[at]}) + whole[at+1:] }
		// The image is not read through at a start, so the damage has to be of a kind that makes the VM fail or hang.
		memory := strings.LastIndex(whole, "bromo-vm") + 64<<10
		for name, content := range map[string]string{
			"last byte lost": whole[:len(whole)-1], "last section lost": whole[:len(whole)-2<<20], "table": flipped(len(whole) - 9),
			"class": flipped(strings.LastIndex(whole, "Word.java")), "image's manifest": flipped(strings.LastIndex(whole, "bromo-vm") + 20),
			"image zeroed":  whole[:memory] + string(make([]byte, 1<<20)) + whole[memory+1<<20:],
			"image garbled": whole[:memory+1<<20] + strings.Repeat("\x7f", 1<<20) + whole[memory+2<<20:],
		} {
			broken := filepath.Join(t.TempDir(), "app")
			if err := os.WriteFile(broken, []byte(content), 0o777); err != nil {
				t.Fatal(err)
			}
			got := runApp(t, broken, nil)
			if got.status != 1 || got.stdout != "" || !strings.HasPrefix(got.stderr, "Error: "+broken+" is damaged") {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	})
}

func TestBuiltClassFolderWithTraining(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{".env": "secret", "lib/n.jar": jarOf(t, "", map[string]string{"libn.so": ""}), "lib/cut.jar": "", "Main.java": `
		class Main extends Base {}
		class Base {
			public static void main(String[] args) {
				System.out.println(String.join(",", args) + " " + Main.class.getResource("/.env") + " " + (Main.class.getResource("/libn.so") != null)
					+ " " + ModuleLayer.boot().findModule("java.sql").isPresent());
			}
		}`})
	mustRun(t, dir, "compile", "Main.java")
	app, built := buildFrom(t, dir, "--add-modules", "java.sql", "-cp", ".:lib/*", "Main", "--train", "a", "-o")
	if built.stdout != "a,-o null true true\n" || !strings.Contains(built.stderr, "Warning: n.jar holds a native library") ||
		!strings.Contains(built.stderr, "cut.jar is not a valid jar, and is left out") {
		t.Errorf("the build printed %+v", built)
	}
	if got, want := runApp(t, app, nil, "b"), (outcome{stdout: "b null true true\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// hidden is a program whose work no reading of its class files could find.
const hidden = `
	public class Main {
		public static void main(String[] args) throws Exception {
			((Runnable) Class.forName(new StringBuilder("kroW").reverse().toString()).getConstructor().newInstance()).run();
			if (args.length == 0) return;
			if (args[0].equals("serve")) { System.out.println("ready"); Thread.sleep(Long.MAX_VALUE); }
			byte[] script = java.nio.file.Files.readAllBytes(java.nio.file.Path.of(args[0]));
			new ClassLoader() { { defineClass("Script", script, 0, script.length); } };
		}
	}`

func TestBuildLearnsFromRuns(t *testing.T) {
	dir := t.TempDir()
	secret := strings.ToUpper("a user's secret") // as it stands, it is in this test's own executable
	writeFiles(t, dir, map[string]string{"Main.java": hidden, "Script.java": `class Script { String text = "` + secret + `"; }`, "Work.java": `
		public class Work implements Runnable {
			Object[] enoughForTheCacheToLearn = {` + strings.Repeat("new Object() {},", 200) + `};
			static int step(int n) { return n * 31 + 7; }
			public void run() { int n = 0; for (int i = 0; i < 400; i++) n = step(n); System.out.println(n); }
		}`})
	mustRun(t, dir, "compile", "-d", "out", "Main.java", "Work.java")
	mustRun(t, dir, "compile", "-d", "scripts", "Script.java")
	app := filepath.Join(dir, "app")
	requireSaved := func(t *testing.T) {
		t.Helper()
		got := runApp(t, app, []string{"JAVA_TOOL_OPTIONS=-verbose:class", "BROMO_JIT=stats"})
		if !strings.Contains(got.stdout, "Work source: file:/proc/bromo/app/out/ (cached)") || !strings.Contains(got.stderr, "compiled 0 methods") {
			t.Errorf("the run was not prepared for: %s%s", got.stdout[max(len(got.stdout)-500, 0):], got.stderr)
		}
	}
	// trainServer returns once the build and the server have both closed their output.
	trainServer := func(t *testing.T, stop func(build int) error) error {
		build := newCommand(t, dir, "build", "-o", app, "-cp", "out", "Main", "--train", "serve")
		build.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		build.Cancel = func() error { return syscall.Kill(-build.Process.Pid, syscall.SIGKILL) }
		stdout, err := build.StdoutPipe()
		must(t, cmp.Or(err, build.Start()))
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if lines.Text() == "ready" {
				must(t, stop(build.Process.Pid))
			}
		}
		err = build.Wait()
		if left, _ := filepath.Glob(dir + "/.bromo*"); left != nil {
			t.Errorf("the build left %v", left)
		}
		return err
	}
	t.Run("unless the build is terminated", func(t *testing.T) {
		err := trainServer(t, func(build int) error { return syscall.Kill(build, syscall.SIGTERM) })
		if _, missing := os.Stat(app); err == nil || missing == nil {
			t.Errorf("the build went on, and ended with %v", err)
		}
	})
	t.Run("of a server that is interrupted", func(t *testing.T) {
		must(t, trainServer(t, func(build int) error { return syscall.Kill(-build, syscall.SIGINT) })) // as a terminal does
		requireSaved(t)
	})
	t.Run("that the cache has seen, but not their data", func(t *testing.T) {
		t.Setenv("BROMO_CACHE", filepath.Join(t.TempDir(), "cache"))
		mustRun(t, dir, "cache", "warm")
		learn(t, dir, "-cp", "out", "Main", "scripts/Script.class")
		if built := mustRun(t, dir, "build", "-o", app, "-cp", "out", "Main"); built.stdout != "" || !strings.Contains(built.stderr, "from the cache's profiles") {
			t.Errorf("the build printed %+v", built)
		}
		requireSaved(t)
		if strings.Contains(readFile(t, app), secret) {
			t.Error("the executable holds a class that an earlier run made from its input")
		}
	})
}

func TestBuiltModularProgram(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"module-info.java": "module app { requires java.prefs; }",
		"demo/Main.java":   "package demo; public class Main { void main() { IO.println(Main.class.getModule() + \" \" + java.util.prefs.Preferences.class.getModule()); } }",
	})
	mustRun(t, dir, "compile", "-d", "mods/app", "module-info.java", "demo/Main.java")
	for main, want := range map[string]string{"missing/X": "Module missing not found", "app/demo.X": "load main class demo.X", "app": "ModuleMainClass"} {
		if got := runCommand(t, dir, "build", "-o", "app", "-p", "mods", "-m", main); got.status != 1 || !strings.Contains(got.stderr, want) || exists(dir+"/app") {
			t.Errorf("-m %s: got %+v, want %q", main, got, want)
		}
	}
	app, _ := buildFrom(t, dir, "-p", "mods", "-m", "app/demo.Main")
	if got, want := runApp(t, app, nil), (outcome{stdout: "module app module java.prefs\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBuildRefusesMistakesAndKeepsTheOldOutput(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		"app": "old", "Bad.java": "class Bad { int }", "Late.java": "class Late { int n = \"\"; }",
		"Early.java": "class Early { void main() { new Late(); } }", "cut.jar": "PK", "library.jar": jarOf(t, "", map[string]string{}),
	}
	files["Idle.java"] = "class Idle implements Runnable { public void run() {} private static void main(String[] args) {} }"
	writeFiles(t, dir, files)
	classes := t.TempDir()
	mustRun(t, dir, "compile", "-d", classes, "Idle.java")
	t.Setenv("CLASSES", classes)
	for args, want := range map[string]string{
		"-o app":                            "needs a program",
		"Main":                              "needs -o",
		"Main -o":                           "-o requires",
		"-o app Main extra":                 `"extra" follows the program`,
		"-o app Main":                       "There is no class Main",
		"-o app Bad.java":                   "Bad.java:1: error",
		"-o app Early.java":                 "Late.java:1: error",
		"-o app -jar none.jar":              "There is no file none.jar",
		"-o app -jar cut.jar":               "not a valid jar",
		"-o app -jar library.jar":           "names no Main-Class",
		"-o app -m nothing":                 "there is no module nothing",
		"-o app --target darwin/arm64 Main": "not for darwin/arm64",
		"-o app --target-jdk . Main":        "--target-jdk: . is not a JDK",
		"-o app Idle.java":                  "Idle has no main method",
		"-o app -cp $CLASSES Idle":          "Idle has no main method",
		"-o app java.lang.Nothing":          "There is no class java.lang.Nothing",
		"-o Late.java Early.java":           "Late.java holds Java code",
		"-o . Main":                         "it is a folder",
		"-o none/app Main":                  "cannot write none/app: no such file",
		"-o /proc/app Main":                 "cannot write /proc/app",
		"-o library.jar -jar library.jar":   "cannot be the output too",
		"-o Bad.java Bad.java":              "cannot be the output too",
	} {
		if got := runCommand(t, dir, append([]string{"build"}, strings.Fields(os.ExpandEnv(args))...)...); got.status != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("build %s: got %+v, want %q", args, got, want)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != len(files) || readFile(t, dir+"/app") != "old" {
		t.Errorf("the folder holds %v", left)
	}
}
