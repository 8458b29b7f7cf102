package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// asBromo makes the test binary behave as the command, so that tests can run whole processes.
const asBromo = "BROMO_TEST_AS_COMMAND"

var subject = flag.String("subject", "", "a command to test in place of this build, such as 'qemu-aarch64 /path/to/bromo'")

func TestMain(m *testing.M) {
	if os.Getenv(asBromo) != "" || bundle.IsRunning() {
		main()
	}
	cache, err := os.MkdirTemp("", "bromo-cache")
	if err == nil {
		// No test leaves a process behind.
		err = errors.Join(os.Setenv("BROMO_CACHE", cache), os.Setenv("BROMO_LEARN", "off"))
	}
	if err != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(cache)
	os.Exit(status)
}

type outcome struct {
	stdout, stderr string
	status         int
}

// bromo runs a program in dir.
func bromo(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	return runCommand(t, dir, append([]string{"--offline"}, args...)...)
}

func runCommand(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := newCommand(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func newCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := classpath.FindJDK(os.Getenv); err != nil {
		t.Fatalf("%v; `go run ./cmd/bromo jdk install` fetches one", err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	command := []string{self}
	if *subject != "" && !slices.Contains(args, javac) { // which only prepares a test
		command = strings.Fields(*subject)
	}
	cmd := exec.CommandContext(ctx, command[0], append(command[1:], args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), asBromo+"=1", "LC_ALL=C.UTF-8", "TZ=UTC", "CLASSPATH=", "JAVA_TOOL_OPTIONS=", "JDK_JAVA_OPTIONS=")
	return cmd
}

// tool runs one of the JDK's tools on bromo, and requires that it succeeds.
func tool(t *testing.T, dir, main string, args ...string) {
	t.Helper()
	if got := bromo(t, dir, append([]string{"-m", main}, args...)...); got.status != 0 {
		t.Fatalf("%s exits %d:\n%s%s", main, got.status, got.stdout, got.stderr)
	}
}

const (
	javac = "jdk.compiler/com.sun.tools.javac.Main"
	jar   = "jdk.jartool/sun.tools.jar.Main"
)

// inRepo returns the absolute paths that match a pattern under the repository's root.
func inRepo(t *testing.T, pattern string) []string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	return paths
}
