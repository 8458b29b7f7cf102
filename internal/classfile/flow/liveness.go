package flow

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// Locals tells which local variable slots are live, and what kind of value each live one holds.
//
// It packs a [classfile.Kind] into four bits a slot, with Void, which is zero, for a dead slot. In verified code all
// the reads that a value can reach agree on its kind, so merging two paths is a plain OR, as with any bit set.
type Locals []uint64

const (
	bitsPerSlot  = 4
	slotsPerWord = 64 / bitsPerSlot
	slotMask     = 1<<bitsPerSlot - 1
)

func wordsFor(maxLocals int) int { return (maxLocals + slotsPerWord - 1) / slotsPerWord }

// Kind returns the kind of a live slot, and Void for a dead one. Both slots of a long or double have its kind.
func (l Locals) Kind(slot int) classfile.Kind {
	return classfile.Kind(l[slot/slotsPerWord] >> (slot % slotsPerWord * bitsPerSlot) & slotMask)
}

// Live reports whether the slot may be read before it is next written.
func (l Locals) Live(slot int) bool { return l.Kind(slot) != classfile.Void }

// All yields each live slot and its kind, in ascending order.
func (l Locals) All() iter.Seq2[int, classfile.Kind] {
	return func(yield func(int, classfile.Kind) bool) {
		for i, word := range l {
			for word != 0 {
				shift := bits.TrailingZeros64(word) &^ (bitsPerSlot - 1)
				if !yield(i*slotsPerWord+shift/bitsPerSlot, classfile.Kind(word>>shift&slotMask)) {
					return
				}
				word &^= slotMask << shift
			}
		}
	}
}

// References yields each slot that holds a live reference, in ascending order.
func (l Locals) References() iter.Seq[int] {
	return func(yield func(int) bool) {
		for slot, kind := range l.All() {
			if kind == classfile.Reference && !yield(slot) {
				return
			}
		}
	}
}

func (l Locals) mark(slot int, kind classfile.Kind) {
	l[slot/slotsPerWord] |= uint64(kind) << (slot % slotsPerWord * bitsPerSlot)
}

// liveness holds the live locals at the start of each block.
type liveness struct {
	graph *Graph
	words int      // the length of one Locals
	entry []uint64 // a Locals for each block
}

func (v *liveness) row(table []uint64, block int) Locals {
	return table[block*v.words : (block+1)*v.words : (block+1)*v.words]
}

func newLiveness(g *Graph) liveness {
	v := liveness{graph: g, words: wordsFor(g.Code.MaxLocals)}
	v.entry = make([]uint64, len(g.Blocks)*v.words)
	written := make([]uint64, len(v.entry))
	for _, i := range g.Order {
		v.scan(g.Blocks[i].Start, g.Blocks[i].End, v.row(v.entry, i), v.row(written, i))
	}
	for changed := true; changed; {
		changed = false
		for _, i := range slices.Backward(g.Order) {
			changed = v.addLater(&g.Blocks[i], v.row(v.entry, i), v.row(written, i)) || changed
		}
	}
	return v
}

// scan marks in live what straight-line code reads before it writes, and fills the slots that it writes in written.
func (v *liveness) scan(start, end int, live, written Locals) {
	for in := range instructions(v.graph.Code.Bytecode, start, end) {
		info := in.Op.Info()
		if info.Flags&(classfile.ReadsLocal|classfile.WritesLocal) == 0 {
			continue
		}
		for slot := in.Local; slot < in.Local+info.Kind.Slots(); slot++ {
			if info.Flags&classfile.ReadsLocal == 0 {
				written.mark(slot, slotMask)
			} else if !written.Live(slot) {
				live.mark(slot, info.Kind)
			}
		}
	}
}

// addLater adds to live what is needed after the block, and reports whether that was news. What a handler needs is
// live throughout the block, whatever the block writes, since any instruction may be the one that throws.
func (v *liveness) addLater(b *Block, live, written Locals) (changed bool) {
	for w := range live {
		word := live[w]
		for _, next := range b.Successors {
			word |= v.entry[next*v.words+w] &^ written[w]
		}
		for _, handler := range b.Handlers {
			word |= v.entry[handler*v.words+w]
		}
		changed = changed || word != live[w]
		live[w] = word
	}
	return changed
}

// at returns the live locals just before the instruction at bci.
func (v *liveness) at(bci int) Locals {
	b := &v.graph.Blocks[v.graph.BlockAt(bci)]
	scratch := make([]uint64, 2*v.words)
	live, written := v.row(scratch, 0), v.row(scratch, 1)
	if b.Reachable {
		v.scan(bci, b.End, live, written)
		v.addLater(b, live, written)
	}
	return live
}
