package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// HeldAt returns the locals that hold a reference on every path to the instruction at bci, whether or not they will
// be read again. Every other slot is Void. The parameters are the kinds of the method's, from any receiver on.
func (g *Graph) HeldAt(parameters []classfile.Kind, bci int) Locals {
	held, slot := make(Locals, wordsFor(g.Code.MaxLocals)), 0
	for _, kind := range parameters {
		held.store(slot, kind)
		slot += kind.Slots()
	}
	entries := make([]Locals, len(g.Blocks))
	entries[0] = slices.Clone(held)
	for again := true; again; {
		again = false
		meet := func(blocks []int) {
			for _, block := range blocks {
				if entries[block] == nil {
					entries[block] = slices.Clone(held)
				}
				again = entries[block].intersect(held) || again
			}
		}
		for _, block := range g.Order {
			b := &g.Blocks[block]
			copy(held, entries[block])
			meet(b.Handlers)
			g.replayStores(held, b.Start, b.End, func() { meet(b.Handlers) })
			meet(b.Successors)
		}
	}
	block := g.BlockAt(bci)
	g.replayStores(entries[block], g.Blocks[block].Start, bci, func() {})
	return entries[block]
}

// replayStores applies the stores of straight-line code to held, and calls changed after each.
func (g *Graph) replayStores(held Locals, start, end int, changed func()) {
	for in := range instructions(g.Code.Bytecode, start, end) {
		if in.Op.Has(classfile.WritesLocal) {
			held.store(in.Local, in.Op.Info().Kind)
			changed()
		}
	}
}

// store notes whether a value that is put in a local is a reference.
func (l Locals) store(local int, kind classfile.Kind) {
	for slot := local; slot < local+kind.Slots(); slot++ {
		l[slot/slotsPerWord] &^= slotMask << (slot % slotsPerWord * bitsPerSlot)
	}
	if kind == classfile.Reference {
		l.mark(local, kind)
	}
}

func (l Locals) intersect(other Locals) (changed bool) {
	for i := range l {
		changed = changed || l[i]&^other[i] != 0
		l[i] &= other[i]
	}
	return changed
}
