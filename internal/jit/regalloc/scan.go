package regalloc

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// holding says what one register holds at the boundary of a block.
type holding struct {
	id    ssa.ID
	reg   Reg
	dirty bool
}

// walk is the state of the machine at the instruction being allocated.
type walk struct {
	current   ssa.BlockID
	position  int32
	survivors bitSet // the values that outlive the current block

	holder          [maxRegs]ssa.ID
	occupied, dirty RegSet
	// carried is what the innermost loop keeps in registers from one iteration to the next.
	carried   RegSet
	localRefs []ssa.ID // the references that the current block has defined

	holdings   []holding
	candidates []use
}

func (a *Allocator) scan() {
	a.holdings, a.occupied, a.dirty = a.holdings[:0], 0, 0
	clear(a.stateSeen)
	for _, b := range a.f.Order {
		a.current, a.position, a.survivors = b, a.block(b).first, a.liveOut(b)
		a.localRefs = a.localRefs[:0]
		a.findLastUses(b)
		a.enter(b)
		for _, id := range a.f.Block(b).Values {
			a.position = a.values[id].position
			a.allocate(id)
		}
		a.block(b).exit = a.recordHoldings()
		for a.occupied != 0 {
			a.release(a.occupied.lowest())
		}
	}
}

func (a *Allocator) findLastUses(b ssa.BlockID) {
	f, info := a.f, a.block(b)
	read := func(id ssa.ID, position int32) { a.values[id].lastUse = max(a.values[id].lastUse, position) }
	for _, arg := range a.phiArgs(b) {
		read(arg, info.last+2)
	}
	for _, id := range slices.Backward(f.Block(b).Values) {
		v, position := f.Value(id), a.values[id].position
		if v.Op == ssa.Phi {
			break
		}
		for s := v.State; s != 0 && a.stateSeen[s] != info.first; s = f.States[s].Caller {
			a.stateSeen[s] = info.first
			for _, held := range f.In(f.States[s].Values) {
				read(held, position+1)
			}
		}
		for _, arg := range f.Args(id) {
			read(arg, position)
		}
	}
}

func (a *Allocator) liveAfter(id ssa.ID, position int32) bool {
	return a.values[id].lastUse > position || a.survivors.has(id)
}

func (a *Allocator) allocate(id ssa.ID) {
	v, step := a.f.Value(id), &a.steps[id]
	step.moves.start = int32(len(a.moves))
	switch v.Op {
	case ssa.Phi, ssa.Param: // placed on entry to the block
	case ssa.Caught:
		a.define(id, a.Machine.General.Result)
	case ssa.Call:
		a.allocateCall(id)
	case ssa.Leaf:
		a.allocateLeaf(id)
	default:
		a.allocateInstruction(id)
	}
	step.moves.end = int32(len(a.moves))
	if v.Type == ssa.Ref {
		a.localRefs = append(a.localRefs, id)
	}
	if v.Op != ssa.Phi {
		a.releaseDead(a.position + 1)
	}
}

func (a *Allocator) allocateInstruction(id ssa.ID) {
	f, needs := a.f, a.Machine.Needs(a.f, id)
	v, args, step := f.Value(id), f.Args(id), &a.steps[id]

	var inputs RegSet
	for _, arg := range args {
		if r := a.values[arg].reg; r != NoReg {
			inputs |= r.bit()
		}
	}
	for s := needs.Clobbers & a.occupied; s != 0; s = s.others() {
		inputs = a.evacuate(s.lowest(), needs.Clobbers, inputs)
	}
	operands := a.Operands(id)
	for i, arg := range args {
		operands[i] = a.locate(arg)
		switch kind := operands[i].Kind; {
		case kind == Constant && needs.Constants>>i&1 == 0,
			kind == slotOf && (needs.Memory>>i&1 == 0 || a.usedAgainSoon(arg)):
			r := a.take(arg, a.bank(arg)&^(inputs|needs.Clobbers))
			a.moves = append(a.moves, Move{In(r), operands[i], f.TypeOf(arg)})
			if kind == slotOf {
				a.occupy(r, arg, false)
			}
			operands[i] = In(r)
			inputs |= r.bit()
		}
	}
	var temps RegSet
	for i := range needs.Temps {
		step.Temps[i] = a.take(ssa.None, a.Machine.General.Allocatable&^(inputs|temps|needs.Clobbers))
		temps |= step.Temps[i].bit()
	}
	if v.Type == ssa.Void {
		a.snapshot(id)
		return
	}

	allowed := a.bank(id) &^ temps
	if needs.Result != 0 {
		allowed = needs.Result
	}
	if needs.EarlyResult {
		allowed &^= inputs
	} else {
		a.releaseDead(a.position)
		allowed &^= inputs & a.occupied
		a.preferInput(id, operands, allowed&^a.occupied)
	}
	r := a.take(id, allowed)
	a.snapshot(id)
	a.define(id, r)
}

