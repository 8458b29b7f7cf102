package management

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// dump lays threads out as HotSpot does, for the tools and the people who know how to read that.
type dump struct {
	strings.Builder
	t *vm.Thread
}

// ThreadDump describes every platform thread, with its locks, and then any deadlocks. It runs no Java and allocates no object.
func ThreadDump(t *vm.Thread) string {
	d := &dump{t: t}
	defer t.Hold(0).Release()
	t.SettleLateThreads()
	t.StopTheWorld(func([]*vm.Thread) {
		states := snapshot(t)
		slices.SortFunc(states, func(a, b *threadState) int { return cmp.Compare(a.id(t.VM), b.id(t.VM)) })
		addSynchronizers(t, states)
		d.printf("%s\nFull thread dump bromo:\n\n", time.Now().Format(time.DateTime))
		for _, state := range states {
			state.addStack(t, vm.MaxTraceDepth)
			d.thread(state)
		}
		d.deadlocks(deadlocks(states, vm.StateBlockedOnMonitor|vm.StateParked))
		used, committed, limit := t.VM.Heap.Usage()
		metadata, _, _ := t.VM.Heap.MetadataUsage()
		d.printf("Heap\n total reserved %dK, committed %dK, used %dK\n Metaspace       used %dK\n\n", limit>>10, committed>>10, used>>10, metadata>>10)
	})
	return d.String()
}

func (d *dump) printf(format string, args ...any) { fmt.Fprintf(d, format, args...) }

func (d *dump) name(thread vm.Handle) string {
	return `"` + d.t.VM.GoString(d.t.VM.GetRef(thread.Ref(), "name")) + `"`
}

// address is an object's offset in the address space.
func address(object vm.Handle) string {
	return fmt.Sprintf("0x%016x", uintptr(object.Ref())<<heap.RefShift)
}

func (d *dump) class(object vm.Handle) string {
	c := d.t.ClassOf(object.Ref())
	if c == d.t.VM.Known.Class {
		return fmt.Sprintf("%s for %s", c, d.t.VM.ClassOfMirror(object.Ref()))
	}
	return c.String()
}

func (d *dump) lock(words string, object vm.Handle) {
	d.printf("\t- %s<%s> (a %s)\n", words, address(object), d.class(object))
}

func (d *dump) thread(s *threadState) {
	machine, daemon, priority := d.t.VM, "", int32(0)
	if holder := machine.GetRef(s.thread.Ref(), "holder"); holder != 0 {
		if priority = *vm.FieldOf[int32](machine, holder, "priority"); *vm.FieldOf[bool](machine, holder, "daemon") {
			daemon = " daemon"
		}
	}
	doing, state := describeStatus(s.status)
	// A goroutine has no number of the system's, so nid repeats Java's.
	d.printf("%s #%d%s prio=%d os_prio=0 tid=%s nid=%[2]d %[6]s\n   java.lang.Thread.State: %s\n",
		d.name(s.thread), s.id(machine), daemon, priority, address(s.thread), doing, state)
	d.stack(s)
	d.printf("\n   Locked ownable synchronizers:\n")
	for _, synchronizer := range s.synchronizers {
		d.lock("", synchronizer)
	}
	if len(s.synchronizers) == 0 {
		d.printf("\t- None\n")
	}
	d.printf("\n")
}

func describeStatus(status int32) (doing, state string) {
	waiting := "WAITING"
	if status&vm.StateTimed != 0 {
		waiting = "TIMED_WAITING"
	}
	switch {
	case status&vm.StateBlockedOnMonitor != 0:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	case status&vm.StateInObjectWait != 0:
		return "in Object.wait()", waiting + " (on object monitor)"
	case status&vm.StateParked != 0:
		return "waiting on condition", waiting + " (parking)"
	case status&vm.StateSleeping != 0:
		return "waiting on condition", waiting + " (sleeping)"
	}
	return "runnable", "RUNNABLE"
}

func (d *dump) stack(s *threadState) {
	machine, monitors := d.t.VM, s.monitors
	for depth, frame := range s.frames {
		c, module := frame.Method.Class, ""
		if m := c.Module(); m != nil {
			module = strings.TrimSuffix(machine.ModuleName(m)+"@"+machine.ModuleVersion(m), "@") + "/"
		}
		d.printf("\tat %s.%s(%s%s)\n", c, classfile.ToGoString(frame.Method.Name), module, frame.Place())
		if depth == 0 && s.lock.Ref() != 0 {
			d.lock(s.awaiting(), s.lock)
		}
		for ; len(monitors) > 0 && monitors[0].depth == depth; monitors = monitors[1:] {
			d.lock("locked ", monitors[0].object)
		}
	}
}

func (s *threadState) awaiting() string {
	switch {
	case s.status&vm.StateParked != 0:
		return "parking to wait for  "
	case s.status&vm.StateInObjectWait != 0:
		return "waiting on "
	case s.isInWait():
		return "waiting to re-lock in wait() "
	}
	return "waiting to lock "
}

func (d *dump) deadlocks(cycles [][]*threadState) {
	for _, cycle := range cycles {
		d.printf("\nFound one Java-level deadlock:\n=============================\n")
		for _, s := range cycle {
			format := "waiting to lock monitor %s (object %[1]s, a %s)"
			if s.status&vm.StateParked != 0 {
				format = "waiting for ownable synchronizer %s, (a %s)"
			}
			d.printf("%s:\n  %s,\n  which is held by %s\n\n", d.name(s.thread), fmt.Sprintf(format, address(s.lock), d.t.ClassOf(s.lock.Ref())), d.name(s.lockOwner))
		}
		d.printf("Java stack information for the threads listed above:\n===================================================\n")
		for _, s := range cycle {
			d.printf("%s:\n", d.name(s.thread))
			d.stack(s)
		}
	}
	if len(cycles) == 1 {
		d.printf("\nFound 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		d.printf("\nFound %d deadlocks.\n\n", len(cycles))
	}
}
