package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSourceLaunch(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my pr\u00f6ject")
	writeFiles(t, dir, map[string]string{
		"Any.java":      "\ufeffpublic class First { void main(String[] a) { IO.println(a[0] + Stack.NAME); } }\r\n",
		"Stack.java":    `interface Stack { String NAME = "!"; }`,
		"Shadow.java":   `void main() { IO.println(Stack.NAME); }`,
		"Second.java":   `class One {} class Second { static void main() { throw new IllegalStateException("no"); } }`,
		"NoMain.java":   `class NoMain {}`,
		"Other.java":    `class Another {}`,
		"Abstract.java": `abstract class Abstract { void main() {} }`,
		"Empty.java":    ``,
		"Wrong.java":    `class Wrong { int n = ""; }`,
		"Lazy.java":     `void main(String[] a) { IO.println("ran"); if (a.length > 0) new Wrong(); }`,
		"no-name.java":  `void main() {}`,
		"Moved.java":    `package a.b; class Moved {}`,
		"script":        "#!/usr/bin/env -S bromo --source 25\nvoid main() { IO.println(new Error().getStackTrace()[0].getLineNumber()); }",
		"tree/a/b/App.java": `package a.b;
			class App {
				public static void main(String[] args) throws Exception {
					ClassLoader loader = App.class.getClassLoader();
					IO.println(System.getProperty("jdk.launcher.sourcefile").endsWith("ject/tree/a/b/App.java"));
					IO.println(loader.getParent() == ClassLoader.getSystemClassLoader() && loader == Thread.currentThread().getContextClassLoader());
					IO.println(new String(App.class.getResourceAsStream("note.txt").readAllBytes()));
					IO.println(App.class.getResourceAsStream("App.class").read());
					IO.println(Class.forName("c.Plugin$Part").getClassLoader() == loader);
					IO.println(java.nio.file.Path.of(App.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toFile().isFile());
				}
			}`,
		"tree/a/b/note.txt":    "beside",
		"tree/c/Plugin.java":   `package c; class Plugin { class Part {} }`,
		"mod/module-info.java": `module shop { uses Runnable; provides Runnable with shop.Job; }`,
		"mod/Loose.java":       `void main() {}`,
		"mod/shop/Main.java":   `package shop; class Main { void main() { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); } }`,
		"mod/shop/Job.java":    `package shop; public class Job implements Runnable { public void run() { IO.println(getClass().getModule()); } }`,
	})
	for _, c := range []struct {
		args   string
		status int
		output string // a pattern for standard output and then standard error
	}{
		{"Any.java hi", 0, `^hi!\n$`},
		{"--cache=off Any.java hi", 0, `^hi!\n$`},
		{"Shadow.java", 0, `^!\n$`},
		{"Second.java", 1, `^Exception in thread "main" java.lang.IllegalStateException: no\n\tat Second.main\(Second.java:1\)\n$`},
		{"NoMain.java", 1, `^error: can't find main\(String\[\]\) or main\(\) method in class: NoMain\n$`},
		{"Other.java", 1, `^error: can't find class: Other\n$`},
		{"Abstract.java", 1, `^error: abstract class: Abstract can not be instantiated\n$`},
		{"Empty.java", 1, `^error: no class declared in source file\n$`},
		{"Wrong.java", 1, `(?s)^Wrong.java:1: error: incompatible types.*\n1 error\nerror: compilation failed\n$`},
		{"no-name.java", 1, `^no-name.java:1: error: bad file name: no-name\n`},
		{"Lazy.java", 0, `^ran\n$`},
		{"Lazy.java load", 2, `(?s)^ran\n.*/Wrong.java:1: error: .*\nerror: compilation failed\n$`},
		{"Moved.java", 1, `^error: end of path to source file does not match its package name a.b: Moved.java\n$`},
		{"--source 25 script", 0, `^2\n$`},
		{"--source 25 absent", 1, `^error: source file not found: absent\n$`},
		{"--source 99 script", 1, `^error: invalid value for --source option: 99\n$`},
		{"--source 17 Shadow.java", 1, `implicitly declared classes are not supported in -source 17`},
		{"--source 8 Abstract.java", 1, `^error: abstract class`},
		{"--enable-preview Shadow.java", 0, `^!\n$`},
		{"tree/a/b/App.java", 0, `^true\ntrue\nbeside\n202\ntrue\ntrue\n$`},
		{"mod/Loose.java", 1, `^error: unnamed package is not allowed in named modules\n$`},
		{"mod/shop/Main.java", 0, `^module shop\n$`},
	} {
		got := bromo(t, dir, strings.Fields(c.args)...)
		if got.status != c.status || !regexp.MustCompile(c.output).MatchString(got.stdout+got.stderr) {
			t.Errorf("%s: exit status %d, want %d and %s\n%s%s", c.args, got.status, c.status, c.output, got.stdout, got.stderr)
		}
	}
}
