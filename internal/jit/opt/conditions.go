package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// What the tests on the way to a block have shown is kept as the tests themselves, as bounds of integers, and as
// classes of objects.

// fact returns the expression for a test that holds, which is the same whichever way round the test is put.
func fact(t ssa.Test) expression {
	if !t.Cond.IsTypeTest() && t.X > t.Y {
		t = ssa.If(t.Y, t.Cond.Swapped(), t.X)
	}
	return expression{op: ssa.Guard, cond: t.Cond, args: [4]ssa.ID{t.X, t.Y}}
}

// classFact returns the expression for the class that x has unless it is null: exactly, or as a supertype.
func classFact(x ssa.ID, exact bool) expression {
	if exact {
		return expression{op: ssa.New, args: [4]ssa.ID{x}}
	}
	return expression{op: ssa.New, cond: ssa.Fits, args: [4]ssa.ID{x}}
}

func (o *Optimizer) holds(t ssa.Test, in ssa.BlockID) bool {
	_, ok := o.find(fact(t), in)
	return ok
}

func (o *Optimizer) nonNull(x ssa.ID) ssa.Test { return ssa.If(x, ssa.Ne, o.null) }

func (o *Optimizer) isNonNull(x ssa.ID, in ssa.BlockID) bool {
	if holds, known := o.f.Decide(o.nonNull(x)); known {
		return holds
	}
	return o.holds(o.nonNull(x), in)
}

// exactClass returns the class id of x, which holds unless x is null, or None.
func (o *Optimizer) exactClass(x ssa.ID, in ssa.BlockID) ssa.ID {
	if op := o.f.Value(x).Op; op.Allocates() {
		return o.f.Original(o.f.Arg(x, 0))
	} else if op == ssa.Object {
		return o.Constants.ClassOfConstant(x)
	}
	class, _ := o.find(classFact(x, true), in)
	return class
}

// learn records that a test holds in what a block dominates, with what follows from it.
func (o *Optimizer) learn(t ssa.Test, from ssa.BlockID) {
	f := o.f
	o.remember(fact(t), ssa.None, from)
	switch {
	case t.Cond == ssa.Is:
		o.learn(o.nonNull(t.X), from)
		t.Cond = ssa.Fits
		o.learn(t, from)
	case t.Cond == ssa.Fits && f.IsConstant(t.Y):
		o.remember(classFact(t.X, t.Method == ssa.TestExactly), t.Y, from)
	case t.Cond == ssa.Misfits:
		o.learn(o.nonNull(t.X), from)
	case isInteger(f.TypeOf(t.X)):
		if o.learnOrder(t, from); t.Cond == ssa.Eq && f.IsClass(t.X) && f.IsConstant(t.Y) {
			o.remember(classFact(f.Arg(t.X, 0), true), t.Y, from)
		}
	}
}

// learnOfPhi records what a phi of objects has from all its inputs.
func (o *Optimizer) learnOfPhi(phi ssa.ID) {
	f, b := o.f, o.cursor.Current
	preds := f.Block(b).Preds
	nonNull, class := true, ssa.None
	for i, pred := range preds {
		input := f.Arg(phi, i)
		if f.Block(pred).Index >= f.Block(b).Index && !f.Value(input).Op.Allocates() {
			return
		}
		nonNull = nonNull && o.isNonNull(input, pred)
		if own := o.exactClass(input, pred); i == 0 && f.IsConstant(own) {
			class = own
		} else if own != class {
			class = ssa.None
		}
	}
	if nonNull {
		o.learn(o.nonNull(phi), b)
	}
	if class != ssa.None {
		o.remember(classFact(phi, true), class, b)
	}
}

// sharpen returns a test that is the same in a block, and cheaper or better understood.
func (o *Optimizer) sharpen(t ssa.Test, in ssa.BlockID) ssa.Test {
	if t = o.f.Simplify(t); !t.Cond.IsTypeTest() {
		return o.simplifyComparison(t)
	}
	if fits, known := o.fits(t, in); known {
		simpler := ssa.If(t.X, ssa.Eq, t.X)
		switch passesNull := t.Cond >= ssa.Fits; {
		case fits && !passesNull:
			simpler = o.nonNull(t.X)
		case !fits && passesNull:
			simpler = ssa.If(t.X, ssa.Eq, o.null)
		case !fits:
			simpler = ssa.If(t.X, ssa.Ne, t.X)
		}
		if t.Cond == ssa.IsNot || t.Cond == ssa.Misfits {
			return o.f.Not(simpler)
		}
		return simpler
	}
	if o.isNonNull(t.X, in) {
		t.Flags |= ssa.NonNull
	}
	return t
}

