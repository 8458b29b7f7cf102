package amd64

import (
	"encoding/binary"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The shared vocabulary, by shorter names.
type (
	reg        = emit.Reg
	operand    = emit.Operand
	size       = emit.Size
	condition  = emit.Condition
	label      = emit.Label
	skip       = emit.Skip
	arithmetic = emit.Arithmetic
	shift      = emit.Shift
)

const (
	bits8, bits16, bits32, bits64 = emit.Bits8, emit.Bits16, emit.Bits32, emit.Bits64

	add, or, and, sub, xor, cmp = emit.Add, emit.Or, emit.And, emit.Sub, emit.Xor, emit.Cmp
	rol, shl, shr               = emit.Rol, emit.Shl, emit.Shr

	equal, notEqual, overflow, negative = emit.Equal, emit.NotEqual, emit.Overflow, emit.Negative
	below, belowEq, above, aboveEq      = emit.Below, emit.BelowEq, emit.Above, emit.AboveEq
	less, lessEq, greater, greaterEq    = emit.Less, emit.LessEq, emit.Greater, emit.GreaterEq
	ordered, unordered                  = emit.Ordered, emit.Unordered
)

func in(r reg) operand                { return emit.In(r) }
func at(base reg, disp int32) operand { return emit.At(base, disp) }

func indexed(base, index reg, scale uint8, disp int32) operand {
	return emit.Indexed(base, index, scale, disp)
}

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

// assembler encodes instructions. Its exported methods are those of emit.Assembler.
type assembler struct{ emit.Writer }

func newAssembler() *assembler {
	a := new(assembler)
	a.Start(convention(), a)
	return a
}

// distance emits four bytes that will hold the distance from their end to a label.
func (a *assembler) distance(target label) {
	a.Refer(target)
	a.Int32(0)
}

func (a *assembler) Finish() bool {
	for _, f := range a.Fixups {
		binary.LittleEndian.PutUint32(a.Code[f.Offset:], uint32(a.Place(f.Target)-f.Offset-4))
	}
	return true
}

func high(r reg) byte {
	if r == regalloc.NoReg {
		return 0
	}
	return byte(r) >> 3 & 1
}

func extensions(r reg, rm operand) byte { return high(r)<<2 | high(rm.Index)<<1 | high(rm.Base) }

// encode emits a legacy instruction. r is a register, or the digit that extends the opcode.
func (a *assembler) encode(s size, op opcode, r reg, rm operand) {
	if s == bits16 {
		a.Code = append(a.Code, 0x66)
	}
	if prefix := op >> 16 & 3; prefix != 0 {
		a.Code = append(a.Code, [...]byte{0, 0x66, 0xF3, 0xF2}[prefix])
	}
	rex := extensions(r, rm)
	if s == bits64 {
		rex |= 8
	}
	if rex != 0 || s == bits8 { // without the prefix, four of the byte registers are AH to BH
		a.Code = append(a.Code, 0x40|rex)
	}
	a.Code = append(a.Code, [...]string{"", "\x0F", "\x0F\x38", "\x0F\x3A"}[op>>8&3]...)
	a.Code = append(a.Code, byte(op))
	a.modRM(r, rm)
}

// vex emits a VEX instruction. extra is its second source, or unused.
func (a *assembler) vex(s size, op opcode, r, extra reg, rm operand) {
	rxb, escape := extensions(r, rm), byte(op>>8&3)
	tail := ^byte(extra)&15<<3 | byte(op>>24&1)<<2 | byte(op>>16&3)
	switch {
	case s == bits64:
		a.Code = append(a.Code, 0xC4, ^rxb<<5|escape, 0x80|tail, byte(op))
	case rxb&3 == 0 && escape == 1:
		a.Code = append(a.Code, 0xC5, ^rxb&4<<5|tail, byte(op))
	default:
		a.Code = append(a.Code, 0xC4, ^rxb<<5|escape, tail, byte(op))
	}
	a.modRM(r, rm)
}

// unused stands for the second source of a VEX instruction that has none.
const unused reg = 0

func (a *assembler) modRM(r reg, rm operand) {
	const needsSIB, noBase = 4, 5
	field, base := byte(r)&7<<3, byte(rm.Base)&7
	index := byte(needsSIB)
	if rm.Index != regalloc.NoReg {
		index = byte(rm.Index) & 7
	}
	switch {
	case rm.Mode == emit.Direct:
		a.Code = append(a.Code, 0xC0|field|base)
		return
	case rm.Mode == emit.Relative:
		a.Code = append(a.Code, field|noBase)
		a.distance(label(rm.Disp))
		return
	case rm.Base == regalloc.NoReg:
		a.Code = append(a.Code, field|needsSIB, rm.Scale<<6|index<<3|noBase)
		a.Int32(rm.Disp)
		return
	case !fitsInt8(int64(rm.Disp)):
		field |= 0x80
	case rm.Disp != 0 || base == noBase:
		field |= 0x40
	}
	if rm.Index != regalloc.NoReg || base == needsSIB {
		a.Code = append(a.Code, field|needsSIB, rm.Scale<<6|index<<3|base)
	} else {
		a.Code = append(a.Code, field|base)
	}
	if field&0x80 != 0 {
		a.Int32(rm.Disp)
	} else if field&0x40 != 0 {
		a.Code = append(a.Code, byte(rm.Disp))
	}
}

func fitsInt8(n int64) bool  { return n == int64(int8(n)) }
func fitsInt32(n int64) bool { return n == int64(int32(n)) }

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

func isFloating(r reg) bool { return r >= xmm0 }

func (a *assembler) Load(s size, dst reg, src operand) {
	switch fromFloating := src.Mode == emit.Direct && isFloating(src.Base); {
	case isFloating(dst) && fromFloating:
		a.vex(bits32, vMovaps, dst, unused, src)
	case isFloating(dst):
		a.vex(s, vFromBits, dst, unused, src)
	case fromFloating:
		a.vex(s, vToBits, src.Base, unused, in(dst))
	case s < bits32:
		a.encode(bits32, opMovzxB|opcode(s), dst, src)
	default:
		a.encode(s, 0x8B, dst, src)
	}
}

func (a *assembler) Store(s size, dst operand, src reg) {
	if isFloating(src) {
		a.vex(s, vToBits, src, unused, dst)
	} else {
		a.encode(s, sized(s, 0x89), src, dst)
	}
}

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
		a.Bytes(byte(n))
	case bits16:
		a.Bytes(byte(n), byte(n>>8))
	default:
		a.Int32(n)
	}
}

