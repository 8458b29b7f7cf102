package launch

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A run that has something new to save hands its account to another process, which makes the image. It hands over the
// right to learn as well, so that no others pile up while that one waits for a processor.

const (
	// learnVariable is "off" to leave the cache's code as it is, or "wait" to do the work before exiting.
	learnVariable = "BROMO_LEARN"
	// AccountVariable names a file to which a run writes its account as it ends.
	AccountVariable = "BROMO_ACCOUNT"
	// The background process collects as often as it must to keep Go's heap near learnHeap. A program that takes it
	// more than learnMemory, or learnTime on the processors, is not tried again.
	learnHeap, learnMemory, learnTime = 512 << 20, 1 << 30, 2 * time.Minute
	// After learnPatience on a busy machine, it leaves the work to a later run.
	learnPatience = 5 * time.Minute
	// A program that is still running is learned after firstLesson, and again each time it is lessonGrowth times as old.
	firstLesson, lessonGrowth = 10 * time.Second, 6
)

// lesson is what the background process reads, as a line of JSON that the account follows.
type lesson struct {
	// These are paths, which need not be the UTF-8 that a JSON string must.
	Cache, JDK, Program []byte
	// Options are those that decide which image a run uses. From is that of Caches.Learn.
	Options struct {
		Properties                []options.Property
		SystemAssertions, Preview bool
	}
	From uint32
}

// programName tells a program from others by what its command line runs, wherever that is run from. Its classes are
// known by their bytes, so the name need not be exact. It is "" if there is no program.
func programName(opts *options.Options) string {
	if opts.Action != options.RunMain || opts.Main == "" {
		return ""
	}
	absolute := func(path string) string {
		if full, err := filepath.Abs(path); err == nil {
			return full
		}
		return path
	}
	if opts.Mode == options.ModeJar || opts.Mode == options.ModeSource {
		return absolute(opts.Main)
	}
	name := opts.Main
	for _, p := range opts.Properties {
		if p.Key == "java.class.path" && p.Value != "" {
			paths := filepath.SplitList(p.Value)
			for i := range paths {
				paths[i] = absolute(paths[i])
			}
			name += " in " + strings.Join(paths, string(filepath.ListSeparator))
		}
	}
	return name
}

// learner looks after the cache for one run.
type learner struct {
	caches image.Caches
	recipe *image.Recipe // with no Program if none is to be learned
	image  *image.Image
	// waits has the run do the work itself as it ends, after any other process that is at it.
	waits bool
	// told is the progress at the run's latest lesson, or nil.
	told atomic.Pointer[progress]
}

// progress is the processor time that a run has used, and how much of that a new image would have spared.
type progress struct{ used, spared time.Duration }

// hasNews reports whether the run has done enough since its latest lesson to give another.
func (l *learner) hasNews(now progress) bool {
	if told := l.told.Load(); told != nil {
		now = progress{now.used - told.used, now.spared - told.spared}
	}
	if l.waits && !l.image.IsOfProgram() { // the image is what such a run is for, however long it took
		now.used = 0
	}
	return l.image.IsWorthReplacing(now.spared, now.used)
}

// watch has a program that goes on for long learned now and then, since a server may never exit.
func (l *learner) watch(machine *vm.VM, wait time.Duration) {
	time.AfterFunc(wait, func() {
		t, err := machine.NewThread(0)
		if err != nil {
			return
		}
		t.BecomeRunning() // so that no class is unloaded meanwhile
		text, reserved := l.prepare(machine)
		t.Detach()
		if text != nil {
			_ = errors.Join(startLearning(text, reserved, true), reserved.Close()) // the cache is only ever a help
		}
		l.watch(machine, time.Since(machine.Started)*(lessonGrowth-1))
	})
}

// finish is for a VM that has halted.
func (l *learner) finish(machine *vm.VM) {
	switch text, reserved := l.prepare(machine); {
	case text == nil:
	case l.waits:
		_ = errors.Join(learn(bytes.NewReader(text), nil), reserved.Close())
	default:
		_ = errors.Join(startLearning(text, reserved, false), reserved.Close())
	}
}

// writeAccount is for a VM that has halted.
func writeAccount(machine *vm.VM) error {
	if path := os.Getenv(AccountVariable); path != "" {
		return os.WriteFile(path, image.Tell(machine).Append(nil), 0o600)
	}
	return nil
}

