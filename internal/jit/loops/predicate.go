package loops

import (
	"math"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// minPredicatedTrips is how often a loop must repeat to win back the cost of the guesses.
	minPredicatedTrips = 4
	// maxUnpolledWork bounds the operations that a loop may carry out without polling: some milliseconds' worth.
	maxUnpolledWork = 1 << 26
)

// Predicate replaces the range checks of counted loops by guesses about the first and last iterations, and their polls
// by the guess that they are short. It is the last pass to guess, and removes every LoopEntry.
func Predicate(f *ssa.Func) (changed bool) {
	for l := range hotLoops(f, inward) {
		if l.marker == ssa.None || l.latch() == 0 {
			continue
		}
		if c, ok := l.findCounter(); ok && l.trips >= minPredicatedTrips {
			l.predicate(c)
		} else if !ok || !l.boundByLimit(c) {
			l.boundByIndex()
		}
	}
	for i := range f.Values {
		if v := &f.Values[i]; v.Op == ssa.LoopEntry {
			v.Op, changed = ssa.Invalid, true
		}
	}
	return changed
}

func (l *loop) predicate(c counter) {
	var checks []ssa.ID
	reason, testsLast := code.LoopLength, l.testsLast(c)
	if l.mayGuess(code.LoopRange) {
		checks, reason = l.rangeChecks(c, testsLast), code.LoopRange
	}
	poll, maxTrips := l.needlessPoll()
	if limit, ok := l.ConstantBits(c.Y); ok && c.step >= 0 && limit/max(c.step, 1) > maxTrips {
		poll = ssa.None
	}
	if len(checks) == 0 && poll == ssa.None {
		return
	}
	if testsLast { // the first iteration makes its checks even if it is the only one
		for _, check := range checks {
			l.guessFirst(check)
		}
	}
	var d detour
	l.skipUnless(&d, l.isEntered(c))
	l.guessNoWrap(c, reason)
	last := l.lastIteration(c)
	if t := l.TypeOf(last); poll != ssa.None {
		l.guess(ssa.If(last, ssa.Below, l.Constant(t, maxTrips)), code.LoopLength)
		l.Value(poll).Op = ssa.Invalid
	} else if t == ssa.Long {
		l.guess(ssa.If(last, ssa.Below, l.Constant(t, math.MaxInt32)), reason)
	}
	if last = l.unsigned(last); testsLast {
		last = l.With(ssa.Add, last, 1)
	}
	for _, check := range checks {
		if !testsLast && !l.isSettledByLast(check) {
			l.guessFirst(check)
		}
		l.guessLast(c, check, last)
		l.Value(check).Op = ssa.Invalid
	}
	l.rejoin(&d, nil)
}

// boundByLimit drops the poll of a loop that counts up from a constant, which takes a single guess.
func (l *loop) boundByLimit(c counter) bool {
	poll, maxTrips := l.needlessPoll()
	if _, ok := l.smallConstant(l.initial(c.X)); !ok || poll == ssa.None || c.step <= 0 || c.Cond != ssa.Lt && c.Cond != ssa.Le {
		return false
	}
	l.guess(ssa.If(c.Y, ssa.Lt, l.Constant(l.TypeOf(c.Y), maxTrips)), code.LoopLength)
	l.Value(poll).Op = ssa.Invalid
	return true
}

// boundByIndex drops the poll of a loop that steps through an array, guessing that this is not very long.
func (l *loop) boundByIndex() {
	poll, maxTrips := l.needlessPoll()
	if poll == ssa.None {
		return
	}
	for id, v := range l.values() {
		if v.Op != ssa.Guard || v.Cond != ssa.Below || l.isAvoidable(v.Block) || !l.isInvariant(l.Arg(id, 1)) {
			continue
		}
		if step, ok := l.constantStride(l.Arg(id, 0)); ok && step != 0 {
			length := l.Arg(id, 1)
			l.guess(ssa.If(length, ssa.Below, l.Constant(l.TypeOf(length), maxTrips)), code.LoopLength)
			l.Value(poll).Op = ssa.Invalid
			return
		}
	}
}

// guessNoWrap makes sure that the step after the last iteration fails the counter.
func (l *loop) guessNoWrap(c counter, reason code.Reason) {
	t := l.TypeOf(c.X)
	overshoot, extreme, cond := l.stride(c.X), int64(math.MaxInt64)>>(64-t.Bits()), ssa.Le
	unit := int64(1)
	if c.step < 0 {
		extreme, cond, unit = ^extreme, ssa.Ge, -1
	} else if c.step == 0 {
		l.guess(ssa.If(overshoot, ssa.Gt, l.Int(0)), reason)
	}
	if !c.isInclusive() {
		if c.step == unit {
			return
		}
		overshoot = l.With(ssa.Sub, overshoot, unit)
	}
	l.guess(ssa.If(c.Y, cond, l.Binary(ssa.Sub, l.Constant(t, extreme), overshoot)), reason)
}

