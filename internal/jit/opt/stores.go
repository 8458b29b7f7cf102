package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// removeDeadStores drops the stores that a later one in their block overwrites before anything could look.
func (o *Optimizer) removeDeadStores() {
	const maxPending = 8
	f := o.f
	for _, b := range f.Order {
		later := o.work[:0]
		for _, id := range slices.Backward(f.Block(b).Values) {
			v := f.Value(id)
			sameAddress := func(other ssa.ID) bool {
				w := f.Value(other)
				return w.Aux == v.Aux && w.Kind == v.Kind && slices.Equal(f.Args(other)[:2], f.Args(id)[:2])
			}
			switch {
			case v.Op.IsPure() && v.State == 0, v.Op == ssa.Load && v.Flags&ssa.Immutable != 0:
			case v.Op == ssa.Load && isPlain(v):
				later = slices.DeleteFunc(later, func(store ssa.ID) bool { return regionOf(f.Value(store)) == regionOf(v) })
			case v.Op != ssa.Store || !isPlain(v):
				later = later[:0]
			case slices.ContainsFunc(later, sameAddress):
				v.Op = ssa.Invalid
			case len(later) < maxPending:
				later = append(later, id)
			}
		}
		o.work = later
	}
	o.removeValues(func(id ssa.ID) bool { return f.Value(id).Op == ssa.Invalid })
}
