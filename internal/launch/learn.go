package launch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch/options"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A run that has something new to save hands its account to another process, which makes the image once the run has gone.

const (
	// learnVariable is "off" to leave the cache's code as it is, or "wait" to do the work before exiting.
	learnVariable = "BROMO_LEARN"
	// AccountVariable names a file to which a run writes its account as it ends.
	AccountVariable = "BROMO_ACCOUNT"
	// The background process gives up after learnTime, and collects as often as it must to stay near learnMemory.
	learnTime, learnMemory = 2 * time.Minute, 512 << 20
	// A program that is still running is learned after firstLesson, and again each time it is lessonGrowth times as old.
	firstLesson, lessonGrowth = 10 * time.Second, 6
)

// lesson is what the background process reads, as a line of JSON that the account follows.
type lesson struct {
	Cache, JDK, Program string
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
}

// watch has a program that goes on for long learned now and then, since a server may never exit.
func (l *learner) watch(machine *vm.VM, wait time.Duration) {
	time.AfterFunc(wait, func() {
		t, err := machine.NewThread(0)
		if err != nil {
			return
		}
		t.BecomeRunning() // so that no class is unloaded meanwhile
		text := l.prepare(machine)
		t.Detach()
		if text != nil {
			_ = startLearning(text, true) // the cache is only ever a help
		}
		l.watch(machine, time.Since(machine.Started)*(lessonGrowth-1))
	})
}

// finish is for a VM that has halted.
func (l *learner) finish(machine *vm.VM) {
	switch text := l.prepare(machine); {
	case text == nil:
	case os.Getenv(learnVariable) == "wait":
		_ = Learn(strings.NewReader(string(text)))
	default:
		_ = startLearning(text, false)
	}
}

// writeAccount is for a VM that has halted.
func writeAccount(machine *vm.VM) error {
	if path := os.Getenv(AccountVariable); path != "" {
		return os.WriteFile(path, image.Tell(machine).Append(nil), 0o600)
	}
	return nil
}

// prepare returns the lesson, or nil if there is nothing new, or another is being learned.
func (l *learner) prepare(machine *vm.VM) []byte {
	isNew := l.recipe.Program != "" && l.image.IsWorthReplacing(image.Novelty(machine), platform.ProcessorTime())
	if !isNew && l.image.HasCode() || !l.caches.IsIdle() {
		return nil
	}
	root, err := filepath.Abs(l.caches.Root())
	heading := lesson{Cache: root, JDK: l.recipe.JDK.Home, Program: l.recipe.Program}
	heading.Options.SystemAssertions, heading.Options.Preview = l.recipe.SystemAssertions, l.recipe.EnablePreview
	for _, p := range l.recipe.KeyedProperties() {
		heading.Options.Properties = append(heading.Options.Properties, options.Property(p))
	}
	if l.image.IsOfProgram() {
		heading.From = l.image.Checksum()
	}
	text, encodeErr := json.Marshal(heading)
	if err != nil || encodeErr != nil {
		return nil
	}
	if text = append(text, '\n'); isNew {
		text = image.Tell(machine).Append(text)
	}
	return text
}

// startLearning runs bromo cache detach, which soon ends. A run that goes on waits for that, so as to have no child.
func startLearning(text []byte, wait bool) (err error) {
	input, err := platform.MemoryFile(text)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, input.Close()) }()
	child, err := platform.StartDetached(input, "cache", "detach")
	if err == nil && wait {
		_, err = child.Wait()
	}
	return err
}

// Detach runs bromo cache learn on this process's input, at the lowest priority and with no other file of the user's.
func Detach() error {
	platform.Withdraw()
	_, err := platform.StartDetached(os.Stdin, "cache", "learn")
	return err
}

// LearnInBackground is Learn for a process of its own, within bounds.
func LearnInBackground() error {
	platform.YieldToAll()
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(learnMemory)
	time.AfterFunc(learnTime, func() { os.Exit(1) })
	return Learn(os.Stdin)
}

// Learn makes the images that a lesson calls for.
func Learn(input io.Reader) error {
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
	jdk, err := classpath.FindJDK(func(name string) string { return map[string]string{"BROMO_JDK": heading.JDK}[name] })
	if err != nil {
		return err
	}
	recipe := Recipe(&options.Options{
		Properties: heading.Options.Properties, EnablePreview: heading.Options.Preview, Assertions: options.Assertions{System: heading.Options.SystemAssertions},
	}, jdk)
	recipe.Program = heading.Program
	return image.CachesIn(heading.Cache).Learn(recipe, run, heading.From)
}
