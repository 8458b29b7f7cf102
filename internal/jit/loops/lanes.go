package loops

import (
	"math"
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// widener translates the values of a loop into vectors, on demand. The plan's cursor is before the vector loop.
type widener struct {
	*plan
	inside ssa.Cursor
	// top is the header of the vector loop, and stop the block to which it leaves early, if it can.
	top, stop ssa.BlockID
	lanes     int
	// failed reports an operation that there is no code for. What is emitted after that means nothing.
	failed bool

	vectors    map[ssa.ID]ssa.ID
	broadcasts map[broadcast]ssa.ID
	advances   []func() // complete the phis of linear values
}

type broadcast struct {
	scalar ssa.ID
	lane   cf.Kind
}

func newWidener(p *plan, lanes int) *widener {
	top := p.NewBlock()
	return &widener{
		plan: p, inside: ssa.Cursor{Func: p.Func, Current: top, At: p.At}, top: top, lanes: lanes,
		vectors: map[ssa.ID]ssa.ID{}, broadcasts: map[broadcast]ssa.ID{},
	}
}

func (w *widener) laneOf(id ssa.ID) cf.Kind {
	if w.TypeOf(id) == ssa.Int {
		return w.intLane
	}
	return w.TypeOf(id).Kind()
}

func (w *widener) typeFor(lane cf.Kind) ssa.Type {
	size := w.lanes * lane.Size()
	w.require(size <= w.unit.Size() && lane != cf.Reference)
	return ssa.VectorOf(size)
}

func (w *widener) require(condition bool) { w.failed = w.failed || !condition }

func (w *widener) emit(v ssa.Value, args ...ssa.ID) ssa.ID {
	w.require(w.unit.Supports(v, len(args)))
	varies := func(arg ssa.ID) bool { return w.Value(arg).Block != w.Current }
	if v.Op.IsAccess() || slices.ContainsFunc(args, varies) {
		return w.inside.Emit(v, args...)
	}
	return w.Emit(v, args...)
}

func (w *widener) broadcast(scalar ssa.ID, lane cf.Kind) ssa.ID {
	key := broadcast{scalar, lane}
	if w.broadcasts[key] == ssa.None {
		w.broadcasts[key] = w.Emit(ssa.Value{Op: ssa.Broadcast, Type: w.typeFor(lane), Kind: lane}, scalar)
	}
	return w.broadcasts[key]
}

func (w *widener) constant(lane cf.Kind, bits int64) ssa.ID {
	return w.broadcast(w.Constant(ssa.TypeFor(lane), bits), lane)
}

func signBit(lane cf.Kind) int64 { return -1 << (8*lane.Size() - 1) }

// combine applies an operation to vectors of one type.
func (w *widener) combine(op ssa.Op, lane cf.Kind, args ...ssa.ID) ssa.ID {
	v := ssa.Value{Op: op, Type: w.TypeOf(args[0]), Kind: lane}
	if (op == ssa.FloatMin || op == ssa.FloatMax) && !w.unit.Supports(v, len(args)) {
		return w.floatingExtreme(op, lane, args[0], args[1])
	}
	if (op == ssa.Min || op == ssa.Max) && !w.unit.Supports(v, len(args)) {
		if v.Op, v.Cond = ssa.Select, ssa.Lt; op == ssa.Max {
			v.Cond = ssa.Gt
		}
		args = append(args, args...)
	}
	if op == ssa.Mul && lane == cf.Long && !w.unit.Supports(v, len(args)) {
		return w.multiplyLongs(args[0], args[1])
	}
	return w.emit(v, args...)
}

// floatingExtreme gives a NaN if either is one, and counts -0 as less than 0.
func (w *widener) floatingExtreme(op ssa.Op, lane cf.Kind, x, y ssa.ID) ssa.ID {
	cond, signs := ssa.Lt, ssa.Or
	if op == ssa.FloatMax {
		cond, signs = ssa.Gt, ssa.And
	}
	result := w.choose(ssa.If(x, cond, y), lane, x, y, lane)
	result = w.choose(ssa.If(x, ssa.Eq, y), lane, w.combine(signs, lane, x, y), result, lane)
	return w.choose(ssa.If(x, ssa.Ne, x), lane, x, result, lane)
}

func (w *widener) shift(op ssa.Op, lane cf.Kind, x ssa.ID, count int64) ssa.ID {
	v := ssa.Value{Op: op, Type: w.TypeOf(x), Kind: lane, Aux: count}
	if op != ssa.Shr || w.unit.Supports(v, 1) {
		return w.emit(v, x)
	}
	sign := w.constant(lane, -(signBit(lane) >> count)) // where the sign ends up, and from where a borrow spreads it
	return w.combine(ssa.Sub, lane, w.combine(ssa.Xor, lane, w.shift(ssa.ShrUnsigned, lane, x, count), sign), sign)
}

// Products of longs are put together from those of their halves.

func (w *widener) longs(op ssa.Op, x, y ssa.ID) ssa.ID { return w.combine(op, cf.Long, x, y) }

func (w *widener) upperBits(x ssa.ID) ssa.ID { return w.shift(ssa.ShrUnsigned, cf.Long, x, 32) }

func (w *widener) multiplyLongs(x, y ssa.ID) ssa.ID {
	middle := w.longs(ssa.Add, w.longs(ssa.MulHalves, w.upperBits(x), y), w.longs(ssa.MulHalves, x, w.upperBits(y)))
	return w.longs(ssa.Add, w.longs(ssa.MulHalves, x, y), w.shift(ssa.Shl, cf.Long, middle, 32))
}

func (w *widener) multiplyHigh(x, y ssa.ID, signed bool) ssa.ID {
	const fewestLanes = 8 // with fewer, the scalar instruction wins
	w.require(w.lanes >= fewestLanes && w.TypeOf(x) == w.typeFor(cf.Long))
	upperX, upperY := w.upperBits(x), w.upperBits(y)
	middle := w.longs(ssa.Add, w.longs(ssa.MulHalves, upperX, y), w.upperBits(w.longs(ssa.MulHalves, x, y)))
	carry := w.longs(ssa.Add, w.longs(ssa.MulHalves, x, upperY), w.longs(ssa.And, middle, w.constant(cf.Long, math.MaxUint32)))
	high := w.longs(ssa.Add, w.longs(ssa.MulHalves, upperX, upperY), w.longs(ssa.Add, w.upperBits(middle), w.upperBits(carry)))
	if !signed {
		return high
	}
	ifNegative := func(a, b ssa.ID) ssa.ID { return w.longs(ssa.And, w.shift(ssa.Shr, cf.Long, a, 63), b) }
	return w.longs(ssa.Sub, high, w.longs(ssa.Add, ifNegative(x, y), ifNegative(y, x)))
}

func isInteger(lane cf.Kind) bool { return !ssa.TypeFor(lane).IsFloating() }

func (w *widener) convert(x ssa.ID, from, to cf.Kind) ssa.ID {
	switch {
	case from.Size() == to.Size() && isInteger(from) == isInteger(to):
		return x
	case from.Size() > 2*to.Size():
		between := [...]cf.Kind{4: cf.Short, 8: cf.Int}[from.Size()]
		return w.convert(w.convert(x, from, between), between, to)
	}
	return w.emit(ssa.Value{Op: ssa.Convert, Type: w.typeFor(to), Kind: to, Aux: int64(from)}, x)
}

// widen returns the vector of what a value is in each of the iterations.
func (w *widener) widen(id ssa.ID) ssa.ID {
	if w.isInvariant(id) {
		return w.broadcast(id, w.laneOf(id))
	}
	if w.vectors[id] == ssa.None {
		w.vectors[id] = w.translate(id)
	}
	return w.vectors[id]
}

func (w *widener) translate(id ssa.ID) ssa.ID {
	v, lane, args := *w.Value(id), w.laneOf(id), slices.Clone(w.Args(id))
	if step, ok := w.constantStride(id); ok {
		return w.count(id, step)
	}
	// These are the operations whose low bits depend on nothing but the low bits of their arguments.
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
		return w.combine(v.Op, lane, w.widen(args[0]), w.widen(args[1]))
	case ssa.Neg:
		if isInteger(lane) {
			return w.combine(ssa.Sub, lane, w.constant(lane, 0), w.widen(args[0]))
		}
		return w.combine(ssa.Xor, lane, w.widen(args[0]), w.constant(lane, signBit(lane)))
	case ssa.Narrow:
		return w.narrow(w.widen(args[0]), v.Kind)
	case ssa.Shl:
		return w.shiftBy(v.Op, args[0], args[1])
	case ssa.Select:
		if w.isInvariant(args[0]) && w.isInvariant(args[1]) && isInteger(lane) {
			mask := w.Emit(w.TestOf(id).Value(ssa.Select, v.Type), args[0], args[1], w.Constant(v.Type, -1), w.Constant(v.Type, 0))
			difference := w.combine(ssa.Xor, lane, w.widen(args[2]), w.widen(args[3]))
			return w.combine(ssa.Xor, lane, w.widen(args[3]), w.combine(ssa.And, lane, difference, w.broadcast(mask, lane)))
		}
	}
	if w.require(w.intLane == cf.Int && v.Op != ssa.Phi); w.failed {
		return w.constant(lane, 0)
	}
	return w.translateExactly(id)
}

