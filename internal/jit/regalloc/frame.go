package regalloc

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// assignSlots gives each spilled value a word of the frame, which values whose lives do not overlap share.
func (a *Allocator) assignSlots() {
	a.measureLives()
	a.slotEnds = a.slotEnds[:0]
	a.assignVectorSlots()
	for _, c := range a.candidates {
		info := &a.values[c.id]
		slot := slices.IndexFunc(a.slotEnds, func(end int32) bool { return end < info.life.start })
		if slot < 0 {
			slot, a.slotEnds = len(a.slotEnds), append(a.slotEnds, 0)
		}
		info.slot, a.slotEnds[slot] = a.FrameWords+int32(slot), info.life.end
	}
	a.FrameWords += int32(len(a.slotEnds))
	for _, id := range a.f.Block(ssa.Entry).Values {
		if loc := a.incomingLoc(id); loc.Kind == Frame {
			a.values[id].slot = a.FrameWords + 1 + loc.Index
		}
	}

	settle := func(l *Loc) {
		if l.Kind == slotOf {
			*l = Loc{Frame, a.values[l.Index].slot}
		}
	}
	for i := range a.moves {
		settle(&a.moves[i].To)
		settle(&a.moves[i].From)
	}
	for _, locs := range [][]Loc{a.operands, a.snapshots} {
		for i := range locs {
			settle(&locs[i])
		}
	}
}

// assignVectorSlots takes the vectors out of the candidates. They are too rarely spilled for sharing to pay.
func (a *Allocator) assignVectorSlots() {
	a.candidates = slices.DeleteFunc(a.candidates, func(c use) bool {
		t := a.f.TypeOf(c.id)
		if t.IsVector() {
			a.values[c.id].slot = a.FrameWords
			a.FrameWords += int32(max(t.VectorSize()/code.WordSize, 1))
		}
		return t.IsVector()
	})
}

// incomingLoc returns where the caller put a value, if it is a parameter.
func (a *Allocator) incomingLoc(id ssa.ID) Loc {
	if v := a.f.Value(id); v.Op == ssa.Param {
		return a.argumentLoc(int(v.Aux)+1, v.Type)
	}
	return Loc{}
}

// measureLives lists the values that need a slot as candidates, in the order in which their lives start.
func (a *Allocator) measureLives() {
	cover := func(id ssa.ID, position int32) {
		life := &a.values[id].life
		*life = span{min(life.start, position), max(life.end, position)}
	}
	for id := range a.spilled.all() {
		info := &a.values[id]
		info.life = span{info.position, max(info.position, info.lastUse)}
		switch v := a.f.Value(id); v.Op {
		case ssa.Param:
			cover(id, 0)
		case ssa.Phi:
			for _, pred := range a.f.Block(v.Block).Preds {
				cover(id, a.block(pred).last)
			}
		}
	}
	for _, b := range a.f.Order {
		for id := range a.liveIn(b).within(a.spilled) {
			cover(id, a.block(b).first)
		}
		for id := range a.liveOut(b).within(a.spilled) {
			cover(id, a.block(b).last)
		}
	}
	a.candidates = a.candidates[:0]
	for id := range a.spilled.all() {
		if a.incomingLoc(id).Kind != Frame {
			a.candidates = append(a.candidates, use{id, a.values[id].life.start})
		}
	}
	slices.SortFunc(a.candidates, func(x, y use) int { return cmp.Compare(x.position, y.position) })
}