func (a *assembler) StoreImmediate(s size, dst operand, n int32) {
	a.encode(s, sized(s, 0xC7), 0, dst)
	a.immediate(s, n)
}

func (a *assembler) LoadImmediate(s size, dst reg, n int64) {
	switch {
	case isFloating(dst):
		a.vex(bits32, vXor, dst, dst, in(dst))
	case s == bits32 || n == int64(uint32(n)):
		a.short(bits32, 0xB8, dst)
		a.Int32(int32(n))
	case fitsInt32(n):
		a.StoreImmediate(bits64, in(dst), int32(n))
	default:
		a.short(bits64, 0xB8, dst)
		a.Int64(n)
	}
}

// short emits an instruction that names its register in the opcode.
func (a *assembler) short(s size, op opcode, r reg) {
	if s == bits64 {
		a.Bytes(0x48 | high(r))
	} else if high(r) != 0 {
		a.Bytes(0x41)
	}
	if op&escape0F != 0 {
		a.Bytes(0x0F)
	}
	a.Bytes(byte(op) | byte(r)&7)
}

func (a *assembler) LoadAddress(s size, dst reg, src operand) { a.encode(s, opLea, dst, src) }

func (a *assembler) Apply(op arithmetic, s size, dst reg, src operand) {
	a.encode(s, sized(s, opcode(op)<<3|3), dst, src)
}

func (a *assembler) ApplyImmediate(op arithmetic, s size, dst operand, n int32) {
	if fitsInt8(int64(n)) {
		a.encode(s, 0x83, reg(op), dst)
		a.Bytes(byte(n))
	} else {
		a.encode(s, 0x81, reg(op), dst)
		a.Int32(n)
	}
}

func (a *assembler) Test(s size, r reg) { a.encode(s, opTest, r, in(r)) }

func (a *assembler) TestImmediate(s size, x operand, n int32) {
	a.encode(s, sized(s, 0xF7), 0, x)
	a.immediate(s, n)
}

func (a *assembler) ShiftBy(op shift, s size, dst reg, count uint8) {
	a.encode(s, 0xC1, reg(op), in(dst))
	a.Bytes(count)
}

func (a *assembler) MultiplyBy(s size, dst reg, src operand, n int32) {
	a.encode(s, 0x69, dst, src)
	a.Int32(n)
}

func (a *assembler) clear(r reg)                      { a.Apply(xor, bits32, r, in(r)) }
func (a *assembler) not(s size, r reg)                { a.encode(s, 0xF7, 2, in(r)) }
func (a *assembler) negate(s size, r reg)             { a.encode(s, 0xF7, 3, in(r)) }
func (a *assembler) multiplyWide(s size, x operand)   { a.encode(s, 0xF7, 4, x) }
func (a *assembler) multiplySigned(s size, x operand) { a.encode(s, 0xF7, 5, x) }
func (a *assembler) divideSigned(s size, x operand)   { a.encode(s, 0xF7, 7, x) }
func (a *assembler) Push(r reg)                       { a.short(bits32, 0x50, r) }
func (a *assembler) Pop(r reg)                        { a.short(bits32, 0x58, r) }
func (a *assembler) CallTo(target operand)            { a.encode(bits32, 0xFF, 2, target) }
func (a *assembler) JumpTo(target operand)            { a.encode(bits32, 0xFF, 4, target) }
func (a *assembler) Return()                          { a.Bytes(0xC3) }
func (a *assembler) Breakpoint()                      { a.Bytes(0xCC) }
func (a *assembler) vzeroupper()                      { a.Bytes(0xC5, 0xF8, 0x77) }

