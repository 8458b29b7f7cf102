package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplCommand(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.jsh"), []byte("int n = 6\nIO.println(n * 7)\n/exit n\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := runCommand(t, dir, "repl", "--offline", "a.jsh"); got != (outcome{stdout: "42\n", status: 6}) {
		t.Errorf("got %+v", got)
	}
}

func TestDisasmCommand(t *testing.T) {
	if got := runCommand(t, "", "disasm", "-public", "java.lang.Runnable"); got.status != 0 || !strings.Contains(got.stdout, "  public abstract void run();\n") {
		t.Errorf("got %+v", got)
	}
}
