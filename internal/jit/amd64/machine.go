// Package amd64 generates x86-64 code: it describes the processor to the register allocator, turns allocated SSA into
// instructions, and writes the stubs. The code needs x86-64-v3 (AVX2 and BMI2).
//
// Five general registers are reserved, and one floating:
//
//	RSP  the Java stack            R13  the thread's vm.Context    R11    scratch, within one value's instructions
//	R14  the goroutine, to poll    R15  the address space's base   XMM15  scratch
//
// A method's code is its prologue, its warm blocks, its cold blocks, the slow paths of single instructions, and then
// its constants. It holds no absolute address.
package amd64

import (
	"encoding/binary"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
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

// Machine describes the processor to the register allocator.
func Machine() *regalloc.Machine {
	return &regalloc.Machine{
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
	}
}

const (
	first, second, third, fourth = 1, 2, 4, 8
	anyArgument                  = 0xFF
)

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
	case op == ssa.Dispatch:
		n.Constants = second
	case op == ssa.New, op == ssa.NewArray:
		n.Constants, n.EarlyResult = anyArgument, true
	case op == ssa.Leaf:
		n.Clobbers = clobbersOf(abi.Routine(v.Aux))
	case op == ssa.Lock:
		n.Clobbers = regalloc.SetOf(rax)
	case op == ssa.Switch:
		n.Temps = 1
	case op == ssa.Return, op == ssa.KeepAlive:
		n.Constants, n.Memory = first, first
	}
	return n
}

func conditionalNeeds(f *ssa.Func, id ssa.ID) (n regalloc.Needs) {
	v := f.Value(id)
	n.Constants, n.Memory = second|third|fourth, third|fourth
	switch {
	case v.Cond.IsTypeTest():
		if v.Aux == ssa.TestByAnswer {
			n.Temps = 1
		}
	case f.TypeOf(f.Arg(id, 0)).IsFloating():
	case f.IsConstant(f.Arg(id, 1)):
		n.Memory |= first
	default:
		n.Memory |= second
	}
	return n
}

func accessNeeds(f *ssa.Func, id ssa.ID) (n regalloc.Needs) {
	v, base := f.Value(id), f.Value(f.Arg(id, 0))
	if base.Op == ssa.Const && base.Type != ssa.Long && v.Flags&ssa.RawIfNull == 0 {
		n.Constants = first
	}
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

// Link completes the relocations of code that will run at the given address.
func Link(text []byte, address heap.Addr, relocations []code.Relocation) {
	for _, r := range relocations {
		binary.LittleEndian.PutUint32(text[r.Offset:], uint32(r.Target)-(uint32(address)+r.Offset+4))
	}
}

// PatchSize is the size of the call that PatchCall writes. Sites are at least that far apart, and from the end.
const PatchSize = 5

// PatchCall overwrites the start of text, which runs at the given address, with a call of target.
func PatchCall(text []byte, address, target heap.Addr) {
	text[0] = 0xE8
	Link(text, address, []code.Relocation{{Offset: 1, Target: target}})
}

// The offsets of what generated code reads.
const (
	bufferTop  = int32(unsafe.Offsetof(vm.Context{}.Buffer) + unsafe.Offsetof(heap.Buffer{}.Top))
	bufferEnd  = int32(unsafe.Offsetof(vm.Context{}.Buffer) + unsafe.Offsetof(heap.Buffer{}.End))
	stackLimit = int32(unsafe.Offsetof(vm.Context{}.StackLimit))
	lockID     = int32(unsafe.Offsetof(vm.Context{}.LockID))

	classAnswers      = int32(unsafe.Offsetof(vm.ClassRecord{}.Answers))
	classDisplay      = int32(unsafe.Offsetof(vm.ClassRecord{}.Display))
	classDisplayIndex = int32(unsafe.Offsetof(vm.ClassRecord{}.DisplayIndex))
	classElement      = int32(unsafe.Offsetof(vm.ClassRecord{}.ElementID))
	shapeKind         = int32(unsafe.Offsetof(heap.Shape{}.Kind))
	shapeElementShift = int32(unsafe.Offsetof(heap.Shape{}.ElementShift))
	methodEntry       = int32(unsafe.Offsetof(vm.MethodRecord{}.Entry))

	monitorOwner      = int32(unsafe.Offsetof(vm.MonitorRecord{}.Owner))
	monitorDepth      = int32(unsafe.Offsetof(vm.MonitorRecord{}.Depth))
	monitorContenders = int32(unsafe.Offsetof(vm.MonitorRecord{}.Contenders))
)

func stackGuard() operand { return at(goroutine, platform.StackGuardOffset) }

func gate(offset uintptr) operand { return at(context, int32(abi.GateOffset+offset)) }

// field is at an offset in the object that a register refers to.
func field(object reg, offset int32) operand { return indexed(space, object, heap.RefShift, offset) }

// record is at an offset from the Addr in a register.
func record(addr reg, offset int32) operand { return indexed(space, addr, 0, offset) }

func mask(w heap.LockWord) int32 { return int32(w) }
