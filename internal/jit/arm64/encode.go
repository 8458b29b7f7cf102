package arm64

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The shared vocabulary, by shorter names.
type (
	reg       = emit.Reg
	operand   = emit.Operand
	size      = emit.Size
	condition = emit.Condition
	label     = emit.Label
)

const (
	bits8, bits16, bits32, bits64 = emit.Bits8, emit.Bits16, emit.Bits32, emit.Bits64
	// bits128 is the size of a whole vector register, which only Load and Store take.
	bits128 = bits64 + 1
)

// opcode is an instruction whose operands are all zero (Arm's Architecture Reference Manual, chapter C4).
type opcode uint32

const instructionSize = 4

// The operations on general registers. The first two groups can shift their second source, or take a constant for it.
const (
	opAdd  opcode = 0x0B000000
	opAdds opcode = 0x2B000000
	opSub  opcode = 0x4B000000
	opSubs opcode = 0x6B000000

	opAnd  opcode = 0x0A000000
	opOrr  opcode = 0x2A000000
	opEor  opcode = 0x4A000000
	opAnds opcode = 0x6A000000

	opOrn   opcode = 0x2A200000
	opAdcs  opcode = 0x3A000000
	opSbcs  opcode = 0x7A000000
	opUdiv  opcode = 0x1AC00800
	opSdiv  opcode = 0x1AC00C00
	opLslv  opcode = 0x1AC02000
	opLsrv  opcode = 0x1AC02400
	opAsrv  opcode = 0x1AC02800
	opRorv  opcode = 0x1AC02C00
	opMul   opcode = 0x1B007C00
	opSmull opcode = 0x9B207C00
	opUmull opcode = 0x9BA07C00
	opSmulh opcode = 0x9B407C00
	opUmulh opcode = 0x9BC07C00

	opCrc32 opcode = 0x1AC04000 // optional

	// With one source.
	opRbit opcode = 0x5AC00000
	opRev  opcode = 0x5AC00800 // of 32 bits; the next opcode is that for 64
	opClz  opcode = 0x5AC01000

	// With a third source, and with a condition.
	opMadd  opcode = 0x1B000000
	opMsub  opcode = 0x1B008000
	opCsel  opcode = 0x1A800000
	opCsinc opcode = 0x1A800400
	opCsinv opcode = 0x5A800000

	opMovn opcode = 0x12800000
	opMovz opcode = 0x52800000
	opMovk opcode = 0x72800000
	opSbfm opcode = 0x13000000
	opUbfm opcode = 0x53000000
	opExtr opcode = 0x13800000
)

// The operations on a float or double.
const (
	opFmul opcode = 0x1E200800
	opFdiv opcode = 0x1E201800
	opFadd opcode = 0x1E202800
	opFsub opcode = 0x1E203800
	opFmax opcode = 0x1E204800
	opFmin opcode = 0x1E205800

	opFmov   opcode = 0x1E204000
	opFabs   opcode = 0x1E20C000
	opFneg   opcode = 0x1E214000
	opFsqrt  opcode = 0x1E21C000
	opFrintn opcode = 0x1E244000
	opFrintp opcode = 0x1E24C000
	opFrintm opcode = 0x1E254000
	opFrintz opcode = 0x1E25C000
	opFcvt   opcode = 0x1E224000 // the size is that of the source

	opFcmp     opcode = 0x1E202000
	opFcmpZero opcode = 0x1E202008
	opFcsel    opcode = 0x1E200C00
	opFmadd    opcode = 0x1F000000
	opFmsub    opcode = 0x1F008000

	// Between a general register and a floating one.
	opScvtf        opcode = 0x1E220000
	opFcvtzs       opcode = 0x1E380000
	opFmovToBits   opcode = 0x1E260000
	opFmovFromBits opcode = 0x1E270000

	// On the lower eight bytes of a vector: the bits set in each, and their sum.
	opCountBits opcode = 0x0E205800
	opSumBytes  opcode = 0x0E31B800
)

// The accesses. Those of the first group take an operand, and the others an address in a register.
const (
	opStr  opcode = 0x38000000
	opLdr  opcode = 0x38400000
	opLdrs opcode = 0x38C00000 // extends the sign to 32 bits

	opLdar  opcode = 0x08DFFC00
	opStlr  opcode = 0x089FFC00
	opLdaxr opcode = 0x085FFC00
	opStlxr opcode = 0x0800FC00

	// These take two registers, of 64 bits or 128.
	opStp opcode = 0xA9000000
	opLdp opcode = 0xA9400000

	// These are of ARMv8.1.
	opCasal   opcode = 0x08E0FC00
	opLdaddal opcode = 0x38E00000
	opSwpal   opcode = 0x38E08000
)

