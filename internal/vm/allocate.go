package vm

import (
	"time"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// allocate returns an object with its header, collecting if need be. length is for arrays.
func (t *Thread) allocate(class ClassID, size uintptr, length int) (heap.Ref, error) {
	obj := t.tryAllocate(class, size, length)
	if obj != 0 {
		return obj, nil
	}
	// Threads that run out together queue here, and all but the first find room.
	t.BecomeSafe()
	t.VM.collectLock.Lock()
	defer t.VM.collectLock.Unlock()
	t.BecomeRunning()
	if obj = t.tryAllocate(class, size, length); obj != 0 {
		return obj, nil
	}
	asked := time.Now()
	t.StopTheWorld(func(threads []*Thread) {
		// The others stay stopped until this thread has had the room that it made.
		for _, request := range [...]heap.Request{{Need: size, Stopping: time.Since(asked)}, {Need: size, Full: true, ClearSoft: true}} {
			t.VM.collect(threads, request, "Allocation Failure")
			if obj = t.tryAllocate(class, size, length); obj != 0 {
				return
			}
		}
	})
	if obj == 0 {
		return 0, t.outOfMemory()
	}
	return obj, nil
}

// tryAllocate is allocate without collecting. It returns null if there is no room.
func (t *Thread) tryAllocate(class ClassID, size uintptr, length int) heap.Ref {
	obj := t.Buffer.Take(size)
	if obj == 0 {
		if obj = t.VM.Heap.Allocate(&t.Buffer, size); obj == 0 {
			return 0
		}
	}
	return t.withHeader(obj, class, length)
}

// NewWithoutCollecting allocates an instance or array where objects must not move, from the heap's reserve if need be.
// It returns null if that is spent.
func (t *Thread) NewWithoutCollecting(c *Class, length int) heap.Ref {
	size := uintptr(c.Size)
	if c.IsArray() {
		size = c.ArraySize(length)
	}
	obj := t.tryAllocate(c.ID, size, length)
	if obj == 0 {
		if obj = t.VM.Heap.AllocateUrgently(size); obj != 0 {
			t.withHeader(obj, c.ID, length)
		}
	}
	return obj
}

func (t *Thread) withHeader(obj heap.Ref, class ClassID, length int) heap.Ref {
	*heap.Field[ClassID](t.Space, obj, heap.ClassOffset) = class
	if length != 0 {
		*heap.Field[int32](t.Space, obj, heap.LengthOffset) = int32(length)
	}
	return obj
}

// Collect is System.gc.
func (t *Thread) Collect() {
	t.StopTheWorld(func(threads []*Thread) { t.VM.collect(threads, heap.Request{Full: true}, "System.gc()") })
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
	if vm.Heap.HasPendingReferences() {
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
