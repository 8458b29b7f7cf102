package vm

import (
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// The bits of a thread's status, which Thread.getState reads, as JVMTI numbers them.
const (
	stateAlive            = 0x001
	stateTerminated       = 0x002
	stateRunnable         = 0x004
	stateUntimed          = 0x010
	StateTimed            = 0x020
	StateSleeping         = 0x040
	stateWaiting          = 0x080
	StateInObjectWait     = 0x100
	StateParked           = 0x200
	StateBlockedOnMonitor = 0x400
)

// javaStatus is a set of those bits.
type javaStatus int32

const (
	statusTerminated javaStatus = stateTerminated
	statusRunnable   javaStatus = stateAlive | stateRunnable
	statusBlocked    javaStatus = stateAlive | StateBlockedOnMonitor
	// These three lack the bit that says whether there is a timeout.
	statusSleeping javaStatus = stateAlive | stateWaiting | StateSleeping
	statusWaiting  javaStatus = stateAlive | stateWaiting | StateInObjectWait
	statusParked   javaStatus = stateAlive | stateWaiting | StateParked
)

// setStatus may be called by any running thread.
func (t *Thread) setStatus(status javaStatus) {
	if t.Object == 0 {
		return
	}
	if holder := t.Load(t.Object, t.VM.Offsets.threadHolder); holder != 0 {
		heap.Field[atomic.Int32](t.Space, holder, t.VM.Offsets.threadStatus).Store(int32(status))
	}
}

func (t *Thread) blockingAs(status javaStatus, f func()) {
	t.setStatus(status)
	if t.VM.TimesWaits() {
		t.waitTimes.start(status)
	}
	t.Blocking(f)
	t.waitTimes.settle()
	t.waitTimes.running = nil
	t.setStatus(statusRunnable)
}

// block waits for a signal, or until a timeout that is not zero has passed. The stack may move.
func (t *Thread) block(status javaStatus, flag chan struct{}, timeout time.Duration) {
	t.waits++
	t.stackUse = stackUnused
	if timeout == 0 {
		t.blockingAs(status|stateUntimed, func() { <-flag })
	} else {
		t.blockingAs(status|StateTimed, func() { t.receiveWithin(flag, timeout) })
	}
	t.resumeStack()
}

func (t *Thread) receiveWithin(flag chan struct{}, timeout time.Duration) {
	if t.timer == nil {
		t.timer = time.NewTimer(timeout)
	} else {
		t.timer.Reset(timeout)
	}
	defer t.timer.Stop()
	if timeout < platform.CoarseTimer {
		t.VM.metronome.Start(timeout)
		defer t.VM.metronome.Stop()
	}
	select {
	case <-flag:
	case <-t.timer.C:
	}
}

// await blocks until done, an interrupt, or the end of a timeout that is not zero.
func (t *Thread) await(status javaStatus, timeout time.Duration, done func() bool) {
	start := time.Now()
	for left := timeout; !done() && !*t.interrupted(); {
		t.block(status, t.wakeup, left)
		if timeout != 0 {
			if left = timeout - time.Since(start); left <= 0 {
				return
			}
		}
	}
}

func (t *Thread) interrupted() *bool {
	return heap.Field[bool](t.Space, t.Object, t.VM.Offsets.interrupted)
}

// TakeInterrupt is Thread.interrupted. Objects do not move.
func (t *Thread) TakeInterrupt() bool {
	was := *t.interrupted()
	if was {
		*t.interrupted() = false
		platform.FullFence() // the field is volatile: the thread must see what came before the interrupt (JLS 17.4.4)
	}
	return was
}

// Sleep is Thread.sleep, for a duration that is not negative.
func (t *Thread) Sleep(duration time.Duration) error {
	if duration > 0 {
		t.await(statusSleeping, duration, t.IsStopping)
	}
	return t.interruption("sleep interrupted")
}

// Park is LockSupport.park. A timeout of zero is none, and a negative one has passed already.
func (t *Thread) Park(timeout time.Duration) error {
	if t.IsStopping() && !*t.interrupted() { // the caller has seen the interrupt, and waits on
		return t.stopWaiting()
	}
	select {
	case <-t.permit:
	default:
		if timeout >= 0 && !*t.interrupted() {
			t.block(statusParked, t.permit, timeout)
		}
	}
	return nil
}

// Unpark is LockSupport.unpark. Any goroutine may call it.
func (t *Thread) Unpark() { signal(t.permit) }

// Interrupt wakes the thread once the library has set its interrupted field. Any goroutine may call it.
func (t *Thread) Interrupt() {
	signal(t.permit)
	signal(t.wakeup)
}
