package emit

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Reg is a register, as the target numbers them.
type Reg = regalloc.Reg

// Assembler is an imaginary processor with two-address instructions and operands in memory. x86-64 does most of them
// in one instruction; another target may take several, and keeps registers of its own for that.
//
// Writing 32 bits to a general register clears its upper half. Only the instructions that say so touch the flags.
type Assembler interface {
	// Load and Store move between any register and an operand. Load extends with zeros.
	Load(s Size, dst Reg, src Operand)
	Store(s Size, dst Operand, src Reg)
	// LoadKind widens a value as the operand stack does.
	LoadKind(kind classfile.Kind, dst Reg, src Operand)
	// LoadImmediate can put only zero in a floating register.
	LoadImmediate(s Size, dst Reg, n int64)
	StoreImmediate(s Size, dst Operand, n int32)
	LoadAddress(s Size, dst Reg, src Operand)
	MoveIf(c Condition, s Size, dst Reg, src Operand)
	// SetIf makes dst one or zero.
	SetIf(c Condition, dst Reg)
	Push(r Reg)
	Pop(r Reg)

	// These set the flags by their result, except that Or and Xor leave them undefined.
	Apply(op Arithmetic, s Size, dst Reg, src Operand)
	ApplyImmediate(op Arithmetic, s Size, dst Operand, n int32)
	Test(s Size, r Reg)
	TestImmediate(s Size, x Operand, n int32)
	// These leave the flags undefined.
	ShiftBy(op Shift, s Size, dst Reg, count uint8)
	ShiftLeft(s Size, dst, count Reg)
	Multiply(s Size, dst Reg, src Operand)
	MultiplyBy(s Size, dst Reg, src Operand, n int32)

	// CompareAndSwap stores 32 bits if memory holds what the general result register does, and then sets Equal. That
	// register gets what memory held. Later accesses stay after it, and earlier ones before a successful one.
	CompareAndSwap(m Operand, src Reg)
	// StoreRelease stores 32 bits after all earlier accesses. StoreFenced also does so before all later ones, and
	// destroys src.
	StoreRelease(dst Operand, src Reg)
	StoreFenced(dst Operand, src Reg)
	// OrderStores keeps earlier stores before later ones.
	OrderStores()

	Jump(l Label)
	JumpIf(c Condition, l Label)
	// JumpIfCarry follows an Add.
	JumpIfCarry(l Label)
	// SkipIf jumps a short way forward, to Land.
	SkipIf(c Condition) Skip
	Land(s Skip)
	JumpTo(target Operand)
	CallTo(target Operand)
	// CallLabel calls a place that is already bound.
	CallLabel(l Label)
	CallStub(target heap.Addr)
	// SaveReturnAddress pushes the return address unless the call has, and RestoreReturnAddress undoes that.
	SaveReturnAddress()
	RestoreReturnAddress()
	Return()
	// ReturnAndPop also drops a word that the caller pushed.
	ReturnAndPop()
	Breakpoint()
	// Align pads with no-ops to a multiple of n.
	Align(n int)

	// MoveBytes copies n bytes between addresses that may overlap, and returns as a routine does. An element that is
	// aligned in both ranges is moved in one piece.
	MoveBytes(to, from, n Reg)
	// LeaveGo keeps in the abi.Gate what Go needs back, and ReturnToGo restores that.
	LeaveGo()
	ReturnToGo()

	// Finish fills in the distances to labels. If one is out of reach it fails, and the code is to be written again
	// with Buffer.Far set.
	Finish() bool
}

// Operand is a register, or memory at Base + Index<<Scale + Disp.
type Operand struct {
	Disp        int32
	Base, Index Reg // either may be absent from memory
	Scale       uint8
	Mode        Mode
}

// Mode says what an Operand is.
type Mode uint8

// The modes.
const (
	Direct Mode = iota
	Indirect
	Relative // Disp is a Label. On x86-64, no immediate may follow.
)

// In returns a register as an operand.
func In(r Reg) Operand { return Operand{Base: r, Index: regalloc.NoReg} }

// At returns the memory at an offset from a register.
func At(base Reg, disp int32) Operand { return Indexed(base, regalloc.NoReg, 0, disp) }

// Indexed returns the memory at base + index<<scale + disp.
func Indexed(base, index Reg, scale uint8, disp int32) Operand {
	return Operand{disp, base, index, scale, Indirect}
}

// AtLabel returns the memory at a place in the code.
func AtLabel(l Label) Operand { return Operand{int32(l), regalloc.NoReg, regalloc.NoReg, 0, Relative} }

// Size is that of an instruction's operands, as log2 of their bytes.
type Size uint8

// The sizes.
const (
	Bits8 Size = iota
	Bits16
	Bits32
	Bits64
)

// SizeOf returns the size of a register that holds a scalar type.
func SizeOf(t ssa.Type) Size {
	if t.IsWide() {
		return Bits64
	}
	return Bits32
}

// SizeIn returns the size of a kind in memory.
func SizeIn(kind classfile.Kind) Size { return Size(kind.SizeShift()) }

// Condition is a state of the flags. Its lowest bit negates it. Conditions, like the operations below, have the
// numbers by which x86-64 encodes them.
type Condition uint8

// The conditions. Below and Above are without signs.
const (
	Overflow Condition = iota
	NoOverflow
	Below
	AboveEq
	Equal
	NotEqual
	BelowEq
	Above
	Negative
	NotNegative
	Unordered
	Ordered
	Less
	GreaterEq
	LessEq
	Greater
)

// ConditionFor returns what says that a relation holds between integers, after they have been compared or tested.
func ConditionFor(c ssa.Cond) Condition {
	return [...]Condition{Equal, NotEqual, Less, GreaterEq, LessEq, Greater, Below, AboveEq, BelowEq, Above, Equal, NotEqual}[c]
}

// Is returns the condition for an outcome of c.
func (c Condition) Is(outcome bool) Condition {
	if outcome {
		return c
	}
	return c ^ 1
}

// Arithmetic is an operation on two integers.
type Arithmetic uint8

// The operations. Cmp subtracts only to set the flags.
const (
	Add Arithmetic = 0
	Or  Arithmetic = 1
	And Arithmetic = 4
	Sub Arithmetic = 5
	Xor Arithmetic = 6
	Cmp Arithmetic = 7
)

// ArithmeticFor returns the operation for ssa.Add, Sub, And, Or or Xor.
func ArithmeticFor(op ssa.Op) Arithmetic {
	return [...]Arithmetic{ssa.Add: Add, ssa.Sub: Sub, ssa.And: And, ssa.Or: Or, ssa.Xor: Xor}[op]
}

// Shift is an operation that moves bits.
type Shift uint8

// The shifts. Sar keeps the sign.
const (
	Rol Shift = 0
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// ShiftFor returns the shift for ssa.Shl, Shr, ShrUnsigned or RotateLeft.
func ShiftFor(op ssa.Op) Shift {
	return [...]Shift{ssa.Shl: Shl, ssa.Shr: Sar, ssa.ShrUnsigned: Shr, ssa.RotateLeft: Rol}[op]
}

// Skip is a short forward jump that is waiting for Land. Zero is none.
type Skip int
