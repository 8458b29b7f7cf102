// Package amd64 is the emit.Target for x86-64: it describes the processor to the register allocator, encodes
// instructions, and selects them for arithmetic and vectors. The code needs x86-64-v3 (AVX2 and BMI2).
//
// Five general registers are reserved, and one floating:
//
//	RSP  the Java stack            R13  the thread's vm.Context    R11    scratch, within one value's instructions
//	R14  the goroutine, to poll    R15  the address space's base   XMM15  scratch
package amd64

import (
	"encoding/binary"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	rax reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	scratch
	r12
	context
	goroutine
	space
	xmm0
	xmm1
	xmm2
	xmm3
	xmm4
	xmm5
	floatScratch = xmm0 + 15
)

// Target implements emit.Target.
type Target struct {
	// Portable keeps to the instructions of every processor that can run generated code.
	Portable bool
	// AVX512 allows vectors of that size.
	AVX512 bool
}

// NewWriter implements emit.Target.
func (Target) NewWriter() *emit.Writer { return &newAssembler().Writer }

// NewGenerator implements emit.Target.
func (Target) NewGenerator(e *emit.Emitter) (emit.Generator, *emit.Writer) {
	a := newAssembler()
	return &generator{a, e}, &a.Writer
}

// Supports implements emit.Target.
func (Target) Supports(ssa.Op) bool { return true }

// Vectors implements emit.Target.
func (t Target) Vectors() ssa.VectorUnit { return Vectors{t.AVX512} }

func convention() *emit.Convention {
	return &emit.Convention{
		Machine: regalloc.Machine{
			General: regalloc.Bank{
				Allocatable: regalloc.SetOf(rax, rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r12),
				Arguments:   []reg{rsi, rdx, rcx, r8, r9, rdi},
				Result:      rax,
			},
			Floating: regalloc.Bank{
				Allocatable: regalloc.SetOf(floatScratch) - regalloc.SetOf(xmm0),
				Arguments:   []reg{xmm0, xmm1, xmm2, xmm3, xmm4, xmm5},
				Result:      xmm0,
			},
			Callee:  rax,
			Scratch: scratch,
			Needs:   needs,
		},
		Stack: rsp, Context: context, Goroutine: goroutine, Space: space, FloatScratch: floatScratch, Callback: rbx,
		Spare: [...]reg{rbx, rdi, r10, r12, rbp}, CallPushes: code.WordSize, LongDisplacements: true,
	}
}

const first, second, third, fourth = emit.First, emit.Second, emit.Third, emit.Fourth

// needs must agree with the code that is emitted for each operation.
func needs(f *ssa.Func, id ssa.ID) (n regalloc.Needs) {
	v := f.Value(id)
	switch op := v.Op; {
	case f.UsesVectors(id):
		n.EarlyResult = op == ssa.Fma
	case op == ssa.Select && v.Type.IsFloating():
	case op.IsConditional():
		return conditionalNeeds(f, id)
	case op.IsAccess():
		return accessNeeds(f, id)
	case op == ssa.Rem && v.Type.IsFloating():
		n.Clobbers = regalloc.SetOf(rax)
	case v.Type.IsFloating() && op <= ssa.Div:
		n.Constants, n.Memory = second, second
	case op == ssa.Div:
		n.Clobbers, n.Result = regalloc.SetOf(rax, rdx), regalloc.SetOf(rax)
	case op == ssa.Rem:
		n.Clobbers, n.Result = regalloc.SetOf(rax, rdx), regalloc.SetOf(rdx)
	case op == ssa.MulHigh, op == ssa.MulHighUnsigned:
		n.Clobbers, n.Result, n.Constants = regalloc.SetOf(rax, rdx), regalloc.SetOf(rdx), second
	case op <= ssa.Xor:
		n.Constants, n.Memory = second, second
	case op <= ssa.RotateLeft:
		n.Constants = second
	case op == ssa.Fma:
		n.Constants, n.Memory = second|third, second|third
	case op == ssa.Leaf:
		n.Clobbers = clobbersOf(abi.Routine(v.Aux))
	default:
		return emit.Needs(f, id, rax)
	}
	return n
}

func conditionalNeeds(f *ssa.Func, id ssa.ID) (n regalloc.Needs) {
	v := f.Value(id)
	n.Constants, n.Memory = second|third|fourth, third|fourth
	switch {
	case v.Cond.IsTypeTest():
		return emit.TestNeeds(v)
	case f.TypeOf(f.Arg(id, 0)).IsFloating():
	case f.IsConstant(f.Arg(id, 1)):
		n.Memory |= first
	default:
		n.Memory |= second
	}
	return n
}

func accessNeeds(f *ssa.Func, id ssa.ID) regalloc.Needs {
	v, n := f.Value(id), emit.AddressNeeds(f, id)
	switch v.Op {
	case ssa.Store:
		if bits, ok := f.ConstantBits(f.Arg(id, 2)); ok && fitsInt32(bits) {
			n.Constants |= third
		}
	case ssa.CompareAndSwap:
		n.Clobbers, n.Result = regalloc.SetOf(rax), regalloc.SetOf(rax)
		n.Constants |= third
	case ssa.FetchAdd, ssa.Swap:
		n.Constants, n.EarlyResult = n.Constants|third, true
	}
	return n
}

// Link implements emit.Linker.
func (Target) Link(text []byte, address heap.Addr, relocations []code.Relocation, _ *abi.Stubs) []byte {
	for _, r := range relocations {
		binary.LittleEndian.PutUint32(text[r.Offset:], uint32(r.Target)-(uint32(address)+r.Offset+4))
	}
	return text
}

// LinkSpace implements emit.Linker: a call reaches all code.
func (Target) LinkSpace([]code.Relocation) int { return 0 }

// CallSize implements emit.Linker.
func (Target) CallSize() int { return 5 }

// Divert implements emit.Linker.
func (t Target) Divert(text []byte, address heap.Addr, offset uint32, stubs *abi.Stubs) {
	text[offset] = 0xE8
	t.Link(text, address, []code.Relocation{{Offset: offset + 1, Target: stubs.Invalidated}}, stubs)
}
