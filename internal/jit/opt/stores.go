package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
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
	held := f.States[f.Value(unlock).State].Values
	i := slices.Index(f.Slots[held.Start:held.Start+held.Len], code.MonitorSlot)
	return i >= 0 && f.In(held)[i] == f.Arg(unlock, 0)
}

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
