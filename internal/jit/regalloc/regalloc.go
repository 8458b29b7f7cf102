// Package regalloc assigns registers and frame slots, for any processor that a [Machine] describes.
//
// It is a second-chance linear scan: one walk over the blocks in order, knowing at each point what every register
// holds. A value's range is split wherever its register is needed for something that will be used sooner, and it gets
// a register again at its next use. A value is stored only when it leaves its register, so a rare path pays for its
// own spills. At the top of a loop, what the loop uses is brought into registers and what it does not is put away, which
// keeps spills out of the body. Where paths meet, moves on the incoming edges make them agree.
//
// Invariants:
//   - A live value is in a register, in its own slot, or in both. A register is dirty if the slot is not up to date.
//   - Constants are never allocated. One that must be in a register is put there just before its use.
//   - Calls preserve no register.
package regalloc

import (
	"iter"
	"math/bits"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Reg numbers a register, general or floating.
type Reg int8

// NoReg is no register.
const NoReg Reg = -1

const maxRegs = 64

// RegSet is a set of registers.
type RegSet uint64

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) (s RegSet) {
	for _, r := range regs {
		s |= r.bit()
	}
	return s
}

// All yields the registers in ascending order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for rest := s; rest != 0 && yield(rest.lowest()); rest = rest.others() {
		}
	}
}

func (r Reg) bit() RegSet       { return 1 << (uint(r) % maxRegs) }
func (s RegSet) has(r Reg) bool { return r != NoReg && s&r.bit() != 0 }
func (s RegSet) lowest() Reg    { return Reg(bits.TrailingZeros64(uint64(s))) }
func (s RegSet) highest() Reg   { return Reg(bits.Len64(uint64(s)) - 1) }
func (s RegSet) count() int     { return bits.OnesCount64(uint64(s)) }
func (s RegSet) others() RegSet { return s & (s - 1) }

// Bank is one kind of register.
type Bank struct {
	Allocatable RegSet
	// Arguments holds argument i of a call, if that is of this bank's kind. Later arguments go on the stack.
	Arguments []Reg
	Result    Reg
}

// Machine describes a processor and its calling convention.
type Machine struct {
	General, Floating Bank
	// Partners are the floating registers that hold the upper halves of vectors, and so nothing else in a function
	// that has any.
	Partners RegSet
	// Callee carries the id of the method that is called.
	Callee Reg
	// Scratch is never allocated. Moves use it to break cycles, whatever their type.
	Scratch Reg
	// Needs tells what a value other than a phi, parameter or call asks of the allocator.
	Needs func(f *ssa.Func, id ssa.ID) Needs
}

// BankFor returns the registers that hold values of a type.
func (m *Machine) BankFor(t ssa.Type) *Bank {
	if t.IsFloating() || t.IsVector() {
		return &m.Floating
	}
	return &m.General
}

// Needs is what one instruction asks of the allocator. The zero value wants every argument in a register.
type Needs struct {
	// Clobbers is destroyed by the instruction, and so holds no argument or temporary.
	Clobbers RegSet
	// Result restricts the result's register, if it is not empty.
	Result RegSet
	// Constants and Memory have bit i set if argument i may be left as a constant, or in the frame.
	Constants, Memory uint8
	// Temps is how many general registers the instruction needs for itself.
	Temps uint8
	// EarlyResult keeps the result out of the arguments' registers.
	EarlyResult bool
}

// LocKind says what a Loc is.
type LocKind uint8

// The kinds of location.
const (
	Nowhere  LocKind = iota
	Register         // Index is a Reg
	Frame            // Index counts words from the stack pointer
	Constant         // Index is an ssa.ID
	slotOf           // Index is an ssa.ID whose slot has yet to be chosen
)

// Loc is where an operand is.
type Loc struct {
	Kind  LocKind
	Index int32
}

// In returns the location of a register.
func In(r Reg) Loc { return Loc{Register, int32(r)} }

// Reg returns the register of a location that is one.
func (l Loc) Reg() Reg { return Reg(l.Index) }

// Move copies a value.
type Move struct {
	To, From Loc
	Type     ssa.Type
}

type span struct{ start, end int32 }

// Step is what was decided for one instruction.
type Step struct {
	Result Reg
	Temps  [2]Reg

	refRegs  RegSet
	moves    span // in Allocator.moves
	state    span // in Allocator.snapshots, as is refSlots
	refSlots span
}

// Allocator allocates one function after another, and holds the outcome for the latest.
type Allocator struct {
	Machine *Machine
	// FrameWords is the size of the frame, without the return address.
	FrameWords int32

	f         *ssa.Func
	reserved  RegSet // what this function may not use
	steps     []Step // by value
	operands  []Loc  // parallel to f.Operands
	moves     []Move
	snapshots []Loc

	liveness
	walk
	pending  []Move // a parallel move that is being put together
	spilled  bitSet // the values that need a slot
	slotEnds []int32
	offsets  []int32
}

// Allocate decides where the values of f live. f must have been analysed, and hold no copies.
func (a *Allocator) Allocate(f *ssa.Func) {
	a.f, a.FrameWords, a.reserved = f, 0, 0
	if a.Machine.Partners != 0 && f.HasVectors() {
		a.reserved = a.Machine.Partners
	}
	a.steps = ssa.Refill(a.steps, len(f.Values))
	a.operands = ssa.Refill(a.operands, len(f.Operands))
	a.moves, a.snapshots = a.moves[:0], a.snapshots[:0]
	a.analyze()
	a.spilled = ssa.Refill(a.spilled, a.words)
	a.scan()
	a.resolveEdges()
	a.assignSlots()
}

// Step returns the registers of an instruction.
func (a *Allocator) Step(id ssa.ID) *Step { return &a.steps[id] }

// MovesBefore returns the moves to make, in order, before an instruction.
func (a *Allocator) MovesBefore(id ssa.ID) []Move {
	s := a.steps[id].moves
	return a.moves[s.start:s.end]
}

// Operands returns where an instruction finds its arguments.
func (a *Allocator) Operands(id ssa.ID) []Loc {
	s := a.f.Value(id).Args
	return a.operands[s.Start : s.Start+s.Len]
}
