package regalloc

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// resolveEdges puts before each jump to a merge the moves that produce the state which the merge expects.
func (a *Allocator) resolveEdges() {
	f := a.f
	for _, b := range f.Order {
		if len(f.Block(b).Preds) < 2 {
			continue
		}
		for edge, pred := range f.Block(b).Preds {
			moves := &a.steps[f.Terminator(pred)].moves
			moves.start = int32(len(a.moves))
			a.resolveEdge(b, edge, a.held(a.block(pred).exit))
			moves.end = int32(len(a.moves))
		}
	}
}

func (a *Allocator) resolveEdge(b ssa.BlockID, edge int, exit []holding) {
	f, in, entry := a.f, a.liveIn(b), a.held(a.block(b).entry)
	where := func(holdings []holding, id ssa.ID) Loc {
		if h, ok := find(holdings, id); ok {
			return In(h.reg)
		}
		return a.locate(id)
	}
	for _, h := range exit {
		if h.dirty && in.has(h.id) {
			if expected, _ := find(entry, h.id); !expected.dirty {
				a.pending = append(a.pending, Move{Loc{slotOf, int32(h.id)}, In(h.reg), f.TypeOf(h.id)})
			}
		}
	}
	for _, h := range entry {
		if in.has(h.id) {
			a.pending = append(a.pending, Move{In(h.reg), where(exit, h.id), f.TypeOf(h.id)})
		}
	}
	for _, phi := range f.Phis(b) {
		a.pending = append(a.pending, Move{where(entry, phi), where(exit, f.Arg(phi, edge)), f.TypeOf(phi)})
	}
	a.sequencePending()
}

// sequencePending turns the pending moves, which are meant to happen at once, into moves that happen in order.
// Constants come last, when the scratch register is free to help with them.
func (a *Allocator) sequencePending() {
	pending := slices.DeleteFunc(a.pending, func(m Move) bool { return m.To == m.From })
	for {
		waiting, blocked := 0, -1
		for i := range pending {
			m := pending[i]
			if m.To.Kind == Nowhere || m.From.Kind == Constant {
				continue
			}
			waiting++
			if slices.ContainsFunc(pending, func(other Move) bool { return other.From == m.To }) {
				if blocked == -1 {
					blocked = i
				}
				continue
			}
			a.moves = append(a.moves, m)
			pending[i], blocked = Move{}, len(pending)
		}
		if waiting == 0 {
			break
		}
		if blocked < len(pending) { // only cycles are left
			m := &pending[blocked]
			a.moves = append(a.moves, Move{In(a.Machine.Scratch), m.From, m.Type})
			m.From = In(a.Machine.Scratch)
		}
	}
	for _, m := range pending {
		if m.To.Kind != Nowhere {
			a.moves = append(a.moves, m)
		}
	}
	a.pending = a.pending[:0]
}
