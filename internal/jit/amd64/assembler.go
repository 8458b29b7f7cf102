package amd64

import (
	"encoding/binary"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

type reg = regalloc.Reg

// operand is what a ModRM byte can name: a register, or memory at base + index<<scale + disp.
type operand struct {
	disp        int32
	base, index reg // either may be absent from memory
	scale       uint8
	mode        mode
}

type mode uint8

const (
	direct mode = iota
	indirect
	relative // to the instruction pointer: disp is a label. No immediate may follow.
)

func in(r reg) operand { return operand{base: r, index: regalloc.NoReg} }

func at(base reg, disp int32) operand { return indexed(base, regalloc.NoReg, 0, disp) }

func indexed(base, index reg, scale uint8, disp int32) operand {
	return operand{disp, base, index, scale, indirect}
}

func atLabel(l label) operand { return operand{int32(l), regalloc.NoReg, regalloc.NoReg, 0, relative} }

// size is that of an instruction's operands.
type size uint8

const (
	bits8 size = iota
	bits16
	bits32
	bits64
)

// opcode holds a mandatory prefix in its third byte, an escape in the second, and the opcode proper in the first.
type opcode uint32

const (
	escape0F   opcode = 1 << 8
	escape0F38 opcode = 2 << 8
	escape0F3A opcode = 3 << 8
	prefix66   opcode = 1 << 16
	prefixF3   opcode = 2 << 16
	prefixF2   opcode = 3 << 16
	ymm        opcode = 1 << 24 // a VEX instruction on 256 bits
)

// condition is the low half of a conditional opcode. Its lowest bit negates it.
type condition uint8

const (
	overflow condition = iota
	noOverflow
	below
	aboveEq
	equal
	notEqual
	belowEq
	above
	negative
	notNegative
	unordered
	ordered
	less
	greaterEq
	lessEq
	greater
)

// label names a place in the code. Zero is none.
type label int32

type fixup struct {
	offset int32
	target label
	origin label // what the distance is from; if none, the end of the field
}

// assembler encodes instructions.
type assembler struct {
	code        []byte
	labels      []int32 // offsets, or -1 until bound
	fixups      []fixup
	relocations []code.Relocation
}

func (a *assembler) reset() {
	a.code, a.labels, a.fixups, a.relocations = a.code[:0], append(a.labels[:0], -1), a.fixups[:0], a.relocations[:0]
}

func (a *assembler) offset() uint32 { return uint32(len(a.code)) }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *assembler) int32(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

func (a *assembler) int64(n int64) { a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n)) }

func (a *assembler) newLabel() label {
	a.labels = append(a.labels, -1)
	return label(len(a.labels) - 1)
}

func (a *assembler) bind(l label) { a.labels[l] = int32(len(a.code)) }

func (a *assembler) here() label {
	l := a.newLabel()
	a.bind(l)
	return l
}

// distance emits four bytes that will hold the distance from origin to target.
func (a *assembler) distance(origin, target label) {
	a.fixups = append(a.fixups, fixup{int32(len(a.code)), target, origin})
	a.int32(0)
}

// finish fills in the distances to labels.
func (a *assembler) finish() {
	for _, f := range a.fixups {
		from := f.offset + 4
		if f.origin != 0 {
			from = a.labels[f.origin]
		}
		binary.LittleEndian.PutUint32(a.code[f.offset:], uint32(a.labels[f.target]-from))
	}
}

func high(r reg) byte {
	if r == regalloc.NoReg {
		return 0
	}
	return byte(r) >> 3 & 1
}

func extensions(r reg, rm operand) byte { return high(r)<<2 | high(rm.index)<<1 | high(rm.base) }

