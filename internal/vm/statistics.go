package vm

import (
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
)

// Statistics are the totals that java.management reports.
type Statistics struct {
	Minor, Full CollectionTotals
	// PeakHeap is the most bytes that were in use as a collection began.
	PeakHeap uint64
	// Survived is how many bytes the last collection left in use.
	Survived                    uint64
	ThreadsStarted, PeakThreads int
	// ClassesLoaded includes those that have been unloaded. Neither counts array classes.
	ClassesLoaded, ClassesUnloaded int
}

// CollectionTotals sums up the collections of one kind.
type CollectionTotals struct {
	Count int
	Pause time.Duration
	// Last is when the collection of LastReport ended.
	Last       time.Time
	LastReport heap.Report
}

// countCollection runs while the world is stopped.
func (s *Statistics) countCollection(report heap.Report) {
	totals := &s.Minor
	if report.Full {
		totals = &s.Full
	}
	totals.Count++
	totals.Pause += report.Pause
	totals.Last, totals.LastReport = time.Now(), report
	s.PeakHeap, s.Survived = max(s.PeakHeap, report.Before), report.After
}

// Statistics returns the totals so far. The caller must be running.
func (vm *VM) Statistics() Statistics {
	vm.census.lock.Lock()
	defer vm.census.lock.Unlock()
	s := vm.statistics
	s.ClassesLoaded = int(vm.root.classesLoaded.Load())
	return s
}

// ResetPeakThreads makes the present number of threads the peak.
func (vm *VM) ResetPeakThreads() {
	vm.census.lock.Lock()
	defer vm.census.lock.Unlock()
	vm.statistics.PeakThreads = vm.census.enrolled
}

// ResetPeakHeap forgets how full the heap has been. The caller must be running.
func (vm *VM) ResetPeakHeap() { vm.statistics.PeakHeap = 0 }

// AwaitedMonitor returns the object whose monitor a thread is entering or waiting on, or null,
// and the thread that holds it, or nil. The world must be stopped.
func (t *Thread) AwaitedMonitor() (obj heap.Ref, owner *Thread) {
	m := t.awaited
	if m == nil {
		return 0, nil
	}
	if owner = t.VM.threads.get(m.Owner.Load() >> heap.OwnerShift); owner == t {
		return 0, nil
	}
	return t.Get(m.object), owner
}
