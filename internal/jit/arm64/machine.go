// Package arm64 is the emit.Target for 64-bit Arm: it describes the processor to the register allocator, encodes
// instructions, and selects them for arithmetic and vectors. The code needs ARMv8.0 with NEON.
//
// The Java stack has a register of its own, so SP stays with the goroutine and frames need no alignment. A method
// pushes its return address, which makes its frame like that on x86-64. These registers are never allocated:
//
//	X15  a value, within one instruction of emit.Assembler    X24  the card table, less the base's own card number
//	X16  scratch, within one value's instructions             X25  the Java stack
//	X17  an address or a constant, as X15; far calls use it   X26  the thread's vm.Context
//	X18  the platform's                                       X27  the address space's base
//	X28  the goroutine, to poll and for Go's signal handler   X29  Go's frame pointer
//	X30  the return address; free once a method has saved it  V30, V31  scratch
//
// The processor is weakly ordered. access.go says what keeps to Java's memory model.
package arm64

import (
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	x0 reg = iota
	x1
	x2
	x3
	x4
	x5
	x6
	x7
	x8
	x9
	x10
	x11
	_
	_
	_
	temp
	scratch
	pointer
	_
	x19
	_
	_
	_
	_
	cards
	stack
	context
	space
	goroutine
	_
	link
	zero
	v0
	v1
	v2
	v3
	v4
	v5
	v6
	floatTemp    = v0 + 30
	floatScratch = v0 + 31
)

// span returns the registers from one up to another.
func span(from, limit reg) regalloc.RegSet { return regalloc.SetOf(limit) - regalloc.SetOf(from) }

// Target implements emit.Target.
type Target struct {
	// Portable keeps to the instructions of ARMv8.0.
	Portable bool
	// Atomics allows those of ARMv8.1, which need no loop.
	Atomics bool
}

// NewWriter implements emit.Target.
func (Target) NewWriter() *emit.Writer { return &newAssembler().Writer }

// NewGenerator implements emit.Target.
func (t Target) NewGenerator(e *emit.Emitter) (emit.Generator, *emit.Writer) {
	a := newAssembler()
	a.hasAtomics = t.Atomics
	return &generator{a, e}, &a.Writer
}

// Supports implements emit.Target.
func (Target) Supports(op ssa.Op) bool { return op != ssa.CompressBits && op != ssa.ExpandBits }

func convention() *emit.Convention {
	return &emit.Convention{
		Machine: regalloc.Machine{
			General:  regalloc.Bank{Allocatable: span(x0, temp) | span(x19, cards), Arguments: []reg{x1, x2, x3, x4, x5, x6}, Result: x0},
			Floating: regalloc.Bank{Allocatable: span(v0, floatTemp), Arguments: []reg{v0, v1, v2, v3, v4, v5}, Result: v0},
			Callee:   x0,
			Scratch:  scratch,
			Partners: span(partner(v0), floatTemp),
			Needs:    needs,
		},
		Stack: stack, Context: context, Goroutine: goroutine, Space: space, FloatScratch: floatScratch, Callback: x19,
		Spare: [...]reg{x7, x8, x9, x10, x11},
	}
}

// needs must agree with the code that is emitted for each operation.
func needs(f *ssa.Func, id ssa.ID) (n regalloc.Needs) {
	v := f.Value(id)
	switch op := v.Op; {
	case f.UsesVectors(id):
		n.EarlyResult = op == ssa.Fma
	case op.IsConditional() && v.Cond.IsTypeTest():
		return emit.TestNeeds(v)
	case op.IsConditional():
		if y := f.Arg(id, 1); !f.TypeOf(y).IsFloating() || isZero(f, y) {
			n.Constants = emit.Second
		}
		if !v.Type.IsFloating() {
			n.Constants |= emit.Third | emit.Fourth
		}
	case op.IsAccess():
		n = emit.AddressNeeds(f, id)
		if op != ssa.Load && isZero(f, f.Arg(id, 2)) {
			n.Constants |= emit.Third
		}
		n.EarlyResult = op != ssa.Load // an atomic update may have to be tried again
	case op == ssa.Rem && v.Type.IsFloating():
		n.Clobbers = regalloc.SetOf(remainderTemps()...)
	case op <= ssa.RotateLeft && !v.Type.IsFloating():
		n.Constants = emit.Second
	case op == ssa.Leaf:
		n.Clobbers = clobbersOf(abi.Routine(v.Aux))
	default:
		return emit.Needs(f, id, x0)
	}
	return n
}

func isZero(f *ssa.Func, id ssa.ID) bool {
	bits, ok := f.ConstantBits(id)
	return ok && bits == 0
}