func (w *widener) translateExactly(id ssa.ID) ssa.ID {
	v, lane, args := *w.Value(id), w.laneOf(id), slices.Clone(w.Args(id))
	x, from := w.widen(args[0]), w.laneOf(args[0])
	switch v.Op {
	case ssa.Shr, ssa.ShrUnsigned:
		return w.shiftBy(v.Op, args[0], args[1])
	case ssa.RotateLeft:
		n, isConstant := w.ConstantBits(args[1])
		w.require(isConstant)
		n &= v.Type.Bits() - 1
		return w.combine(ssa.Or, lane, w.shift(ssa.Shl, lane, x, n), w.shift(ssa.ShrUnsigned, lane, x, v.Type.Bits()-n))
	case ssa.Abs:
		w.require(!isInteger(lane))
		return w.combine(ssa.And, lane, x, w.constant(lane, ^signBit(lane)))
	case ssa.MulHigh, ssa.MulHighUnsigned:
		return w.multiplyHigh(x, w.widen(args[1]), v.Op == ssa.MulHigh)
	case ssa.Reinterpret:
		return x
	case ssa.PopCount:
		return w.convert(w.combine(v.Op, from, x), from, lane)
	case ssa.Convert:
		if isInteger(from) || !isInteger(lane) || w.unit.Saturates() {
			return w.convert(x, from, lane)
		}
		return w.saturate(x, from, lane)
	case ssa.Select:
		if op := w.Extreme(id); op != ssa.Invalid {
			return w.combine(op, lane, x, w.widen(args[1]))
		}
		return w.choose(ssa.If(x, v.Cond, w.widen(args[1])), from, w.widen(args[2]), w.widen(args[3]), lane)
	}
	for i, arg := range args {
		args[i] = w.widen(arg)
	}
	if v.Op == ssa.FloatMin || v.Op == ssa.FloatMax {
		return w.combine(v.Op, lane, args...)
	}
	return w.emit(ssa.Value{Op: v.Op, Type: w.typeFor(lane), Kind: lane, Aux: v.Aux}, args...)
}

