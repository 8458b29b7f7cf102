package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/loops"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// loopMemory is the loops.Memory of the regions.
type loopMemory struct{ *Optimizer }

func (m loopMemory) reads(load ssa.ID) regionSet { return 1 << regionOf(m.f.Value(load)) }

func (m loopMemory) IsChangedIn(loop ssa.LoopID, load ssa.ID) bool {
	return m.loopWrites[loop]&m.reads(load) != 0
}

// Overwrites also tells apart the fields that share a region.
func (m loopMemory) Overwrites(value, load ssa.ID) bool {
	v := m.f.Value(value)
	isOtherField := v.Op == ssa.Store && v.Flags == 0 && m.f.Arg(value, 1) == ssa.None && v.Aux != m.f.Value(load).Aux
	return writes(v)&m.reads(load) != 0 && !isOtherField
}

func (o *Optimizer) mergeLatches() {
	if loops.MergeLatches(o.f) {
		o.tidy()
	}
}

func (o *Optimizer) hoistInvariants() {
	o.findLoopWrites()
	if loops.Hoist(o.f, loopMemory{o}) {
		o.removeCopies()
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
		o.hoistInvariants()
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
		o.mergeEqualPhis()
		loops.Widen(o.f, o.Vectors)
		o.tidy()
	}
}

// mergeEqualPhis keeps one of the variables of a loop that always agree, as a field read both in and after it leaves.
func (o *Optimizer) mergeEqualPhis() {
	const window = 16 // keeps the work linear
	f := o.f
	for _, loop := range f.Loops[1:] {
		phis := f.Phis(loop.Header)
		for i, phi := range phis {
			earlier := phis[max(0, i-window):i]
			if j := slices.IndexFunc(earlier, func(other ssa.ID) bool { return slices.Equal(f.Args(other), f.Args(phi)) }); j >= 0 {
				f.Alias(phi, earlier[j])
			}
		}
	}
	o.removeCopies()
}

func (o *Optimizer) pinArrays() {
	if len(o.f.Loops) > 1 {
		loops.PinArrays(o.f)
		o.removeDeadCode()
	}
}
