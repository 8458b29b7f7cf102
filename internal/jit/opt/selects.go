package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// A branch may be hard to predict if it goes each way at least unsureShare of the time. It is then worth running
	// both arms, and moving the results conditionally, for up to unsureCost operations in all.
	unsureShare = 0.12
	unsureCost  = 5
	// One that goes one way less than sureShare of the time is easy. In a loop it had better stay, since the processor
	// then runs ahead of the test, where a conditional move might make each iteration wait for the one before.
	sureShare = 0.06
)

// formSelects replaces a branch whose arms only choose values by conditional moves.
func (o *Optimizer) formSelects() { o.selectOnce() }

// formNestedSelects goes on with the branches whose arms have thereby lost their own, as in a clamp.
func (o *Optimizer) formNestedSelects() {
	if o.selectOnce() {
		o.fuseBlocks()
		o.selectOnce()
	}
}

func (o *Optimizer) selectOnce() (changed bool) {
	for _, b := range o.f.Order {
		if o.f.Value(o.f.Terminator(b)).Op == ssa.Branch {
			changed = o.convertBranch(b) || changed
		}
	}
	if changed {
		o.tidy()
	}
	return changed
}

// convertBranch turns the branch that ends a block into selects, and reports whether that paid.
func (o *Optimizer) convertBranch(b ssa.BlockID) bool {
	f := o.f
	branch, arms := f.Terminator(b), [2]ssa.BlockID(f.Block(b).Succs)
	first, second := f.Block(arms[0]), f.Block(arms[1])
	if len(first.Succs) != 1 || !slices.Equal(first.Succs, second.Succs) {
		return false
	}
	test, at, budget := f.TestOf(branch), f.Value(branch).At, 1
	rarer, total := min(first.Weight, second.Weight), first.Weight+second.Weight
	isUnsure := rarer > unsureShare*total && !test.Cond.IsTypeTest()
	if isUnsure {
		budget = unsureCost
	}
	if budget -= len(first.Values) + len(second.Values) - 2; budget < 0 {
		return false
	}
	work := slices.Concat(first.Values[:len(first.Values)-1], second.Values[:len(second.Values)-1])
	merge := first.Succs[0]
	ifTrue, ifFalse := slices.Index(f.Block(merge).Preds, arms[0]), slices.Index(f.Block(merge).Preds, arms[1])
	differing := slices.DeleteFunc(slices.Clone(f.Phis(merge)), func(phi ssa.ID) bool { return f.Arg(phi, ifTrue) == f.Arg(phi, ifFalse) })
	isDear := func(id ssa.ID) bool { return !o.isCheapArithmetic(id) && !o.isHarmlessLoad(id, branch) }
	isAwkward := func(phi ssa.ID) bool {
		return f.TypeOf(phi).IsFloating() && (!isUnsure || f.TypeOf(phi) != f.TypeOf(test.X))
	}
	if len(differing) > budget || slices.ContainsFunc(work, isDear) || slices.ContainsFunc(differing, isAwkward) {
		return false
	}
	// A choice of constants is a condition's value, and one of the compared values a minimum: later passes know both.
	isPlainChoice := func(phi ssa.ID) bool {
		x, y := f.Arg(phi, ifTrue), f.Arg(phi, ifFalse)
		return f.IsConstant(x) && f.IsConstant(y) || x == test.X && y == test.Y || x == test.Y && y == test.X
	}
	if rarer < sureShare*total && f.Block(b).Loop != 0 && len(differing) > 0 && !isPlainChoice(differing[0]) {
		return false
	}

	for _, phi := range differing {
		v := test.Value(ssa.Select, f.TypeOf(phi))
		v.At = at
		choice := f.NewValue(v, test.X, test.Y, f.Arg(phi, ifTrue), f.Arg(phi, ifFalse))
		f.Args(phi)[ifTrue], work = choice, append(work, choice)
	}
	for _, id := range work {
		f.Value(id).Block = b
	}
	first.Values, second.Values = first.Values[len(first.Values)-1:], second.Values[len(second.Values)-1:]
	f.Block(b).Values = slices.Insert(f.Block(b).Values, len(f.Block(b).Values)-1, work...)
	f.KeepOnlySucc(b, 0)
	return true
}

// isCheapArithmetic reports whether a value is safe and quick to compute on a path that does not need it.
func (o *Optimizer) isCheapArithmetic(id ssa.ID) bool {
	switch v := o.f.Value(id); v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.ShrUnsigned, ssa.Neg, ssa.ZeroExtend, ssa.Narrow:
		return true
	case ssa.Select:
		return !v.Cond.IsTypeTest() // which may count on its object not being null
	case ssa.Convert:
		return !v.Type.IsFloating() && !o.f.TypeOf(o.f.Arg(id, 0)).IsFloating()
	}
	return false
}

// isHarmlessLoad reports whether a value reads a field that is there whichever way a branch goes, as the children of a
// tree's node are: the object has just been read, so is not null, and the branch says nothing of classes.
func (o *Optimizer) isHarmlessLoad(id, branch ssa.ID) bool {
	const maxBlocks, maxValues = 4, 32 // to look back through
	f := o.f
	readsField := func(x ssa.ID) bool {
		v := f.Value(x)
		return v.Op == ssa.Load && v.Flags == 0 && f.TypeOf(f.Arg(x, 0)) == ssa.Ref && f.Arg(x, 1) == ssa.None
	}
	describesClass := func(x ssa.ID) bool { return f.Value(x).Flags&ssa.Immutable != 0 }
	if !readsField(id) || f.Value(branch).Cond.IsTypeTest() || slices.ContainsFunc(f.Args(branch), describesClass) {
		return false
	}
	readsSameObject := func(x ssa.ID) bool { return readsField(x) && f.Arg(x, 0) == f.Arg(id, 0) }
	for b, n := f.Value(branch).Block, 0; n < maxBlocks; b, n = f.Block(b).Dominator, n+1 {
		if values := f.Block(b).Values; slices.ContainsFunc(values[max(0, len(values)-maxValues):], readsSameObject) {
			return true
		}
	}
	return false
}
