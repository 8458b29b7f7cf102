package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var cachedPrograms = flag.String("programs.cached", "^(CallSites|Loading|Unloading)$", "a pattern for the programs that also run from an image of their own")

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
		program := slices.Concat(flags, []string{"-cp", classes, name})
		check := func(t *testing.T, options ...string) {
			t.Helper()
			if got := bromo(t, t.TempDir(), slices.Concat(options, program)...); got.status != 0 || got.stdout != want {
				t.Errorf("with %q, exit status %d; %s\n%s", options, got.status, firstDifference(got.stdout, want), got.stderr)
			}
		}
		for _, mode := range []string{"-Xint", "-Xmixed", "-Xcomp", "--stress=gc,stack,deopt,verify"} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				check(t, "--cache=jdk", mode)
			})
		}
		if regexp.MustCompile(*cachedPrograms).MatchString(name) {
			t.Run(name+"/cached", func(t *testing.T) {
				if learn(t, t.TempDir(), program...) == "" { // before the parallel tests, since one process learns at a time
					t.Skip("it gets no image")
				}
				t.Parallel()
				check(t)
				check(t, "--stress=gc,stack,verify")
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
