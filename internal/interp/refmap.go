package interp

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// refMapKey says where a frame has stopped, and which of its operands it still owns.
type refMapKey struct {
	pc                heap.Addr
	calling, throwing bool
}

// BCI returns the position of a frame.
func (*Interpreter) BCI(m *vm.Method, frame *vm.FrameHeader) int {
	p := programAt(m, frame.PC)
	return int(p.bcis()[p.indexOf(frame.PC)])
}

// VisitRefs visits the references of a frame.
func (in *Interpreter) VisitRefs(m *vm.Method, frame *vm.FrameHeader, calling bool, visit func(*heap.Ref)) {
	if frame.Flags&vm.Locked != 0 {
		visit(frame.RefSlot(lockSlot(frame)))
	}
	if frame.Flags&vm.ListsLocks != 0 {
		visit(frame.RefSlot(lockListSlot(frame)))
	}
	if frame.Flags&vm.Invisible != 0 {
		return // generated code has taken over
	}
	maps, key := &stateOf(m).refMaps, refMapKey{frame.PC, calling, frame.Flags&vm.Throwing != 0}
	slots, ok := maps.Load(key)
	if !ok {
		slots = in.refMap(m, in.BCI(m, frame), key)
		maps.Store(key, slots)
	}
	for _, slot := range slots.([]uint16) {
		visit(frame.RefSlot(int(slot)))
	}
}

// refMap lists the slots that hold references. Flow analysis gives the locals and the
// kinds of the operands; translating the method again tells where the operands are.
// A local that is never read again still keeps its object, which programs written on HotSpot count on.
func (in *Interpreter) refMap(m *vm.Method, bci int, key refMapKey) []uint16 {
	body, localSlots := m.Body(), layoutOf(m).localSlots(nil)
	var slots []uint16
	for local := range body.Flow().HeldAt(m.Signature().Params, bci).References() {
		slots = append(slots, uint16(slotOf(localSlots, local)))
	}
	if key.throwing {
		return slots
	}
	tr := in.translators.Get().(*translator)
	defer in.translators.Put(tr)
	p := programAt(m, key.pc)
	tr.translate(m, p.start != m.Code, p.indexOf(key.pc))
	operands, kinds := tr.probed, body.Flow().OperandsAt(bci)
	if key.calling {
		operands = operands[:heap.At[instruction](p.space, key.pc).a()-tr.operands]
	}
	for depth, o := range operands {
		if kinds[depth] == classfile.Reference && !o.constant {
			slots = append(slots, uint16(o.slot))
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}
