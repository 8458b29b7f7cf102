package management

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/vm"
)

// SnapshotClass is what the library's own thread dumper learns of each thread, virtual ones included.
const SnapshotClass = "jdk/internal/vm/ThreadSnapshot"

// createSnapshot returns null for a thread that is not alive.
func createSnapshot(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const parkBlocker, waitingToLock, waitingOn = 0, 1, 2
	thread := t.Hold(a.Ref(0))
	target := t.VM.ThreadOf(thread.Ref())
	if target == nil {
		return 0, nil
	}
	var state *threadState
	t.Suspend(target, func() {
		if t.VM.ThreadOf(thread.Ref()) == target {
			state = stateOf(t, thread)
			state.addStack(t, -1)
		}
	})
	if state == nil {
		return 0, nil
	}
	blocker := waitingOn
	if state.status&vm.StateParked != 0 {
		blocker = parkBlocker
	} else if state.status&vm.StateBlockedOnMonitor != 0 {
		blocker = waitingToLock
	}
	b := glue.Build(t, SnapshotClass)
	b.Int("threadStatus", int(state.status))
	b.Int("blockerTypeOrdinal", blocker)
	b.Set("blockerObject", classfile.Reference, state.lock.Value())
	b.Set("name", classfile.Reference, vm.Object(t.VM.GetRef(thread.Ref(), "name")))
	b.Make("stackTrace", func() (heap.Ref, error) {
		const elements = "[Ljava/lang/StackTraceElement;"
		trace, err := lang.NewTrace(t, state.frames)
		if err != nil {
			return 0, err
		}
		// This drops the names of the built-in loaders, which the library does itself for other traces.
		formatted, err := t.CallStatic("java/lang/StackTraceElement", "of", "("+elements+")"+elements, vm.Object(trace))
		return formatted.Ref(), err
	})
	b.Make("locks", func() (heap.Ref, error) {
		return glue.NewArray(t, SnapshotClass+"$ThreadLock", state.monitors, func(m heldMonitor) (heap.Ref, error) {
			lock := glue.Build(t, SnapshotClass+"$ThreadLock")
			lock.Int("depth", m.depth)
			lock.Set("obj", classfile.Reference, m.object.Value())
			return lock.Done()
		})
	})
	return vm.Returning(b.Done())
}
