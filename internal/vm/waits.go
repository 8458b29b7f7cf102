package vm

import "time"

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
