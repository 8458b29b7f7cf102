package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompletedWords(t *testing.T) {
	for line, want := range map[string]string{
		"":                  "bind build cache compare compile completion disasm explain help jdk pack quip repl run tombstone",
		"comp":              "compare compile completion",
		"jdk ":              "home install list",
		"cache w":           "warm",
		"completion ":       "bash fish zsh",
		"run ":              "",
		"Main.java ":        "",
		"--add-e":           "--add-exports",
		"-Xmx1g -XX:MaxM":   "-XX:MaxMetaspaceSize=",
		"build --ta":        "--target --target-jdk --target-runtime",
		"build -o app --cl": "--class-path",
		"compile --rel":     "--release",
		"help ca":           "cache",
		"compile -Xl":       "-Xlint:",
		"repl -X":           "",
		"repl -q":           "-q",
		"tombstone -":       "--check -o",
	} {
		c, stdout, stderr := fakeCLI(t, false, map[string]string{})
		c.main(append([]string{"completion", "words"}, strings.Split(line, " ")...))
		if got := strings.Join(strings.Fields(stdout.String()), " "); got != want || stderr.Len() > 0 {
			t.Errorf("%q completes to %q, want %q%s", line, got, want, stderr)
		}
	}
}

func TestCompletionInBash(t *testing.T) {
	dir := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(dir, "bromo"))
	}
	if err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string]string{"run me.java": ""})
	bash := exec.Command("bash", "-c", `source <(bromo completion bash)
		compopt() { :; }
		try() { COMP_LINE=$1 COMP_POINT=${#1}; _bromo bromo "$2"; printf '[%s]' "${COMPREPLY[@]}"; }
		try 'bromo ru' ru; try 'bromo jdk ' ''; try 'bromo -XX:MaxM' MaxM; try 'bromo $(echo) --dry' --dry`)
	bash.Dir, bash.Env = dir, append(os.Environ(), asBromo+"=1", "PATH="+dir)
	const want = "[run][run me.java][home][install][list][MaxMetaspaceSize=][--dry-run]"
	if got, err := bash.CombinedOutput(); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
