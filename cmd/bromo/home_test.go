package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// forking prints which VM it is on and its home, and then starts itself once more as build tools do.
const forking = `void main(String[] args) throws Exception {
	IO.println(System.getProperty("java.vm.name") + " " + System.getProperty("java.home"));
	String java = System.getProperty("java.home") + "/bin/java";
	if (args.length == 0) new ProcessBuilder(java, "-cp", ".", "Forking", "child").inheritIO().start().waitFor();
}`

func TestHome(t *testing.T) {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(dir, "java home")
	for range 2 { // the second time brings it up to date
		if got := runCommand(t, dir, "jdk", "home", "java home"); got.status != 0 {
			t.Fatal(got.stderr)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "Forking.java"), []byte(forking), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ script, want string }{
		{`javac Forking.java && java Forking`, `^(bromo ` + regexp.QuoteMeta(home) + `\n){2}$`},
		{`jar -J-Xmx64m cfe app.jar Forking Forking.class && ln -s "$(command -v java)" java && ./java -jar app.jar once`, `^bromo .*/java home\n$`},
		{`java -version`, `^openjdk version "25[^"]*" \d{4}-.*\nOpenJDK Runtime Environment \(build 25.*\)\nbromo 64-Bit Server VM \(build .*\)\n$`},
		{`java --full-version`, `^openjdk 25\S*\n$`},
		{`java -XshowSettings:properties -version`, `(?s)java.home = [^\n]*/java home\n.*\nopenjdk version`},
		{`java cache; echo $?`, `(?s)Could not find or load main class cache.*\n1\n$`},
	} {
		shell := exec.CommandContext(t.Context(), "sh", "-c", step.script)
		shell.Dir = dir
		shell.Env = append(os.Environ(), asBromo+"=1", "PATH="+filepath.Join(home, "bin")+":"+os.Getenv("PATH"), "CLASSPATH=", "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=")
		if got, err := shell.CombinedOutput(); err != nil || !regexp.MustCompile(step.want).Match(got) {
			t.Errorf("%s: %v\n%s", step.script, err, got)
		}
	}

	if got := bromo(t, dir, "Forking"); !regexp.MustCompile(`^(bromo /.*\n){2}$`).MatchString(got.stdout) {
		t.Errorf("without a home of bromo's: %s%s", got.stdout, got.stderr)
	}
	if got := runCommand(t, dir, "jdk", "home", "."); !strings.Contains(got.stderr, "is not empty") || exists(filepath.Join(dir, homeMark)) {
		t.Errorf("in a folder of the user's: %s%s", got.stdout, got.stderr)
	}
}
