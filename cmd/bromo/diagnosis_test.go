package main

import (
	"bufio"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func requireMatches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
}

func TestQuitDumpsThreadsAndGoesOn(t *testing.T) {
	t.Parallel()
	cmd := newCommand(t, t.TempDir(), "-Xbatch", inRepo(t, "testdata/programs/Deadlocks.java")[0], "stay")
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	readUntil := func(last string) string {
		var text strings.Builder
		for lines.Scan() && lines.Text() != last {
			text.WriteString(lines.Text() + "\n")
		}
		return text.String()
	}
	readUntil("ready")
	if err := cmd.Process.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	requireMatches(t, readUntil("Heap"),
		`"main" #3 prio=5 .* runnable\n   java.lang.Thread.State: RUNNABLE\n\tat `,
		`BLOCKED \(on object monitor\)\n\tat Deadlocks.enter\(Deadlocks.java:\d+\)\n\t- waiting to lock <0x\w+> \(a java.lang.Class for Deadlocks\)`,
		`Native Method\)\n\t- waiting on <0x\w+> \(a Deadlocks\$Bell\)`,
		`Deadlocks.nested\(.*\)\n\t- locked <0x\w+> \(a Deadlocks\$Fork\)\n\t- locked .*Class for Deadlocks`,
		`synchronizers:\n\t- <0x\w+> \(a java.util.concurrent.locks.ReentrantLock\$NonfairSync\)`,
		`"fork":\n  waiting for ownable synchronizer .*\n  which is held by "knife"\n\n"knife":\n  waiting to lock monitor .*\n  which is held by "fork"`,
		`\nFound 1 deadlock.\n`)
	if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
		t.Errorf("after the dump: %v", err)
	}
}

func TestALogThatNobodyReadsDoesNotEndTheProgram(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := newCommand(t, t.TempDir(), "-Xlog:class+load", inRepo(t, "examples/Hello.java")[0])
	cmd.Stdout = writer
	if err := errors.Join(reader.Close(), cmd.Run(), writer.Close()); err != nil {
		t.Error(err)
	}
}

func TestWildAccessShowsTheJavaStack(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ args, problem string }{
		{"0x10000000000 0", `invalid memory access at 0x10000000000(?s:.*)\tat Wild.peek\(Wild.java:7\)`},
		{"8 50000", `SIGSEGV at address 0x8 in compiled Wild::`},
		{"0x10000000000 50000 bulk", `SIGSEGV at address 0x10000000000 in compiled Wild::`},
	} {
		got := bromo(t, t.TempDir(), slices.Concat([]string{"-Xbatch"}, inRepo(t, "testdata/faults/Wild.java"), strings.Fields(c.args))...)
		if got.status != 134 {
			t.Errorf("Wild %s exits %d", c.args, got.status)
		}
		requireMatches(t, got.stderr, "fatal error: "+c.problem, `Java stack of thread "main":(?s:.*)\tat Wild.main\(Wild.java:18\)`)
	}
}

func TestFullMetadataIsRefusedAndThenUnloaded(t *testing.T) {
	t.Parallel()
	got := bromo(t, t.TempDir(), "-Xlog:class+unload", "-Xlog:gc", inRepo(t, "testdata/faults/Metaspace.java")[0])
	_, after, refused := strings.Cut(got.stdout, "\njava.lang.OutOfMemoryError: Metaspace\n")
	if before := got.stdout[:len(got.stdout)-len(after)]; got.status != 0 || !refused || strings.Contains(before, "unloading class Big") {
		t.Fatalf("exit status %d:\n%s%s", got.status, got.stdout, got.stderr)
	}
	requireMatches(t, after, `\[class,unload\] unloading class Big 0x`, `Pause Full \(Metadata GC Threshold\)`, `\nwent on\n`)
}

func TestMaxMetaspaceSizeBoundsClasses(t *testing.T) {
	t.Parallel()
	got := bromo(t, t.TempDir(), "-XX:MaxMetaspaceSize=24m", inRepo(t, "testdata/faults/Metaspace.java")[0])
	requireMatches(t, got.stdout, `^java.lang.OutOfMemoryError: Metaspace\n1\d fitted\nwent on\n$`)
}

func TestDefiningFromATruncatedMappingThrows(t *testing.T) {
	t.Parallel()
	got := bromo(t, t.TempDir(), inRepo(t, "testdata/faults/TruncatedClass.java")[0])
	if got.status != 0 || got.stdout != "java.lang.InternalError: a fault occurred in an unsafe memory access operation\n" {
		t.Errorf("exit status %d:\n%s%s", got.status, got.stdout, got.stderr)
	}
}
