package opt

import (
	"github.com/bromo-vm/bromo/internal/jit/loops"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

func (o *Optimizer) hoistInvariants() {
	o.findLoopWrites()
	mayChange := func(loop ssa.LoopID, load ssa.ID) bool { return o.loopWrites[loop]>>regionOf(o.f.Value(load))&1 != 0 }
	if loops.Hoist(o.f, mayChange) {
		o.numberValues() // equal invariants from different paths have met
	}
}

// Each copy of a loop has the whole function numbered again, so there are few.
const maxUnswitchings, unswitchingBudget = 5, 1000

func (o *Optimizer) unswitchLoops() {
	budget := unswitchingBudget
	for range maxUnswitchings {
		size := loops.Unswitch(o.f, budget)
		if size == 0 {
			return
		}
		budget -= size
		o.tidy()
		o.numberValues()
		o.hoistInvariants()
	}
}

func (o *Optimizer) flattenLoops() { o.flattenNests() }

func (o *Optimizer) flattenLoopsAgain() {
	if o.flattenNests() {
		o.replaceScalars() // the indices into small arrays may now be constant
	}
}

func (o *Optimizer) flattenNests() (changed bool) {
	const maxNesting = 3
	for i := 0; i < maxNesting && loops.Flatten(o.f); i++ {
		o.tidy()
		o.numberValues()
		changed = true
	}
	return changed
}

func (o *Optimizer) predicateLoops() {
	if loops.Predicate(o.f) {
		o.tidy()
	}
}

func (o *Optimizer) widenLoops() {
	if len(o.f.Loops) > 1 {
		loops.Widen(o.f, o.Vectors)
		o.tidy()
	}
}

func (o *Optimizer) pinArrays() {
	if len(o.f.Loops) > 1 {
		loops.PinArrays(o.f)
		o.removeDeadCode()
	}
}
