package management

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	threadClass = "java/lang/Thread"
	infoClass   = "java/lang/management/ThreadInfo"
	// blockedOnMonitor is the bit of a thread's status that JVMTI gives to entering a monitor.
	blockedOnMonitor = 0x400
)

func threadNatives() vm.Natives {
	return vm.Natives{
		"getThreads": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Returning(glue.NewArray(t, threadClass, lang.PlatformThreads(t), held))
		},
		"getThreadInfo1": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			for i, state := range captureThreads(t, a.Ref(0), int(a.Int(1))) {
				info, err := newThreadInfo(t, state)
				if err != nil {
					return 0, err
				}
				t.StoreElement(a.Ref(2), i, info)
			}
			return 0, nil
		},
		"dumpThreads0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Returning(glue.NewArray(t, infoClass, captureThreads(t, a.Ref(0), int(a.Int(3))),
				func(state *threadState) (heap.Ref, error) { return newThreadInfo(t, state) }))
		},
		"findMonitorDeadlockedThreads0": findDeadlocks,
		"resetPeakThreadCount0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			t.VM.ResetPeakThreads()
			return 0, nil
		},
	}
}

// threadState is what one thread was doing at a moment when all stood still.
type threadState struct {
	thread, lock, lockOwner vm.Handle
	status                  int32
	frames                  []vm.Frame
}

// captureThreads returns the state of the threads in a long[] of ids, with nil for those that
// are not alive, or of all platform threads if ids is null. A negative depth is no limit.
func captureThreads(t *vm.Thread, ids heap.Ref, depth int) (states []*threadState) {
	var wanted []int64
	if ids != 0 {
		wanted = slices.Clone(heap.Elements[int64](t.Space, ids))
		states = make([]*threadState, len(wanted))
	}
	t.StopTheWorld(func([]*vm.Thread) {
		for _, thread := range lang.PlatformThreads(t) {
			if ids == 0 {
				states = append(states, capture(t, thread, depth))
			}
			tid := *vm.FieldOf[int64](t.VM, thread.Ref(), "tid")
			for i, id := range wanted {
				if id == tid {
					states[i] = capture(t, thread, depth)
				}
			}
		}
	})
	return states
}

func capture(t *vm.Thread, thread vm.Handle, depth int) *threadState {
	machine, target := t.VM, t.VM.ThreadOf(thread.Ref())
	state := &threadState{thread: thread, lockOwner: t.Hold(0), status: statusOf(target), frames: lang.VisibleFrames(target, depth)}
	t.HoldClasses(state.frames)
	lock, owner := target.AwaitedMonitor()
	if owner != nil {
		state.lockOwner.Set(owner.Object)
	}
	if lock == 0 {
		if lock = t.Load(thread.Ref(), machine.Known.Thread.DeclaredField("parkBlocker").Offset); lock != 0 {
			state.lockOwner.Set(synchronizerOwner(t, lock))
		}
	}
	state.lock = t.Hold(lock)
	return state
}

func statusOf(t *vm.Thread) int32 {
	if t.Object == 0 {
		return 0
	}
	holder := t.VM.GetRef(t.Object, "holder")
	if holder == 0 {
		return 0
	}
	return *vm.FieldOf[int32](t.VM, holder, "threadStatus")
}

// synchronizerOwner returns the thread that holds a lock of java.util.concurrent, if blocker is one.
func synchronizerOwner(t *vm.Thread, blocker heap.Ref) heap.Ref {
	c := t.VM.FindLoaded(t.VM.BootLoader(), "java/util/concurrent/locks/AbstractOwnableSynchronizer")
	if c == nil || !c.IsInstance(blocker) {
		return 0
	}
	return t.Load(blocker, c.DeclaredField("exclusiveOwnerThread").Offset)
}

func newThreadInfo(t *vm.Thread, state *threadState) (heap.Ref, error) {
	if state == nil {
		return 0, nil
	}
	trace, err := lang.NewTrace(t, state.frames)
	if err != nil {
		return 0, err
	}
	notCounted := vm.Long(-1)
	return t.Construct(infoClass, "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;)V",
		state.thread.Value(), vm.Int(state.status), state.lock.Value(), state.lockOwner.Value(),
		notCounted, notCounted, notCounted, notCounted, vm.Object(trace))
}

// findDeadlocks returns the threads in cycles of entering each other's monitors, or null.
func findDeadlocks(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	var deadlocked []vm.Handle
	t.StopTheWorld(func(threads []*vm.Thread) {
		blockers := map[*vm.Thread]*vm.Thread{}
		for _, thread := range threads {
			if _, owner := thread.AwaitedMonitor(); owner != nil && statusOf(thread)&blockedOnMonitor != 0 {
				blockers[thread] = owner
			}
		}
		for _, thread := range threads {
			next := blockers[thread]
			for steps := 0; next != nil && next != thread && steps < len(blockers); steps++ {
				next = blockers[next]
			}
			if next == thread {
				deadlocked = append(deadlocked, t.Hold(thread.Object))
			}
		}
	})
	if deadlocked == nil {
		return 0, nil
	}
	return vm.Returning(glue.NewArray(t, threadClass, deadlocked, held))
}