// usedAgainSoon reports whether a value that an instruction could read from the frame is worth loading instead.
func (a *Allocator) usedAgainSoon(id ssa.ID) bool {
	limit := a.block(a.current).last
	return a.bank(id)&^a.occupied != 0 && a.nextUse(id, a.position+1) <= limit
}

// preferInput steers a result into the register of an argument that dies, which two-address instructions like.
func (a *Allocator) preferInput(id ssa.ID, operands []Loc, free RegSet) {
	if a.hinted(id, free) != NoReg {
		return
	}
	for _, operand := range operands {
		if operand.Kind == Register && free.has(operand.Reg()) {
			a.values[id].hint = operand.Reg()
			return
		}
	}
}

// argumentLoc returns where a call puts its argument i, counting the callee as argument zero.
func (a *Allocator) argumentLoc(i int, t ssa.Type) Loc {
	regs := a.Machine.BankFor(t).Arguments
	switch {
	case i == 0:
		return In(a.Machine.Callee)
	case i <= len(regs):
		return In(regs[i-1])
	default:
		return Loc{Frame, int32(i - 1 - len(regs))}
	}
}

func (a *Allocator) allocateCall(id ssa.ID) {
	f, operands := a.f, a.Operands(id)
	for i, arg := range f.Args(id) {
		operands[i] = a.argumentLoc(i, f.TypeOf(arg))
		a.pending = append(a.pending, Move{operands[i], a.locate(arg), f.TypeOf(arg)})
		if operands[i].Kind == Frame {
			a.FrameWords = max(a.FrameWords, operands[i].Index+1)
		}
	}
	a.releaseDead(a.position)
	for a.occupied != 0 {
		a.evict(a.occupied.lowest())
	}
	a.sequencePending()
	a.snapshot(id)
	if t := f.TypeOf(id); t != ssa.Void {
		a.define(id, a.Machine.BankFor(t).Result)
	}
}

// snapshot records where an instruction's state is, and at a safepoint where every reference is.
func (a *Allocator) snapshot(id ssa.ID) {
	f, step := a.f, &a.steps[id]
	v := f.Value(id)
	if v.State == 0 {
		return
	}
	step.state.start = int32(len(a.snapshots))
	for s := v.State; s != 0; s = f.States[s].Caller {
		for _, held := range f.In(f.States[s].Values) {
			a.snapshots = append(a.snapshots, a.locate(held))
		}
	}
	step.state.end = int32(len(a.snapshots))
	if !v.Op.IsSafepoint() {
		return
	}
	note := func(ref ssa.ID) {
		if !a.liveAfter(ref, a.position) {
			return
		}
		r := a.values[ref].reg
		if r != NoReg {
			step.refRegs |= r.bit()
		}
		if !a.dirty.has(r) {
			a.snapshots = append(a.snapshots, Loc{slotOf, int32(ref)})
		}
	}
	for ref := range a.liveIn(a.current).within(a.refs) {
		note(ref)
	}
	for _, ref := range a.localRefs {
		note(ref)
	}
	step.refSlots = span{step.state.end, int32(len(a.snapshots))}
}

func (a *Allocator) bank(id ssa.ID) RegSet {
	return a.Machine.BankFor(a.f.TypeOf(id)).Allocatable &^ a.reserved
}

