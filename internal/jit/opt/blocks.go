package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// fuseBlocks joins each block to its only predecessor, if that leads nowhere else.
func (o *Optimizer) fuseBlocks() {
	f, changed := o.f, false
	for _, b := range f.Order {
		for block := f.Block(b); len(block.Succs) == 1 && len(f.Block(block.Succs[0]).Preds) == 1; changed = true {
			gone := block.Succs[0]
			next := f.Block(gone)
			block.Values = append(block.Values[:len(block.Values)-1], next.Values...)
			block.Succs, block.Cold = append(block.Succs[:0], next.Succs...), block.Cold || next.Cold && b != ssa.Entry
			for _, id := range next.Values {
				f.Value(id).Block = b
			}
			for _, succ := range next.Succs {
				preds := f.Block(succ).Preds
				preds[slices.Index(preds, gone)] = b
			}
			next.Succs = next.Succs[:0]
		}
	}
	if changed {
		f.Analyze()
	}
}

// splitBlock moves the values of a block from i on, and its successors, to a new block.
func (o *Optimizer) splitBlock(b ssa.BlockID, i int) ssa.BlockID {
	f := o.f
	rest := f.NewBlock()
	from, to := f.Block(b), f.Block(rest)
	to.Values, to.Succs, to.Cold = append(to.Values, from.Values[i:]...), append(to.Succs, from.Succs...), from.Cold
	from.Values, from.Succs = from.Values[:i], from.Succs[:0]
	for _, id := range to.Values {
		f.Value(id).Block = rest
	}
	for _, succ := range to.Succs {
		preds := f.Block(succ).Preds
		preds[slices.Index(preds, b)] = rest
	}
	return rest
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
	block := f.Block(between)
	block.Preds, block.Weight, block.Cold = append(block.Preds, b), f.Block(succ).Weight, f.Block(succ).Cold
	return succ
}

// redirect makes a block that ends in a jump go somewhere else.
func (o *Optimizer) redirect(b, to ssa.BlockID) {
	o.f.Block(b).Succs = o.f.Block(b).Succs[:0]
	o.f.AddEdge(b, to)
}
