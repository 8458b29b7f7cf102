package regalloc

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Layout appends the blocks that have code to order, in the order to emit them: the warm ones and then the cold.
// Only after allocation is it known which blocks are empty.
func (a *Allocator) Layout(order []ssa.BlockID) []ssa.BlockID {
	f := a.f
	for _, cold := range []bool{false, true} {
		for _, b := range f.Order {
			if f.Block(b).Cold == cold && a.Destination(b) == b {
				order = append(order, b)
			}
		}
	}
	// A loop that tests at the top gets that test moved to the bottom, where it can be the jump back as well.
	for id := 1; id < len(f.Loops); id++ {
		header := f.Loops[id].Header
		inside := func(b ssa.BlockID) bool { return f.InLoop(b, ssa.LoopID(id)) }
		succs := f.Block(header).Succs
		if f.Value(f.Terminator(header)).Op != ssa.Branch || inside(succs[0]) == inside(succs[1]) {
			continue
		}
		start := slices.Index(order, header)
		end := start + 1
		for end < len(order) && inside(order[end]) {
			end++
		}
		if last := f.Block(order[end-1]); len(last.Succs) == 1 && a.Destination(last.Succs[0]) == header {
			copy(order[start:], order[start+1:end])
			order[end-1] = header
		}
	}
	return order
}

// Destination returns the first block with any code that a jump to b leads to.
func (a *Allocator) Destination(b ssa.BlockID) ssa.BlockID {
	for b != ssa.Entry { // it ends, because every cycle polls
		block := a.f.Block(b)
		last := a.f.Terminator(b)
		if a.f.Value(last).Op != ssa.Jump || len(a.MovesBefore(last)) > 0 {
			break
		}
		if n := len(block.Values); n > 1 {
			if op := a.f.Value(block.Values[n-2]).Op; op != ssa.Phi && op != ssa.Caught {
				break
			}
		}
		b = block.Succs[0]
	}
	return b
}
