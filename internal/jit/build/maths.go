package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// mathIntrinsic builds a method of Math or StrictMath, or returns None.
func (b *Builder) mathIntrinsic(m *vm.Method, args []ssa.ID) ssa.ID {
	switch {
	case len(args) == 0 || b.TypeOf(args[0]) != b.TypeOf(args[len(args)-1]):
		return ssa.None
	case b.TypeOf(args[0]).IsFloating():
		return b.floatingIntrinsic(m, args)
	}
	x, t := args[0], b.TypeOf(args[0])
	switch m.Name {
	case "min":
		return b.lesser(x, args[1])
	case "max":
		return b.Choose(ssa.If(x, ssa.Ge, args[1]), x, args[1])
	case "abs":
		return b.Choose(ssa.If(x, ssa.Ge, b.Constant(t, 0)), x, b.Unary(ssa.Neg, x))
	case "multiplyHigh":
		return b.Emit(ssa.Value{Op: ssa.MulHigh, Type: t}, args...)
	case "unsignedMultiplyHigh":
		return b.Emit(ssa.Value{Op: ssa.MulHighUnsigned, Type: t}, args...)
	case "addExact", "subtractExact", "multiplyExact":
		if !b.hasThrown() {
			return b.exactly(m.Name, x, args[1])
		}
	}
	return ssa.None
}

// exactly guards that a sum, difference or product does not overflow.
func (b *Builder) exactly(name string, x, y ssa.ID) (result ssa.ID) {
	t := b.TypeOf(x)
	sameSign := func(sum, x, y ssa.ID) { // as at least one of its terms
		b.guard(ssa.If(b.Binary(ssa.And, b.Binary(ssa.Xor, sum, x), b.Binary(ssa.Xor, sum, y)), ssa.Ge, b.Constant(t, 0)))
	}
	switch {
	case name == "addExact":
		result = b.Binary(ssa.Add, x, y)
		sameSign(result, x, y)
	case name == "subtractExact":
		result = b.Binary(ssa.Sub, x, y)
		sameSign(x, result, y)
	case t == ssa.Int:
		wide := b.Binary(ssa.Mul, b.Convert(ssa.Long, x), b.Convert(ssa.Long, y))
		result = b.Convert(ssa.Int, wide)
		b.guard(ssa.If(b.Convert(ssa.Long, result), ssa.Eq, wide))
	default:
		result = b.Binary(ssa.Mul, x, y)
		b.guard(ssa.If(b.Binary(ssa.MulHigh, x, y), ssa.Eq, b.With(ssa.Shr, result, t.Bits()-1)))
	}
	return result
}

func (b *Builder) floatingIntrinsic(m *vm.Method, args []ssa.ID) ssa.ID {
	t := b.TypeOf(args[0])
	emit := func(op ssa.Op, aux int64) ssa.ID { return b.Emit(ssa.Value{Op: op, Type: t, Aux: aux}, args...) }
	switch m.Name {
	case "sqrt":
		return emit(ssa.Sqrt, 0)
	case "abs":
		return emit(ssa.Abs, 0)
	case "fma":
		return emit(ssa.Fma, 0)
	case "min":
		return emit(ssa.FloatMin, 0)
	case "max":
		return emit(ssa.FloatMax, 0)
	case "rint":
		return emit(ssa.Round, ssa.ToNearestEven)
	case "floor":
		return emit(ssa.Round, ssa.TowardNegative)
	case "ceil":
		return emit(ssa.Round, ssa.TowardPositive)
	case "round": // adding a half first would round twice
		whole, x := ssa.TypeFor(m.Signature().Result), b.Convert(ssa.Double, args[0])
		floor := b.Emit(ssa.Value{Op: ssa.Round, Type: ssa.Double, Aux: ssa.TowardNegative}, x)
		roundsUp := b.Boolean(ssa.If(b.Binary(ssa.Sub, x, floor), ssa.Ge, b.Floating(ssa.Double, 0.5)))
		return b.Binary(ssa.Add, b.Convert(whole, floor), b.Convert(whole, roundsUp))
	case "pow": // the library squares by multiplying too
		if args[1] == b.Floating(t, 2) {
			return b.Binary(ssa.Mul, args[0], args[0])
		}
	case "copySign":
		if m.Class.Name == "java/lang/Math" { // StrictMath takes a NaN as positive
			return b.copySign(args[0], args[1])
		}
	}
	return b.elementaryFunction(m, args)
}

func (b *Builder) copySign(magnitude, sign ssa.ID) ssa.ID {
	t := b.TypeOf(magnitude)
	signBit := int64(-1) << (t.Bits() - 1)
	bits := b.Binary(ssa.Or, b.With(ssa.And, b.bitsOf(magnitude), ^signBit), b.With(ssa.And, b.bitsOf(sign), signBit))
	return b.Emit(ssa.Value{Op: ssa.Reinterpret, Type: t}, bits)
}

// bitsOf reads a float as an int, or a double as a long.
func (b *Builder) bitsOf(x ssa.ID) ssa.ID {
	v := ssa.Value{Op: ssa.Reinterpret, Type: ssa.Int}
	if b.TypeOf(x).IsWide() {
		v.Type = ssa.Long
	}
	return b.Emit(v, x)
}

// bitsIntrinsic builds a static method of a number's box, or returns None.
func (b *Builder) bitsIntrinsic(m *vm.Method, args []ssa.ID) ssa.ID {
	emit := func(op ssa.Op) ssa.ID {
		if !b.Supports(op) {
			return ssa.None
		}
		return b.Emit(ssa.Value{Op: op, Type: ssa.TypeFor(m.Signature().Result)}, args...)
	}
	switch m.Name {
	case "bitCount":
		return emit(ssa.PopCount)
	case "numberOfLeadingZeros":
		return emit(ssa.LeadingZeros)
	case "numberOfTrailingZeros":
		return emit(ssa.TrailingZeros)
	case "reverseBytes":
		if kind := m.Signature().Result; kind.Size() == 2 {
			return b.Narrow(kind, b.With(ssa.Shr, emit(ssa.ReverseBytes), 16))
		}
		return emit(ssa.ReverseBytes)
	case "compress":
		return emit(ssa.CompressBits)
	case "expand":
		return emit(ssa.ExpandBits)
	case "compare":
		if kind := m.Signature().Params[0]; kind == cf.Int || kind == cf.Long {
			return emit(ssa.Compare)
		}
	case "rotateLeft":
		return b.Binary(ssa.RotateLeft, args[0], args[1])
	case "rotateRight":
		return b.Binary(ssa.RotateLeft, args[0], b.Unary(ssa.Neg, args[1]))
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return emit(ssa.Reinterpret)
	}
	return ssa.None
}
