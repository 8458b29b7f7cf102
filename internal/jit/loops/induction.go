package loops

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A value is linear if in iteration k it is initial + k*stride, in the wrapping arithmetic of its type. That holds
// whether or not anything overflows, so overflow need only be considered where a conclusion is drawn.

const (
	// maxDepth bounds the search through an expression.
	maxDepth = 6
	// maxStep bounds constant strides, so that products with them cannot overflow.
	maxStep = 1 << 20
)

// isLinear needs the loop to have one latch.
func (l *loop) isLinear(id ssa.ID) bool { return l.isLinearIf(id, maxDepth, nil) }

// isLinearIf accepts ints that are widened to longs, if there is a list to note them in. The value is then linear for
// as long as those are not negative.
func (l *loop) isLinearIf(id ssa.ID, depth int, widened *[]ssa.ID) bool {
	v, args := l.Value(id), l.Args(id)
	linear := func(i int) bool { return l.isLinearIf(args[i], depth-1, widened) }
	switch {
	case v.Type != ssa.Int && v.Type != ssa.Long:
		return false
	case l.isInvariant(id):
		return true
	case l.isHeaderPhi(id):
		return l.increments(id, func(ssa.Op, ssa.ID) {})
	case depth == 0:
		return false
	}
	switch v.Op {
	case ssa.Add, ssa.Sub:
		return linear(0) && linear(1)
	case ssa.Mul, ssa.Shl:
		return l.isInvariant(args[1]) && linear(0) || v.Op == ssa.Mul && l.isInvariant(args[0]) && linear(1)
	case ssa.Neg:
		return linear(0)
	case ssa.Convert, ssa.ZeroExtend:
		if v.Type == ssa.Long && widened != nil {
			*widened = append(*widened, args[0])
		}
		return (v.Type == ssa.Int || widened != nil) && linear(0)
	}
	return false
}

// increments visits the invariants that an iteration adds to a phi or takes from it, and reports whether that is all.
func (l *loop) increments(phi ssa.ID, visit func(ssa.Op, ssa.ID)) bool {
	for id := l.next(phi); id != phi; {
		op := l.Value(id).Op
		if op != ssa.Add && op != ssa.Sub || l.isInvariant(id) {
			return false
		}
		rest, amount := l.Arg(id, 0), l.Arg(id, 1)
		if op == ssa.Add && l.isInvariant(rest) {
			rest, amount = amount, rest
		}
		if !l.isInvariant(amount) {
			return false
		}
		visit(op, amount)
		id = rest
	}
	return true
}

// apply computes an operation of a linear value on other arguments.
func (l *loop) apply(id ssa.ID, operand func(ssa.ID) ssa.ID) ssa.ID {
	v, x := *l.Value(id), operand(l.Arg(id, 0))
	switch v.Op {
	case ssa.Neg:
		return l.Unary(ssa.Neg, x)
	case ssa.Convert, ssa.ZeroExtend:
		return l.Convert(v.Type, x)
	}
	return l.Binary(v.Op, x, operand(l.Arg(id, 1)))
}

func remember(known *map[ssa.ID]ssa.ID, id, result ssa.ID) ssa.ID {
	if *known == nil {
		*known = map[ssa.ID]ssa.ID{}
	}
	(*known)[id] = result
	return result
}

// initial computes a linear value, or any phi of the header, as the first iteration will have it.
func (l *loop) initial(id ssa.ID) ssa.ID {
	switch {
	case l.isInvariant(id):
		return id
	case l.isHeaderPhi(id):
		return l.Arg(id, l.entry)
	case l.initials[id] != ssa.None:
		return l.initials[id]
	}
	return remember(&l.initials, id, l.apply(id, l.initial))
}

// stride computes what each iteration adds to a linear value.
func (l *loop) stride(id ssa.ID) ssa.ID {
	result := l.Constant(l.TypeOf(id), 0)
	switch op := l.Value(id).Op; {
	case l.isInvariant(id):
		return result
	case l.strides[id] != ssa.None:
		return l.strides[id]
	case op == ssa.Phi:
		l.increments(id, func(op ssa.Op, amount ssa.ID) { result = l.Binary(op, result, amount) })
	case op == ssa.Mul || op == ssa.Shl:
		result = l.apply(id, func(factor ssa.ID) ssa.ID {
			if l.isInvariant(factor) {
				return factor
			}
			return l.stride(factor)
		})
	default:
		result = l.apply(id, l.stride)
	}
	return remember(&l.strides, id, result)
}

// constantStride returns the stride of a value, if it is linear and that is a small constant.
func (l *loop) constantStride(id ssa.ID) (int64, bool) {
	if !l.isLinear(id) {
		return 0, false
	}
	return l.smallConstant(l.stride(id))
}

