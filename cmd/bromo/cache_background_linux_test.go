package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that another process is to bring about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if hurry(); time.Since(start) > 3*time.Minute {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// learners returns the ids of the background processes that have the test's own cache.
func learners() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && procFile(pid, "cmdline") == "bromo\x00cache\x00learn\x00" &&
			slices.Contains(strings.Split(procFile(pid, "environ"), "\x00"), "BROMO_CACHE="+os.Getenv("BROMO_CACHE")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func kill(t *testing.T, pids []int) {
	t.Helper()
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have finished
	}
	eventually(t, "learning has ended", func() bool { return learners() == nil && isIdle() })
}

func isIdle() bool {
	reserved, err := image.CachesIn(os.Getenv("BROMO_CACHE")).Reserve(false)
	return err == nil && reserved.Close() == nil
}

// hurry gives the sessions of the background processes their share of a busy machine again.
func hurry() {
	for _, pid := range learners() {
		_ = os.WriteFile(fmt.Sprintf("/proc/%d/autogroup", pid), []byte("0"), 0)
	}
}

func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// cachedStage is testdata/cache/Stage.java with a cache of its own, which its runs fill in the background.
type cachedStage struct {
	cache   string
	command []string
	want    outcome
}

func (s *cachedStage) runsRight(t *testing.T) {
	t.Helper()
	if got := bromo(t, ".", s.command...); got != s.want {
		t.Errorf("exit status %d; %s\n%s", got.status, firstDifference(got.stdout, s.want.stdout), got.stderr)
	}
}

func (s *cachedStage) forget(t *testing.T) {
	t.Helper()
	must(t, os.RemoveAll(filepath.Join(s.cache, "programs")))
}

// TestBackgroundLearning shares one cache among its steps, since filling it is what takes the time.
func TestBackgroundLearning(t *testing.T) {
	const secret = "a-marker-of-private-data"
	path := compileStage(t) + string(filepath.ListSeparator) + "/not UTF-8 \xff" // which is part of the program's name
	s := &cachedStage{
		cache:   filepath.Join(t.TempDir(), "cache \xff"),
		command: slices.Concat([]string{"-Dsecret=" + secret, "-cp", path, "Stage"}, strings.Fields(rehearsal)),
	}
	t.Setenv("BROMO_CACHE", s.cache)
	t.Setenv("BROMO_LEARN", "")
	t.Setenv("SECRET", secret)
	t.Chdir(t.TempDir())
	must(t, os.Mkdir(secret, 0o700))
	t.Chdir(secret)
	t.Cleanup(func() { kill(t, learners()) })
	s.want = bromo(t, ".", append([]string{"--cache=off"}, s.command...)...)

	t.Run("starts from empty, many at a time", func(t *testing.T) {
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				s.runsRight(t)
				s.runsRight(t)
			})
		}
		runs.Wait()
		pids := learners()
		if len(pids) > 1 {
			t.Errorf("%d processes are learning", len(pids))
		}
		kill(t, pids)
		if text := readFile(t, learn(t, ".", s.command...)); strings.Contains(text, secret) {
			t.Error("the image holds a property, a variable or the working folder")
		}
		if list := cacheCommand(t, "list"); !strings.Contains(list, "program: Stage in ") || strings.Contains(list, "unusable") {
			t.Errorf("got %q", list)
		}
	})
	t.Run("does without a spoiled image", s.testSpoiled)
	t.Run("keeps out of the way, and can be killed", s.testWithdrawn)
	t.Run("waits its turn when asked to", s.testWaiting)
	t.Run("serves a server", s.testServer)
	t.Run("gives up for good", s.testOverrun)
}

func (s *cachedStage) testSpoiled(t *testing.T) {
	t.Setenv("BROMO_LEARN", "off")
	path := programImage(t, ".", s.command...)
	sound := readFile(t, path)
	for _, step := range []struct {
		content, want string
		mode          os.FileMode
	}{
		{sound[:len(sound)/2], "the image is damaged", 0o600},
		{sound[:len(sound)/2] + "damage" + sound[len(sound)/2+6:], "the image is damaged", 0o600},
		{sound, "another user could write", 0o660},
	} {
		must(t, errors.Join(os.WriteFile(path, []byte(sound), 0o600), os.Chmod(path, 0o600)))
		time.Sleep(50 * time.Millisecond) // so that the next check is recorded
		if programImage(t, ".", s.command...) != path {
			t.Fatal("the sound image is not used")
		}
		must(t, errors.Join(os.WriteFile(path, []byte(step.content), 0o600), os.Chmod(path, step.mode)))
		s.runsRight(t)
		for _, command := range [][]string{{"list"}, append([]string{"explain"}, s.command...)} {
			if got := cacheCommand(t, command...); !strings.Contains(got, "unusable: "+step.want) {
				t.Errorf("%s says %q, want %q", command[0], got, step.want)
			}
		}
	}
	must(t, os.Chmod(filepath.Dir(path), 0o777))
	s.runsRight(t)
	if got := cacheCommand(t, append([]string{"explain"}, s.command...)...); !strings.Contains(got, "None can be saved: another user could write") {
		t.Errorf("got %q", got)
	}
}

