package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// generator implements emit.Generator.
type generator struct {
	*assembler
	*emit.Emitter
}

func (e *generator) Value(id ssa.ID) {
	switch v := e.Func.Value(id); {
	case e.Func.UsesVectors(id):
		e.vector(id)
	case v.Op == ssa.EndVectors:
	case v.Op == ssa.Select:
		e.choose(id)
	case v.Op.IsAccess():
		e.access(id)
	case v.Op == ssa.Fence:
		e.fence(v)
	case v.Type.IsFloating() || e.Func.TypeOf(e.Func.Arg(id, 0)).IsFloating():
		e.real(id)
	default:
		e.integer(id)
	}
}

// constant returns the bits of an argument that has been left as a number.
func (e *generator) constant(l regalloc.Loc) (bits int64, ok bool) {
	if l.Kind != regalloc.Constant {
		return 0, false
	}
	return e.Func.ConstantBits(ssa.ID(l.Index))
}

// register returns a general register that holds argument i: its own, the zero register or spare.
func (e *generator) register(id ssa.ID, i int, spare reg) reg {
	l := e.Arg(id, i)
	if l.Kind == regalloc.Register {
		return l.Reg()
	}
	if n, ok := e.constant(l); ok && n == 0 {
		return zero
	}
	e.Move(e.Func.TypeOf(e.Func.Arg(id, i)), regalloc.In(spare), l)
	return spare
}

// combine applies a sum or an operation on bits to the first two arguments.
func (e *generator) combine(op opcode, dst reg, id ssa.ID) {
	s, x := emit.SizeOf(e.Func.TypeOf(e.Func.Arg(id, 0))), e.Arg(id, 0).Reg()
	if n, ok := e.constant(e.Arg(id, 1)); ok {
		e.withConstant(op, s, dst, x, n)
	} else {
		e.general(op, s, dst, x, e.register(id, 1, temp))
	}
}

func (e *generator) Branch(id ssa.ID, outcome bool, target label) {
	c, t := e.Func.Value(id).Cond, e.Func.TypeOf(e.Func.Arg(id, 0))
	if c <= ssa.Ne && !t.IsFloating() && isZero(e.Func, e.Func.Arg(id, 1)) {
		e.jumpIfZero(emit.SizeOf(t), e.Arg(id, 0).Reg(), outcome == (c == ssa.Eq), target)
	} else {
		e.JumpIf(e.compare(id).Is(outcome), target)
	}
}

// compare sets the flags for the test of a branch, guard or select, and returns the condition that says it holds.
func (e *generator) compare(id ssa.ID) condition {
	switch c := e.Func.Value(id).Cond; {
	case c.IsTypeTest():
		return e.TestType(id)
	case e.Func.TypeOf(e.Func.Arg(id, 0)).IsFloating():
		// A NaN sets the carry and the overflow, so that it is Above and Less, but not Negative.
		e.compareReals(id)
		return [...]condition{
			ssa.Eq: emit.Equal, ssa.Ne: emit.NotEqual, ssa.Lt: emit.Negative, ssa.Le: emit.BelowEq, ssa.Gt: emit.Greater, ssa.Ge: emit.GreaterEq,
			ssa.Below: emit.Less, ssa.BelowEq: emit.LessEq, ssa.Above: emit.Above, ssa.AboveEq: emit.NotNegative,
		}[c]
	case c >= ssa.NoBits:
		e.combine(opAnds, zero, id)
		return emit.ConditionFor(c)
	default:
		e.combine(opSubs, zero, id)
		return emit.ConditionFor(c)
	}
}

func (e *generator) choose(id ssa.ID) {
	t, c, dst := e.Func.TypeOf(id), e.compare(id), e.Result(id)
	if t.IsFloating() {
		e.floating(opFcsel.when(c), emit.SizeOf(t), dst, e.Arg(id, 2).Reg(), e.Arg(id, 3).Reg())
		return
	}
	ifTrue, ifFalse := 2, 3
	if n, ok := e.constant(e.Arg(id, ifTrue)); ok && (n == 1 || n == -1) {
		c, ifTrue, ifFalse = c.Is(false), ifFalse, ifTrue
	}
	op, x, y := opCsel, e.register(id, ifTrue, scratch), zero
	switch n, ok := e.constant(e.Arg(id, ifFalse)); {
	case ok && n == 1:
		op = opCsinc
	case ok && n == -1:
		op = opCsinv
	default:
		y = e.register(id, ifFalse, temp)
	}
	e.general(op.when(c), emit.SizeOf(t), dst, x, y)
}

func (e *generator) JumpToStubIf(c condition, stub heap.Addr) {
	e.JumpIf(c, e.Slowly(ssa.None, 0, func() { e.jumpToStub(stub) }))
}

func (e *generator) JumpByTable(table label, index reg) {
	e.addressOf(scratch, table)
	e.Load(bits32, index, emit.Indexed(scratch, index, uint8(bits32), 0))
	e.extend(true, bits64, bits32, index, index)
	e.general(opAdd, bits64, scratch, scratch, index)
	e.JumpTo(emit.In(scratch))
}

// FirstAnswer reads the table's word and the entry whole. Halves could be read out of order, and so not belong together.
func (e *generator) FirstAnswer(class reg, key regalloc.Loc, otherwise label) {
	e.Load(bits64, temp, e.Record(class, emit.ClassAnswers))
	e.general(opAnd.shifted(emit.Shr, 32), bits64, scratch, scratch, temp)
	e.general(opAdd, bits32, scratch, scratch, temp)
	e.Load(bits64, scratch, e.Record(scratch, 0))
	e.CompareInt(emit.In(scratch), key)
	e.JumpIf(emit.NotEqual, otherwise)
	e.ShiftBy(emit.Shr, bits64, scratch, 32)
}
