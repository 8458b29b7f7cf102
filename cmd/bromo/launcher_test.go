package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// launcherFixture builds classes, a module and jars in a folder whose name has a space.
func launcherFixture(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my project")
	writeFiles(t, dir, map[string]string{
		"src/module-info.java": "module shop {}",
		"src/shop/Till.java": `package shop;
			public class Till {
				public static void main(String[] args) {
					assert false : "checked";
					System.out.println(Rate.name() + " " + java.util.List.of(args) + " " + System.getProperty("key") + " " + Till.class.getModule().getName());
				}
			}`,
		"src/shop/Rate.java":  `package shop; public class Rate { public static String name() { return "base"; } }`,
		"src/shop/Busy.java":  `package shop; class Busy { Object last; void main() { for (int i = 0; i < 5_000_000; i++) last = new int[4]; System.exit(7); } }`,
		"src/shop/Quiet.java": `package shop; class Quiet { static native void absent(); static void main() { absent(); } }`,
		"new/shop/Rate.java":  `package shop; public class Rate { public static String name() { return "versioned"; } }`,
		"manifest":            "Main-Class: shop.Till\nClass-Path: lib/rate.jar\n",
		"arguments":           "\ufeff# options\r\n-cp \"out\"\r\n-Dkey=\"two words\"\r\nshop.Till\r\n",
		"lib/broken.zip":      "not an archive",
	})
	tool(t, dir, javac, "-d", "out", "src/module-info.java", "src/shop/Till.java", "src/shop/Rate.java", "src/shop/Busy.java", "src/shop/Quiet.java")
	tool(t, dir, javac, "-d", "new", "new/shop/Rate.java")
	tool(t, dir, jar, "-c", "-f", "lib/rate.jar", "-C", "out", "shop/Rate.class", "--release", "25", "-C", "new", "shop/Rate.class")
	tool(t, dir, jar, "-c", "-f", "app.jar", "-m", "manifest", "-C", "out", "shop/Till.class")
	tool(t, dir, jar, "-c", "-f", "plain.jar", "-C", "out", "shop/Till.class")
	future := []byte(readFile(t, filepath.Join(dir, "out/shop/Till.class")))
	future[7] = 71
	writeFiles(t, dir, map[string]string{"future/shop/Till.class": string(future)})
	return dir
}

func TestLauncher(t *testing.T) {
	t.Parallel()
	dir := launcherFixture(t)
	for name, c := range map[string]struct {
		args   []string
		status int
		output string // a pattern for standard output and then standard error
	}{
		"class":         {[]string{"-cp", "out", "-Dkey=\u00e9", "shop.Till", "a b", "\u4e16"}, 0, `^base \[a b, \x{4e16}\] \x{e9} null\n$`},
		"jar":           {[]string{"-jar", "app.jar"}, 0, `^versioned \[\] null null\n$`},
		"wildcard":      {[]string{"-cp", "plain.jar:lib/*", "shop.Till"}, 0, `^versioned `},
		"module":        {[]string{"-p", "out", "-m", "shop/shop.Till"}, 0, `^base \[\] null shop\n$`},
		"argument file": {[]string{"@arguments", "x"}, 0, `^base \[x\] two words null\n$`},
		"source":        {[]string{inRepo(t, "examples/Hello.java")[0], "Ada"}, 0, `^Hello, Ada!\n$`},
		"tuning flags":  {[]string{"-XX:+UseG1GC", "-server", "-Xms8m", "-Xss2m", "-jar", "app.jar"}, 0, `^versioned `},
		"assertions":    {[]string{"-ea", "-jar", "app.jar"}, 1, `^Exception in thread "main" java.lang.AssertionError: checked\n\tat shop.Till.main\(Till.java:4\)\n$`},
		"list modules":  {[]string{"--list-modules"}, 0, `^java.base@25`},

		"class log":    {[]string{"-Xlog:class+load", "-jar", "app.jar"}, 0, `\[info\]\[class,load\] shop.Till source: file:.*app.jar\n`},
		"gc log":       {[]string{"-verbose:gc", "-cp", "out", "shop.Busy"}, 7, `\[gc\] GC\(0\) Pause Young \(Allocation Failure\) \d+M->\d+M\(\d+M\) [\d.]+ms\n`},
		"no native":    {[]string{"-cp", "out", "shop.Quiet"}, 1, `UnsatisfiedLinkError: 'void shop.Quiet.absent\(\)'`},
		"class suffix": {[]string{"-cp", "out", "shop.Till.class"}, 1, `bromo .*-cp out shop.Till\n`},
		"no main":      {[]string{"-jar", "plain.jar"}, 1, `bromo .*-cp plain.jar shop.Till\n`},
		"newer class":  {[]string{"-cp", "future", "shop.Till"}, 1, `Java 27`},
		"damaged jar":  {[]string{"-jar", "lib/broken.zip"}, 1, `broken.zip`},
		"no module":    {[]string{"-m", "absent/a.B"}, 1, `Module absent not found`},
		"tiny heap":    {[]string{"-Xmx1k", "-jar", "app.jar"}, 1, `^Error: Too small maximum heap[^\n]*\n$`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := bromo(t, dir, c.args...)
			if got.status != c.status || !regexp.MustCompile(c.output).MatchString(got.stdout+got.stderr) {
				t.Errorf("exit status %d, want %d and %s\n%s%s", got.status, c.status, c.output, got.stdout, got.stderr)
			}
		})
	}
}