// prepare returns the lesson and the right to learn it, or nil if there is nothing new, or another is being learned.
func (l *learner) prepare(machine *vm.VM) (text []byte, reserved *os.File) {
	now := progress{used: platform.ProcessorTime()}
	if l.recipe.Program != "" {
		now.spared = image.Novelty(machine)
	}
	isNew := l.hasNews(now)
	if !isNew && (l.image.HasCode() || l.told.Load() != nil) {
		return nil, nil
	}
	text, err := l.heading()
	if err == nil {
		reserved, err = l.caches.Reserve(l.waits)
	}
	if err != nil {
		return nil, nil
	}
	if text = append(text, '\n'); isNew {
		text = image.Tell(machine).Append(text)
	} else {
		now = progress{}
	}
	l.told.Store(&now)
	return text, reserved
}

func (l *learner) heading() ([]byte, error) {
	root, err := filepath.Abs(l.caches.Root())
	if err != nil {
		return nil, err
	}
	heading := lesson{Cache: []byte(root), JDK: []byte(l.recipe.JDK.Home), Program: []byte(l.recipe.Program)}
	heading.Options.SystemAssertions, heading.Options.Preview = l.recipe.SystemAssertions, l.recipe.EnablePreview
	for _, p := range l.recipe.KeyedProperties() {
		heading.Options.Properties = append(heading.Options.Properties, options.Property(p))
	}
	switch {
	case !l.image.IsOfProgram():
	case l.told.Load() == nil:
		heading.From = l.image.Checksum()
	default: // its own lesson has replaced the image that the run started from
		heading.From = l.caches.Latest(l.recipe)
	}
	return json.Marshal(heading)
}

// startLearning leaves bromo cache learn running on a lesson. A run that goes on should have no child, so it starts that
// through bromo cache detach, and waits for that one. Orphans come back to process 1, which so has to wait for the work.
func startLearning(text []byte, reserved *os.File, goesOn bool) (err error) {
	input, err := platform.MemoryFile(text)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, input.Close()) }()
	command := "learn"
	if goesOn && os.Getpid() != 1 {
		command = "detach"
	}
	child, err := platform.StartDetached(input, reserved, "cache", command)
	if err == nil && goesOn {
		_, err = child.Wait()
	}
	return err
}

// Detach leaves bromo cache learn running on what this process was given.
func Detach() error {
	_, err := platform.StartDetached(os.Stdin, os.NewFile(platform.HandedDescriptor, ""), "cache", "learn")
	return err
}

// LearnInBackground is the work of a process of its own: it learns the lesson on its input, within bounds.
func LearnInBackground() error {
	platform.Withdraw()
	memory := min(learnMemory, cmp.Or(platform.UsableMemory()/2, learnMemory))
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(int64(min(learnHeap, memory/2)))
	time.AfterFunc(learnPatience, func() { os.Exit(1) })
	overrun := make(chan error, 1)
	go func() { overrun <- awaitOverrun(memory) }()
	return learn(os.Stdin, overrun)
}

// awaitOverrun returns once this process has used more than it may.
func awaitOverrun(memory uint64) error {
	for platform.ProcessorTime() < learnTime {
		if platform.ResidentMemory() > memory {
			return fmt.Errorf("learning takes over %d MB", memory>>20)
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fmt.Errorf("learning takes over %v", learnTime)
}

// learn makes the images that a lesson calls for. overrun is that of Caches.Learn.
func learn(input io.Reader, overrun <-chan error) error {
	reader := bufio.NewReader(input)
	var heading lesson
	line, err := reader.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &heading)
	}
	if err != nil {
		return fmt.Errorf("the input is no lesson from a run of bromo: %w", err)
	}
	var run *account.Account
	text, err := io.ReadAll(reader)
	if err == nil && len(text) != 0 {
		run, err = account.Decode(text)
	}
	if err != nil {
		return err
	}
	jdk, err := classpath.FindJDK(func(name string) string { return map[string]string{"BROMO_JDK": string(heading.JDK)}[name] })
	if err != nil {
		return err
	}
	recipe := Recipe(&options.Options{
		Properties: heading.Options.Properties, EnablePreview: heading.Options.Preview, Assertions: options.Assertions{System: heading.Options.SystemAssertions},
	}, jdk)
	recipe.Program = string(heading.Program)
	return image.CachesIn(string(heading.Cache)).Learn(recipe, run, heading.From, overrun)
}
