package opt

import (
	"math"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// bounds are the least and greatest that an integer can be. They are those of a long for any other value.
type bounds struct {
	low, high int64
	// below, if not None, is a value that it is less than.
	below ssa.ID
}

func between(low, high int64) bounds { return bounds{low: low, high: high} }

func isInteger(t ssa.Type) bool { return t == ssa.Int || t == ssa.Long }

func boundsOfType(t ssa.Type) bounds {
	if t == ssa.Int {
		return between(math.MinInt32, math.MaxInt32)
	}
	return between(math.MinInt64, math.MaxInt64)
}

func boundsOfKind(kind classfile.Kind) bounds {
	switch kind {
	case classfile.Boolean:
		return between(0, math.MaxUint8) // Unsafe can store any byte
	case classfile.Byte:
		return between(math.MinInt8, math.MaxInt8)
	case classfile.Char:
		return between(0, math.MaxUint16)
	case classfile.Short:
		return between(math.MinInt16, math.MaxInt16)
	}
	return boundsOfType(ssa.TypeFor(kind))
}

func (r bounds) within(outer bounds) bool { return outer.low <= r.low && r.high <= outer.high }

func (r bounds) union(other bounds) bounds {
	return between(min(r.low, other.low), max(r.high, other.high))
}

// isModest reports whether sums of such numbers fit a long.
func (r bounds) isModest() bool { return r.within(between(math.MinInt64/2+1, math.MaxInt64/2)) }

// magnitude returns how many bits any of the numbers needs, without its sign.
func (r bounds) magnitude() int {
	return bits.Len64(uint64(r.low^r.low>>63) | uint64(r.high^r.high>>63))
}

func boundsFact(x ssa.ID) expression { return expression{op: ssa.Compare, args: [4]ssa.ID{x}} }

// boundsOf returns what is known of a value in a block.
func (o *Optimizer) boundsOf(x ssa.ID, in ssa.BlockID) bounds {
	v := o.f.Value(x)
	if v.Op == ssa.Const {
		return between(v.Aux, v.Aux)
	}
	info := o.info(x)
	if info.refined {
		if i, ok := o.find(boundsFact(x), in); ok {
			return o.refined[i]
		}
	}
	if !info.visited {
		return boundsOfType(v.Type)
	}
	return info.bounds
}

// confine records that an integer is within bounds in what a block dominates.
func (o *Optimizer) confine(x ssa.ID, r bounds, from ssa.BlockID) {
	if o.f.IsConstant(x) || !isInteger(o.f.TypeOf(x)) {
		return
	}
	old := o.boundsOf(x, from)
	if r.low, r.high = max(r.low, old.low), min(r.high, old.high); r.below == ssa.None {
		r.below = old.below
	}
	if r != old && r.low <= r.high { // empty bounds are on a path that is never taken
		o.remember(boundsFact(x), ssa.ID(len(o.refined)), from)
		o.refined, o.info(x).refined = append(o.refined, r), true
	}
}

// ascending rewrites a comparison so that it does not say "greater".
func ascending(t ssa.Test) ssa.Test {
	if t.Cond == ssa.Gt || t.Cond == ssa.Ge || t.Cond == ssa.Above || t.Cond == ssa.AboveEq {
		return ssa.If(t.Y, t.Cond.Swapped(), t.X)
	}
	return t
}

// learnOrder narrows the bounds of two integers by a comparison that holds.
func (o *Optimizer) learnOrder(t ssa.Test, from ssa.BlockID) {
	t = ascending(t)
	x, y := o.boundsOf(t.X, from), o.boundsOf(t.Y, from)
	switch t.Cond {
	case ssa.Eq:
		o.confine(t.X, y, from)
		o.confine(t.Y, x, from)
	case ssa.Ne:
		if y.low == y.high && x.low == y.low && x.low < x.high {
			o.confine(t.X, between(x.low+1, x.high), from)
		} else if y.low == y.high && x.high == y.low && x.low < x.high {
			o.confine(t.X, between(x.low, x.high-1), from)
		}
	case ssa.Lt:
		if x.low < y.high {
			less := between(x.low, y.high-1)
			if !o.f.IsConstant(t.Y) {
				less.below = t.Y
			}
			o.confine(t.X, less, from)
			o.confine(t.Y, between(x.low+1, y.high), from)
		}
	case ssa.Le:
		o.confine(t.X, bounds{x.low, y.high, y.below}, from)
		o.confine(t.Y, between(x.low, y.high), from)
	case ssa.Below, ssa.BelowEq:
		if y.low >= 0 {
			o.confine(t.X, between(0, x.high), from)
			o.learn(ssa.If(t.X, t.Cond-ssa.Below+ssa.Lt, t.Y), from)
		}
	}
}

// maxProofDepth bounds the steps of reasoning about one comparison.
const maxProofDepth = 3

// provesOrder reports whether a comparison of integers follows from their bounds, and from how they were computed.
func (o *Optimizer) provesOrder(t ssa.Test, in ssa.BlockID) bool {
	t = ascending(t)
	less := func(x, y ssa.ID) bool { return o.isLess(x, y, in, maxProofDepth) }
	switch t.Cond {
	case ssa.Eq:
		x, y := o.boundsOf(t.X, in), o.boundsOf(t.Y, in)
		return x.low == y.high && x.high == y.low
	case ssa.Ne:
		return less(t.X, t.Y) || less(t.Y, t.X)
	case ssa.Lt:
		return less(t.X, t.Y)
	case ssa.Le:
		return o.isAtMost(t.X, t.Y, in, maxProofDepth)
	case ssa.Below:
		return o.boundsOf(t.X, in).low >= 0 && less(t.X, t.Y)
	case ssa.BelowEq:
		return o.boundsOf(t.X, in).low >= 0 && o.isAtMost(t.X, t.Y, in, maxProofDepth)
	}
	return false
}

func (o *Optimizer) isAtMost(x, y ssa.ID, in ssa.BlockID, depth int) bool {
	f := o.f
	if x == y || o.boundsOf(x, in).high <= o.boundsOf(y, in).low || o.holds(ssa.If(x, ssa.Le, y), in) {
		return true
	}
	if depth == 0 {
		return false
	}
	if base, step := o.offsetOf(x, in); step == 1 && o.isLess(base, y, in, depth-1) {
		return true
	}
	return o.anyCeiling(x, in, func(ceiling ssa.ID) bool { return o.isAtMost(f.Original(ceiling), y, in, depth-1) }) ||
		o.isLess(x, y, in, depth)
}

func (o *Optimizer) isLess(x, y ssa.ID, in ssa.BlockID, depth int) bool {
	r := o.boundsOf(x, in)
	if r.high < o.boundsOf(y, in).low || r.below == y || o.holds(ssa.If(x, ssa.Lt, y), in) {
		return true
	}
	if depth == 0 {
		return false
	}
	if base, step := o.offsetOf(x, in); step < 0 && o.isAtMost(base, y, in, depth-1) {
		return true
	}
	return r.below != ssa.None && o.isAtMost(r.below, y, in, depth-1) ||
		o.anyCeiling(x, in, func(ceiling ssa.ID) bool { return o.isLess(ceiling, y, in, depth-1) })
}

// offsetOf returns base and step if x is their sum and that cannot have overflowed. Otherwise step is zero.
func (o *Optimizer) offsetOf(x ssa.ID, in ssa.BlockID) (base ssa.ID, step int64) {
	base, step, ok := o.withConstant(x, ssa.Add)
	if !ok {
		return x, 0
	}
	r, all := o.boundsOf(base, in), boundsOfType(o.f.TypeOf(x))
	if step > 0 && r.high > all.high-step || step < 0 && r.low < all.low-step {
		return x, 0
	}
	return base, step
}

// anyCeiling reports whether an operand that x cannot exceed satisfies a test.
func (o *Optimizer) anyCeiling(x ssa.ID, in ssa.BlockID, test func(ssa.ID) bool) bool {
	f := o.f
	natural := func(operand ssa.ID) bool { return o.boundsOf(operand, in).low >= 0 && test(operand) }
	switch args := f.Args(x); f.Value(x).Op {
	case ssa.And:
		return natural(args[0]) || natural(args[1])
	case ssa.Shr, ssa.ShrUnsigned:
		return natural(args[0])
	case ssa.Select:
		return f.Extreme(x) == ssa.Min && (test(args[0]) || test(args[1]))
	}
	return false
}

// deriveBounds returns the bounds of a value in the current block from those of its arguments.
func (o *Optimizer) deriveBounds(id ssa.ID) bounds {
	f := o.f
	v := f.Value(id)
	all := boundsOfType(v.Type)
	if !isInteger(v.Type) {
		return all
	}
	arg := func(i int) bounds { return o.boundsOf(f.Arg(id, i), o.cursor.Current) }
	r := all
	switch v.Op {
	case ssa.Phi:
		r = o.boundsOfPhi(id)
	case ssa.Load, ssa.Narrow:
		if r = boundsOfKind(v.Kind); f.IsLength(id) {
			r.low = 0
		}
	case ssa.PopCount, ssa.LeadingZeros, ssa.TrailingZeros:
		r = between(0, f.TypeOf(f.Arg(id, 0)).Bits())
	case ssa.Compare:
		r = between(-1, 1)
	case ssa.Convert:
		if isInteger(f.TypeOf(f.Arg(id, 0))) {
			r = between(arg(0).low, arg(0).high)
		}
	case ssa.ZeroExtend:
		if r = between(arg(0).low, arg(0).high); r.low < 0 {
			r = between(0, math.MaxUint32)
		}
	case ssa.Select:
		x, y := arg(2), arg(3)
		if r = x.union(y); f.Extreme(id) == ssa.Min {
			r.high = min(x.high, y.high)
		} else if f.Extreme(id) == ssa.Max {
			r.low = max(x.low, y.low)
		}
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div, ssa.Rem, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.ShrUnsigned:
		if r = combine(v.Op, v.Type, arg(0), arg(1)); v.Op == ssa.Rem && arg(1).low >= 0 {
			r.below = f.Arg(id, 1)
		}
	}
	if !r.within(all) { // it may overflow
		return all
	}
	return r
}

// combine returns the bounds of x op y as if the type were a long, or those of a long if it cannot tell.
func combine(op ssa.Op, t ssa.Type, x, y bounds) bounds {
	natural, shift := x.low >= 0 && y.low >= 0, y.low&(t.Bits()-1)
	switch {
	case op == ssa.Add && x.isModest() && y.isModest():
		return between(x.low+y.low, x.high+y.high)
	case op == ssa.Sub && x.isModest() && y.isModest():
		return between(x.low-y.high, x.high-y.low)
	case op == ssa.Mul && x.magnitude()+y.magnitude() < 63:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		return between(min(a, b, c, d), max(a, b, c, d))
	case op == ssa.Div && y.low > 0:
		return between(min(x.low/y.low, 0), max(x.high/y.low, 0))
	case op == ssa.Rem && y.low >= 0 && y.high > 0:
		return between(max(min(x.low, 0), 1-y.high), min(max(x.high, 0), y.high-1))
	case op == ssa.And && natural:
		return between(0, min(x.high, y.high))
	case op == ssa.And && x.low >= 0:
		return between(0, x.high)
	case op == ssa.And && y.low >= 0:
		return between(0, y.high)
	case (op == ssa.Or || op == ssa.Xor) && natural:
		return between(0, int64(uint64(1)<<max(x.magnitude(), y.magnitude())-1))
	case op == ssa.Shl && y.low == y.high && x.magnitude()+int(shift) < 63:
		return between(x.low<<shift, x.high<<shift)
	case (op == ssa.Shr || op == ssa.ShrUnsigned && x.low >= 0) && y.low == y.high:
		return between(x.low>>shift, x.high>>shift)
	case op == ssa.Shr, op == ssa.ShrUnsigned && x.low >= 0:
		return x.union(between(0, 0))
	case op == ssa.ShrUnsigned && y.low == y.high && shift > 0:
		return between(0, int64(uint64(1)<<(t.Bits()-shift)-1))
	}
	return boundsOfType(ssa.Long)
}

// boundsOfPhi joins the bounds of a phi's inputs. Round a loop, it understands only counting up by one.
func (o *Optimizer) boundsOfPhi(phi ssa.ID) bounds {
	f := o.f
	b, all := f.Block(f.Value(phi).Block), boundsOfType(f.TypeOf(phi))
	r := between(all.high, all.low)
	for i, pred := range b.Preds {
		switch input := f.Arg(phi, i); {
		case f.Block(pred).Index < b.Index || f.IsConstant(input):
			r = r.union(o.boundsOf(input, pred))
		case o.countsUp(phi, input):
			r.high = all.high
		case input != phi:
			return all
		}
	}
	if r.low > r.high {
		return all
	}
	return r
}

// countsUp reports whether next is phi+1, computed where the test at the top of the loop rules out overflow.
func (o *Optimizer) countsUp(phi, next ssa.ID) bool {
	f := o.f
	base, step, ok := o.withConstant(next, ssa.Add)
	if !ok || base != phi || step != 1 {
		return false
	}
	// The header's values are off its list while it is being numbered.
	header, branch := f.Block(f.Value(phi).Block), o.waiting[len(o.waiting)-1]
	if f.Value(branch).Op != ssa.Branch {
		return false
	}
	for side, test := range [...]ssa.Test{f.TestOf(branch), f.Not(f.TestOf(branch))} {
		if test = ascending(test); test.Cond == ssa.Lt && test.X == phi {
			return f.Dominates(header.Succs[side], f.Value(next).Block)
		}
	}
	return false
}
