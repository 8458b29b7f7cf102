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
