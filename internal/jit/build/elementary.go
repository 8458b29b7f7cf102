package build

import (
	"math"

	"github.com/bromo-vm/bromo/internal/elementary"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// elementaryFunction builds a method of Math that package elementary describes, or returns None.
func (b *Builder) elementaryFunction(m *vm.Method, args []ssa.ID) ssa.ID {
	function := elementary.Function[ssa.ID](m.Name)
	if function == nil || m.HasBytecode() { // which the interpreter would run
		return ssa.None
	}
	if strict := b.vm.FindLoaded(m.Class.Loader, "java/lang/StrictMath"); strict != nil && strict.IsInitialized() {
		m = strict.DeclaredMethod(m.Name, m.Descriptor) // where Math would pass on what is refused
	}
	e := &emitting{shortcut{Builder: b}}
	return e.s.orCall(function(e, args[0], args[len(args)-1]), m, args)
}

// emitting is the elementary.Arithmetic that builds each step.
type emitting struct{ s shortcut }

func (e *emitting) emit(op ssa.Op, args ...ssa.ID) ssa.ID {
	return e.s.Emit(ssa.Value{Op: op, Type: ssa.Double}, args...)
}

func (e *emitting) Number(x float64) ssa.ID    { return e.s.Floating(ssa.Double, x) }
func (e *emitting) Add(x, y ssa.ID) ssa.ID     { return e.s.Binary(ssa.Add, x, y) }
func (e *emitting) Sub(x, y ssa.ID) ssa.ID     { return e.s.Binary(ssa.Sub, x, y) }
func (e *emitting) Mul(x, y ssa.ID) ssa.ID     { return e.s.Binary(ssa.Mul, x, y) }
func (e *emitting) Div(x, y ssa.ID) ssa.ID     { return e.s.Binary(ssa.Div, x, y) }
func (e *emitting) Neg(x ssa.ID) ssa.ID        { return e.emit(ssa.Neg, x) }
func (e *emitting) Fma(x, y, z ssa.ID) ssa.ID  { return e.emit(ssa.Fma, x, y, z) }
func (e *emitting) RequireLess(x, y ssa.ID)    { e.s.needs(ssa.If(y, ssa.Gt, x)) }
func (e *emitting) RequireUnequal(x, y ssa.ID) { e.s.needs(ssa.If(x, ssa.Ne, y)) }

func (e *emitting) Nearest(x ssa.ID) ssa.ID {
	return e.s.Emit(ssa.Value{Op: ssa.Round, Type: ssa.Double, Aux: ssa.ToNearestEven}, x)
}

func (e *emitting) Split(x ssa.ID, least float64) (m, k ssa.ID) {
	bits := e.s.bitsOf(x)
	exponent := e.s.With(ssa.Shr, e.s.With(ssa.Sub, bits, int64(math.Float64bits(least))), elementary.FractionBits)
	bits = e.s.Binary(ssa.Sub, bits, e.s.With(ssa.Shl, exponent, elementary.FractionBits))
	return e.emit(ssa.Reinterpret, bits), e.s.Convert(ssa.Double, exponent)
}

// PowerOfTwo adds a number so large that the biased exponent ends up as the lowest bits of the sum.
func (e *emitting) PowerOfTwo(exponent ssa.ID) ssa.ID {
	sum := e.Add(exponent, e.Number(1<<elementary.FractionBits+elementary.ExponentBias))
	return e.emit(ssa.Reinterpret, e.s.With(ssa.Shl, e.s.bitsOf(sum), elementary.FractionBits))
}
