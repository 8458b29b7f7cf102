package regalloc

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// enter decides what the registers hold at the top of a block.
func (a *Allocator) enter(b ssa.BlockID) {
	f := a.f
	block := f.Block(b)
	a.carried = 0
	if header := f.Loops[block.Loop].Header; header != 0 && header != b {
		for _, h := range a.held(a.block(header).entry) {
			a.carried |= h.reg.bit()
		}
	}
	switch {
	case b == ssa.Entry:
		a.receiveParameters()
	case len(block.Preds) == 1:
		for _, h := range a.held(a.block(block.Preds[0]).exit) {
			if a.liveIn(b).has(h.id) {
				a.occupy(h.reg, h.id, h.dirty)
			}
		}
	case f.IsLoopHeader(b):
		a.enterLoop(b)
	default:
		a.enterMerge(b)
	}
	a.block(b).entry = a.recordHoldings()
	if f.IsLoopHeader(b) {
		a.carried = a.occupied
	}
}

// receiveParameters leaves those that arrive on the stack where they are, as their slots.
func (a *Allocator) receiveParameters() {
	for _, id := range a.f.Block(ssa.Entry).Values {
		if loc := a.incomingLoc(id); loc.Kind == Register {
			a.define(id, loc.Reg())
		}
	}
}

// likeliestPred returns the index of the predecessor to imitate: one that has been allocated, is warm, runs much more
// often than the others if that is known, and has kept the most in registers.
func (a *Allocator) likeliestPred(b ssa.BlockID) int {
	const dominantShare = 0.65
	best, bestScore := 0, -1
	for i, pred := range a.f.Block(b).Preds {
		if a.f.Block(pred).Index >= a.f.Block(b).Index {
			continue
		}
		score := len(a.held(a.block(pred).exit))
		if !a.f.Block(pred).Cold {
			score += maxRegs
		}
		if a.f.Block(pred).Frequency > dominantShare*a.f.Block(b).Frequency {
			score += maxRegs
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func find(holdings []holding, id ssa.ID) (holding, bool) {
	for _, h := range holdings {
		if h.id == id {
			return h, true
		}
	}
	return holding{reg: NoReg}, false
}

func (a *Allocator) enterMerge(b ssa.BlockID) {
	f, info := a.f, a.block(b)
	edge := a.likeliestPred(b)
	exit := a.held(a.block(f.Block(b).Preds[edge]).exit)
	for _, h := range exit {
		if !a.liveIn(b).has(h.id) {
			continue
		}
		// There is no point in other paths loading what will not be used before it is spilled again.
		next := a.nextUse(h.id, info.first)
		if next > info.firstCall && !a.arrivesInRegister(b, h.id) {
			a.spilled.add(h.id)
			continue
		}
		a.occupy(h.reg, h.id, h.dirty)
	}
	for _, phi := range f.Phis(b) {
		if h, ok := find(exit, f.Arg(phi, edge)); ok && !a.occupied.has(h.reg) {
			a.define(phi, h.reg)
		}
	}
	for _, phi := range f.Phis(b) {
		if a.values[phi].reg != NoReg {
			continue
		}
		if free := a.bank(phi) &^ a.occupied; free != 0 && !f.Block(b).Cold {
			a.define(phi, a.take(phi, free))
		} else {
			a.spilled.add(phi)
		}
	}
}

func (a *Allocator) arrivesInRegister(b ssa.BlockID, id ssa.ID) bool {
	for _, pred := range a.f.Block(b).Preds {
		if _, ok := find(a.held(a.block(pred).exit), id); !ok && !a.f.Block(pred).Cold {
			return false
		}
	}
	return true
}

// loopHeadroom is how many registers of a bank are left for a loop's own intermediate results.
const loopHeadroom = 2

// chooseForLoop fills a.candidates with the values that are to be in registers at the header b, and reports which
// banks have too few registers for all that the loop needs.
func (a *Allocator) chooseForLoop(b ssa.BlockID) (crowded [2]bool) {
	f, in, loop := a.f, a.liveIn(b), a.f.Block(b).Loop

	// Candidates are the values used before the loop ends or must call. Phis go first, since spilling one costs more.
	horizon := min(a.blocks[f.Loops[loop].Last].last, a.loops[loop].unavoidableCall)
	a.candidates = a.candidates[:0]
	for _, phi := range f.Phis(b) {
		if next := a.nextUse(phi, a.position); next <= horizon || !a.loops[loop].hasCall {
			a.candidates = append(a.candidates, use{phi, min(next, horizon) - horizon})
		}
	}
	for id := range in.all() {
		if next := a.nextUse(id, a.position); next <= horizon {
			a.candidates = append(a.candidates, use{id, next})
		}
	}
	slices.SortStableFunc(a.candidates, func(x, y use) int { return cmp.Compare(x.position, y.position) })
	room := [2]int{a.Machine.General.Allocatable.count() - loopHeadroom, (a.Machine.Floating.Allocatable &^ a.reserved).count() - loopHeadroom}
	for i := range crowded {
		crowded[i] = a.loops[loop].hasCall || a.loops[loop].peak[i] >= room[i]+loopHeadroom
	}
	a.candidates = slices.DeleteFunc(a.candidates, func(c use) bool {
		room[a.bankIndex(c.id)]--
		return room[a.bankIndex(c.id)] < 0
	})
	return crowded
}

func (a *Allocator) enterLoop(b ssa.BlockID) {
	f, in := a.f, a.liveIn(b)
	edge := a.likeliestPred(b)
	exit := a.held(a.block(f.Block(b).Preds[edge]).exit)
	crowded := a.chooseForLoop(b)

	// In a crowded loop, what does not change is stored beforehand, so that it can be evicted for nothing.
	for _, h := range exit {
		if !in.has(h.id) {
			continue
		}
		if !crowded[a.bankIndex(h.id)] {
			a.occupy(h.reg, h.id, h.dirty)
			continue
		}
		a.spilled.add(h.id)
		if slices.ContainsFunc(a.candidates, func(c use) bool { return c.id == h.id }) {
			a.occupy(h.reg, h.id, false)
		}
	}
	for _, c := range a.candidates {
		if !in.has(c.id) {
			if h, ok := find(exit, f.Arg(c.id, edge)); ok && !a.occupied.has(h.reg) {
				a.define(c.id, h.reg)
			}
		}
	}
	for _, c := range a.candidates {
		if a.values[c.id].reg == NoReg {
			a.occupy(a.take(c.id, a.bank(c.id)), c.id, !in.has(c.id))
		}
	}
	for _, phi := range f.Phis(b) {
		if a.values[phi].reg == NoReg {
			a.spilled.add(phi)
		}
	}
}

func (a *Allocator) bankIndex(id ssa.ID) int {
	if a.Machine.BankFor(a.f.TypeOf(id)) == &a.Machine.Floating {
		return 1
	}
	return 0
}
