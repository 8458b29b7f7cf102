package management

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/vm"
)

// This file looks at threads while the world is stopped. The objects that it finds get handles.

// threadState is what one thread was doing at a moment when all stood still.
type threadState struct {
	// lock is the monitor that it is entering or waiting on, or what it has parked for.
	thread, lock, lockOwner vm.Handle
	status                  int32
	blocks, waits           int64
	// These are in milliseconds, or -1 while waits are not timed.
	blockedTime, waitedTime int64

	frames []vm.Frame
	// monitors includes the one that it waits on, in the frames that will get it back.
	monitors      []heldMonitor
	synchronizers []vm.Handle
}

type heldMonitor struct {
	object vm.Handle
	depth  int
}

// snapshot returns the state of each platform thread, without its frames and locks.
func snapshot(t *vm.Thread) (states []*threadState) {
	for _, thread := range lang.PlatformThreads(t) {
		states = append(states, stateOf(t, thread))
	}
	return states
}

// stateOf is snapshot for one thread, which must be alive and stand still.
func stateOf(t *vm.Thread, thread vm.Handle) *threadState {
	target := t.VM.ThreadOf(thread.Ref())
	state := &threadState{thread: thread, lockOwner: t.Hold(0), blockedTime: -1, waitedTime: -1}
	state.blocks, state.waits = target.Waits()
	if blocked, waited := target.WaitTimes(); t.VM.TimesWaits() {
		state.blockedTime, state.waitedTime = blocked.Milliseconds(), waited.Milliseconds()
	}
	if holder := t.VM.GetRef(thread.Ref(), "holder"); holder != 0 {
		state.status = *vm.FieldOf[int32](t.VM, holder, "threadStatus")
	}
	lock, owner := target.AwaitedMonitor()
	if owner != nil {
		state.lockOwner.Set(owner.Object)
	}
	if state.status&vm.StateParked != 0 {
		lock = t.Load(thread.Ref(), t.VM.Known.Thread.DeclaredField("parkBlocker").Offset)
		if class, owner := ownableSynchronizer(t.VM); class != nil && class.IsInstance(lock) {
			state.lockOwner.Set(t.Load(lock, owner))
		}
	}
	state.lock = t.Hold(lock)
	return state
}

// ownableSynchronizer returns the base of java.util.concurrent's locks, if it is loaded, and the offset of their owner.
func ownableSynchronizer(machine *vm.VM) (class *vm.Class, owner uintptr) {
	if class = machine.FindLoaded(machine.BootLoader(), "java/util/concurrent/locks/AbstractOwnableSynchronizer"); class != nil {
		owner = class.DeclaredField("exclusiveOwnerThread").Offset
	}
	return class, owner
}

// addStack adds the frames that a stack trace shows, and their monitors. A negative limit is none.
func (s *threadState) addStack(t *vm.Thread, limit int) {
	target := t.VM.ThreadOf(s.thread.Ref())
	for a := range target.Activations() {
		if len(s.frames) == limit {
			break
		}
		if a.Method.IsHidden() {
			continue
		}
		s.frames = append(s.frames, a.Frame)
		for _, object := range a.Monitors {
			if target.HoldsLock(object) || object == s.lock.Ref() && s.isInWait() {
				s.monitors = append(s.monitors, heldMonitor{t.Hold(object), len(s.frames) - 1})
			}
		}
	}
	t.HoldClasses(s.frames)
}

// isInWait reports whether the innermost frame is Object.wait, even if that is now taking its monitor back.
func (s *threadState) isInWait() bool {
	return len(s.frames) > 0 && s.frames[0].Method.Name == "wait0" && s.frames[0].Method.Class.Super == nil
}

func byThread(states []*threadState) map[heap.Ref]*threadState {
	index := make(map[heap.Ref]*threadState, len(states))
	for _, state := range states {
		if state != nil {
			index[state.thread.Ref()] = state
		}
	}
	return index
}

// addSynchronizers searches the heap, since nothing else leads from a thread to the locks that it owns.
func addSynchronizers(t *vm.Thread, states []*threadState) {
	class, owner := ownableSynchronizer(t.VM)
	if class == nil {
		return
	}
	index := byThread(states)
	for object := range t.VM.Heap.Objects() {
		if heap.At[vm.ClassRecord](t.Space, heap.Addr(t.Space.ClassOf(object))).Display[class.DisplayIndex] != class.ID {
			continue
		}
		if state := index[t.Load(object, owner)]; state != nil {
			state.synchronizers = append(state.synchronizers, t.Hold(object))
		}
	}
}

// deadlocks returns the cycles of threads that each have one of the given statuses, and await a lock of the next.
func deadlocks(states []*threadState, statuses int32) (cycles [][]*threadState) {
	index, seen := byThread(states), map[*threadState]bool{}
	for _, state := range states {
		var path []*threadState
		for ; state != nil && !seen[state] && state.status&statuses != 0; state = index[state.lockOwner.Ref()] {
			path, seen[state] = append(path, state), true
		}
		if start := slices.Index(path, state); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}
