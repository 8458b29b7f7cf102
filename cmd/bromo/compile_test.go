package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

func TestCompileThenRun(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "Sum.java")
	if err := os.WriteFile(source, []byte(`void main() { IO.println(List.of(1, 2).stream().mapToInt(n -> n).sum()); }`), 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	c := cli{stdout: &out, stderr: &out, getenv: os.Getenv, findJDK: classpath.FindJDK}
	if status := c.main([]string{"compile", source}); status != 0 {
		t.Fatalf("exit status %d\n%s", status, &out)
	}
	if got := bromo(t, dir, "Sum"); got != (outcome{stdout: "3\n"}) {
		t.Errorf("got %+v", got)
	}
}
