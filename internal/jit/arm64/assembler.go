package arm64

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// assembler encodes instructions. Its exported methods are those of emit.Assembler, and may change the temp and pointer
// registers.
type assembler struct {
	emit.Writer
	hasAtomics bool
}

func newAssembler() *assembler {
	a := new(assembler)
	a.Start(convention(), a)
	return a
}

func (a *assembler) Load(s size, dst reg, src operand) {
	switch {
	case src.Mode == emit.Direct:
		a.copy(s, dst, src.Base)
	case src.Mode == emit.Relative && s >= bits32 && !a.Far:
		a.Refer(label(src.Disp))
		a.word(opLiteral | opcode(s-bits32)<<30 | sized(0, bits8, dst) | number(dst))
	default:
		a.transfer(opLdr, s, dst, src)
	}
}

func (a *assembler) Store(s size, dst operand, src reg) {
	if dst.Mode == emit.Direct {
		a.copy(s, dst.Base, src)
	} else {
		a.transfer(opStr, s, src, dst)
	}
}

// copy moves between any two registers.
func (a *assembler) copy(s size, dst, src reg) {
	switch {
	case s == bits128:
		a.registers(vOrr, dst, src, src)
	case isFloating(dst) && isFloating(src):
		a.floating(opFmov, s, dst, src, none)
	case isFloating(dst):
		a.across(opFmovFromBits, s, s, dst, src)
	case isFloating(src):
		a.across(opFmovToBits, s, s, dst, src)
	case s < bits32:
		a.extend(false, bits32, s, dst, src)
	default:
		a.general(opOrr, s, dst, zero, src)
	}
}

func isSigned(kind classfile.Kind) bool { return kind == classfile.Byte || kind == classfile.Short }

func (a *assembler) LoadKind(kind classfile.Kind, dst reg, src operand) {
	switch s := emit.SizeIn(kind); {
	case !isSigned(kind):
		a.Load(s, dst, src)
	case src.Mode == emit.Direct:
		a.extend(true, bits32, s, dst, src.Base)
	default:
		a.transfer(opLdrs, s, dst, src)
	}
}

// LoadImmediate sets sixteen bits at a time, starting from all zeros or all ones, unless the constant is a bit mask.
func (a *assembler) LoadImmediate(s size, dst reg, n int64) {
	if isFloating(dst) {
		a.copy(bits64, dst, zero)
		return
	}
	if s != bits64 || n == int64(uint32(n)) {
		s, n = bits32, int64(uint32(n))
	}
	parts, zeros, ones := 1<<(s-bits16), 0, 0
	part := func(i int) opcode { return opcode(uint16(n >> (16 * i))) }
	for i := range parts {
		switch part(i) {
		case 0:
			zeros++
		case 0xFFFF:
			ones++
		}
	}
	if or, ok := immediateForm(opOrr, s, n); ok && max(zeros, ones) < parts-1 {
		a.general(or, s, dst, zero, none)
		return
	}
	op, filler := opMovz, opcode(0)
	if ones > zeros {
		op, filler = opMovn, 0xFFFF
	}
	for i := range parts {
		switch {
		case part(i) != filler && op == opMovk:
			a.general(op|opcode(i)<<21|part(i)<<5, s, dst, none, none)
		case part(i) != filler || i == 0 && max(zeros, ones) == parts:
			a.general(op|opcode(i)<<21|(part(i)^filler)<<5, s, dst, none, none)
			op = opMovk
		}
	}
}

func (a *assembler) StoreImmediate(s size, dst operand, n int32) {
	src := zero
	if n != 0 {
		src = temp
		a.LoadImmediate(s, src, int64(n))
	}
	a.Store(s, dst, src)
}

func (a *assembler) LoadAddress(s size, dst reg, src operand) {
	const low, twoImmediates = 0xFFF, 1 << 24
	base, disp := src.Base, int64(src.Disp)
	if src.Mode == emit.Relative {
		a.addressOf(dst, label(src.Disp))
		return
	}
	if base == regalloc.NoReg {
		base = zero
	}
	if disp <= -twoImmediates || disp >= twoImmediates {
		a.LoadImmediate(s, pointer, disp)
		if src.Index != regalloc.NoReg {
			a.general(opAdd.shifted(emit.Shl, src.Scale), s, pointer, pointer, src.Index)
		}
		a.general(opAdd, s, dst, base, pointer)
		return
	}
	if src.Index != regalloc.NoReg {
		a.general(opAdd.shifted(emit.Shl, src.Scale), s, dst, base, src.Index)
		base = dst
	}
	for _, part := range [...]int64{disp - disp%(low+1), disp % (low + 1)} {
		if part != 0 {
			a.withConstant(opAdd, s, dst, base, part)
			base = dst
		}
	}
	if disp == 0 && src.Index == regalloc.NoReg {
		a.copy(s, dst, base)
	}
}

// inRegister returns the register that an operand is, or loads it into temp.
func (a *assembler) inRegister(s size, x operand) reg {
	if x.Mode == emit.Direct {
		return x.Base
	}
	a.Load(s, temp, x)
	return temp
}

