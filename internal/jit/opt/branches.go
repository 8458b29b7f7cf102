package opt

import (
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// threadJumps finds merges that only branch on which constant arrived, as an inlined predicate leaves behind, and
// sends each such path straight to where it would go.
func (o *Optimizer) threadJumps() {
	f, changed, counted := o.f, false, false
	for _, b := range f.Order {
		values := f.Block(b).Values
		if len(values) != 2 || f.Value(values[0]).Op != ssa.Phi || f.Value(values[1]).Op != ssa.Branch || f.IsLoopHeader(b) {
			continue
		}
		phi, test := values[0], f.TestOf(values[1])
		if test.X != phi || !f.IsConstant(test.Y) {
			continue
		}
		if !counted {
			o.countUses()
			counted = true
		}
		if o.counts[phi] == 1 {
			changed = o.bypass(b, phi, test) || changed
		}
	}
	if changed {
		o.tidy()
	}
}

func (o *Optimizer) countUses() {
	o.counts = ssa.Refill(o.counts, len(o.f.Values))
	for _, b := range o.f.Order {
		for _, id := range o.f.Block(b).Values {
			o.f.Uses(id, func(used ssa.ID) { o.counts[used]++ })
		}
	}
}

func (o *Optimizer) bypass(b ssa.BlockID, phi ssa.ID, test ssa.Test) (changed bool) {
	f := o.f
	var targets [2]ssa.BlockID
	for i := len(f.Block(b).Preds) - 1; i >= 0; i-- {
		test.X = f.Arg(phi, i)
		holds, known := f.Decide(test)
		if !known {
			continue
		}
		side := 1
		if holds {
			side = 0
		}
		if targets[side] == 0 {
			targets[side] = o.splitEdge(b, side)
		}
		pred := f.Block(b).Preds[i]
		f.RemovePred(b, i)
		f.Block(pred).Succs = f.Block(pred).Succs[:0]
		f.AddEdge(pred, targets[side])
		changed = true
	}
	return changed
}

// splitEdge puts an empty block on the way to a successor, so that this can have other predecessors. It returns the
// successor.
func (o *Optimizer) splitEdge(b ssa.BlockID, side int) ssa.BlockID {
	f := o.f
	succ, between := f.Block(b).Succs[side], f.NewBlock()
	f.RemovePred(succ, 0)
	f.Block(between).Weight = f.Block(succ).Weight
	f.Append(between, ssa.Value{Op: ssa.Jump})
	f.AddEdge(between, succ)
	f.Block(b).Succs[side] = between
	f.Block(between).Preds = append(f.Block(between).Preds, b)
	return succ
}