// fits works out whether the object of a type test is an instance of its class, supposing that it is not null.
func (o *Optimizer) fits(t ssa.Test, in ssa.BlockID) (fits, known bool) {
	f := o.f
	wanted, ok := f.ConstantBits(t.Y)
	if !ok {
		return false, false
	}
	if class, ok := f.ConstantBits(o.exactClass(t.X, in)); ok {
		return o.Classes.IsSubtype(class, wanted), true
	}
	if super, ok := o.find(classFact(t.X, false), in); ok {
		class := f.Value(super).Aux
		if fits = o.Classes.IsSubtype(class, wanted); fits || o.Classes.AreDisjoint(class, wanted) {
			return fits, true
		}
	}
	return true, o.holds(ssa.If(t.X, ssa.Fits, t.Y), in)
}

func (o *Optimizer) decide(t ssa.Test, in ssa.BlockID) (outcome, decided bool) {
	f := o.f
	if outcome, decided = f.Decide(t); decided {
		return outcome, true
	}
	proves := func(t ssa.Test) bool { return o.holds(t, in) || isInteger(f.TypeOf(t.X)) && o.provesOrder(t, in) }
	if proves(t) {
		return true, true
	}
	return false, proves(f.Not(t))
}

// refineTest sharpens the test of a value in place, and decides it if it can.
func (o *Optimizer) refineTest(id ssa.ID) (t ssa.Test, outcome, decided bool) {
	t = o.sharpen(o.f.TestOf(id), o.cursor.Current)
	o.f.SetTest(id, t)
	outcome, decided = o.decide(t, o.cursor.Current)
	return t, outcome, decided
}

func (o *Optimizer) foldGuard(id ssa.ID) {
	t, holds, decided := o.refineTest(id)
	if !decided || !holds {
		o.learn(t, o.cursor.Current)
	}
	if decided && holds || t == o.nonNull(t.X) && o.tightenCast(id) {
		o.f.Value(id).Op = ssa.Invalid
	}
}

// tightenCast has the cast just before a null check reject null too, and reports whether there is such a cast.
func (o *Optimizer) tightenCast(check ssa.ID) bool {
	f := o.f
	values := f.Block(o.cursor.Current).Values
	if len(values) == 0 || f.Value(check).Reason != code.Throws {
		return false
	}
	last := values[len(values)-1]
	cast := f.Value(last)
	if cast.Op != ssa.Guard || cast.Cond != ssa.Fits || cast.Reason != code.Throws || f.Arg(last, 0) != f.Arg(check, 0) {
		return false
	}
	cast.Cond = ssa.Is
	return true
}

func (o *Optimizer) foldTerminator(id ssa.ID) {
	f, b := o.f, o.cursor.Current
	taken := -1
	switch succs := f.Block(b).Succs; f.Value(id).Op {
	case ssa.Branch:
		t, holds, decided := o.refineTest(id)
		if decided {
			taken = sideFor(holds)
			break
		}
		o.learn(t, succs[0])
		o.learn(f.Not(t), succs[1])
	case ssa.Switch:
		if key := o.boundsOf(f.Arg(id, 0), b); key.low == key.high {
			taken = caseFor(f, id, key.low)
		}
	}
	if taken >= 0 {
		f.KeepOnlySucc(b, taken)
		o.folded = true
	}
}

// sideFor returns the successor that a branch takes.
func sideFor(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

// caseFor returns the successor that a switch takes for a key.
func caseFor(f *ssa.Func, id ssa.ID, key int64) int {
	cases := f.Switches[f.Value(id).Aux]
	if i := slices.IndexFunc(cases, func(c ssa.Case) bool { return int64(c.Key) == key }); i >= 0 {
		return int(cases[i].Succ)
	}
	return 0
}