func (l *loop) smallConstant(id ssa.ID) (int64, bool) {
	n, ok := l.ConstantBits(id)
	return n, ok && -maxStep < n && n < maxStep
}

// counter is a test that every iteration makes, and that lets the loop go on while a linear X has not reached an
// invariant Y.
type counter struct {
	ssa.Test
	id ssa.ID // the branch or guard
	// step is the stride of X. If it is zero the stride is not constant, and the test suits a positive one.
	step int64
}

// findCounter prefers the first branch. A guard stands in for an exit that has never been taken.
func (l *loop) findCounter() (found counter, ok bool) {
	for b := l.latch(); b != 0 && l.contains(b); b = l.Block(b).Dominator {
		if l.Block(b).Loop != l.id {
			continue
		}
		for _, id := range l.Block(b).Values {
			v, succs := l.Value(id), l.Block(b).Succs
			var stays ssa.Test
			switch {
			case v.Op == ssa.Guard && v.Reason != code.Throws && !ok, v.Op == ssa.Branch && !l.contains(succs[1]):
				stays = l.TestOf(id)
			case v.Op == ssa.Branch && !l.contains(succs[0]):
				stays = l.Not(l.TestOf(id))
			default:
				continue
			}
			if c, counts := l.asCounter(id, stays); counts {
				found, ok = c, true
			}
		}
	}
	return found, ok
}

// against turns a comparison with an invariant so that this is on the right.
func (l *loop) against(t ssa.Test) (ssa.Test, bool) {
	if t.Cond >= ssa.NoBits {
		return t, false
	}
	if l.isInvariant(t.X) {
		t = ssa.If(t.Y, t.Cond.Swapped(), t.X)
	}
	return t, !l.isInvariant(t.X) && l.isInvariant(t.Y)
}

func (l *loop) asCounter(id ssa.ID, stays ssa.Test) (counter, bool) {
	stays, ok := l.against(stays)
	if !ok || !l.isLinear(stays.X) {
		return counter{}, false
	}
	step, isConstant := l.constantStride(stays.X)
	if !isConstant {
		return counter{stays, id, 0}, (stays.Cond == ssa.Lt || stays.Cond == ssa.Le) && l.TypeOf(stays.X) == ssa.Int
	}
	c := counter{stays, id, step}
	switch stays.Cond {
	case ssa.Lt, ssa.Le:
		return c, step > 0
	case ssa.Gt, ssa.Ge:
		return c, step < 0
	case ssa.Ne:
		return c, step == 1 || step == -1
	}
	return c, stays.Cond == ssa.Below && step == 1
}

func (c counter) isInclusive() bool { return c.Cond == ssa.Le || c.Cond == ssa.Ge }

// isEntered returns the test of whether the first iteration gets past the counter.
func (l *loop) isEntered(c counter) ssa.Test { return ssa.If(l.initial(c.X), c.Cond, c.Y) }

// lastIteration computes, for a loop that is entered, the number of the last iteration to get past the counter before
// this fails or wraps round. It is unsigned. For a stride that is not constant, it is as if that were one.
func (l *loop) lastIteration(c counter) ssa.ID {
	from, to, step := l.initial(c.X), c.Y, max(c.step, -c.step, 1)
	if c.step < 0 {
		from, to = to, from
	}
	distance := l.Binary(ssa.Sub, to, from)
	if !c.isInclusive() {
		distance = l.With(ssa.Add, distance, -1)
	}
	switch {
	case step&(step-1) == 0:
		return l.With(ssa.ShrUnsigned, distance, int64(bits.TrailingZeros64(uint64(step))))
	case l.TypeOf(distance) == ssa.Int:
		return l.Convert(ssa.Int, l.With(ssa.Div, l.unsigned(distance), step))
	}
	// Halve the distance to make it positive, and make up for that with the remainder.
	quotient := l.With(ssa.Shl, l.With(ssa.Div, l.With(ssa.ShrUnsigned, distance, 1), step), 1)
	remainder := l.Binary(ssa.Sub, distance, l.With(ssa.Mul, quotient, step))
	return l.Choose(ssa.If(remainder, ssa.Ge, l.Constant(ssa.Long, step)), l.With(ssa.Add, quotient, 1), quotient)
}

// unsigned widens an int without its sign, and leaves a long alone.
func (l *loop) unsigned(x ssa.ID) ssa.ID {
	if l.TypeOf(x) == ssa.Long {
		return x
	}
	if n, ok := l.ConstantBits(x); ok {
		return l.Constant(ssa.Long, int64(uint32(n)))
	}
	return l.Emit(ssa.Value{Op: ssa.ZeroExtend, Type: ssa.Long}, x)
}