// Jumps, barriers and the like.
const (
	opB       opcode = 0x14000000
	opBl      opcode = 0x94000000
	opBcond   opcode = 0x54000000
	opCbz     opcode = 0x34000000
	opCbnz    opcode = 0x35000000
	opBr      opcode = 0xD61F0000
	opBlr     opcode = 0xD63F0000
	opRet     opcode = 0xD65F03C0
	opAdr     opcode = 0x10000000
	opAdrp    opcode = 0x90000000
	opLiteral opcode = 0x18000000 // loads from a label

	opUndefined opcode = 0
	opNop       opcode = 0xD503201F
	opIsb       opcode = 0xD5033FDF
	// Each of these keeps some earlier accesses before later ones, as every processor sees them.
	opOrderAll    opcode = 0xD5033BBF // DMB ISH
	opOrderLoads  opcode = 0xD50339BF // DMB ISHLD: loads before anything
	opOrderStores opcode = 0xD5033ABF // DMB ISHST: stores before stores
)

// none stands for an operand that an instruction does not have.
const none = x0

func (a *assembler) word(op opcode) { a.Int32(int32(op)) }

func number(r reg) opcode { return opcode(r) & 31 }

// registers emits any instruction that has its registers in the usual places.
func (a *assembler) registers(op opcode, d, n, m reg) {
	a.word(op | number(m)<<16 | number(n)<<5 | number(d))
}

// isWide is the bit that tells 64 bits from fewer.
func isWide(s size) opcode {
	if s == bits64 {
		return 1
	}
	return 0
}

// general emits d = n op m.
func (a *assembler) general(op opcode, s size, d, n, m reg) { a.registers(op|isWide(s)<<31, d, n, m) }

// floating is general for floats and doubles.
func (a *assembler) floating(op opcode, s size, d, n, m reg) { a.registers(op|isWide(s)<<22, d, n, m) }

// across moves or converts between the banks.
func (a *assembler) across(op opcode, general, floating size, d, n reg) {
	a.floating(op|isWide(general)<<31, floating, d, n, none)
}

// plus adds a third source to a multiplication.
func (op opcode) plus(r reg) opcode { return op | number(r)<<10 }

// when adds a condition to a selection.
func (op opcode) when(c condition) opcode { return op | codeOf(c)<<12 }

// shifted has an instruction shift its second source first.
func (op opcode) shifted(by emit.Shift, count uint8) opcode {
	return op | [...]opcode{emit.Shl: 0, emit.Shr: 1, emit.Sar: 2}[by]<<22 | opcode(count)<<10
}

// codeOf encodes a condition. The carry is the opposite of a borrow here, which Below and the like hide.
func codeOf(c condition) opcode {
	const eq, hs, mi, vs, hi, ge, gt = 0, 2, 4, 6, 8, 10, 12
	return [...]opcode{
		emit.Overflow: vs, emit.Below: hs ^ 1, emit.Equal: eq, emit.BelowEq: hi ^ 1, emit.Negative: mi, emit.Unordered: vs,
		emit.Less: ge ^ 1, emit.LessEq: gt ^ 1,
	}[c&^1] ^ opcode(c&1)
}

// withConstant emits d = n op c for an addition, a subtraction or an operation on bits. It uses the pointer register
// if c does not fit in the instruction.
func (a *assembler) withConstant(op opcode, s size, d, n reg, c int64) {
	if encoded, ok := immediateForm(op, s, c); ok {
		a.general(encoded, s, d, n, none)
		return
	}
	a.LoadImmediate(s, pointer, c)
	a.general(op, s, d, n, pointer)
}

func immediateForm(op opcode, s size, c int64) (encoded opcode, ok bool) {
	const variant, isSum, subtracts, sumImmediate, bitsImmediate = 0x60000000, 1 << 24, 1 << 30, 0x11000000, 0x12000000
	if op&isSum == 0 {
		mask, ok := bitMask(s, c)
		return op&variant | bitsImmediate | mask<<10, ok
	}
	if c < 0 {
		op, c = op^subtracts, -c
	}
	if op = op&variant | sumImmediate; c&^0xFFF == 0 {
		return op | opcode(c)<<10, true
	}
	return op | 1<<22 | opcode(c>>12)<<10, c&^0xFFF000 == 0
}

// bitMask encodes a constant that repeats one rotated run of ones, at a power of two.
func bitMask(s size, c int64) (encoded opcode, ok bool) {
	v := uint64(c)
	if s != bits64 {
		v = v<<32 | uint64(uint32(v))
	}
	rotation := bits.TrailingZeros64(v & (v + 1))
	run := bits.RotateLeft64(v, -rotation) // which starts at bit zero
	ones := bits.TrailingZeros64(^run)
	period := ones + bits.LeadingZeros64(run)
	encoded = opcode(period>>6<<12 | -rotation&(period-1)<<6 | (-period<<1|(ones-1))&63)
	return encoded, v != 0 && ^v != 0 && bits.RotateLeft64(v, period) == v
}

// bitField rotates n right, and keeps the bits up to the one that was at last. The opcode says what fills the rest.
func (a *assembler) bitField(op opcode, s size, d, n reg, rotation, last uint8) {
	a.general(op|isWide(s)<<22|opcode(rotation)<<16|opcode(last)<<10, s, d, n, none)
}