// count returns the vector of a linear value.
func (w *widener) count(id ssa.ID, step int64) ssa.ID {
	lane := w.laneOf(id)
	v := ssa.Value{Op: ssa.LaneSteps, Type: w.typeFor(lane), Kind: lane, Aux: step * w.sign()}
	steps := w.Emit(v)
	v.Op, v.Aux = ssa.Add, 0
	phi := w.newPhi(w.Emit(v, w.broadcast(w.With(ssa.Add, w.initial(id), step*w.firstLaneDelay()), lane), steps))
	w.advances = append(w.advances, func() { w.AddArg(phi, w.combine(ssa.Add, lane, phi, w.constant(lane, step*int64(w.lanes)))) })
	return phi
}

func (w *widener) narrow(x ssa.ID, to cf.Kind) ssa.ID {
	switch excess := int64(8 * (w.intLane.Size() - to.Size())); {
	case excess <= 0:
		return x
	case to == cf.Char:
		return w.combine(ssa.And, w.intLane, x, w.constant(w.intLane, math.MaxUint16))
	default:
		return w.shift(ssa.Shr, w.intLane, w.shift(ssa.Shl, w.intLane, x, excess), excess)
	}
}

func (w *widener) shiftBy(op ssa.Op, x, count ssa.ID) ssa.ID {
	lane, mask := w.laneOf(x), w.TypeOf(x).Bits()-1
	if n, ok := w.ConstantBits(count); ok {
		return w.shift(op, lane, w.widen(x), n&mask)
	}
	if w.isInvariant(count) {
		count = w.broadcast(w.Convert(w.TypeOf(x), w.With(ssa.And, count, mask)), lane)
	} else {
		count = w.convert(w.combine(ssa.And, w.intLane, w.widen(count), w.constant(w.intLane, mask)), w.intLane, lane)
	}
	return w.combine(op, lane, w.widen(x), count)
}

