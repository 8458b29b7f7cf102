package interp

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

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
