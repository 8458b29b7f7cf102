package interp

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Structured locking (JVMS 2.11.10) is proved for nearly every method. The frames of the rest list the monitors that
// they hold, as a chain of Object[] nodes that the collector needs no help with. Those methods are never compiled.

// The elements of a node.
const (
	nodeObject = iota
	nodeNext
	nodeLength
)

func unbalanced() error { return &vm.Exception{Class: vm.IllegalMonitorStateException} }

func (x *activation) lockMethod() error {
	m, frame := x.method(), x.frame()
	lock := m.Class.Mirror
	if !m.IsStatic() {
		lock = x.slot(0).Ref()
	}
	*frame.RefSlot(lockSlot(frame)) = lock
	frame.Flags |= vm.Locked
	err := x.t.Lock(lock)
	if err != nil {
		x.frame().Flags ^= vm.Locked | vm.Invisible // none of its handlers may run without the lock
	}
	return x.next(err)
}

// lockList returns the head of the innermost frame's list.
func (x *activation) lockList() *heap.Ref {
	frame := x.frame()
	list := frame.RefSlot(lockListSlot(frame))
	if frame.Flags&vm.ListsLocks == 0 {
		*list, frame.Flags = 0, frame.Flags|vm.ListsLocks
	}
	return list
}

// lacksMethodLock reports whether the innermost frame is synchronized, and has given up its monitor.
func (x *activation) lacksMethodLock() bool {
	return x.method().Access.Has(classfile.AccSynchronized) && x.frame().Flags&vm.Locked == 0
}

// lockAndList is monitorenter. As in HotSpot, a synchronized method may replace a monitor that it has given up.
func (x *activation) lockAndList(in instruction) error {
	t := x.t
	node, err := t.Holding(t.NewArray(t.VM.Known.Arrays[classfile.Reference], nodeLength))
	defer node.Release()
	if err == nil {
		err = t.Lock(x.slot(in.b()).Ref())
	}
	if err != nil {
		return err
	}
	if obj, frame := x.slot(in.b()).Ref(), x.frame(); x.lacksMethodLock() {
		*frame.RefSlot(lockSlot(frame)), frame.Flags = obj, frame.Flags|vm.Locked
	} else {
		t.StoreElement(node.Ref(), nodeObject, obj)
		t.StoreElement(node.Ref(), nodeNext, *x.lockList())
		*x.lockList() = node.Ref()
	}
	return x.next(nil)
}

// unlockListed is monitorexit, of a monitor that this very frame must hold.
func (x *activation) unlockListed(obj heap.Ref) error {
	var previous heap.Ref
	for node := *x.lockList(); node != 0; {
		elements := heap.Elements[heap.Ref](x.t.Space, node)
		switch {
		case elements[nodeObject] != obj:
			previous, node = node, elements[nodeNext]
			continue
		case previous == 0:
			*x.lockList() = elements[nodeNext]
		default:
			x.t.StoreElement(previous, nodeNext, elements[nodeNext])
		}
		return x.t.Unlock(obj)
	}
	frame := x.frame()
	if frame.Flags&vm.Locked == 0 || *frame.RefSlot(lockSlot(frame)) != obj {
		return unbalanced()
	}
	frame.Flags &^= vm.Locked
	return x.t.Unlock(obj)
}

// checkLocks fails unless the innermost frame holds just the monitors that it started with.
func (x *activation) checkLocks() error {
	if *x.lockList() != 0 || x.lacksMethodLock() {
		return unbalanced()
	}
	return nil
}

// releaseListed is checkLocks for a frame that an exception is ending, whose monitors must not outlive it.
func (x *activation) releaseListed() error {
	err := x.checkLocks()
	for list := x.lockList(); *list != 0; {
		elements := heap.Elements[heap.Ref](x.t.Space, *list)
		_ = x.t.Unlock(elements[nodeObject]) // it can only fail as err does
		*list = elements[nodeNext]
	}
	return err
}

// Monitors returns the objects that a frame has locked, latest first.
func (in *Interpreter) Monitors(m *vm.Method, frame *vm.FrameHeader) (objects []heap.Ref) {
	switch l := layoutOf(m); {
	case frame.Flags&vm.ListsLocks != 0:
		for node := *frame.RefSlot(lockListSlot(frame)); node != 0; {
			elements := heap.Elements[heap.Ref](m.Class.VM.Space, node)
			objects, node = append(objects, elements[nodeObject]), elements[nodeNext]
		}
	case frame.Flags&vm.Invisible == 0 && !l.listsLocks:
		for _, local := range m.Body().LockedLocals(in.BCI(m, frame)) {
			objects = append(objects, *frame.RefSlot(slotOf(l.localSlots(nil), local)))
		}
	}
	if frame.Flags&vm.Locked != 0 {
		objects = append(objects, *frame.RefSlot(lockSlot(frame)))
	}
	return objects
}
