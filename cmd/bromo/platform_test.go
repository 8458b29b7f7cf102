package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestPlatform runs the programs in testdata/platform, whose output is not HotSpot's.
func TestPlatform(t *testing.T) {
	t.Parallel()
	classes := t.TempDir()
	tool(t, classes, javac, append([]string{"-proc:none", "-d", "."}, inRepo(t, "testdata/platform/*.java")...)...)
	run := func(t *testing.T, args ...string) string {
		t.Helper()
		got := bromo(t, t.TempDir(), append([]string{"-cp", classes}, args...)...)
		if got.status != 0 {
			t.Fatalf("exit status %d\n%s%s", got.status, got.stdout, got.stderr)
		}
		return got.stdout
	}

	t.Run("absent features", func(t *testing.T) {
		if got, want := run(t, "Absent"), readFile(t, inRepo(t, "testdata/platform/Absent.out")[0]); got != want {
			t.Error(firstDifference(got, want))
		}
	})

	t.Run("parked threads", func(t *testing.T) {
		got := run(t, "Crowds", "parked", "virtual", "100000")
		if bytes := figure(t, got, "VmHWM") << 10; bytes >= 1e9 {
			t.Errorf("100,000 parked threads take %d MB", bytes/1e6)
		}
		if sum := figure(t, got, "Sum"); sum != 1000*4950 {
			t.Errorf("the scoped values add up to %d", sum)
		}
	})

	for _, kind := range []string{"virtual", "platform"} {
		t.Run("connections of "+kind+" threads", func(t *testing.T) {
			t.Parallel()
			got := run(t, "Crowds", "connected", kind, "400")
			if figure(t, got, "Threads") > 200 || figure(t, got, "Sum") != 4*4950 {
				t.Errorf("with 800 threads in read:\n%s", got)
			}
		})
	}
}

// figure returns the number that follows a label.
func figure(t *testing.T, output, label string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(regexp.MustCompile(label+`:\s*\d+`).FindString(output), label+":")))
	if err != nil {
		t.Fatalf("no %s in:\n%s", label, output)
	}
	return n
}