// saturate converts to integers as Java does, on a processor that gives the minimum for whatever does not fit.
func (w *widener) saturate(x ssa.ID, from, to cf.Kind) ssa.ID {
	tooLarge := w.broadcast(w.Floating(ssa.TypeFor(from), -float64(signBit(to))), from)
	result := w.choose(ssa.If(x, ssa.Ge, tooLarge), from, w.constant(to, ^signBit(to)), w.convert(x, from, to), to)
	return w.choose(ssa.If(x, ssa.Ne, x), from, w.constant(to, 0), result, to)
}

// choose selects by a test of vectors, making all four the same size first.
func (w *widener) choose(t ssa.Test, tested cf.Kind, ifTrue, ifFalse ssa.ID, chosen cf.Kind) ssa.ID {
	switch {
	case tested.Size() > chosen.Size():
		w.require(isInteger(chosen))
		ifTrue, ifFalse = w.convert(ifTrue, cf.Int, cf.Long), w.convert(ifFalse, cf.Int, cf.Long)
		return w.convert(w.choose(t, tested, ifTrue, ifFalse, cf.Long), cf.Long, cf.Int)
	case tested.Size() < chosen.Size():
		wider := cf.Double
		if isInteger(tested) {
			wider = cf.Long
		}
		t.X, t.Y, tested = w.convert(t.X, tested, wider), w.convert(t.Y, tested, wider), wider
	}
	switch {
	case t.Cond.IsTypeTest():
		w.require(false)
	case t.Cond >= ssa.NoBits:
		t = ssa.If(w.combine(ssa.And, tested, t.X, t.Y), t.Cond-ssa.NoBits+ssa.Eq, w.constant(tested, 0))
	case t.Cond >= ssa.Below && isInteger(tested):
		sign := w.constant(tested, signBit(tested))
		t = ssa.If(w.combine(ssa.Xor, tested, t.X, sign), t.Cond-ssa.Below+ssa.Lt, w.combine(ssa.Xor, tested, t.Y, sign))
	}
	return w.emit(ssa.Value{Op: ssa.Select, Type: w.TypeOf(t.X), Kind: tested, Cond: t.Cond}, t.X, t.Y, ifTrue, ifFalse)
}
