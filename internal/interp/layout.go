package interp

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	// A call copies minSlots arguments however many there are, which saves it a branch that is hard to predict.
	minSlots = 3
	maxSlots = 1 << 16
)

// layout is how a method's frame is divided:
//
//	| arguments | other locals | operands | spare | lock list | lock |
//
// Every value takes one slot, so a call copies its arguments as they lie. The locals that the
// bytecode numbers as second halves of arguments come after all the arguments. The spare slot
// takes a call's appendix, and the last two are there only for methods that need them.
type layout struct {
	m               *vm.Method
	operands, slots int
	listsLocks      bool
}

func layoutOf(m *vm.Method) layout {
	body := m.Body()
	l := layout{m, body.MaxLocals, max(body.MaxLocals+body.MaxStack+1, minSlots), body.UnpairedMonitors}
	if l.listsLocks {
		l.slots += 2
	} else if m.Access.Has(classfile.AccSynchronized) {
		l.slots++
	}
	return l
}

// localSlots appends the slot of each local that holds an argument or half of one.
// Each later local has the slot of its own number.
func (l layout) localSlots(slots []uint16) []uint16 {
	spare := uint16(l.m.ArgCount)
	for i, kind := range l.m.Signature().Params {
		if slots = append(slots, uint16(i)); kind.Slots() == 2 {
			slots = append(slots, spare)
			spare++
		}
	}
	return slots
}

func slotOf(localSlots []uint16, local int) int {
	if local < len(localSlots) {
		return int(localSlots[local])
	}
	return local
}

// lockSlot returns the slot of a Locked frame that holds the object.
func lockSlot(frame *vm.FrameHeader) int { return int(frame.Link-vm.FrameHeaderSize)/8 - 1 }

// lockListSlot returns the slot of a frame that ListsLocks.
func lockListSlot(frame *vm.FrameHeader) int { return lockSlot(frame) - 1 }
