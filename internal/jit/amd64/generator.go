package amd64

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
	case v.Op == ssa.Select:
		e.choose(id)
	case v.Op.IsAccess():
		e.access(id)
	case v.Op == ssa.EndVectors:
		e.vzeroupper()
	case v.Op == ssa.Fence:
		if v.Aux == ssa.OrdersAll {
			e.fence()
		}
	case v.Type.IsFloating() || e.Func.TypeOf(e.Func.Arg(id, 0)).IsFloating():
		e.floating(id)
	default:
		e.integer(id)
	}
}

func (e *generator) Branch(id ssa.ID, outcome bool, target label) {
	e.JumpIf(e.compare(id).Is(outcome), target)
}

func (e *generator) JumpToStubIf(c condition, stub heap.Addr) { e.far(stub, 0x0F, 0x80|byte(c)) }

func (e *generator) JumpByTable(table label, index reg) {
	e.LoadAddress(bits64, scratch, emit.AtLabel(table))
	e.encode(bits64, opMovsxd, index, indexed(scratch, index, 2, 0))
	e.Apply(add, bits64, scratch, in(index))
	e.JumpTo(in(scratch))
}

// FirstAnswer relies on loads keeping their order. Tables only grow, so a mask that is read before the address never
// leads outside.
func (e *generator) FirstAnswer(class reg, key regalloc.Loc, otherwise label) {
	e.Apply(and, bits32, scratch, e.Record(class, emit.ClassAnswers+4))
	e.Apply(add, bits32, scratch, e.Record(class, emit.ClassAnswers))
	e.CompareInt(e.Record(scratch, 0), key)
	e.JumpIf(notEqual, otherwise)
	e.Load(bits32, scratch, e.Record(scratch, 4))
}

func (e *generator) access(id ssa.ID) {
	v := e.Func.Value(id)
	m, s := e.Address(id), emit.SizeIn(v.Kind)
	if v.Op == ssa.Load {
		e.LoadKind(v.Kind, e.Result(id), m)
		return
	}
	data := e.Arg(id, int(v.Args.Len)-1)
	n, isConstant := e.SmallConstant(data)
	switch v.Op {
	case ssa.Store:
		switch {
		case isConstant:
			e.StoreImmediate(s, m, n)
		case e.IsFloating(data):
			e.vex(bits32, scalar(ssa.TypeFor(v.Kind), vStore), data.Reg(), unused, m)
		default:
			e.Store(s, m, data.Reg())
		}
		if v.Flags&ssa.Volatile != 0 {
			e.fence()
		}
	case ssa.CompareAndSwap:
		e.Move(v.Type, regalloc.In(rax), e.Arg(id, 2))
		e.locked(s, opCmpxchg, data.Reg(), m)
	case ssa.FetchAdd:
		e.Move(v.Type, regalloc.In(e.Result(id)), data)
		e.locked(s, opXadd, e.Result(id), m)
	default:
		e.Move(v.Type, regalloc.In(e.Result(id)), data)
		e.encode(s, opXchg, e.Result(id), m)
	}
	if e.NeedsCard(id) {
		e.dirtyCard(m)
	}
}

// dirtyCard is the write barrier for a slot that Address returned.
func (e *generator) dirtyCard(slot operand) {
	switch {
	case slot.Base == space && slot.Index == regalloc.NoReg:
		e.markCard(at(space, heap.CardTableStart+slot.Disp>>heap.CardShift))
		return
	case slot.Base == space:
		slot.Base = regalloc.NoReg
		e.LoadAddress(bits64, scratch, slot)
	default:
		e.LoadAddress(bits64, scratch, slot)
		e.Apply(sub, bits64, scratch, in(space))
	}
	e.ShiftBy(shr, bits64, scratch, heap.CardShift)
	e.markCard(e.Record(scratch, heap.CardTableStart))
}

// markCard leaves a dirty card alone. A cache line of cards covers 32 KB, so threads would otherwise fight over it
// whenever they wrote to objects of their own that lie near each other.
func (a *assembler) markCard(card operand) {
	a.TestImmediate(bits8, card, heap.DirtyCard)
	isDirty := a.SkipIf(notEqual)
	a.StoreImmediate(bits8, card, heap.DirtyCard)
	a.Land(isDirty)
}
