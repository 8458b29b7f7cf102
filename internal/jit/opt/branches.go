package opt

import (
	"slices"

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
	f.Append(between, ssa.Value{Op: ssa.Jump})
	f.AddEdge(between, succ)
	f.Block(b).Succs[side] = between
	f.Block(between).Preds = append(f.Block(between).Preds, b)
	return succ
}

// formSelects replaces a branch whose arms only choose one value by a conditional move.
func (o *Optimizer) formSelects() {
	f, changed := o.f, false
	for _, b := range f.Order {
		branch, arms := f.Terminator(b), f.Block(b).Succs
		if f.Value(branch).Op != ssa.Branch {
			continue
		}
		merge := o.passesTo(arms[0])
		if merge == 0 || merge != o.passesTo(arms[1]) {
			continue
		}
		preds := f.Block(merge).Preds
		ifTrue, ifFalse := slices.Index(preds, arms[0]), slices.Index(preds, arms[1])
		phi, ok := o.soleDifference(merge, ifTrue, ifFalse)
		if !ok {
			continue
		}
		test, at := f.TestOf(branch), f.Value(branch).At
		f.KeepOnlySucc(b, 0)
		if phi != ssa.None {
			v := test.Value(ssa.Select, f.TypeOf(phi))
			v.At = at
			choice := f.Append(b, v, test.X, test.Y, f.Arg(phi, ifTrue), f.Arg(phi, ifFalse))
			f.Args(phi)[ifTrue] = choice
			values := f.Block(b).Values
			slices.Reverse(values[len(values)-2:])
		}
		changed = true
	}
	if changed {
		o.tidy()
	}
}

// passesTo returns the block that an empty one jumps to.
func (o *Optimizer) passesTo(b ssa.BlockID) ssa.BlockID {
	if block := o.f.Block(b); len(block.Values) == 1 && len(block.Succs) == 1 {
		return block.Succs[0]
	}
	return 0
}

// soleDifference returns the phi that tells two edges apart, if at most one does and a select can replace it.
func (o *Optimizer) soleDifference(merge ssa.BlockID, i, j int) (differing ssa.ID, ok bool) {
	for _, phi := range o.f.Phis(merge) {
		if o.f.Arg(phi, i) == o.f.Arg(phi, j) {
			continue
		}
		if differing != ssa.None || o.f.TypeOf(phi).IsFloating() {
			return ssa.None, false
		}
		differing = phi
	}
	return differing, true
}