// encode emits a legacy instruction. r is a register, or the digit that extends the opcode.
func (a *assembler) encode(s size, op opcode, r reg, rm operand) {
	if s == bits16 {
		a.code = append(a.code, 0x66)
	}
	if prefix := op >> 16 & 3; prefix != 0 {
		a.code = append(a.code, [...]byte{0, 0x66, 0xF3, 0xF2}[prefix])
	}
	rex := extensions(r, rm)
	if s == bits64 {
		rex |= 8
	}
	if rex != 0 || s == bits8 { // without the prefix, four of the byte registers are AH to BH
		a.code = append(a.code, 0x40|rex)
	}
	a.code = append(a.code, [...]string{"", "\x0F", "\x0F\x38", "\x0F\x3A"}[op>>8&3]...)
	a.code = append(a.code, byte(op))
	a.modRM(r, rm)
}

// vex emits a VEX instruction. extra is its second source, or unused.
func (a *assembler) vex(s size, op opcode, r, extra reg, rm operand) {
	rxb, escape := extensions(r, rm), byte(op>>8&3)
	tail := ^byte(extra)&15<<3 | byte(op>>24&1)<<2 | byte(op>>16&3)
	switch {
	case s == bits64:
		a.code = append(a.code, 0xC4, ^rxb<<5|escape, 0x80|tail, byte(op))
	case rxb&3 == 0 && escape == 1:
		a.code = append(a.code, 0xC5, ^rxb&4<<5|tail, byte(op))
	default:
		a.code = append(a.code, 0xC4, ^rxb<<5|escape, tail, byte(op))
	}
	a.modRM(r, rm)
}

// unused stands for the second source of a VEX instruction that has none.
const unused reg = 0

func (a *assembler) modRM(r reg, rm operand) {
	const needsSIB, noBase = 4, 5
	field, base := byte(r)&7<<3, byte(rm.base)&7
	index := byte(needsSIB)
	if rm.index != regalloc.NoReg {
		index = byte(rm.index) & 7
	}
	switch {
	case rm.mode == direct:
		a.code = append(a.code, 0xC0|field|base)
		return
	case rm.mode == relative:
		a.code = append(a.code, field|noBase)
		a.distance(0, label(rm.disp))
		return
	case rm.base == regalloc.NoReg:
		a.code = append(a.code, field|needsSIB, rm.scale<<6|index<<3|noBase)
		a.int32(rm.disp)
		return
	case !fitsInt8(int64(rm.disp)):
		field |= 0x80
	case rm.disp != 0 || base == noBase:
		field |= 0x40
	}
	if rm.index != regalloc.NoReg || base == needsSIB {
		a.code = append(a.code, field|needsSIB, rm.scale<<6|index<<3|base)
	} else {
		a.code = append(a.code, field|base)
	}
	if field&0x80 != 0 {
		a.int32(rm.disp)
	} else if field&0x40 != 0 {
		a.code = append(a.code, byte(rm.disp))
	}
}

func fitsInt8(n int64) bool  { return n == int64(int8(n)) }
func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// arithmetic is one of the eight operations that share their encodings.
type arithmetic uint8

const (
	add arithmetic = 0
	or  arithmetic = 1
	and arithmetic = 4
	sub arithmetic = 5
	xor arithmetic = 6
	cmp arithmetic = 7
)

// shift is one of the operations that move bits by an immediate count.
type shift uint8

const (
	rol shift = 0
	shl shift = 4
	shr shift = 5
	sar shift = 7
)

// The opcodes that take a register and an operand.
const (
	opLea      opcode = 0x8D
	opTest     opcode = 0x85
	opXchg     opcode = 0x87
	opMovsxd   opcode = 0x63
	opImul            = escape0F | 0xAF
	opMovzxB          = escape0F | 0xB6
	opMovzxW          = escape0F | 0xB7
	opMovsxB          = escape0F | 0xBE
	opMovsxW          = escape0F | 0xBF
	opCmpxchg         = escape0F | 0xB1
	opXadd            = escape0F | 0xC1
	opCmov            = escape0F | 0x40
	opSet             = escape0F | 0x90
	opBswap           = escape0F | 0xC8
	opPopcnt          = prefixF3 | escape0F | 0xB8
	opTzcnt           = prefixF3 | escape0F | 0xBC
	opLzcnt           = prefixF3 | escape0F | 0xBD
	lockPrefix        = 0xF0
)

