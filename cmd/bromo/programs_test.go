package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestPrograms runs each testdata/programs/NAME.java in every mode, and compares what it prints
// with NAME.out, which HotSpot printed. A first line "// flags: ..." gives options for all modes.
func TestPrograms(t *testing.T) {
	sources, classes := inRepo(t, "testdata/programs/*.java"), t.TempDir()
	tool(t, classes, javac, append([]string{"-g", "-nowarn", "-proc:none", "-d", "."}, sources...)...)
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".java")
		want := readFile(t, strings.TrimSuffix(source, ".java")+".out")
		var flags []string
		firstLine, _, _ := strings.Cut(readFile(t, source), "\n")
		if list, ok := strings.CutPrefix(firstLine, "// flags:"); ok {
			flags = strings.Fields(list)
		}
		for _, mode := range []string{"-Xint", "-Xmixed", "-Xcomp", "--stress=gc,stack,deopt,verify"} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				got := bromo(t, t.TempDir(), slices.Concat(flags, []string{mode, "-cp", classes, name})...)
				if got.status != 0 || got.stdout != want {
					t.Errorf("exit status %d; %s\n%s", got.status, firstDifference(got.stdout, want), got.stderr)
				}
			})
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.SplitAfter(got+"(end)", "\n"), strings.SplitAfter(want+"(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return "the output differs:\n got: " + gotLines[i] + "want: " + wantLines[i]
		}
	}
	return "the output is right"
}
