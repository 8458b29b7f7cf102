package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/image"
	"github.com/bromo-vm/bromo/internal/launch"
)

// shutdownPatience is how long a training run has for its shutdown hooks, when the build is ended.
const shutdownPatience = 5 * time.Second

var errInterrupted = errors.New("interrupted")

// endingSignals are those that end a build, even in training.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return []os.Signal{syscall.SIGTERM}
	}
	return []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
}

// train runs a draft of the executable once, and returns the account of that, or nil if it told none.
func (b *builder) train(layer image.Layer) (told *account.Account, err error) {
	b.progress("Making a draft to train")
	err = b.withDraft(layer, func(draft string) (err error) {
		told, err = b.run(draft)
		return err
	})
	return told, err
}

// run leaves it to the program how it ends: many exit with a failure by design.
func (b *builder) run(draft string) (*account.Account, error) {
	b.progress("Running the program once")
	debug.FreeOSMemory() // that making the draft took
	accountFile := draft + ".account"
	defer func() { _ = os.Remove(accountFile) }() // if the run wrote it
	wanted, stop := signal.NotifyContext(context.Background(), endingSignals()...)
	defer stop()
	run := exec.CommandContext(wanted, draft, b.Options.Args...)
	run.Cancel, run.WaitDelay = func() error { return run.Process.Signal(syscall.SIGTERM) }, shutdownPatience
	run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stdout, os.Stderr
	run.Env = append(os.Environ(), launch.AccountVariable+"="+accountFile)
	err := run.Run()
	if wanted.Err() != nil {
		return nil, errInterrupted
	} else if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		b.warn("the program ended with %v", ended)
	} else if err != nil {
		return nil, fmt.Errorf("cannot run the program: %w", err)
	}
	text, _ := os.ReadFile(accountFile) // a run that was killed has left none, or part of one
	told, err := account.Decode(text)
	if err != nil {
		b.warn("the run did not end through the VM, so nothing was learned from it; stop a server with Ctrl-C")
	}
	return told, nil
}
