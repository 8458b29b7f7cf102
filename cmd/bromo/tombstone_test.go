package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTombstone(t *testing.T) {
	jit, drawing := inRepo(t, "examples/tombstone/jit.tomb")[0], readFile(t, "../../docs/tombstone.svg")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bad.tomb", []byte("machine M\nrun p on M"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		args           []string
		stdout, stderr string
	}{
		{[]string{jit}, drawing, ""},
		{[]string{jit, "-o", "out.svg"}, "", ""},
		{[]string{"--check", jit}, "hot code runs on x86\n", ""},
		{[]string{"--help"}, tombstoneUsage, ""},
		{[]string{"bad.tomb", "-o", "out.svg"}, "", `bad.tomb: line 2: no line above declares "p"`},
		{[]string{jit, jit}, "", "takes one file"},
	} {
		c, stdout, stderr := fakeCLI(t, false, map[string]string{})
		status := c.main(append([]string{"tombstone"}, test.args...))
		if (status == 0) != (test.stderr == "") || !strings.HasSuffix(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%q exits %d:\n%s%s", test.args, status, stdout, stderr)
		}
	}
	if readFile(t, "out.svg") != drawing {
		t.Error("-o did not write the drawing that the docs show")
	}
}

func TestCheckReportsAFailedWrite(t *testing.T) {
	c, _, stderr := fakeCLI(t, false, map[string]string{})
	reader, writer := io.Pipe()
	must(t, reader.Close())
	c.stdout = writer
	if c.main([]string{"tombstone", "--check", "../../examples/tombstone/jit.tomb"}) != 1 || !strings.Contains(stderr.String(), "closed pipe") {
		t.Errorf("it printed %q", stderr)
	}
}

func TestOutputNeverReplacesTheSource(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.tomb")
	if err := os.WriteFile(path, []byte("machine M"), 0o666); err != nil {
		t.Fatal(err)
	}
	c, _, _ := fakeCLI(t, false, map[string]string{})
	if c.main([]string{"tombstone", path, "-o", path}) != 1 || readFile(t, path) != "machine M" {
		t.Error("the source was not protected")
	}
}
