package regalloc

import "github.com/bromo-vm/bromo/internal/jit/ssa"

// allocateLeaf passes arguments as a call does, but clears only the registers that the routine clobbers. What they hold
// moves to a free register if there is one.
func (a *Allocator) allocateLeaf(id ssa.ID) {
	f, operands, clobbers := a.f, a.Operands(id), a.Machine.Needs(a.f, id).Clobbers
	for i, arg := range f.Args(id) {
		operands[i] = a.argumentLoc(i+1, f.TypeOf(arg))
		a.pending = append(a.pending, Move{operands[i], a.locate(arg), f.TypeOf(arg)})
	}
	a.releaseDead(a.position)
	for r := range (clobbers & a.occupied).All() {
		held, dirty := a.holder[r], a.dirty.has(r)
		free := a.bank(held) &^ (clobbers | a.occupied)
		if free == 0 {
			a.evict(r)
			continue
		}
		refuge := a.take(held, free)
		a.pending = append(a.pending, Move{In(refuge), In(r), f.TypeOf(held)})
		a.release(r)
		a.occupy(refuge, held, dirty)
	}
	a.sequencePending()
	if t := f.TypeOf(id); t != ssa.Void {
		a.define(id, a.Machine.BankFor(t).Result)
	}
}
