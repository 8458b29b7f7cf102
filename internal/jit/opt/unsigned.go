package opt

import (
	"math"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// loadUnsigned reads a byte without its sign if that is only masked off, as it is from every Latin-1 string. The load
// then has another kind than the stores to its array, so no later pass may reason about memory.
func (o *Optimizer) loadUnsigned() {
	f := o.f
	o.counts, o.work = ssa.Refill(o.counts, len(f.Values)), o.work[:0]
	for _, b := range f.Order {
		for _, id := range f.Block(b).Values {
			x, mask, _ := o.withConstant(id, ssa.And)
			if v := f.Value(x); mask == math.MaxUint8 && v.Op == ssa.Load && v.Type == ssa.Int && v.Kind == classfile.Byte {
				o.work = append(o.work, id)
			}
		}
	}
	if len(o.work) == 0 {
		return
	}
	for _, b := range f.Order {
		for _, id := range f.Block(b).Values {
			f.Uses(id, func(x ssa.ID) { o.counts[x]++ })
		}
	}
	for _, id := range o.work {
		if load := f.Arg(id, 0); o.counts[load] == 1 {
			f.Value(load).Kind = classfile.Boolean
			f.Alias(id, load)
		}
	}
	o.removeCopies()
}
