package arm64

import (
	"encoding/binary"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// A conditional jump, or a load from a label, reaches 1 MB. A method that is too big for that is written again with
// Far set, and then skips over plain jumps. Those and calls reach 128 MB, which is half of the code cache. A method
// that is further than that from the stubs gets veneers when it is linked, by which it calls them.

const (
	shortReach, longReach = 1 << 20, 1 << 27
	veneerSize            = 3 * instructionSize
)

func (a *assembler) Jump(l label) {
	a.Refer(l)
	a.word(opB)
}

func (a *assembler) JumpIf(c condition, l label) {
	a.branch(opBcond|codeOf(c), opBcond|codeOf(c.Is(false)), l)
}

// JumpIfCarry relies on the carry being set where a subtraction would not borrow.
func (a *assembler) JumpIfCarry(l label) { a.JumpIf(emit.AboveEq, l) }

// jumpIfZero jumps if a register's being zero has the given outcome. It leaves the flags alone.
func (a *assembler) jumpIfZero(s size, r reg, outcome bool, l label) {
	taken, other := opCbz, opCbnz
	if !outcome {
		taken, other = other, taken
	}
	operands := isWide(s)<<31 | number(r)
	a.branch(taken|operands, other|operands, l)
}

// branch takes a conditional jump and its opposite.
func (a *assembler) branch(taken, other opcode, l label) {
	if !a.Far {
		a.Refer(l)
		a.word(taken)
		return
	}
	a.word(other | shortDistance(2*instructionSize))
	a.Jump(l)
}

// repeatUnlessZero ends the loop round an exclusive store. It is always one instruction, which the handler of faults
// counts on.
func (a *assembler) repeatUnlessZero(status reg, again label) {
	a.Refer(again)
	a.word(opCbnz | number(status))
}

func (a *assembler) SkipIf(c condition) emit.Skip { return a.skip(opBcond | codeOf(c)) }

func (a *assembler) skip(jump opcode) emit.Skip {
	a.word(jump)
	return emit.Skip(len(a.Code))
}

func (a *assembler) Land(s emit.Skip) {
	at := int(s) - instructionSize
	a.Joined = len(a.Code)
	complete(a.Code[at:], shortDistance(int32(len(a.Code)-at)))
}

func (a *assembler) JumpTo(target operand) {
	a.registers(opBr, none, a.inRegister(bits64, target), none)
}

func (a *assembler) CallTo(target operand) {
	a.registers(opBlr, none, a.inRegister(bits64, target), none)
}

func (a *assembler) CallLabel(l label) {
	a.Refer(l)
	a.word(opBl)
}

func (a *assembler) CallStub(target heap.Addr) {
	a.Relocate(target)
	a.word(opBl)
}

func (a *assembler) jumpToStub(target heap.Addr) {
	a.Relocate(target)
	a.word(opB)
}

// addressOf finds a label that is yet to be bound, if the code is Far, and otherwise any.
func (a *assembler) addressOf(dst reg, l label) {
	a.Refer(l)
	a.word(opAdr | number(dst))
	if a.Far {
		a.withConstant(opAdd, bits64, dst, dst, 0) // Finish fills in the upper twelve bits, and then the lower
		a.withConstant(opAdd, bits64, dst, dst, 0)
	}
}

func shortDistance(d int32) opcode { return opcode(d/instructionSize) & (1<<19 - 1) << 5 }
func longDistance(d int32) opcode  { return opcode(d/instructionSize) & (1<<26 - 1) }

func instructionAt(text []byte) opcode { return opcode(binary.LittleEndian.Uint32(text)) }

// complete sets some bits of the instruction that text starts with.
func complete(text []byte, field opcode) {
	binary.LittleEndian.PutUint32(text, uint32(instructionAt(text)|field))
}

func (a *assembler) Finish() bool {
	const twoImmediates = 1 << 24
	for _, f := range a.Fixups {
		text, d := a.Code[f.Offset:], a.Place(f.Target)-f.Offset
		switch op := instructionAt(text); {
		case op == opB || op == opBl:
			complete(text, longDistance(d))
		case op&^31 == opAdr && a.Far && 0 <= d && d < twoImmediates:
			complete(text[instructionSize:], 1<<22|opcode(d>>12)<<10)
			complete(text[2*instructionSize:], opcode(d&0xFFF)<<10)
		case -shortReach <= d && d < shortReach:
			complete(text, shortDistance(d))
		default:
			return false
		}
	}
	return true
}

// isNearStubs reports whether a call from anywhere in some code reaches every stub and routine. They lie before it.
func isNearStubs(text []byte, address heap.Addr) bool {
	return int(address-heap.CodeStart)+len(text) <= longReach
}

// Link implements emit.Linker. The last veneer, if there are any, is the one that Divert needs.
func (Target) Link(text []byte, address heap.Addr, relocations []code.Relocation, stubs *abi.Stubs) []byte {
	if isNearStubs(text, address) {
		for _, r := range relocations {
			complete(text[r.Offset:], longDistance(int32(r.Target-address)-int32(r.Offset)))
		}
		return text
	}
	var targets []heap.Addr
	for _, r := range relocations {
		i := slices.Index(targets, r.Target)
		if i < 0 {
			i, targets = len(targets), append(targets, r.Target)
		}
		complete(text[r.Offset:], longDistance(int32(len(text)+i*veneerSize)-int32(r.Offset)))
	}
	a := assembler{Writer: emit.Writer{Buffer: emit.Buffer{Code: text}}}
	for _, target := range append(targets, stubs.Invalidated) {
		const pageShift = 12 // the address space starts at a page
		pages := opcode(target>>pageShift - (address+heap.Addr(a.Offset()))>>pageShift)
		a.word(opAdrp | pages&3<<29 | pages>>2&(1<<19-1)<<5 | number(pointer))
		a.withConstant(opAdd, bits64, pointer, pointer, int64(target%(1<<pageShift)))
		a.JumpTo(emit.In(pointer))
	}
	return a.Code
}

// LinkSpace implements emit.Linker.
func (Target) LinkSpace(relocations []code.Relocation) int {
	return (len(relocations) + 1) * veneerSize
}

// CallSize implements emit.Linker.
func (Target) CallSize() int { return instructionSize }

// Divert implements emit.Linker.
func (Target) Divert(text []byte, address heap.Addr, offset uint32, stubs *abi.Stubs) {
	target := int32(len(text) - veneerSize)
	if isNearStubs(text, address) {
		target = int32(stubs.Invalidated - address)
	}
	binary.LittleEndian.PutUint32(text[offset:], uint32(opBl|longDistance(target-int32(offset))))
}
