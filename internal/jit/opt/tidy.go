package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// tidy analyses a function whose edges have changed, and removes trivial phis and all copies.
func (o *Optimizer) tidy() {
	o.f.Analyze()
	o.removeCopies()
}

func (o *Optimizer) removeCopies() {
	f := o.f
	for changed := true; changed; {
		changed = false
		for _, b := range f.Order {
			for _, id := range f.Block(b).Values {
				if op := f.Value(id).Op; op == ssa.Phi {
					changed = o.simplifyPhi(id) || changed
				} else if op != ssa.Copy {
					break
				}
			}
		}
	}
	for i, id := range f.Operands {
		f.Operands[i] = f.Original(id)
	}
	o.removeValues(func(id ssa.ID) bool { op := f.Value(id).Op; return op == ssa.Copy || op == ssa.Invalid })
}

// simplifyPhi turns a phi that merges only one other value into a copy of that.
func (o *Optimizer) simplifyPhi(phi ssa.ID) bool {
	only := o.soleInput(phi)
	if only != ssa.None {
		o.f.Alias(phi, only)
	}
	return only != ssa.None
}

// soleInput returns the only other value that a phi merges, or None.
func (o *Optimizer) soleInput(phi ssa.ID) ssa.ID {
	only := ssa.None
	for _, arg := range o.f.Args(phi) {
		if arg = o.f.Original(arg); arg != phi && arg != only {
			if only != ssa.None {
				return ssa.None
			}
			only = arg
		}
	}
	return only
}

func (o *Optimizer) removeValues(unwanted func(ssa.ID) bool) {
	for _, b := range o.f.Order {
		block := o.f.Block(b)
		block.Values = slices.DeleteFunc(block.Values, unwanted)
	}
}

// removeDeadCode keeps what has an effect, and what that uses.
func (o *Optimizer) removeDeadCode() {
	f := o.f
	o.counts, o.work = ssa.Refill(o.counts, len(f.Values)), o.work[:0]
	keep := func(id ssa.ID) {
		if o.counts[id] == 0 {
			o.counts[id], o.work = 1, append(o.work, id)
		}
	}
	for _, b := range f.Order {
		for _, id := range f.Block(b).Values {
			if !f.Value(id).IsRemovable() {
				keep(id)
			}
		}
	}
	for i := 0; i < len(o.work); i++ {
		f.Uses(o.work[i], keep)
	}
	o.removeValues(func(id ssa.ID) bool { return o.counts[id] == 0 })
}
