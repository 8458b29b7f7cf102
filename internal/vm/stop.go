package vm

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// A call is stopped by a ThreadDeath, which its thread throws where it polls or waits. An error at an arbitrary place
// can leave the class library's state half changed, so at first only the application's own code throws it.
const (
	// stopPatience is how long the library's code is spared.
	stopPatience = 100 * time.Millisecond
	// initializerPatience is how long a class's initialiser is spared, since the error leaves the class unusable.
	initializerPatience = time.Second
	// stopGrace is how long handlers may run before the error is thrown again.
	stopGrace = 100 * time.Millisecond
)

// ThreadDeath is the class of that error.
const ThreadDeath = "java/lang/ThreadDeath"

// urgency says where a thread is to throw that error. Each includes the places of those before it.
type urgency = uint32

const (
	notStopping urgency = iota
	inApplication
	inLibrary
	inInitializers
)

// stopRequest is made without suspending the thread, which among many busy ones could take a turn of them all.
type stopRequest struct {
	// urgency is raised by another goroutine, and cleared by the thread as it throws.
	urgency atomic.Uint32
	// broken says that a system call of the current native method has been broken off for this.
	broken bool
}

// Watch stops the calls that one thread makes between Begin and End, if a context ends. It serves any number of calls
// in turn, which then allocate nothing.
type Watch struct {
	t      *Thread
	forget func() bool
	// call is nil between calls, &undisturbed during one, and something else once that is being stopped.
	call        atomic.Pointer[stopping]
	undisturbed stopping
}

type stopping struct{ ended, stopperGone chan struct{} }

// NewWatch makes a Watch, which Forget ends. For the time of notice, it does no more than interrupt the thread.
func (t *Thread) NewWatch(ctx context.Context, notice time.Duration) *Watch {
	w := &Watch{t: t}
	w.forget = context.AfterFunc(ctx, func() {
		s := &stopping{make(chan struct{}), make(chan struct{})}
		if w.call.CompareAndSwap(&w.undisturbed, s) {
			defer close(s.stopperGone)
			t.VM.keepStopping(t, notice, s.ended)
		}
	})
	return w
}

// Forget lets go of the context. Any goroutine may call it.
func (w *Watch) Forget() { w.forget() }

// Begin starts a call. The context may have ended already, so the caller looks at it next.
func (w *Watch) Begin() {
	w.t.watches++
	w.call.Store(&w.undisturbed)
}

// End ends a call, and reports whether stopping it had begun. No exception or interrupt is then left pending.
func (w *Watch) End() (stopped bool) {
	t, s := w.t, w.call.Swap(nil)
	if t.watches--; s == &w.undisturbed {
		return false
	}
	close(s.ended)
	t.Blocking(func() { <-s.stopperGone })
	t.stop.urgency.Store(notStopping)
	t.stop.broken, t.Pending = false, 0
	t.TakeInterrupt()
	return true
}

// IsStoppable reports whether the thread is in a call that a Watch could stop.
func (t *Thread) IsStoppable() bool { return t.watches > 0 }

