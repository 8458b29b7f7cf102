package emit

import (
	"encoding/binary"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Arg returns where a value finds its argument i.
func (e *Emitter) Arg(id ssa.ID, i int) regalloc.Loc { return e.alloc.Operands(id)[i] }

// Result returns the register for a value.
func (e *Emitter) Result(id ssa.ID) Reg { return e.alloc.Step(id).Result }

// SmallConstant returns the value of an operand that can be an immediate.
func (e *Emitter) SmallConstant(l regalloc.Loc) (int32, bool) {
	if l.Kind != regalloc.Constant {
		return 0, false
	}
	bits, ok := e.Func.ConstantBits(ssa.ID(l.Index))
	return int32(bits), ok && bits == int64(int32(bits))
}

// Operand returns a way to read a location. A constant is read from memory.
func (e *Emitter) Operand(l regalloc.Loc) Operand {
	switch l.Kind {
	case regalloc.Register:
		return In(l.Reg())
	case regalloc.Frame:
		return At(e.Stack, l.Index*code.WordSize)
	}
	v := e.Func.Value(ssa.ID(l.Index))
	if v.Op == ssa.Object {
		return At(e.Space, int32(v.Aux))
	}
	return e.Literal(v.Aux)
}

// Literal returns sixteen readable bytes that start with the given eight.
func (e *Emitter) Literal(bits int64) Operand {
	i := slices.IndexFunc(e.literals, func(l literal) bool { return l.bits == bits })
	if i < 0 {
		i, e.literals = len(e.literals), append(e.literals, literal{bits, e.NewLabel()})
	}
	return AtLabel(e.literals[i].label)
}

// LaneConstants returns the label of the data of a LaneSteps or LanePowers.
func (e *Emitter) LaneConstants(id ssa.ID) Label {
	return e.addSlowPath(id, 0, func(e *Emitter, id ssa.ID) {
		v := e.Func.Value(id)
		for i := range v.Type.VectorSize() / v.Kind.Size() {
			e.Bytes(binary.LittleEndian.AppendUint64(nil, uint64(v.Lane(i)))[:v.Kind.Size()]...)
		}
	})
}

func (e *Emitter) emitLiterals() {
	if len(e.literals) == 0 {
		return
	}
	e.Align(8)
	for _, l := range e.literals {
		e.Bind(l.label)
		e.Int64(l.bits)
	}
	e.Int64(0)
}

// Move copies a value without changing the flags or the general scratch register.
func (e *Emitter) Move(t ssa.Type, to, from regalloc.Loc) {
	s := SizeOf(t)
	bits, isConstant := int64(0), false
	if from.Kind == regalloc.Constant {
		bits, isConstant = e.Func.ConstantBits(ssa.ID(from.Index))
	}
	switch {
	case to == from:
	case t.IsVector():
		e.moveVector(t.VectorSize(), to, from)
	case to.Kind == regalloc.Register && isConstant && (bits == 0 || !e.IsFloating(to)):
		e.LoadImmediate(s, to.Reg(), bits)
	case to.Kind == regalloc.Register:
		e.Load(s, to.Reg(), e.Operand(from))
	case from.Kind == regalloc.Register:
		e.Store(s, e.Operand(to), from.Reg())
	case isConstant && bits == int64(int32(bits)):
		e.StoreImmediate(s, e.Operand(to), int32(bits))
	default:
		e.Move(t, regalloc.In(e.FloatScratch), from)
		e.Move(t, to, regalloc.In(e.FloatScratch))
	}
}

// moveVector lets the space below the stack stand in for the general scratch register, which breaks cycles of moves.
func (e *Emitter) moveVector(size int, to, from regalloc.Loc) {
	place := func(l regalloc.Loc) Operand {
		if l == regalloc.In(e.Scratch) {
			return At(e.Stack, -ssa.MaxVectorSize)
		}
		return e.Operand(l)
	}
	switch {
	case e.IsFloating(to):
		e.generator.LoadVector(size, to.Reg(), place(from))
	case e.IsFloating(from):
		e.generator.StoreVector(size, place(to), from.Reg())
	default:
		e.generator.LoadVector(size, e.FloatScratch, place(from))
		e.generator.StoreVector(size, place(to), e.FloatScratch)
	}
}

// IsFloating reports whether a location is a floating register. Those are numbered after the general ones.
func (c *Convention) IsFloating(l regalloc.Loc) bool {
	return l.Kind == regalloc.Register && l.Reg() >= c.Floating.Result
}

// Address returns the memory that an access touches, perhaps by way of the scratch register.
func (e *Emitter) Address(id ssa.ID) Operand {
	v, base, index := e.Func.Value(id), e.Arg(id, 0), regalloc.NoReg
	baseType, disp := e.Func.TypeOf(e.Func.Arg(id, 0)), int32(v.Aux)
	if l := e.Arg(id, 1); l.Kind == regalloc.Register {
		index = l.Reg()
	}
	var scale uint8
	if baseType == ssa.Ref {
		scale = heap.RefShift
	}
	if base.Kind != regalloc.Register {
		n, _ := e.SmallConstant(base)
		return Indexed(e.Space, index, v.Shift, n<<scale+disp)
	}
	switch {
	case baseType == ssa.Long:
		return Indexed(base.Reg(), index, v.Shift, disp)
	case index == regalloc.NoReg && v.Flags&ssa.RawIfNull == 0:
		return Indexed(e.Space, base.Reg(), scale, disp)
	}
	e.LoadAddress(Bits64, e.Scratch, Indexed(e.Space, base.Reg(), scale, 0))
	if v.Flags&ssa.RawIfNull != 0 {
		e.Test(Bits32, base.Reg())
		e.MoveIf(Equal, Bits64, e.Scratch, In(base.Reg()))
	}
	return Indexed(e.Scratch, index, v.Shift, disp)
}

type literal struct {
	bits  int64
	label Label
}
