package management

import (
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	threadClass = "java/lang/Thread"
	infoClass   = "java/lang/management/ThreadInfo"
)

func threadNatives() vm.Natives {
	total := ownTime(func(spent platform.ThreadTime) time.Duration { return spent.Total })
	user := ownTime(func(spent platform.ThreadTime) time.Duration { return spent.User })
	return vm.Natives{
		"getThreads": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Returning(glue.NewArray(t, threadClass, lang.PlatformThreads(t), held))
		},
		"getThreadInfo1": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			for i, state := range captureThreads(t, a.Ref(0), int(a.Int(1)), false, false) {
				info, err := newThreadInfo(t, state)
				if err != nil {
					return 0, err
				}
				t.StoreElement(a.Ref(2), i, info)
			}
			return 0, nil
		},
		"dumpThreads0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Returning(glue.NewArray(t, infoClass, captureThreads(t, a.Ref(0), int(a.Int(3)), a.Bool(1), a.Bool(2)),
				func(state *threadState) (heap.Ref, error) { return newThreadInfo(t, state) }))
		},
		"findMonitorDeadlockedThreads0": findDeadlocks(vm.StateBlockedOnMonitor),
		"findDeadlockedThreads0":        findDeadlocks(vm.StateBlockedOnMonitor | vm.StateParked),
		"setThreadContentionMonitoringEnabled0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			t.VM.TimeWaits(a.Bool(0))
			return 0, nil
		},
		"resetContentionTimes0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { // the library asks only for all threads
			t.StopTheWorld(func(threads []*vm.Thread) {
				for _, thread := range threads {
					thread.ResetWaitTimes()
				}
			})
			return 0, nil
		},
		"getThreadTotalCpuTime0": total, "getThreadTotalCpuTime1": forEachID(total),
		"getThreadUserCpuTime0": user, "getThreadUserCpuTime1": forEachID(user),
		"setThreadCpuTimeEnabled0": glue.Constant(0),
		"resetPeakThreadCount0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			t.VM.ResetPeakThreads()
			return 0, nil
		},
	}
}

// ownTime makes a native method that the library calls only about the current thread.
func ownTime(part func(platform.ThreadTime) time.Duration) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
		if spent, ok := t.ProcessorTime(); ok {
			return vm.Long(part(spent)), nil
		}
		return vm.Long(-1), nil
	}
}

// forEachID makes the form of ownTime that fills an array, for ids that are all the current thread's.
func forEachID(own vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		spent, err := own(t, a)
		times := heap.Elements[int64](t.Space, a.Ref(1))
		for i := range times {
			times[i] = spent.Long()
		}
		return 0, err
	}
}

// captureThreads returns the state of the threads in a long[] of ids, with nil for those that
// are not alive, or of all platform threads if ids is null. A negative depth is no limit.
func captureThreads(t *vm.Thread, ids heap.Ref, depth int, monitors, synchronizers bool) (states []*threadState) {
	wanted := t.Hold(ids)
	t.SettleLateThreads()
	t.StopTheWorld(func([]*vm.Thread) {
		if states = snapshot(t); ids != 0 {
			states = pick(t, states, heap.Elements[int64](t.Space, wanted.Ref()))
		}
		for _, state := range byThread(states) {
			state.addStack(t, depth)
			state.monitors = slices.DeleteFunc(state.monitors, func(m heldMonitor) bool { return !monitors || m.object.Ref() == state.lock.Ref() && state.isInWait() })
		}
		if synchronizers {
			addSynchronizers(t, states)
		}
	})
	return states
}

func pick(t *vm.Thread, all []*threadState, ids []int64) []*threadState {
	byID, picked := map[int64]*threadState{}, make([]*threadState, len(ids))
	for _, state := range all {
		byID[state.id(t.VM)] = state
	}
	for i, id := range ids {
		picked[i] = byID[id]
	}
	return picked
}

func (s *threadState) id(machine *vm.VM) int64 {
	return *vm.FieldOf[int64](machine, s.thread.Ref(), "tid")
}

func newThreadInfo(t *vm.Thread, state *threadState) (_ heap.Ref, err error) {
	if state == nil {
		return 0, nil
	}
	objects, depths := make([]vm.Handle, len(state.monitors)), make([]int32, len(state.monitors))
	for i, monitor := range state.monitors {
		objects[i], depths[i] = monitor.object, int32(monitor.depth)
	}
	var arrays [4]vm.Handle
	for i, build := range [...]func() (heap.Ref, error){
		func() (heap.Ref, error) { return lang.NewTrace(t, state.frames) },
		func() (heap.Ref, error) { return glue.NewArray(t, t.VM.Known.Object.Name, objects, held) },
		func() (heap.Ref, error) { return vm.NewArrayOf(t, classfile.Int, depths) },
		func() (heap.Ref, error) { return glue.NewArray(t, t.VM.Known.Object.Name, state.synchronizers, held) },
	} {
		if arrays[i], err = t.Holding(build()); err != nil {
			return 0, err
		}
	}
	return t.Construct(infoClass, "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		state.thread.Value(), vm.Int(state.status), state.lock.Value(), state.lockOwner.Value(),
		vm.Long(state.blocks), vm.Long(state.blockedTime), vm.Long(state.waits), vm.Long(state.waitedTime),
		arrays[0].Value(), arrays[1].Value(), arrays[2].Value(), arrays[3].Value())
}

// findDeadlocks makes a native method that returns the threads in deadlocks, or null.
func findDeadlocks(statuses int32) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
		var deadlocked []*threadState
		t.StopTheWorld(func([]*vm.Thread) { deadlocked = slices.Concat(deadlocks(snapshot(t), statuses)...) })
		if len(deadlocked) == 0 {
			return 0, nil
		}
		return vm.Returning(glue.NewArray(t, threadClass, deadlocked, func(s *threadState) (heap.Ref, error) { return held(s.thread) }))
	}
}
