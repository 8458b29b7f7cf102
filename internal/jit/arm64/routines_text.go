package arm64

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// The routines that turn text from one form into another.

// How many chars are converted at a time.
const manyChars, fewChars = pairSize, vectorSize / 2

func (w *routineWriter) inflate() {
	const bytes, chars = v4, v0
	w.Inflate(func(size int32, wide, narrow operand) {
		w.transferPiece(opLdr, size, bytes, narrow)
		for i := range reg(size / fewChars) {
			w.widen(false, bits8, chars+i, bytes+i/2, int(i%2))
		}
		w.transferPiece(opStr, 2*size, chars, wide)
	}, manyChars, fewChars)
}

func (w *routineWriter) compress() {
	const chars, all, forbidden = v0, v4, v5
	w.spread(bits16, forbidden, x6)
	w.Compress(func(size int32, wide, narrow operand, giveUp label) {
		vectors, union := reg(size/fewChars), chars
		w.transferPiece(opLdr, 2*size, chars, wide)
		for i := reg(1); i < vectors; i, union = i+1, all {
			w.registers(vOrr, all, union, chars+i)
		}
		w.registers(vAnd, all, union, forbidden)
		w.jumpIfAny(all, scratch, giveUp)
		for i := reg(0); i < vectors; i += 2 {
			w.lanes(vUzp1, bits8, chars+i/2, chars+i, chars+min(i+1, vectors-1))
		}
		w.transferPiece(opStr, size, chars, narrow)
	}, manyChars, fewChars)
}

// The registers of Base64. A vector has the same byte or digit of sixteen groups, or of eight.
const (
	base64From, base64To, base64Count, base64Alphabet = x1, x3, x5, x6

	base64Bytes, base64Digits, base64Sextets, base64Table = v0, v0 + 4, v0 + 8, v0 + 12
)

// startBase64 locates the arrays, and turns the choice of an alphabet into its address.
func (w *routineWriter) startBase64() {
	w.Locate(base64From, x2, 0)
	w.Locate(base64To, x4, 0)
	w.MultiplyBy(bits32, base64Alphabet, emit.In(base64Alphabet), int32(unsafe.Sizeof(emit.Base64Alphabet{})))
	w.LoadAddress(bits64, x0, w.Constant(emit.Base64Alphabets()))
	w.Apply(emit.Add, bits64, base64Alphabet, emit.In(x0))
}

// eachBase64Vector runs body for whole vectors and then for a half. It gives that a way to make an opcode fit.
func (w *routineWriter) eachBase64Vector(body func(fit func(opcode) opcode)) {
	w.WhileAtLeast(base64Count, vectorSize, func() { body(func(op opcode) opcode { return op }) })
	w.WhileAtLeast(base64Count, vectorSize/2, func() { body(opcode.narrowed) })
}

func (w *routineWriter) encodeBase64() {
	const from, to, bytes, digits, sixBits = base64From, base64To, base64Bytes, base64Digits, floatTemp
	w.startBase64()
	w.transferVectors(opLdr, base64Table, 4, emit.At(base64Alphabet, 0))
	w.spreadConstant(bits8, sixBits, 63)
	w.eachBase64Vector(func(fit func(opcode) opcode) {
		w.transferLanes(fit(vLd3), bits8, bytes, from)
		for i := range reg(3) {
			if w.shiftLanes(vUshr, bits8, digits+i, bytes+i, uint8(2+2*i)); i > 0 {
				w.shiftLanes(vSli, bits8, digits+i, bytes+i-1, uint8(6-2*i))
				w.registers(vAnd, digits+i, digits+i, sixBits)
			}
		}
		w.registers(vAnd, digits+3, bytes+2, sixBits)
		for i := range reg(4) {
			w.registers(vTbl|ofFour, digits+i, base64Table, digits+i)
		}
		w.transferLanes(fit(vSt4), bits8, digits, to)
	})
	w.WhileAtLeast(base64Count, 1, func() {
		const triple, digit = x2, x0
		w.Load(bits32, triple, emit.At(from, -1))
		w.general(opRev, bits32, triple, triple, none)
		for i := range uint8(4) {
			w.bitField(opUbfm, bits32, digit, triple, 18-6*i, 23-6*i)
			w.Load(bits8, digit, emit.Indexed(base64Alphabet, digit, 0, 0))
			w.transferThenStep(opStr, bits8, digit, to, 1)
		}
		w.step(from, 3)
	})
	w.Return()
}

// decodeBase64 looks each digit up in the first half of the table. One that is invalid, or its sextet, is negative.
func (w *routineWriter) decodeBase64() {
	const from, to, total, next = base64From, base64To, x4, scratch
	const bytes, digits, sextets, all, quarter = base64Bytes, base64Digits, base64Sextets, floatScratch, floatTemp
	table, singly := emit.At(base64Alphabet, int32(unsafe.Offsetof(emit.Base64Alphabet{}.Sextets))), w.NewLabel()
	w.startBase64()
	w.copy(bits32, total, base64Count)
	w.transferVectors(opLdr, base64Table, 8, table)
	w.spreadConstant(bits8, quarter, 64)
	w.eachBase64Vector(func(fit func(opcode) opcode) {
		w.copy(bits64, next, from)
		w.transferLanes(fit(vLd4), bits8, digits, next)
		for i := range reg(4) {
			w.registers(vTbl|ofFour, sextets+i, base64Table, digits+i)
			w.registers(vEor, digits+i, digits+i, quarter)
			w.registers(vTbx|ofFour, sextets+i, base64Table+4, digits+i)
			if w.registers(vOrr, digits+i, digits+i, sextets+i); i > 0 {
				w.registers(vOrr, digits+i, digits+i, digits+i-1)
			}
		}
		w.lanes(fit(vCmltZero), bits8, all, digits+3, none)
		w.jumpIfAny(all, x0, singly)
		w.copy(bits128, bytes+2, sextets+3)
		for i := range reg(3) {
			if i < 2 {
				w.shiftLanes(vUshr, bits8, bytes+i, sextets+i+1, uint8(4-2*i))
			}
			w.shiftLanes(vSli, bits8, bytes+i, sextets+i, uint8(2+2*i))
		}
		w.transferLanes(fit(vSt3), bits8, bytes, to)
		w.copy(bits64, from, next)
	})
	w.Bind(singly)
	w.DecodeQuadruples(from, to, base64Count, total, table)
}
