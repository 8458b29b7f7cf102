package build

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// This file is what Counting and Profiling code does beyond Baseline code. speculate.go reads the result.

// counts reports whether the code counts its calls and loop iterations.
func (b *Builder) counts() bool { return b.level == Counting || b.level == Profiling }

// count adds one to counter i of the n at a site.
func (b *Builder) count(bci int, kind profile.Kind, i, n int) {
	if !b.reachable() {
		return
	}
	if addr := b.profile.Site(bci, kind, n); addr != 0 {
		b.Emit(ssa.Value{Op: ssa.Count, Aux: int64(addr) + int64(i)*profile.CounterSize})
	}
}

// poll lets the thread be stopped at the start of the block at bci. In code that counts, it is a tick instead.
func (b *Builder) poll(bci int, stack []ssa.ID) {
	var ticks heap.Addr
	if b.counts() {
		ticks = b.rootProfile.Site(0, profile.Ticks, 1)
	}
	b.Emit(ssa.Value{Op: ssa.Poll, Aux: int64(ticks), State: b.state(bci, stack)})
}

// recordEntry counts a call. The blocks of an inlined method are weighed against that, unless there is only one.
func (b *Builder) recordEntry() {
	switch {
	case b.caller == nil && b.counts():
		b.count(0, profile.Entries, 0, 1)
		b.poll(0, nil)
	case b.level == Profiling && len(b.flow.Blocks) > 1:
		b.count(0, profile.Entries, 0, 1)
	}
}

// recordVisit counts the current block, once it turns out to make a call.
func (b *Builder) recordVisit() {
	if b.level == Profiling && b.visited != b.block && (b.block.Start != 0 || b.block.LoopHeader) {
		b.visited = b.block
		b.count(b.block.Start, profile.Visits, 0, 1)
	}
}

// recordOutcome counts that the current instruction went to its successor i of n.
func (b *Builder) recordOutcome(i, n int) {
	if b.level == Profiling {
		b.count(b.in.BCI, profile.Outcomes, i, n)
	}
}

// recordClass counts the class of the object that the current instruction examines.
func (b *Builder) recordClass(x ssa.ID) {
	if b.level != Profiling {
		return
	}
	if addr := b.profile.Site(b.in.BCI, profile.Classes, profile.RowsSize); addr != 0 {
		b.Emit(ssa.Value{Op: ssa.CountClass, Aux: int64(addr)}, x)
	}
}
