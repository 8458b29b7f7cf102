package vm

import (
	"context"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// A call is stopped by a ThreadDeath, which its thread throws where it polls or waits. An error at an arbitrary place
// can leave the class library's state half changed, so at first only the application's own code throws it.
const (
	// stopPatience is how long the library's code is spared.
	stopPatience = 100 * time.Millisecond
	// stopGrace is how long handlers may run before the error is thrown again.
	stopGrace = 100 * time.Millisecond
)

// ThreadDeath is the class of that error.
const ThreadDeath = "java/lang/ThreadDeath"

// stopRequest is written by its thread, and by another only while that has it suspended.
type stopRequest struct {
	pending, anywhere bool
	since             time.Time // when pending last changed
}

// Stoppable runs call, which runs Java on t, and stops it if ctx ends first. The error is then ctx's.
// A thread that waits for a monitor, or in a system call that nothing breaks, stops only once that is over.
func (t *Thread) Stoppable(ctx context.Context, call func() error) error {
	ended, stopperGone := make(chan struct{}), make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopperGone)
		t.VM.keepStopping(t, ended)
	})
	err := call()
	if cancel() {
		return err
	}
	close(ended)
	t.Blocking(func() { <-stopperGone })
	t.stop, t.Pending = stopRequest{}, 0
	t.takeInterrupt()
	return ctx.Err()
}

// keepStopping asks again and again, because compiled code polls only at the moment when it is asked to.
func (vm *VM) keepStopping(target *Thread, ended <-chan struct{}) {
	t, err := vm.NewThread(0)
	if err != nil {
		return
	}
	defer t.Detach()
	for start := time.Now(); ; {
		t.BecomeRunning()
		t.Suspend(target, target.urgeToStop)
		t.breakSystemCall(target)
		t.BecomeSafe()
		select {
		case <-ended:
			return
		case <-time.After(min(time.Millisecond+time.Since(start)/100, time.Second)):
		}
	}
}

func (t *Thread) urgeToStop() {
	switch waited := time.Since(t.stop.since); {
	case t.stop.pending:
		t.stop.anywhere = waited > stopPatience
	case waited > stopGrace:
		t.stop = stopRequest{pending: true, since: time.Now()}
		*t.interrupted() = true // the library's locks and queues know how to give up on an interrupt
		t.Interrupt()
	}
	for frame := range t.Frames() {
		frame.Method.LoopBudget = 0 // so that the interpreter polls in the next iteration
	}
}

// breakSystemCall wakes a thread from a socket or a channel, as the library does. It knows threads by their ids.
func (t *Thread) breakSystemCall(target *Thread) {
	if c := t.VM.FindLoaded(t.VM.BootLoader(), "sun/nio/ch/NativeThread"); c != nil && c.IsInitialized() {
		if signal := c.DeclaredMethod("signal0", "(J)V"); signal != nil {
			_, _ = t.InvokeNative(signal, []Value{Long(int(target.id))}) // it never throws
		}
	}
}

// CheckStop throws if the thread has been asked to stop and this is a place for it. The engines call it after a poll.
func (t *Thread) CheckStop() error {
	if !t.stop.pending {
		return nil
	}
	for frame := range t.Frames() {
		if !t.stop.anywhere && frame.Method.Class.Flags&Privileged != 0 {
			return nil
		}
		break
	}
	return t.stopWaiting()
}

// stopWaiting is CheckStop for a thread that waits, whose callers all expect an exception.
func (t *Thread) stopWaiting() error {
	if !t.stop.pending || t.catching > 0 {
		return nil
	}
	for frame := range t.Frames() {
		if m := frame.Method; m.Name == classfile.ClassInitializerName && m.Class.Flags&Privileged != 0 {
			return nil // the class would be unusable for good
		}
	}
	t.stop = stopRequest{since: time.Now()}
	t.takeInterrupt()
	return &Exception{Class: ThreadDeath}
}

// interruption returns the exception that ends a sleep or a wait early, if any, and clears the interrupt.
func (t *Thread) interruption(message string) error {
	if err := t.stopWaiting(); err != nil || !t.takeInterrupt() {
		return err
	}
	return &Exception{Class: InterruptedException, Message: message}
}
