package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// fakeCLI launches nothing, and can download only from a loopback server that refuses.
func fakeCLI(t *testing.T, hasJDK bool, env map[string]string) (c cli, stdout, stderr *strings.Builder) {
	mirror := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(mirror.Close)
	env["BROMO_JDK_MIRROR"], env["HOME"] = mirror.URL, t.TempDir()
	stdout, stderr = new(strings.Builder), new(strings.Builder)
	return cli{
		stdout: stdout,
		stderr: stderr,
		getenv: func(key string) string { return env[key] },
		findJDK: func(func(string) string) (classpath.JDK, error) {
			if !hasJDK {
				return classpath.JDK{}, classpath.ErrNoJDK
			}
			return classpath.JDK{Home: "/jdk", Version: "25.0.1", Date: "2025-10-21"}, nil
		},
		launch: func(opts *options.Options, jdk classpath.JDK) (int, error) {
			fmt.Fprintln(stdout, "launched", opts.Main, opts.Args, "on", jdk.Home)
			return 7, nil
		},
	}, stdout, stderr
}

func TestCommands(t *testing.T) {
	for _, test := range []struct {
		line           string
		hasJDK         bool
		status         int
		stdout, stderr string
	}{
		{"Main a --help", true, 7, "launched Main [a --help] on /jdk", ""},
		{"run jdk", true, 7, "launched jdk", ""},
		{"-showversion Main", true, 7, "launched Main", `openjdk version "25.0.1" 2025-10-21`},
		{"--version", true, 0, "openjdk 25.0.1 2025-10-21\n", ""},
		{"--version", false, 0, "no JDK 25 found\nbromo ", ""},
		{"--help", false, 0, "--class-path", ""},
		{"help disasm", false, 0, "Usage: bromo disasm", ""},
		{"help Main", true, 0, "Usage: bromo [run]", ""},
		{"", false, 1, "", "Usage: bromo"},
		{"-foo", true, 1, "", "Error: Unrecognized option: -foo\n"},
		{"--offline Main", false, 1, "", "Error: no JDK 25 found\n"},
		{"Main", false, 1, "", "answered 404 Not Found; install a JDK 25 some other way"},
		{"jdk install", true, 1, "", "cannot install Temurin 25"},
		{"jdk home", true, 1, "", "needs the folder to make"},
		{"jdk remove", true, 1, "", `takes list, install or home DIR, not "remove"`},
	} {
		c, stdout, stderr := fakeCLI(t, test.hasJDK, map[string]string{})
		status := c.main(strings.Fields(test.line))
		if status != test.status || !holds(stdout, test.stdout) || !holds(stderr, test.stderr) {
			t.Errorf("bromo %s: status %d, stdout %q, stderr %q", test.line, status, stdout, stderr)
		}
	}
}

// holds reports whether a stream has the text, or is empty if the text is.
func holds(stream *strings.Builder, text string) bool {
	return strings.Contains(stream.String(), text) && (text != "" || stream.Len() == 0)
}

func TestCPUProfile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cpu.prof")
	c, _, _ := fakeCLI(t, true, map[string]string{"BROMO_CPUPROFILE": path})
	status := c.main([]string{"Main"})
	if profile, err := os.ReadFile(path); status != 7 || len(profile) == 0 {
		t.Errorf("status %d, %d bytes of profile, %v", status, len(profile), err)
	}
}

func TestProgressInALog(t *testing.T) {
	var log strings.Builder
	bar := newProgressBar(&log)
	for received := range int64(100) {
		bar.update((received+1)<<20, 100<<20)
	}
	if strings.Count(log.String(), "\n") != 5 || !strings.HasSuffix(log.String(), "=] 100% of 100 MB\n") {
		t.Errorf("got %q", log.String())
	}
}
