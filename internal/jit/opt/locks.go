package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// coarsenLocks keeps an object locked between two synchronized methods, if the code between them cannot deoptimise.
func (o *Optimizer) coarsenLocks() {
	f := o.f
	for _, b := range f.Order {
		unlock := ssa.None
		for _, id := range f.Block(b).Values {
			switch v := f.Value(id); {
			case v.Op == ssa.Unlock && o.endsSynchronizedMethod(id):
				unlock = id
			case v.Op == ssa.Lock && unlock != ssa.None && f.Arg(id, 0) == f.Arg(unlock, 0):
				v.Op, f.Value(unlock).Op, unlock = ssa.Invalid, ssa.Invalid, ssa.None
			case v.State != 0 || !v.IsRemovable() && (v.Op != ssa.Store || !isPlain(v)):
				unlock = ssa.None
			}
		}
	}
	o.removeValues(func(id ssa.ID) bool { return f.Value(id).Op == ssa.Invalid })
}

func (o *Optimizer) endsSynchronizedMethod(unlock ssa.ID) bool {
	f := o.f
	state := f.Value(unlock).State
	i := slices.Index(f.SlotsOf(state), code.MonitorSlot)
	return i >= 0 && f.In(f.States[state].Values)[i] == f.Arg(unlock, 0)
}
