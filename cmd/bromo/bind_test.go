package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// Each folder's go:generate lines are run on a copy of it, which they must leave as it was.
func TestGeneratedFilesAreCurrent(t *testing.T) {
	for file, needed := range map[string]string{"jdbc/driver.go": ".", "examples/search/lucene/doc.go": "/usr/share/java/lucene-core-8.7.0.jar"} {
		t.Run(file, func(t *testing.T) {
			if _, err := os.Stat(needed); err != nil {
				t.Skipf("install Debian's liblucene8-java: %v", err)
			}
			folder, _ := filepath.Abs(filepath.Join("../..", filepath.Dir(file)))
			committed := os.DirFS(folder)
			t.Chdir(t.TempDir())
			source, err := fs.ReadFile(committed, filepath.Base(file))
			if err = errors.Join(err, os.CopyFS(".", committed)); err != nil {
				t.Fatal(err)
			}
			runGenerators(t, string(source), filepath.Base(folder))
			if err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
				was, _ := fs.ReadFile(committed, name)
				if is, _ := os.ReadFile(name); !bytes.Equal(is, was) {
					t.Errorf("%s is out of date: run go generate in %s", name, filepath.Dir(file))
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func runGenerators(t *testing.T, source, pkg string) {
	c, _, stderr := fakeCLI(t, true, map[string]string{"GOPACKAGE": pkg})
	c.findJDK = func(func(string) string) (classpath.JDK, error) { return classpath.FindJDK(os.Getenv) }
	directives := strings.Split(source, "\n//go:generate go run ")[1:]
	for _, rest := range directives {
		line, _, _ := strings.Cut(rest, "\n")
		if status := c.main(strings.Fields(line)[1:]); status != 0 || stderr.Len() != 0 {
			t.Fatalf("%s: status %d, %s", line, status, stderr)
		}
	}
	if len(directives) == 0 {
		t.Error("nothing is generated")
	}
}

func TestBindSparesOtherFiles(t *testing.T) {
	c, _, stderr := fakeCLI(t, true, map[string]string{})
	file := filepath.Join(t.TempDir(), "main.go")
	err := errors.Join(os.WriteFile(file, []byte("package main\n"), 0o666), c.writeWrappers(file, nil))
	if kept, _ := os.ReadFile(file); err == nil || string(kept) != "package main\n" {
		t.Errorf("got %v and %q, and the file has %q", err, stderr, kept)
	}
}