func (a *assembler) MoveIf(c condition, s size, dst reg, src operand) {
	a.general(opCsel.when(c), s, dst, a.inRegister(s, src), dst)
}

func (a *assembler) SetIf(c condition, dst reg) {
	a.general(opCsinc.when(c.Is(false)), bits32, dst, zero, zero)
}

func (a *assembler) Push(r reg) { a.stepThenTransfer(opStr, bits64, r, stack, -code.WordSize) }
func (a *assembler) Pop(r reg)  { a.transferThenStep(opLdr, bits64, r, stack, code.WordSize) }

// settingFlags returns the opcode for an operation, and where its result goes.
func settingFlags(op emit.Arithmetic, dst reg) (opcode, reg) {
	if op == emit.Cmp {
		return opSubs, zero
	}
	return [...]opcode{emit.Add: opAdds, emit.Sub: opSubs, emit.And: opAnds, emit.Or: opOrr, emit.Xor: opEor}[op], dst
}

func (a *assembler) Apply(op emit.Arithmetic, s size, dst reg, src operand) {
	instruction, result := settingFlags(op, dst)
	a.general(instruction, s, result, dst, a.inRegister(s, src))
}

func (a *assembler) ApplyImmediate(op emit.Arithmetic, s size, dst operand, n int32) {
	instruction, _ := settingFlags(op, none)
	writesMemory := dst.Mode != emit.Direct && op != emit.Cmp
	if _, fits := immediateForm(instruction, s, int64(n)); fits && writesMemory {
		dst = a.reach(s, dst) // once for both accesses
	}
	x := a.inRegister(s, dst)
	_, result := settingFlags(op, x)
	a.withConstant(instruction, s, result, x, int64(n))
	if writesMemory {
		a.Store(s, dst, x)
	}
}

func (a *assembler) Test(s size, r reg) { a.general(opAnds, s, zero, r, r) }

func (a *assembler) TestImmediate(s size, x operand, n int32) {
	a.withConstant(opAnds, s, zero, a.inRegister(s, x), int64(n))
}

func (a *assembler) ShiftBy(op emit.Shift, s size, dst reg, count uint8) {
	a.shift(op, s, dst, dst, count)
}

func (a *assembler) ShiftLeft(s size, dst, count reg) { a.general(opLslv, s, dst, dst, count) }

func (a *assembler) Multiply(s size, dst reg, src operand) {
	a.general(opMul, s, dst, dst, a.inRegister(s, src))
}

func (a *assembler) MultiplyBy(s size, dst reg, src operand, n int32) {
	x := a.inRegister(s, src)
	a.LoadImmediate(s, pointer, int64(n))
	a.general(opMul, s, dst, x, pointer)
}

func (a *assembler) CompareAndSwap(m operand, src reg) {
	a.compareAndSwap(bits32, temp, x0, src, a.addressIn(m))
	a.MoveIf(emit.NotEqual, bits32, x0, emit.In(temp))
}

// compareAndSwap sets Equal if it stores. It leaves in old what memory held, unless it stores and old is temp.
func (a *assembler) compareAndSwap(s size, old, expected, value, address reg) {
	if a.hasAtomics {
		a.copy(s, old, expected)
		a.ordered(opCasal, s, value, address, old)
		a.general(opSubs, s, zero, old, expected)
		return
	}
	again := a.Here()
	a.ordered(opLdaxr, s, old, address, none)
	a.general(opSubs, s, zero, old, expected)
	differs := a.SkipIf(emit.NotEqual)
	a.ordered(opStlxr, s, value, address, temp)
	a.repeatUnlessZero(temp, again)
	a.Land(differs)
}

func (a *assembler) StoreRelease(dst operand, src reg) {
	a.ordered(opStlr, bits32, src, a.addressIn(dst), none)
}

func (a *assembler) StoreFenced(dst operand, src reg) {
	a.StoreRelease(dst, src)
	a.word(opOrderAll)
}

func (a *assembler) OrderStores() { a.word(opOrderStores) }

func (a *assembler) SaveReturnAddress()    { a.Push(link) }
func (a *assembler) RestoreReturnAddress() { a.Pop(link) }
func (a *assembler) Return()               { a.word(opRet) }
func (a *assembler) Breakpoint()           { a.word(opUndefined) }

func (a *assembler) ReturnAndPop() {
	a.withConstant(opAdd, bits64, stack, stack, code.WordSize)
	a.Return()
}

func (a *assembler) Align(n int) {
	for len(a.Code)%n != 0 {
		a.word(opNop)
	}
}

func (a *assembler) goReturn() operand { return a.Gate(unsafe.Offsetof(abi.Gate{}.GoReturn)) }

// LeaveGo also discards the instructions that the processor has fetched. Code is patched, and its memory used again,
// only after every thread has been stopped in Go, so each passes here before it can run what has changed.
func (a *assembler) LeaveGo() {
	a.Store(bits64, a.goReturn(), link)
	a.general(opSub.shifted(emit.Shr, heap.CardShift), bits64, cards, space, space)
	a.withConstant(opAdd, bits64, cards, cards, heap.CardTableStart)
	a.word(opIsb)
}

func (a *assembler) ReturnToGo() { a.Load(bits64, link, a.goReturn()) }
