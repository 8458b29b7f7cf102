package main

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
)

// TestBootstrap builds javac with our compiler. That javac, on bromo, builds itself, and the result does so again.
func TestBootstrap(t *testing.T) {
	if os.Getenv("BROMO_BOOTSTRAP") == "" {
		t.Skip("it is slow; set BROMO_BOOTSTRAP=1")
	}
	const module = "jdk.compiler"
	dir := t.TempDir()
	extractModule(t, module, filepath.Join(dir, "src"))
	var sources []string
	for name := range filesIn(t, filepath.Join(dir, "src"), ".java") {
		sources = append(sources, filepath.Join("src", name))
	}
	slices.Sort(sources)
	writeFiles(t, dir, map[string]string{"sources": strings.Join(sources, "\n")})
	build := func(output string, compiler ...string) map[string]string {
		if got := runCommand(t, dir, append(compiler, "-nowarn", "--patch-module", module+"=src", "-d", output, "@sources")...); got.status != 0 {
			t.Fatalf("%s: %+v", output, got)
		}
		return filesIn(t, filepath.Join(dir, output), ".class")
	}
	first := build("first", "compile")
	second := build("second", "--patch-module", module+"=first", "-m", javac)
	third := build("third", "--patch-module", module+"=second", "-m", javac)
	if len(first) < len(sources) || len(second) < len(sources) || !maps.Equal(second, third) {
		t.Errorf("the stages have %d, %d and %d classes, and the last two must be identical", len(first), len(second), len(third))
	}
}

// extractModule copies a module's folder out of the JDK's src.zip.
func extractModule(t *testing.T, module, to string) {
	t.Helper()
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(jdk.Home, "lib", "src.zip"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = archive.Close() })
	folder, err := fs.Sub(archive, module)
	if err == nil {
		err = os.CopyFS(to, folder)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// filesIn returns the content of the files with a suffix, by their paths under dir.
func filesIn(t *testing.T, dir, suffix string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, suffix) {
			files[name] = readFile(t, filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
