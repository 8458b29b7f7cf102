package build

import (
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// markLoopEntry leaves the state before a loop, so that the optimiser can check there what it guesses about the loop.
func (b *Builder) markLoopEntry(header *target) {
	if b.level != Optimized || header.lastLatch == 0 {
		return
	}
	var guesses int64
	for reason := code.LoopInvariant; reason <= code.LoopLength; reason++ {
		if !b.History.HasTrapped(b.method, b.block.Start, reason) {
			guesses |= 1 << reason
		}
	}
	copy(b.locals, header.parsed.locals)
	b.Emit(ssa.Value{Op: ssa.LoopEntry, Aux: guesses, State: b.state(b.block.Start, header.parsed.stack)})
}