// shift emits d = n op count.
func (a *assembler) shift(op emit.Shift, s size, d, n reg, count uint8) {
	top := uint8(8)<<s - 1
	switch count &= top; op {
	case emit.Shl:
		a.bitField(opUbfm, s, d, n, -count&top, top-count)
	case emit.Shr:
		a.bitField(opUbfm, s, d, n, count, top)
	case emit.Sar:
		a.bitField(opSbfm, s, d, n, count, top)
	default:
		a.general(opExtr|isWide(s)<<22|opcode(-count&top)<<10, s, d, n, n)
	}
}

// extend widens the low bits of n to a register of size s.
func (a *assembler) extend(signed bool, s, from size, d, n reg) {
	op := opUbfm
	if signed {
		op = opSbfm
	}
	a.bitField(op, s, d, n, 0, 8<<from-1)
}

// crc32 emits d = the CRC n after data of a size.
func (a *assembler) crc32(s size, d, n, data reg) { a.general(opCrc32|opcode(s)<<10, s, d, n, data) }

func isFloating(r reg) bool { return r >= v0 }

// sized completes the opcode of an access by a register.
func sized(op opcode, s size, r reg) opcode {
	op |= opcode(s)&3<<30 | opcode(s)>>2<<23
	if isFloating(r) {
		op |= 1 << 26
	}
	return op
}

// isScaled and isNear tell the two kinds of displacement that an access can have.
func isScaled(s size, disp int32) bool { return disp&^(0xFFF<<s) == 0 }
func isNear(disp int32) bool           { return -256 <= disp && disp < 256 }

// reach returns the same memory in a form that an access of a size has, by way of the pointer register if need be.
func (a *assembler) reach(s size, m operand) operand {
	fits := isScaled(s, m.Disp) || isNear(m.Disp)
	switch hasIndex := m.Index != regalloc.NoReg; {
	case m.Base == regalloc.NoReg:
	case !hasIndex && fits, hasIndex && m.Disp == 0 && (m.Scale == 0 || m.Scale == uint8(s)):
		return m
	case !hasIndex:
		a.LoadImmediate(bits64, pointer, int64(m.Disp))
		return emit.Indexed(m.Base, pointer, 0, 0)
	case fits:
		a.pointTo(m.Base, m.Index, m.Scale)
		return emit.At(pointer, m.Disp)
	}
	a.LoadAddress(bits64, pointer, m)
	return emit.At(pointer, 0)
}

// transfer emits a plain load or store.
func (a *assembler) transfer(op opcode, s size, r reg, m operand) {
	const indexed, scaledIndex, scaled = 0x00206800, 1 << 12, 1 << 24
	switch op, m = sized(op, s, r), a.reach(s, m); {
	case m.Index != regalloc.NoReg && m.Scale != 0:
		a.registers(op|indexed|scaledIndex, r, m.Base, m.Index)
	case m.Index != regalloc.NoReg:
		a.registers(op|indexed, r, m.Base, m.Index)
	case isScaled(s, m.Disp):
		a.registers(op|scaled|opcode(m.Disp>>s)<<10, r, m.Base, none)
	default:
		a.registers(op|opcode(m.Disp)&0x1FF<<12, r, m.Base, none)
	}
}

// transferPair loads or stores two whole registers of one bank.
func (a *assembler) transferPair(op opcode, first, second reg, m operand) {
	s := bits64
	if isFloating(first) {
		s, op = bits128, op|1<<26
	}
	steps := m.Disp >> s
	switch fits := m.Mode == emit.Indirect && steps<<s == m.Disp && -64 <= steps && steps < 64; {
	case !fits:
		m.Base, steps = a.addressIn(m), 0
	case m.Index != regalloc.NoReg:
		a.pointTo(m.Base, m.Index, m.Scale)
		m.Base = pointer
	}
	a.word(op | opcode(steps)&0x7F<<15 | number(second)<<10 | number(m.Base)<<5 | number(first))
}

// transferThenStep accesses the memory at base and then adds a small step to it. stepThenTransfer adds first.
func (a *assembler) transferThenStep(op opcode, s size, r, base reg, step int32) {
	a.registers(sized(op, s, r)|opcode(step)&0x1FF<<12|1<<10, r, base, none)
}

func (a *assembler) stepThenTransfer(op opcode, s size, r, base reg, step int32) {
	a.transferThenStep(op|1<<11, s, r, base, step)
}

// addressIn returns a register that holds the address of some memory.
func (a *assembler) addressIn(m operand) reg {
	if m.Index == regalloc.NoReg && m.Disp == 0 {
		return m.Base
	}
	a.LoadAddress(bits64, pointer, m)
	return pointer
}

// ordered emits an access that acquires or releases. other is a status, an expected value or an operand, if it has one.
func (a *assembler) ordered(op opcode, s size, r, address, other reg) {
	a.registers(op|opcode(s)<<30, r, address, other)
}
