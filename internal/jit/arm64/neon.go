package arm64

import (
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// vectorSize is that of a register, in bytes.
const vectorSize = 16

// The operations on whole vectors of integers, for assembler.lanes. A comparison sets all the bits of a lane, or none.
const (
	vAdd   opcode = 0x4E208400
	vSub   opcode = 0x6E208400
	vMul   opcode = 0x4E209C00
	vMla   opcode = 0x4E209400 // adds the product to the destination
	vSmax  opcode = 0x4E206400
	vSmin  opcode = 0x4E206C00
	vUmaxp opcode = 0x6E20A400 // of neighbours; those of the first source fill the lower half
	vSshl  opcode = 0x4E204400 // these two shift right by a negative count
	vUshl  opcode = 0x6E204400
	vCmeq  opcode = 0x6E208C00
	vCmgt  opcode = 0x4E203400
	vCmge  opcode = 0x4E203C00
	vCmhi  opcode = 0x6E203400
	vCmtst opcode = 0x4E208C00
	vUzp1  opcode = 0x4E001800 // the even lanes of both sources
	vZip1  opcode = 0x4E003800 // the lanes of their lower halves, in turn
	vZip2  opcode = 0x4E007800

	// With one source.
	vNeg      opcode = 0x6E20B800
	vCnt      opcode = 0x4E205800
	vCmltZero opcode = 0x4E20A800
	vRev32    opcode = 0x6E200800 // reverses the lanes within each 32 bits
	vRev64    opcode = 0x4E200800
	vUaddlp   opcode = 0x6E202800 // adds neighbours, into lanes of twice the size
	vUadalp   opcode = 0x6E206800 // and adds those to the destination

	// These gather all lanes into the first, and clear the rest.
	vAddv   opcode = 0x4E31B800
	vUaddlv opcode = 0x6E303800
	vUmaxv  opcode = 0x6E30A800

	// These go between whole vectors and halves, with narrower lanes. The size is of those.
	vXtn   opcode = 0x0E212800
	vSqxtn opcode = 0x0E214800
	vUmull opcode = 0x2E20C000
	vUmlal opcode = 0x2E208000

	// By the first int of the second source.
	vMlaByFirst   opcode = 0x6F000000
	vUmullByFirst opcode = 0x2F00A000
	vUmlalByFirst opcode = 0x2F002000
)

// The operations on bits, for assembler.registers.
const (
	vAnd opcode = 0x4E201C00
	vOrr opcode = 0x4EA01C00
	vEor opcode = 0x6E201C00
	vBsl opcode = 0x6E601C00 // takes the first source where the destination has ones, and elsewhere the second
	vBit opcode = 0x6EA01C00 // takes the first source where the second has ones
	vBif opcode = 0x6EE01C00 // or where it has zeros

	vTbl opcode = 0x4E000000 // picks bytes of the first source by the second, and zero if that is too great
	vTbx opcode = 0x4E001000 // or then leaves the destination
	// ofFour has those two pick from four registers in a row.
	ofFour opcode = 3 << 13
)

// The operations on vectors of floats or doubles, for assembler.floating.
const (
	vFadd  opcode = 0x4E20D400
	vFsub  opcode = 0x4EA0D400
	vFmul  opcode = 0x6E20DC00
	vFdiv  opcode = 0x6E20FC00
	vFmax  opcode = 0x4E20F400
	vFmin  opcode = 0x4EA0F400
	vFmla  opcode = 0x4E20CC00
	vFcmeq opcode = 0x4E20E400
	vFcmge opcode = 0x6E20E400
	vFcmgt opcode = 0x6EA0E400

	// With one source.
	vFsqrt  opcode = 0x6EA1F800
	vFrintn opcode = 0x4E218800
	vFrintm opcode = 0x4E219800
	vFrintp opcode = 0x4EA18800
	vScvtf  opcode = 0x4E21D800
	vFcvtzs opcode = 0x4EA1B800

	// From half a vector of floats to doubles, and back. They take no size.
	vFcvtl opcode = 0x0E617800
	vFcvtn opcode = 0x0E616800
)

// The shifts by a constant, for assembler.shiftLanes. Those in the first group go left.
const (
	vShl   opcode = 0x4F005400
	vSli   opcode = 0x6F005400 // keeps the destination's bits where it would bring in zeros
	vSshll opcode = 0x0F00A400 // these two widen half a vector
	vUshll opcode = 0x2F00A400

	vSshr opcode = 0x4F000400
	vUshr opcode = 0x6F000400
	vSsra opcode = 0x4F001400 // adds to the destination
	vSri  opcode = 0x6F004400
	vShrn opcode = 0x0F008400 // narrows to half a vector
)

// The accesses for assembler.transferLanes. Lane i of the registers is the ith group of three or four in memory.
const (
	vLd3  opcode = 0x4CDF4000
	vLd4  opcode = 0x4CDF0000
	vSt3  opcode = 0x4C9F4000
	vSt4  opcode = 0x4C9F0000
	vLd4r opcode = 0x4DFFE000 // puts one group in every lane
)

// The optional operations for ciphers and digests, for assembler.registers.
const (
	vAese      opcode = 0x4E284800
	vAesd      opcode = 0x4E285800
	vAesmc     opcode = 0x4E286800
	vAesimc    opcode = 0x4E287800
	vSha256h   opcode = 0x5E004000
	vSha256h2  opcode = 0x5E005000
	vSha256su0 opcode = 0x5E282800
	vSha256su1 opcode = 0x5E006000
	vPmull     opcode = 0x0EE0E000 // of the lower halves, without carries
)

const wholeVector opcode = 1 << 30

// ofHalf has an operation between sizes take or fill the lower half of a vector, or for 1 the upper.
func (op opcode) ofHalf(half int) opcode { return op | opcode(half)*wholeVector }

// narrowed has an operation on whole vectors work on their lower halves.
func (op opcode) narrowed() opcode { return op &^ wholeVector }

// lanes emits d = n op m, on lanes of a size.
func (a *assembler) lanes(op opcode, s size, d, n, m reg) { a.registers(op|opcode(s)<<22, d, n, m) }

// shiftLanes takes a count below the width of a lane to the left, and one from 1 to that width to the right.
func (a *assembler) shiftLanes(op opcode, s size, d, n reg, count uint8) {
	width := uint8(8) << s
	switch op | wholeVector {
	case vShl, vSli, vSshll | wholeVector, vUshll | wholeVector:
		count = width + count
	default:
		count = 2*width - count
	}
	a.registers(op|opcode(count)<<16, d, n, none)
}

// widen doubles the size of the integers in one half of a vector.
func (a *assembler) widen(signed bool, from size, d, n reg, half int) {
	op := vUshll
	if signed {
		op = vSshll
	}
	a.shiftLanes(op.ofHalf(half), from, d, n, 0)
}

// laneNumber names one lane of a size.
func laneNumber(s size, i int) opcode { return opcode(2*i+1) << s << 16 }

// spread fills a vector with the low bits of any register.
func (a *assembler) spread(s size, d, n reg) {
	const fromGeneral = 0x4E000C00
	if isFloating(n) {
		a.spreadLane(s, d, n, 0)
	} else {
		a.registers(fromGeneral|laneNumber(s, 0), d, n, none)
	}
}

func (a *assembler) spreadLane(s size, d, n reg, i int) {
	a.registers(0x4E000400|laneNumber(s, i), d, n, none)
}

// spreadConstant fills a vector with a number, by way of temp if need be.
func (a *assembler) spreadConstant(s size, d reg, n int64) {
	const everyByte = 0x4F00E400
	if n == 0 || s == bits8 {
		a.word(everyByte | opcode(uint8(n))>>5<<16 | opcode(n)&31<<5 | number(d))
		return
	}
	a.LoadImmediate(s, temp, n)
	a.spread(s, d, temp)
}

func (a *assembler) clearVector(d reg) { a.spreadConstant(bits8, d, 0) }

// join makes a vector of two general registers.
func (a *assembler) join(d, low, high reg) {
	const insert = 0x4E001C00
	a.copy(bits64, d, low)
	a.registers(insert|laneNumber(bits64, 1), d, high, none)
}

// extract takes the bytes of low from an offset on, and then the first of high.
func (a *assembler) extract(d, low, high reg, offset int) {
	a.registers(0x6E000000|opcode(offset)<<11, d, low, high)
}

func (a *assembler) swapHalves(d, n reg) { a.extract(d, n, n, vectorSize/2) }

// transferLanes accesses the registers from first on, and moves base past the memory.
func (a *assembler) transferLanes(op opcode, s size, first, base reg) {
	a.registers(op|opcode(s)<<10, first, base, none)
}

// transferVectors loads or stores a count of registers in a row.
func (a *assembler) transferVectors(op opcode, first reg, count int, m operand) {
	if count > 2 && (m.Mode == emit.Relative || m.Index != regalloc.NoReg) {
		m = emit.At(a.addressIn(m), 0)
	}
	pair := opStp
	if op == opLdr {
		pair = opLdp
	}
	for ; count >= 2; count -= 2 {
		a.transferPair(pair, first, first+1, m)
		first, m.Disp = first+2, m.Disp+2*vectorSize
	}
	if count == 1 {
		a.transfer(op, bits128, first, m)
	}
}

// jumpIfAny jumps if a vector, which it destroys, has any bit set. It needs a general register.
func (a *assembler) jumpIfAny(v, spare reg, target label) {
	a.lanes(vUmaxp, bits32, v, v, v)
	a.copy(bits64, spare, v)
	a.jumpIfZero(bits64, spare, false, target)
}
