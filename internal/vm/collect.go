package vm

import (
	"runtime"
	"slices"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// stopToCollect is StopTheWorld for an f that moves objects. It lets any thread that pins them go first.
func (t *Thread) stopToCollect(f func(threads []*Thread)) {
	for {
		var pinned bool
		t.StopTheWorld(func(threads []*Thread) {
			if pinned = !t.isLast && slices.ContainsFunc(threads, func(other *Thread) bool { return other.pinsObjects }); !pinned {
				f(threads)
			}
		})
		if !pinned {
			return
		}
		runtime.Gosched()
	}
}

// Collect is System.gc.
func (t *Thread) Collect() {
	t.stopToCollect(func(threads []*Thread) { t.VM.collect(threads, heap.Request{Full: true}, "System.gc()") })
}

// collect runs one collection while the world is stopped.
func (vm *VM) collect(threads []*Thread, request heap.Request, cause string) {
	number := vm.Heap.Collections()
	for _, t := range threads {
		t.Buffer = heap.Buffer{}
	}
	embedder := vm.Config.Embedder
	if embedder != nil {
		embedder.BeforeCollection(request)
	}
	request.Anchors = func(reach func(heap.Ref)) {
		for _, t := range threads {
			t.reachCode(reach)
		}
	}
	report := vm.Heap.Collect(request, func(minor bool, visit func(*heap.Ref)) {
		var anyYoung bool
		noting := func(slot *heap.Ref) {
			visit(slot)
			anyYoung = anyYoung || vm.Heap.IsYoung(*slot)
		}
		for _, t := range threads {
			visit(&t.Object) // which the thread's parent sets
			if !minor {
				t.visitRefs(visit)
			} else if anyYoung = false; !t.holdsOnlyOld {
				t.visitRefs(noting)
				t.holdsOnlyOld = !anyYoung && t.status.Load()&held != 0
			}
		}
	})
	vm.statistics.countCollection(report)
	vm.unload(report)
	if embedder != nil {
		embedder.AfterCollection(report)
	}
	if report.Capacity > heap.WorthTrimming && !vm.watchesIdleness {
		vm.watchesIdleness = true
		go vm.trimWhenIdle()
	}
	vm.deflateIdleMonitors(report.Full)
	vm.packStacks(threads)
	if vm.Heap.HasPendingReferences() {
		vm.late.release()
		signal(vm.pendings)
	}
	if vm.Events.Wants(event.Collections) {
		vm.Events.Report(event.Collected{
			Number: number, Full: report.Full, Cause: cause, Pause: report.Pause,
			Before: report.Before, After: report.After, Capacity: report.Capacity,
		})
	}
}

// AwaitPendingReferences blocks until the collector has references for the library to enqueue.
func (t *Thread) AwaitPendingReferences() {
	for !t.VM.Heap.HasPendingReferences() {
		t.Blocking(func() { <-t.VM.pendings })
	}
}

// signal sets a one-place channel, if it is not set already.
func signal(flag chan struct{}) {
	// Go finds a channel full by a plain load. Should that pass the store that is being signalled, the sleeper could take
	// the earlier signal, miss the store and sleep again.
	platform.FenceAfterAtomics()
	select {
	case flag <- struct{}{}:
	default:
	}
}
