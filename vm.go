package bromo

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/vm"
)

// VM is a Java virtual machine, with its own heap, classes, threads and properties. A process can hold many.
type VM struct {
	machine *guest.Machine

	libraryMethods  [numLibraryMethods]atomic.Pointer[vm.Method]
	standIns        cache[*standIn] // by the class that they extend
	standInsDefined atomic.Int64
	symbols         sync.Map // of each *Symbol to its *Member
}

// closePatience is how long Close lets shutdown hooks run.
const closePatience = 10 * time.Second

// New starts a VM, which the caller must close. The context applies only to starting it.
func New(ctx context.Context, config Config) (*VM, error) {
	if ctx == nil {
		return nil, errNoContext
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	resolved, err := config.resolve()
	if err != nil {
		return nil, fmt.Errorf("bromo: %w", err)
	}
	for _, note := range resolved.Options.Notes {
		fmt.Fprintln(resolved.Stderr, note)
	}
	v := new(VM)
	resolved.Ended = endedError
	resolved.Translate = func(t *guest.Thread, err error) error { return v.thread(t).translate(err) }
	resolved.Throw = func(t *guest.Thread, err *guest.StreamError) error { return v.thread(t).throw(err.Err, ioException) }
	if v.machine, err = guest.Start(resolved); err != nil {
		return nil, fmt.Errorf("bromo: %w", err)
	}
	if err := v.setWideProperties(ctx, config.Properties); err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// setWideProperties sets again those that are not ASCII, since the library has decoded them as the locale says.
func (v *VM) setWideProperties(ctx context.Context, properties map[string]string) error {
	for key, value := range properties {
		if classfile.IsASCII(key) && classfile.IsASCII(value) {
			continue
		}
		system, err := v.Class(ctx, "java.lang.System")
		if err == nil {
			_, err = Call[Void](ctx, system, "setProperty", key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Precompile puts machine code for the class library in the cache, unless that is there. VMs that this executable makes
// with such a config then start with it. It takes some seconds, so it suits an installer or a container's build step.
func Precompile(config Config) error {
	resolved, err := config.resolve()
	if err == nil {
		err = guest.Precompile(resolved)
	}
	if err != nil {
		return fmt.Errorf("bromo: %w", err)
	}
	return nil
}

// Close is [VM.Shutdown] with a limit of ten seconds.
func (v *VM) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closePatience)
	defer cancel()
	return v.Shutdown(ctx)
}

// Shutdown runs Java's shutdown hooks, ends all of the VM's threads and calls, and gives back its memory and files.
// If the context ends first, the hooks are cut short and the error says so; the VM is closed all the same.
// It waits up to a second for Go functions that Java is in the middle of. It may be called more than once, and from
// such a function.
func (v *VM) Shutdown(ctx context.Context) error {
	if err := v.check(ctx); err != nil {
		return err
	}
	defer v.forgetSymbols()
	if err := v.machine.Shutdown(ctx); err != nil {
		return fmt.Errorf("bromo: closing the VM: %w", err)
	}
	return nil
}

// OnOneThread runs f, and has all the calls that this goroutine makes meanwhile run on one Java thread. Otherwise each
// call may get another, which matters to a ThreadLocal or a lock that is held between calls.
func (v *VM) OnOneThread(ctx context.Context, f func() error) error {
	if err := v.check(ctx); err != nil {
		return err
	}
	if f == nil {
		return errors.New("bromo: the function is nil")
	}
	return v.machine.Pin(ctx, f)
}

func (v *VM) check(ctx context.Context) error {
	switch {
	case v == nil || v.machine == nil:
		return errNil
	case ctx == nil:
		return errNoContext
	}
	return nil
}

// run runs f on a Java thread. An error of f's may stand for an exception.
func (v *VM) run(ctx context.Context, f func(*thread) error) error {
	if err := v.check(ctx); err != nil {
		return err
	}
	return v.machine.Call(ctx, func(t *guest.Thread) error { return f(v.thread(t)) })
}

// unlessFailed drops the result of a call that was cancelled as it ended.
func unlessFailed[T any](result T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return result, nil
}

// thread is a running Java thread. As with vm.Thread, any of its methods may move objects.
type thread struct {
	*guest.Thread
	owner *VM
	// values is a stack of the arguments that are being made ready, so that a call allocates nothing.
	values []vm.Value
	// ready is for arguments that need no work.
	ready [guest.MaxDirect]vm.Value
	// rethrown is what a Go function has last passed on, and need not be described again.
	rethrown *Exception
}

func (v *VM) thread(t *guest.Thread) *thread {
	known, ok := t.State.(*thread)
	if !ok {
		known = &thread{Thread: t, owner: v}
		t.State = known
	}
	return known
}