func (a *assembler) SetIf(c condition, dst reg) {
	a.encode(bits8, opSet|opcode(c), 0, in(dst))
	a.encode(bits8, opMovzxB, dst, in(dst))
}

func (a *assembler) LoadKind(kind classfile.Kind, dst reg, src operand) {
	s := bits32
	if src.Mode == emit.Direct {
		s = bits8 // to name any register's low byte
	}
	switch kind {
	case classfile.Boolean:
		a.encode(s, opMovzxB, dst, src)
	case classfile.Byte:
		a.encode(s, opMovsxB, dst, src)
	case classfile.Char:
		a.encode(bits32, opMovzxW, dst, src)
	case classfile.Short:
		a.encode(bits32, opMovsxW, dst, src)
	case classfile.Float, classfile.Double:
		a.vex(bits32, scalar(ssa.TypeFor(kind), vLoad), dst, unused, src)
	default:
		a.Load(emit.SizeOf(ssa.TypeFor(kind)), dst, src)
	}
}

func (a *assembler) MoveIf(c condition, s size, dst reg, src operand) {
	a.encode(s, opCmov|opcode(c), dst, src)
}

func (a *assembler) ShiftLeft(s size, dst, count reg)      { a.vex(s, vShlx, dst, count, in(dst)) }
func (a *assembler) Multiply(s size, dst reg, src operand) { a.encode(s, opImul, dst, src) }
func (a *assembler) JumpIfCarry(l label)                   { a.JumpIf(below, l) }
func (a *assembler) ReturnAndPop()                         { a.Bytes(0xC2, 8, 0) }

// A call pushes its return address.
func (a *assembler) SaveReturnAddress()    {}
func (a *assembler) RestoreReturnAddress() {}

// The Java stack takes the place of the goroutine's, and RBP is allocated.
func (a *assembler) LeaveGo() {
	a.Store(bits64, a.Gate(unsafe.Offsetof(abi.Gate{}.GoStack)), rsp)
	a.Store(bits64, a.Gate(unsafe.Offsetof(abi.Gate{}.GoFrame)), rbp)
}

func (a *assembler) ReturnToGo() {
	a.Load(bits64, rbp, a.Gate(unsafe.Offsetof(abi.Gate{}.GoFrame)))
	a.Load(bits64, rsp, a.Gate(unsafe.Offsetof(abi.Gate{}.GoStack)))
}

// The processor keeps every order but that of a store before a load.
func (a *assembler) CompareAndSwap(m operand, src reg) { a.locked(bits32, opCmpxchg, src, m) }
func (a *assembler) StoreRelease(dst operand, src reg) { a.Store(bits32, dst, src) }
func (a *assembler) StoreFenced(dst operand, src reg)  { a.encode(bits32, opXchg, src, dst) }
func (a *assembler) OrderStores()                      {}

func (a *assembler) locked(s size, op opcode, r reg, m operand) {
	a.Bytes(lockPrefix)
	a.encode(s, sized(s, op), r, m)
}

// fence orders earlier stores before later loads. A locked instruction does that more cheaply than MFENCE.
func (a *assembler) fence() {
	a.Bytes(lockPrefix)
	a.ApplyImmediate(add, bits32, at(rsp, -64), 0)
}

// nearby returns the short displacement to a label that is already bound and close enough.
func (a *assembler) nearby(l label) (byte, bool) {
	d := int64(a.Place(l)) - int64(len(a.Code)+2)
	return byte(d), a.Place(l) >= 0 && fitsInt8(d)
}

func (a *assembler) Jump(l label) {
	if d, ok := a.nearby(l); ok {
		a.Bytes(0xEB, d)
		return
	}
	a.Bytes(0xE9)
	a.distance(l)
}

func (a *assembler) JumpIf(c condition, l label) {
	if d, ok := a.nearby(l); ok {
		a.Bytes(0x70|byte(c), d)
		return
	}
	a.Bytes(0x0F, 0x80|byte(c))
	a.distance(l)
}

func (a *assembler) SkipIf(c condition) skip {
	a.Bytes(0x70|byte(c), 0)
	return skip(len(a.Code))
}

func (a *assembler) Land(s skip) { a.Code[s-1] = byte(len(a.Code) - int(s)) }

// far emits a call or jump to a fixed address, given the bytes of its opcode.
func (a *assembler) far(target heap.Addr, op ...byte) {
	a.Bytes(op...)
	a.Relocate(target)
	a.Int32(0)
}

func (a *assembler) CallLabel(l label) {
	a.Bytes(0xE8)
	a.Int32(a.Place(l) - int32(len(a.Code)+4))
}

func (a *assembler) CallStub(target heap.Addr) { a.far(target, 0xE8) }

func (a *assembler) Align(n int) {
	nops := [...]string{
		1: "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
		"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
	}
	for len(a.Code)%n != 0 {
		a.Code = append(a.Code, nops[min(n-len(a.Code)%n, len(nops)-1)]...)
	}
}
