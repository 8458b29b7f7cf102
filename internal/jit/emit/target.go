// Package emit turns allocated SSA into machine code, and writes the stubs, for any [Target].
//
// What is the same on every processor is here: the order of blocks, slow paths, sites, moves, switches, allocation,
// type tests, locks, counters and the way to Go and back. It is written for an [Assembler], which each target supplies.
// Arithmetic, comparisons, memory accesses and vectors are left to the target's [Generator].
//
// A method's code is its prologue, its warm blocks, its cold blocks, the slow paths of single instructions, and then
// its constants. It holds no absolute address.
package emit

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Target is a processor to generate code for, which need not be the one that runs the compiler.
type Target interface {
	Linker
	// NewWriter returns an empty writer.
	NewWriter() *Writer
	// NewGenerator returns the generator for an emitter, and the writer that they share.
	NewGenerator(e *Emitter) (Generator, *Writer)
	// Supports reports whether there is code for an operation that not every processor has an instruction for.
	Supports(op ssa.Op) bool
	// Vectors says what loops can be vectorised with.
	Vectors() ssa.VectorUnit

	// CanRun reports whether this processor has the optional instructions that a routine needs.
	CanRun(r abi.Routine, routines *Routines) bool
	// Routine returns the code of a routine's version for a kind, in whole cache lines.
	Routine(r abi.Routine, kind classfile.Kind) []byte

	// Describe spells the instruction that text starts with, which is at an offset in its method.
	Describe(text []byte, offset int) (line string, size int)
}

// Linker fits code to its address.
type Linker interface {
	// Link completes the relocations of code that will run at an address. It may append up to LinkSpace bytes.
	Link(text []byte, address heap.Addr, relocations []code.Relocation, stubs *abi.Stubs) []byte
	LinkSpace(relocations []code.Relocation) int
	// Divert overwrites the instruction at an offset in linked code with a call of stubs.Invalidated.
	Divert(text []byte, address heap.Addr, offset uint32, stubs *abi.Stubs)
	// CallSize returns the size of that call. Sites are at least that far apart, and from the end.
	CallSize() int
}

// Generator selects the instructions for the values that processors go about differently.
type Generator interface {
	// Value emits arithmetic, a selection, an access, a fence or an operation on vectors.
	Value(id ssa.ID)
	// Branch jumps if the test of a branch or guard has the given outcome.
	Branch(id ssa.ID, outcome bool, target Label)
	// LoadVector moves a vector of a size in bytes from a register or memory, and StoreVector to memory.
	LoadVector(size int, dst Reg, src Operand)
	StoreVector(size int, dst Operand, src Reg)
	// JumpByTable jumps to the table plus the 32-bit distance that is its entry at index, which it destroys.
	JumpByTable(table Label, index Reg)
	// JumpToStubIf leaves the method, whose return address is as the call left it.
	JumpToStubIf(c Condition, stub heap.Addr)
	// FirstAnswer replaces the vm.AnswerHash in the scratch register with the answer that a class has there, or jumps
	// if that is for another key.
	FirstAnswer(class Reg, key regalloc.Loc, otherwise Label)
}

// Convention says what a target's registers are for.
type Convention struct {
	regalloc.Machine
	// These are never allocated. They hold the Java stack pointer, the thread's vm.Context, the platform.Goroutine and
	// the base of the address space.
	Stack, Context, Goroutine, Space Reg
	// FloatScratch is not allocated either.
	FloatScratch Reg
	// Callback is where platform.Enter puts the address by which to call Go.
	Callback Reg
	// Spare are allocatable, and hold none of the first five arguments or the callee.
	Spare [5]Reg
	// CallPushes is how many bytes a call instruction puts on the Java stack.
	CallPushes int32
	// LongDisplacements says that any displacement fits in an instruction.
	LongDisplacements bool
}
