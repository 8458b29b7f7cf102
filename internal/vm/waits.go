package vm

import (
	"runtime"
	"time"

	"github.com/bromo-vm/bromo/internal/platform"
)

// waitTimes adds up how long a thread has been blocked on monitors, and how long it has waited, slept or parked.
type waitTimes struct {
	blocked, waited time.Duration
	// running is the total that has been growing since a time, or nil.
	running *time.Duration
	since   time.Time
}

func (w *waitTimes) start(status javaStatus) {
	if w.running, w.since = &w.waited, time.Now(); status == statusBlocked {
		w.running = &w.blocked
	}
}

// settle brings the totals up to date.
func (w *waitTimes) settle() {
	if w.running != nil {
		now := time.Now()
		*w.running, w.since = *w.running+now.Sub(w.since), now
	}
}

// TimeWaits turns on or off the timing of every thread's waits.
func (vm *VM) TimeWaits(on bool) { vm.census.timesWaits.Store(on) }

// TimesWaits reports whether waits are being timed.
func (vm *VM) TimesWaits() bool { return vm.census.timesWaits.Load() }

// WaitTimes returns the totals so far, with any wait that is going on. The world must be stopped.
func (t *Thread) WaitTimes() (blocked, waited time.Duration) {
	t.waitTimes.settle()
	return t.waitTimes.blocked, t.waitTimes.waited
}

// ResetWaitTimes makes both totals zero. The world must be stopped.
func (t *Thread) ResetWaitTimes() {
	t.waitTimes.settle()
	t.waitTimes.blocked, t.waitTimes.waited = 0, 0
}

// ProcessorTime returns how long the thread has run since it first asked. Only the system keeps count, so from then on
// the thread has one of the system's to itself. That is not to be had for a goroutine of the Embedder's.
func (t *Thread) ProcessorTime() (spent platform.ThreadTime, ok bool) {
	if t.timedFrom == nil {
		if t.EmbedderState != nil {
			return spent, false
		}
		runtime.LockOSThread()
		t.timedFrom = new(platform.CurrentThreadTime())
	}
	now := platform.CurrentThreadTime()
	return platform.ThreadTime{Total: now.Total - t.timedFrom.Total, User: now.User - t.timedFrom.User}, true
}