// The VEX opcodes. Those on scalars lack the prefix that says float or double.
const (
	vShlx      = prefix66 | escape0F38 | 0xF7
	vSarx      = prefixF3 | escape0F38 | 0xF7
	vShrx      = prefixF2 | escape0F38 | 0xF7
	vRorx      = prefixF2 | escape0F3A | 0xF0
	vPext      = prefixF3 | escape0F38 | 0xF5
	vPdep      = prefixF2 | escape0F38 | 0xF5
	vLoad      = escape0F | 0x10 // a whole vector, without a prefix
	vStore     = escape0F | 0x11
	vMovaps    = escape0F | 0x28
	vFromInt   = escape0F | 0x2A
	vToInt     = escape0F | 0x2C
	vUcomis    = escape0F | 0x2E
	vSqrt      = escape0F | 0x51
	vAnd       = escape0F | 0x54
	vXor       = escape0F | 0x57
	vAdd       = escape0F | 0x58
	vMul       = escape0F | 0x59
	vResize    = escape0F | 0x5A
	vSub       = escape0F | 0x5C
	vMin       = escape0F | 0x5D
	vMax       = escape0F | 0x5F
	vDiv       = escape0F | 0x5E
	vCompare   = escape0F | 0xC2
	vFromBits  = prefix66 | escape0F | 0x6E
	vToBits    = prefix66 | escape0F | 0x7E
	vRoundsd   = prefix66 | escape0F3A | 0x0B
	vFmadd231s = prefix66 | escape0F38 | 0xB9
)

// load moves 32 or 64 bits into a general register.
func (a *assembler) load(s size, dst reg, src operand) { a.encode(s, 0x8B, dst, src) }

func (a *assembler) store(s size, dst operand, src reg) { a.encode(s, sized(s, 0x89), src, dst) }

// sized turns the opcode for a word into the one for a byte, if that is the size.
func sized(s size, op opcode) opcode {
	if s == bits8 {
		return op &^ 1
	}
	return op
}

func (a *assembler) immediate(s size, n int32) {
	switch s {
	case bits8:
		a.bytes(byte(n))
	case bits16:
		a.bytes(byte(n), byte(n>>8))
	default:
		a.int32(n)
	}
}

func (a *assembler) storeImmediate(s size, dst operand, n int32) {
	a.encode(s, sized(s, 0xC7), 0, dst)
	a.immediate(s, n)
}

// loadImmediate leaves the flags alone.
func (a *assembler) loadImmediate(s size, dst reg, n int64) {
	switch {
	case s == bits32 || n == int64(uint32(n)):
		a.short(bits32, 0xB8, dst)
		a.int32(int32(n))
	case fitsInt32(n):
		a.storeImmediate(bits64, in(dst), int32(n))
	default:
		a.short(bits64, 0xB8, dst)
		a.int64(n)
	}
}

// short emits an instruction that names its register in the opcode.
func (a *assembler) short(s size, op opcode, r reg) {
	if s == bits64 {
		a.bytes(0x48 | high(r))
	} else if high(r) != 0 {
		a.bytes(0x41)
	}
	if op&escape0F != 0 {
		a.bytes(0x0F)
	}
	a.bytes(byte(op) | byte(r)&7)
}

func (a *assembler) lea(s size, dst reg, src operand) { a.encode(s, opLea, dst, src) }

func (a *assembler) apply(op arithmetic, s size, dst reg, src operand) {
	a.encode(s, opcode(op)<<3|3, dst, src)
}

func (a *assembler) applyImmediate(op arithmetic, s size, dst operand, n int32) {
	if fitsInt8(int64(n)) {
		a.encode(s, 0x83, reg(op), dst)
		a.bytes(byte(n))
	} else {
		a.encode(s, 0x81, reg(op), dst)
		a.int32(n)
	}
}

func (a *assembler) test(s size, r reg) { a.encode(s, opTest, r, in(r)) }