func (s *cachedStage) testWithdrawn(t *testing.T) {
	s.forget(t)
	library, err := os.Open(filepath.Join(s.cache, "jdk"))
	must(t, err)
	must(t, syscall.Flock(int(library.Fd()), syscall.LOCK_EX)) // which the background process will wait for
	reader, writer, err := os.Pipe()
	must(t, err)
	cmd := newCommand(t, ".", s.command...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = writer, writer, []*os.File{writer}
	must(t, errors.Join(cmd.Run(), writer.Close()))
	_, err = io.ReadAll(reader)
	must(t, errors.Join(err, reader.Close()))
	var pids []int
	eventually(t, "one process is learning", func() bool { // it has no command line for a moment as it starts
		pids = learners()
		return len(pids) == 1
	})
	eventually(t, "all its threads have the lowest priority", func() bool {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pids[0]))
		return threads != nil && !slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
			const niceness = 18
			fields := strings.Fields(procFile(pids[0], "task/"+thread.Name()+"/stat"))
			return len(fields) <= niceness || fields[niceness] != "19"
		})
	})
	if s.runsRight(t); !slices.Equal(learners(), pids) {
		t.Error("a second process is learning")
	}
	must(t, library.Close())
	eventually(t, "the image is being written", func() bool {
		drafts, _ := filepath.Glob(filepath.Join(s.cache, "programs", "*"))
		return drafts != nil
	})
	kill(t, pids)

	// Runs soon have nothing new to tell, and then leave nothing behind.
	for round := range 4 {
		if learn(t, ".", s.command...) == "" {
			t.Fatalf("round %d leaves no image", round)
		}
		if s.runsRight(t); isIdle() {
			return
		}
		kill(t, learners())
	}
	t.Error("every run has the program learned again")
}

func (s *cachedStage) testWaiting(t *testing.T) {
	s.forget(t)
	reserved, err := image.CachesIn(s.cache).Reserve(false)
	must(t, err)
	t.Setenv("BROMO_LEARN", "wait")
	cmd := newCommand(t, ".", s.command...)
	must(t, cmd.Start())
	eventually(t, "the run waits for the lock", func() bool {
		locks, _ := os.ReadFile("/proc/locks")
		return regexp.MustCompile(fmt.Sprintf(`-> FLOCK .* %d `, cmd.Process.Pid)).Match(locks)
	})
	if must(t, errors.Join(reserved.Close(), cmd.Wait())); programImage(t, ".", s.command...) == "" {
		t.Error("the run made no image")
	}
}

// testServer starts from an image, learns more while it runs, and yet more as it ends.
func (s *cachedStage) testServer(t *testing.T) {
	s.forget(t)
	launcher := slices.Clip(s.command[:slices.Index(s.command, "Stage")+1])
	path := learn(t, ".", append(launcher, "crowd")...)
	replaced := func() func() bool {
		old, err := os.Stat(path)
		must(t, err)
		return func() bool {
			now, err := os.Stat(path)
			return err == nil && !os.SameFile(old, now) && learners() == nil && isIdle()
		}
	}
	isLearned := replaced()
	cmd := newCommand(t, ".", slices.Concat(s.command, []string{"serve", "loader"}, strings.Fields(rehearsal))...)
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	must(t, errors.Join(inputErr, outputErr, cmd.Start()))
	eventually(t, "the server is learned", isLearned)
	_, err := io.WriteString(input, "\n")
	lines := bufio.NewScanner(output)
	for err == nil && lines.Scan() && !strings.HasPrefix(lines.Text(), "children") {
	}
	if must(t, err); lines.Text() != "children: 0" {
		t.Errorf("the server says %q", lines.Text())
	}
	isLearned = replaced()
	must(t, input.Close())
	_, err = io.Copy(io.Discard, output)
	must(t, errors.Join(err, cmd.Wait()))
	eventually(t, "the rest is learned", isLearned)
	t.Setenv("BROMO_LEARN", "off")
	s.runsRight(t)
}

func (s *cachedStage) testOverrun(t *testing.T) {
	opts, optionsErr := options.Parse(s.command, os.Getenv)
	jdk, err := classpath.FindJDK(os.Getenv)
	must(t, errors.Join(optionsErr, err))
	t.Setenv("LC_ALL", "C.UTF-8")
	overrun := make(chan error, 1)
	overrun <- errors.New("it is too big")
	must(t, image.CachesIn(s.cache).Learn(launch.ProgramRecipe(opts, jdk), new(account.Account), 0, overrun))
	if s.runsRight(t); !isIdle() {
		t.Error("the next run tries again")
	}
	if got := cacheCommand(t, append([]string{"explain"}, s.command...)...); !strings.Contains(got, "unusable: it is too big") {
		t.Errorf("got %q", got)
	}
}