// Stoppable runs call, which runs Java on t, and stops it if ctx ends first. The error is then ctx's.
// A thread in a system call that nothing breaks stops only once that is over.
func (t *Thread) Stoppable(ctx context.Context, call func() error) error {
	w := t.NewWatch(ctx, 0)
	defer w.Forget()
	w.Begin()
	err := ctx.Err()
	if err == nil {
		err = call()
	}
	if w.End(); ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// keepStopping asks again and again, because compiled code polls only at the moment when it is asked to.
func (vm *VM) keepStopping(target *Thread, notice time.Duration, ended <-chan struct{}) {
	t, err := vm.NewThread(0)
	if err != nil {
		return
	}
	defer t.Detach()
	goesOnAfter := func(wait time.Duration) bool {
		t.BecomeSafe()
		select {
		case <-ended:
		case <-vm.halted:
		case <-time.After(wait):
			t.BecomeRunning()
			return true
		}
		return false
	}
	t.Guard(func() {
		if t.BecomeRunning(); notice > 0 {
			*target.interrupted() = true
			if target.Interrupt(); !goesOnAfter(notice) {
				return
			}
		}
		u := urging{target: target}
		for start, more := time.Now(), true; more; more = goesOnAfter(min(time.Millisecond+time.Since(start)/100, time.Second)) {
			if u.next() {
				target.Interrupt()
				vm.armPoll(target)
				t.breakSystemCall(target)
			}
		}
	})
}

// urging is the stopper's side of a stopRequest.
type urging struct {
	target  *Thread
	pending bool
	since   time.Time // when that last changed
}

// next brings the request up to date, and reports whether the target has yet to throw. The caller must be running.
func (u *urging) next() bool {
	request := &u.target.stop.urgency
	switch now, waited := request.Load(), time.Since(u.since); {
	case !u.pending && waited > stopGrace:
		*u.target.interrupted() = true // the library's locks and queues know how to give up on an interrupt
		request.CompareAndSwap(notStopping, inApplication)
		u.pending, u.since = true, time.Now()
	case !u.pending:
	case now == notStopping:
		u.pending, u.since = false, time.Now()
	case waited > initializerPatience:
		request.CompareAndSwap(now, inInitializers)
	case waited > stopPatience:
		request.CompareAndSwap(now, max(now, inLibrary))
	}
	return u.pending
}

// IsStopping reports whether the thread has been asked to stop, and has yet to throw.
func (t *Thread) IsStopping() bool { return t.stop.urgency.Load() != notStopping }

// hastenStop follows a native method of a thread that IsStopping, which may be in such methods nearly all of the time.
func (t *Thread) hastenStop(err error) error {
	for frame := range t.Frames() {
		frame.Method.LoopBudget = 0 // so that the interpreter polls in the next iteration
	}
	if !t.stop.broken {
		return err
	}
	t.stop.broken = false
	return cmp.Or(t.stopWaiting(), err)
}

// breakSystemCall wakes a thread from a socket, a pipe or a channel, as the library does. It knows threads by their ids.
func (t *Thread) breakSystemCall(target *Thread) {
	if signal, err := t.BootMethod("sun/nio/ch/NativeThread", "signal0", "(J)V"); err == nil {
		_, _ = t.InvokeNative(signal, []Value{Long(int(target.id))}) // it never throws
	}
}

// NoteBrokenCall is told that a system call has ended with EINTR. The library would only try again, so if the thread is to
// stop, the native method throws.
func (t *Thread) NoteBrokenCall() { t.stop.broken = t.IsStopping() }

// CheckStop throws if the thread has been asked to stop and this is a place for it. The engines call it after a poll.
func (t *Thread) CheckStop() error {
	if !t.IsStopping() || t.stop.urgency.Load() < inLibrary && t.isInLibrary() {
		return nil
	}
	return t.stopWaiting()
}

// isInLibrary and isInSparedInitializer are apart since a return from a loop over frames allocates on every call.
func (t *Thread) isInLibrary() bool {
	for frame := range t.Frames() {
		return frame.Method.Class.Flags&Privileged != 0
	}
	return false
}

func (t *Thread) isInSparedInitializer() bool {
	for frame := range t.Frames() {
		if m := frame.Method; m.Name == classfile.ClassInitializerName && (m.Class.Flags&Privileged != 0 || t.stop.urgency.Load() < inInitializers) {
			return true
		}
	}
	return false
}

// stopWaiting is CheckStop for a thread that waits, whose callers all expect an exception.
func (t *Thread) stopWaiting() error {
	if !t.IsStopping() || t.catching > 0 || t.isInSparedInitializer() {
		return nil
	}
	t.stop.urgency.Store(notStopping)
	t.TakeInterrupt()
	return &Exception{Class: ThreadDeath}
}

// AwaitOrStop blocks until done is closed, or throws if the thread is stopped first.
func (t *Thread) AwaitOrStop(done <-chan struct{}) (err error) {
	for over := false; !over && err == nil; {
		t.Blocking(func() {
			select {
			case <-done:
				over = true
			case <-t.wakeup:
			}
		})
		if !over {
			err = t.stopWaiting()
		}
	}
	return err
}

// interruption returns the exception that ends a sleep or a wait early, if any, and clears the interrupt.
func (t *Thread) interruption(message string) error {
	if err := t.stopWaiting(); err != nil || !t.TakeInterrupt() {
		return err
	}
	return &Exception{Class: InterruptedException, Message: message}
}