func (a *assembler) testImmediate(s size, x operand, n int32) {
	a.encode(s, sized(s, 0xF7), 0, x)
	a.immediate(s, n)
}

func (a *assembler) shiftBy(op shift, s size, dst reg, count uint8) {
	a.encode(s, 0xC1, reg(op), in(dst))
	a.bytes(count)
}

func (a *assembler) multiplyBy(s size, dst reg, src operand, n int32) {
	a.encode(s, 0x69, dst, src)
	a.int32(n)
}

func (a *assembler) clear(r reg)                      { a.apply(xor, bits32, r, in(r)) }
func (a *assembler) not(s size, r reg)                { a.encode(s, 0xF7, 2, in(r)) }
func (a *assembler) negate(s size, r reg)             { a.encode(s, 0xF7, 3, in(r)) }
func (a *assembler) multiplyWide(s size, x operand)   { a.encode(s, 0xF7, 4, x) }
func (a *assembler) multiplySigned(s size, x operand) { a.encode(s, 0xF7, 5, x) }
func (a *assembler) divideSigned(s size, x operand)   { a.encode(s, 0xF7, 7, x) }
func (a *assembler) push(r reg)                       { a.short(bits32, 0x50, r) }
func (a *assembler) pop(r reg)                        { a.short(bits32, 0x58, r) }
func (a *assembler) callTo(target operand)            { a.encode(bits32, 0xFF, 2, target) }
func (a *assembler) jumpTo(target operand)            { a.encode(bits32, 0xFF, 4, target) }
func (a *assembler) ret()                             { a.bytes(0xC3) }
func (a *assembler) breakpoint()                      { a.bytes(0xCC) }
func (a *assembler) vzeroupper()                      { a.bytes(0xC5, 0xF8, 0x77) }

func (a *assembler) locked(s size, op opcode, r reg, m operand) {
	a.bytes(lockPrefix)
	a.encode(s, sized(s, op), r, m)
}

// fence orders earlier stores before later loads. A locked instruction does that more cheaply than MFENCE.
func (a *assembler) fence() {
	a.bytes(lockPrefix)
	a.applyImmediate(add, bits32, at(rsp, -64), 0)
}

// nearby returns the short displacement to a label that is already bound and close enough.
func (a *assembler) nearby(l label) (byte, bool) {
	d := int64(a.labels[l]) - int64(len(a.code)+2)
	return byte(d), a.labels[l] >= 0 && fitsInt8(d)
}

func (a *assembler) jump(l label) {
	if d, ok := a.nearby(l); ok {
		a.bytes(0xEB, d)
		return
	}
	a.bytes(0xE9)
	a.distance(0, l)
}

func (a *assembler) jumpIf(c condition, l label) {
	if d, ok := a.nearby(l); ok {
		a.bytes(0x70|byte(c), d)
		return
	}
	a.bytes(0x0F, 0x80|byte(c))
	a.distance(0, l)
}

// skip is a short forward jump that is waiting for land.
type skip int

func (a *assembler) skipIf(c condition) skip {
	a.bytes(0x70|byte(c), 0)
	return skip(len(a.code))
}

func (a *assembler) land(s skip) { a.code[s-1] = byte(len(a.code) - int(s)) }

// far emits a call or jump to a fixed address, given the bytes of its opcode.
func (a *assembler) far(target heap.Addr, op ...byte) {
	a.bytes(op...)
	a.relocations = append(a.relocations, code.Relocation{Offset: a.offset(), Target: target})
	a.int32(0)
}

// callLabel calls a place that is already bound.
func (a *assembler) callLabel(l label) {
	a.bytes(0xE8)
	a.int32(a.labels[l] - int32(len(a.code)+4))
}

func (a *assembler) callStub(target heap.Addr) { a.far(target, 0xE8) }

// align pads with no-ops to a multiple of n.
func (a *assembler) align(n int) {
	nops := [...]string{
		1: "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
		"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
	}
	for len(a.code)%n != 0 {
		a.code = append(a.code, nops[min(n-len(a.code)%n, len(nops)-1)]...)
	}
}
