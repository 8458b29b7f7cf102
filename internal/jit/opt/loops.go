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

func (o *Optimizer) flattenLoops() {
	if loops.Flatten(o.f) {
		o.tidy()
	}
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
		o.removeDeadCode()
	}
}

func (o *Optimizer) pinArrays() { loops.PinArrays(o.f) }
