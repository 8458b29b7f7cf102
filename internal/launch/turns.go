package launch

import (
	"runtime"
	"time"
)

// Go lets a busy goroutine keep its processor for 10 to 20 ms. So while Java threads keep all of them busy, one that wakes
// waits that long for a turn, where the system would run it at once. The cure is to give Go more processors than the
// machine has, and so leave the choice to the system. That slows hand-offs, so it lasts only while it is needed.
const (
	// A timer that is set for turnCheck shows that threads wait for turns, if it is late by longWait.
	turnCheck, longWait = 20 * time.Millisecond, 3 * time.Millisecond
	// After calmChecks without that, half of the extra processors go, and the checks are made calmCheck apart.
	calmChecks, calmCheck = 50, 250 * time.Millisecond
	mostExtraProcessors   = 64
)

// turns is how many processors Go has been given beyond its own, and for how many checks they have been enough.
type turns struct{ extra, calm int }

// after returns the state that follows a check.
func (t turns) after(waited bool) turns {
	switch {
	case waited:
		return turns{extra: min(2*t.extra+1, mostExtraProcessors)}
	case t.calm >= calmChecks && t.extra > 0:
		return turns{extra: t.extra / 2}
	}
	return turns{t.extra, t.calm + 1}
}

// watch goes on for as long as the process.
func (t turns) watch(runningThreads func() int) {
	wait := turnCheck
	if t.calm > calmChecks {
		wait = calmCheck
	}
	due := time.Now().Add(wait)
	time.AfterFunc(wait, func() {
		// If the threads and one compilation leave a processor free, the wait is for other processes.
		next := t.after(time.Since(due) > longWait && runningThreads()+1 >= runtime.GOMAXPROCS(0))
		if next.extra != t.extra {
			runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)+next.extra-t.extra))
		}
		next.watch(runningThreads)
	})
}
