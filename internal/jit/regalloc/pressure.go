package regalloc

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// pressure counts live values, by bankIndex.
type pressure [2]int

func (p *pressure) raiseTo(other pressure) { p[0], p[1] = max(p[0], other[0]), max(p[1], other[1]) }

// measurePressure finds the most values that are live at once in each loop that makes no call.
func (a *Allocator) measurePressure() {
	f := a.f
	for _, b := range f.Order {
		if block := f.Block(b); block.Loop != 0 && !block.Cold && !a.loops[block.Loop].hasCall {
			a.loops[block.Loop].peak.raiseTo(a.peakPressure(b))
		}
	}
	for id := 1; id < len(f.Loops); id++ { // inner loops come first
		a.loops[f.Loops[id].Parent].peak.raiseTo(a.loops[id].peak)
	}
}

func (a *Allocator) peakPressure(b ssa.BlockID) (peak pressure) {
	var now pressure
	a.live = ssa.Refill(a.live, a.words)
	use := func(id ssa.ID) {
		if !a.f.IsConstant(id) && !a.live.has(id) {
			a.live.add(id)
			now[a.bankIndex(id)]++
		}
	}
	for id := range a.liveOut(b).all() {
		use(id)
	}
	for _, arg := range a.phiArgs(b) {
		use(arg)
	}
	for _, id := range slices.Backward(a.f.Block(b).Values[len(a.f.Phis(b)):]) {
		if a.live.has(id) {
			now[a.bankIndex(id)]--
		}
		a.f.Uses(id, use)
		peak.raiseTo(now)
	}
	return peak
}
