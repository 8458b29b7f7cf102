package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// The library's own threads, such as the Reference Handler, have nothing to do until a collection finds references.
// Running them as far as their first wait would take a sixteenth of a short run, so they are alive at once but begin late.
const lateStart, longestSettling = 100 * time.Millisecond, 20 * time.Millisecond

type lateThreads struct {
	threads  []*Thread // complete before the program runs
	due      chan struct{}
	released atomic.Bool
	begun    sync.WaitGroup
}

// release lets them begin, and reports whether they had been waiting.
func (l *lateThreads) release() bool {
	first := l.due != nil && !l.released.Swap(true)
	if first {
		close(l.due)
	}
	return first
}

// StartLate is Start for one of the library's own threads.
func (t *Thread) StartLate(obj heap.Ref) error {
	late := &t.VM.late
	if late.due == nil {
		late.due = make(chan struct{})
		time.AfterFunc(lateStart, func() { late.release() })
	}
	late.begun.Add(1)
	child, err := t.start(obj, func(child *Thread) {
		defer late.begun.Done()
		<-late.due
		child.BecomeRunning()
	})
	late.threads = append(late.threads, child)
	return err
}

// SettleLateThreads has the library's threads waiting for work, as a program that looks at them finds them on HotSpot.
func (t *Thread) SettleLateThreads() {
	late := &t.VM.late
	if !late.release() {
		return
	}
	t.Blocking(func() {
		late.begun.Wait()
		for began := time.Now(); slices.ContainsFunc(late.threads, (*Thread).IsRunning) && time.Since(began) < longestSettling; {
			platform.Yield()
		}
	})
}