func (a *Allocator) locate(id ssa.ID) Loc {
	switch {
	case id == ssa.None:
		return Loc{}
	case a.values[id].reg != NoReg:
		return In(a.values[id].reg)
	case a.f.IsConstant(id):
		return Loc{Constant, int32(id)}
	default:
		return Loc{slotOf, int32(id)}
	}
}

// hinted returns the register in free that a value, or a phi that it flows into, would like.
func (a *Allocator) hinted(id ssa.ID, free RegSet) Reg {
	const maxPhis = 4
	for range maxPhis {
		if id == ssa.None {
			break
		}
		if hint := a.values[id].hint; free.has(hint) {
			return hint
		}
		id = a.values[id].phi
	}
	return NoReg
}

// take returns an empty register from allowed, evicting the value that can best wait if there is none.
func (a *Allocator) take(id ssa.ID, allowed RegSet) Reg {
	if free := allowed &^ a.occupied; free != 0 {
		if r := a.hinted(id, free); r != NoReg {
			return r
		}
		if free&^a.carried != 0 {
			free &^= a.carried
		}
		return free.highest()
	}
	victim, farthest := NoReg, int64(-1)
	for s := allowed; s != 0; s = s.others() {
		r := s.lowest()
		distance := a.distance(a.holder[r])
		if !a.dirty.has(r) {
			distance += distance / 2 // it costs no store
		}
		if distance > farthest {
			victim, farthest = r, distance
		}
	}
	a.evict(victim)
	return victim
}

// evacuate empties a register that an instruction clobbers, and returns the updated set of its inputs.
func (a *Allocator) evacuate(r Reg, clobbers, inputs RegSet) RegSet {
	id, dirty := a.holder[r], a.dirty.has(r)
	allowed := a.bank(id) &^ (clobbers | inputs)
	if !inputs.has(r) && allowed&^a.occupied == 0 {
		a.evict(r)
		return inputs
	}
	refuge := a.take(id, allowed)
	a.moves = append(a.moves, Move{In(refuge), In(r), a.f.TypeOf(id)})
	a.release(r)
	a.occupy(refuge, id, dirty)
	if inputs.has(r) {
		inputs ^= r.bit() | refuge.bit()
	}
	return inputs
}

func (a *Allocator) define(id ssa.ID, r Reg) {
	a.steps[id].Result = r
	a.occupy(r, id, true)
	if phi := a.values[id].phi; phi != ssa.None && a.values[phi].hint == NoReg && a.values[phi].phi == ssa.None {
		a.values[phi].hint = r
	}
}

func (a *Allocator) occupy(r Reg, id ssa.ID, dirty bool) {
	a.holder[r], a.values[id].reg = id, r
	if !a.carried.has(a.values[id].hint) {
		a.values[id].hint = r
	}
	a.occupied |= r.bit()
	if dirty {
		a.dirty |= r.bit()
	}
}

func (a *Allocator) release(r Reg) {
	a.values[a.holder[r]].reg = NoReg
	a.occupied &^= r.bit()
	a.dirty &^= r.bit()
}

func (a *Allocator) releaseDead(position int32) {
	for s := a.occupied; s != 0; s = s.others() {
		if r := s.lowest(); !a.liveAfter(a.holder[r], position) {
			a.release(r)
		}
	}
}

func (a *Allocator) evict(r Reg) {
	if id := a.holder[r]; a.dirty.has(r) {
		a.spilled.add(id)
		a.moves = append(a.moves, Move{Loc{slotOf, int32(id)}, In(r), a.f.TypeOf(id)})
	}
	a.release(r)
}

func (a *Allocator) recordHoldings() span {
	start := int32(len(a.holdings))
	for s := a.occupied; s != 0; s = s.others() {
		r := s.lowest()
		a.holdings = append(a.holdings, holding{a.holder[r], r, a.dirty.has(r)})
	}
	return span{start, int32(len(a.holdings))}
}

func (a *Allocator) held(s span) []holding { return a.holdings[s.start:s.end] }