// needlessPoll returns the poll of a loop whose iterations each take a short time, and how many may go without it.
func (l *loop) needlessPoll() (poll ssa.ID, maxTrips int64) {
	if !l.mayGuess(code.LoopLength) || !l.isInnermost() {
		return ssa.None, 0
	}
	size := int64(0)
	for id, v := range l.values() {
		size++
		if v.Op == ssa.Poll && v.Block == l.latch() {
			poll = id
		} else if v.Op.IsSafepoint() && v.Op != ssa.New || v.Op == ssa.Leaf {
			return ssa.None, 0
		}
	}
	return poll, maxUnpolledWork / size
}

// testsLast reports whether the counter ends each iteration, as that of a do statement does.
func (l *loop) testsLast(c counter) bool {
	latch := l.Block(l.latch())
	isWork := func(id ssa.ID) bool { op := l.Value(id).Op; return op != ssa.Poll && op != ssa.Jump }
	return c.step != 0 && !slices.ContainsFunc(latch.Values, isWork) && l.Terminator(latch.Preds[0]) == c.id
}

// rangeChecks returns the guards that hold in every iteration if they do in the first and the last. They follow the
// counter, unless that comes last.
func (l *loop) rangeChecks(c counter, testsLast bool) (checks []ssa.ID) {
	counted := false
	for id, v := range l.values() {
		if v.Op == ssa.Guard && l.Block(v.Block).Loop == l.id && l.isFrequent(v.Block) &&
			(testsLast || counted && l.Dominates(l.Value(c.id).Block, v.Block)) &&
			l.mayGuess(l.reasonFor(v.Block, code.LoopRange)) && l.isMonotonic(c, id) {
			checks = append(checks, id)
		}
		counted = counted || id == c.id
	}
	return checks
}

func (l *loop) isMonotonic(c counter, check ssa.ID) bool {
	t, ok := l.against(l.TestOf(check))
	if !ok || t.Cond <= ssa.Ne || t.Cond == ssa.Above || t.Cond == ssa.AboveEq {
		return false
	}
	x, _ := l.unshifted(t.X)
	switch {
	case !l.isLinear(x):
		return false
	case c.step == 0:
		return l.stride(x) == l.stride(c.X)
	case l.TypeOf(x) == ssa.Long:
		_, small := l.constantStride(x)
		return small && t.Cond >= ssa.Below && x == t.X
	}
	return true
}

// unshifted looks through a shift to the right, which keeps the order.
func (l *loop) unshifted(x ssa.ID) (operand, count ssa.ID) {
	if l.Value(x).Op == ssa.Shr && l.isInvariant(l.Arg(x, 1)) {
		return l.Arg(x, 0), l.Arg(x, 1)
	}
	return x, l.Int(0)
}

// isSettledByLast reports whether a check is of an index that rises, which cannot be too large at first if it is not
// at last. One that starts out negative counts as huge.
func (l *loop) isSettledByLast(check ssa.ID) bool {
	t, _ := l.against(l.TestOf(check))
	step, ok := l.constantStride(t.X)
	return ok && step >= 0 && t.Cond >= ssa.Below && l.IsLength(t.Y)
}

// guessFirst makes a check as the first iteration would.
func (l *loop) guessFirst(check ssa.ID) {
	reason := l.reasonFor(l.Value(check).Block, code.LoopRange)
	t, _ := l.against(l.TestOf(check))
	x, count := l.unshifted(t.X)
	if t.Cond >= ssa.Below && !l.IsLength(t.Y) {
		l.guess(ssa.If(t.Y, ssa.Ge, l.Constant(l.TypeOf(t.Y), 0)), reason)
	}
	l.guess(ssa.If(l.Binary(ssa.Shr, l.initial(x), count), t.Cond, t.Y), reason)
}

// guessLast makes a check as the last iteration would, but in 64 bits, where it cannot wrap round to a value that passes.
func (l *loop) guessLast(c counter, check, lastIteration ssa.ID) {
	reason := l.reasonFor(l.Value(check).Block, code.LoopRange)
	t, _ := l.against(l.TestOf(check))
	x, count := l.unshifted(t.X)
	first, travel := l.initial(x), lastIteration
	if c.step != 0 {
		travel = l.Binary(ssa.Mul, lastIteration, l.Convert(ssa.Long, l.stride(x)))
	}
	if t.Cond >= ssa.Below && x == t.X {
		l.guess(ssa.If(l.Binary(ssa.Add, l.unsigned(first), travel), t.Cond, l.unsigned(t.Y)), reason)
		return
	}
	exact := l.Binary(ssa.Add, l.Convert(ssa.Long, first), travel)
	last := l.Convert(ssa.Int, exact)
	l.guess(ssa.If(l.Convert(ssa.Long, last), ssa.Eq, exact), reason)
	l.guess(ssa.If(l.Binary(ssa.Shr, last, count), t.Cond, t.Y), reason)
}
