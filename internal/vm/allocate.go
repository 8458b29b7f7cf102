package vm

import (
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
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
	t.stopToCollect(func(threads []*Thread) {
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
