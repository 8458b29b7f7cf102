package lang

import (
	"time"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

func threadNatives() vm.Natives {
	current := func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Object(t.Object), nil }
	return vm.Natives{
		"registerNatives":      glue.Nothing,
		"currentThread":        current,
		"currentCarrierThread": current,
		"start0":               func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, t.Start(a.Ref(0)) },
		"yield0":               yield,
		"sleepNanos0":          sleep,
		"interrupt0":           interrupt,
		"holdsLock":            holdsLock,
		"getThreads":           liveThreads,
		"getStackTrace0":       func(t *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Returning(traceOf(t, a.Ref(0))) },
		"dumpThreads":          dumpThreads,
		"getNextThreadIdOffset": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Long(uintptr(unsafe.Pointer(t.VM.NextThreadID()))), nil
		},

		"scopedValueCache": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Object(t.ScopedValueCache), nil },
		"setScopedValueCache": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			t.ScopedValueCache = a.Ref(0)
			return 0, nil
		},
		// These two recover bindings that a VM has discarded, which this one never does.
		"findScopedValueBindings":        glue.Nothing,
		"ensureMaterializedForStackWalk": glue.Nothing,

		// A goroutine has no priority, name or event of its own.
		"setPriority0":        glue.Nothing,
		"setNativeName":       glue.Nothing,
		"clearInterruptEvent": glue.Nothing,
	}
}

func yield(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	t.Blocking(platform.Yield)
	return 0, nil
}

func sleep(t *vm.Thread, a vm.Args) (vm.Value, error) {
	switch nanos := a.Long(0); {
	case nanos < 0:
		return 0, vm.Errorf(vm.IllegalArgumentException, "nanosecond timeout value out of range")
	case nanos == 0:
		t.Blocking(platform.Yield)
	}
	return 0, t.Sleep(time.Duration(a.Long(0)))
}

func interrupt(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if target := t.VM.ThreadOf(a.Ref(0)); target != nil {
		target.Interrupt()
	}
	return 0, nil
}

func holdsLock(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 {
		return 0, vm.NullPointer()
	}
	return vm.Bool(t.HoldsLock(a.Ref(0))), nil
}

// PlatformThreads returns the java.lang.Thread of each live thread that is not virtual.
func PlatformThreads(t *vm.Thread) (threads []vm.Handle) {
	for _, thread := range t.VM.Threads() {
		if obj := thread.Object; obj != 0 && t.VM.ThreadOf(obj) != nil && !thread.IsVirtual() {
			threads = append(threads, t.Hold(obj))
		}
	}
	return threads
}

func liveThreads(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	t.SettleLateThreads()
	return vm.Returning(glue.NewArray(t, "java/lang/Thread", PlatformThreads(t), func(h vm.Handle) (heap.Ref, error) { return h.Ref(), nil }))
}

// traceOf returns the stack trace of a java.lang.Thread, or null if it is not alive.
func traceOf(t *vm.Thread, thread heap.Ref) (heap.Ref, error) {
	target := t.VM.ThreadOf(thread)
	if target == nil {
		return 0, nil
	}
	var frames []vm.Frame
	t.Suspend(target, func() { frames = VisibleFrames(target, vm.MaxTraceDepth) })
	return NewTrace(t, frames)
}

func dumpThreads(t *vm.Thread, a vm.Args) (vm.Value, error) {
	trace, err := t.BootClass("[L" + traceElement + ";")
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.NewRefArray(trace, t.Length(a.Ref(0)), func(i int) (heap.Ref, error) {
		return traceOf(t, heap.Elements[heap.Ref](t.Space, a.Ref(0))[i])
	}))
}
