package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// maxYoungSize is the size up to which a new object is surely young.
const maxYoungSize = 1024

// dropBarriers marks the stores into the object that was allocated last, which the next collection will scan anyway.
func (o *Optimizer) dropBarriers() {
	f := o.f
	o.counts = ssa.Refill(o.counts, len(f.Blocks)) // that object, at the end of each block
	for _, b := range f.Order {
		newest, preds := ssa.None, f.Block(b).Preds
		if len(preds) > 0 && !slices.ContainsFunc(preds, func(pred ssa.BlockID) bool { return o.counts[pred] != o.counts[preds[0]] }) {
			newest = ssa.ID(o.counts[preds[0]])
		}
		for _, id := range f.Block(b).Values {
			switch v := f.Value(id); {
			case o.isSurelyYoung(id):
				newest = id
			case v.Op.IsSafepoint():
				newest = ssa.None
			case v.Op == ssa.Store && newest != ssa.None && f.Arg(id, 0) == newest:
				v.Flags |= ssa.Fresh
			}
		}
		o.counts[b] = int32(newest)
	}
}

func (o *Optimizer) isSurelyYoung(id ssa.ID) bool {
	v := o.f.Value(id)
	if v.Op == ssa.NewArray {
		length, ok := o.f.ConstantBits(o.f.Arg(id, 1))
		return ok && length<<v.Shift <= maxYoungSize
	}
	return v.Op == ssa.New && v.Aux <= maxYoungSize
}
