package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// maxPromotions bounds the loads that are considered in one loop, each of which takes a walk through it.
const maxPromotions = 8

// mayPromote reports whether a load that is safe to make before the loop is of a whole field or element, in every iteration.
func (h *hoister) mayPromote(load ssa.ID) bool {
	v := h.Value(load)
	index := h.Arg(load, 1)
	isField := v.Flags == 0 && index == ssa.None
	isElement := v.Flags == ssa.Element && h.TypeOf(index) != ssa.Long && h.mayGuess(code.LoopInvariant)
	return (isField || isElement) && v.Kind >= classfile.Int && h.TypeOf(h.Arg(load, 0)) == ssa.Ref &&
		h.latch() != 0 && !h.isAvoidable(v.Block) && len(h.updated) < maxPromotions
}

// promote replaces a load by a phi, if every iteration goes on to store to the same place. The stores remain. This
// lets a field or an element be a counter or a sum.
func (h *hoister) promote(load ssa.ID) bool {
	field, last, loaded := *h.Value(load), ssa.None, false
	for id, v := range h.values() {
		if loaded = loaded || id == load; !h.memory.Overwrites(id, load) {
			continue
		}
		if !loaded || v.Op != ssa.Store || v.Flags != field.Flags || v.Aux != field.Aux || v.Kind != field.Kind ||
			!slices.Equal(h.Args(id)[:2], h.Args(load)) || h.Block(v.Block).Loop != h.id || h.isAvoidable(v.Block) {
			return false
		}
		last = h.Arg(id, 2)
	}
	if last == ssa.None {
		return false
	}
	if field.Flags == ssa.Element {
		h.guess(h.inBounds(load), code.LoopInvariant)
	}
	values := [2]ssa.ID{last, last}
	values[h.entry] = h.Emit(field, h.Arg(load, 0), h.Arg(load, 1))
	h.Alias(load, h.InsertPhi(h.header, field.Type, values[:]...))
	return true
}
