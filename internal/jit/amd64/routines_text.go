package amd64

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// The routines that turn text from one form into another.

// charsInHalf is how many chars are converted at a time.
const charsInHalf = halfSize / 2

func (w *routineWriter) inflate() {
	w.Inflate(func(_ int32, wide, narrow operand) {
		w.packed(vPmovzxbw, xmm0, unused, narrow)
		w.storeVector(xmm, wide, xmm0)
	}, charsInHalf)
}

func (w *routineWriter) compress() {
	const forbidden = rdi
	w.spread(xmm1, forbidden)
	w.Compress(func(_ int32, wide, narrow operand, giveUp label) {
		w.loadVector(xmm, xmm0, wide)
		w.packed(vPtest, xmm0, unused, in(xmm1))
		w.JumpIf(notEqual, giveUp)
		w.packed(vPackuswb, xmm0, xmm0, in(xmm0))
		w.vex(bits64, vToBits, xmm0, unused, narrow)
	}, charsInHalf)
}

// The parts of the table for one of Base64's alphabets (RFC 4648).
const (
	base64Offsets = 0                           // a vector of what to add to a sextet, by the run of digits that it is in
	base64Last    = base64Offsets + vectorSize  // a vector of digit 62, and one of digit 63
	base64Digits  = base64Last + 2*vectorSize   // an emit.Base64Alphabet
	base64Sextets = base64Digits + 64           // its second part
	base64Size    = base64Sextets + 256         // of the whole table
	base64Group   = vectorSize / 4              // how many triples or quadruples a vector holds
	base64Half    = base64Group / 2 * 3         // the bytes that half a vector of digits stands for
	base64Slack   = (halfSize-base64Half)/3 + 1 // the triples past a group that loading it touches
)

func base64Table(a emit.Base64Alphabet) []byte {
	offsets := [halfSize]byte{0: 'a' - 26, 13: 'A'}
	for sextet := byte(52); sextet < 64; sextet++ {
		offsets[sextet-51] = a.Digits[sextet] - sextet
	}
	return slices.Concat(filledWith(offsets), filledWith(a.Digits[62]), filledWith(a.Digits[63]), emit.Encoded(a))
}

// startBase64 locates the arrays, and turns the choice of an alphabet in RDI into its table.
func (w *routineWriter) startBase64() {
	alphabets := emit.Base64Alphabets()
	w.Locate(rsi, rdx, 0)
	w.Locate(rcx, r8, 0)
	w.MultiplyBy(bits32, rdi, in(rdi), base64Size)
	w.LoadAddress(bits64, rax, w.Constant(slices.Concat(base64Table(alphabets[0]), base64Table(alphabets[1]))))
	w.Apply(add, bits64, rdi, in(rax))
	w.loadVector(ymm, xmm4, at(rdi, base64Offsets))
	w.loadVector(ymm, xmm5, w.repeated(byte(26)))
}

// toDigits puts in XMM1 the digits for the sextets in XMM0. Small letters are run 0, capitals run 13, and each other
// digit is a run of its own.
func (w *routineWriter) toDigits() {
	w.packed(ymm|vPsubusb, xmm1, xmm0, w.repeated(byte(51)))
	w.packed(ymm|vPcmpgtb, xmm2, xmm5, in(xmm0))
	w.packed(ymm|vPand, xmm2, xmm2, w.repeated(byte(13)))
	w.packed(ymm|vPor, xmm1, xmm1, in(xmm2))
	w.packed(ymm|vPshufb, xmm1, xmm4, in(xmm1))
	w.packed(ymm|vPaddb, xmm1, xmm1, in(xmm0))
}

func (w *routineWriter) encodeBase64() {
	const from, to, n, table = rsi, rcx, r9, rdi
	singly := w.NewLabel()
	w.startBase64()
	w.JumpIfCount(n, below, base64Slack, singly)
	w.Advance(n, -base64Slack)
	w.WhileAtLeast(n, base64Group, func() {
		// Each triple becomes two big-endian shorts that share its middle byte. Multiplying shifts each by its own count.
		w.loadVector(xmm, xmm0, at(from, 0))
		w.packedWith(vInsert128, xmm0, xmm0, at(from, base64Half), 1)
		w.packed(ymm|vPshufb, xmm0, xmm0, w.repeated([]byte{1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10}))
		w.packed(ymm|vPand, xmm1, xmm0, w.repeated([]uint16{63 << 10, 63 << 6}))
		w.packed(ymm|vPmulhuw, xmm1, xmm1, w.repeated([]uint16{1 << 6, 1 << 10}))
		w.packed(ymm|vPand, xmm0, xmm0, w.repeated([]uint16{63 << 4, 63}))
		w.packed(ymm|vPmullw, xmm0, xmm0, w.repeated([]uint16{1 << 4, 1 << 8}))
		w.packed(ymm|vPor, xmm0, xmm0, in(xmm1))
		w.toDigits()
		w.storeVector(ymm, at(to, 0), xmm1)
		w.Advance(from, 2*base64Half)
		w.Advance(to, vectorSize)
	})
	w.Advance(n, base64Slack)
	w.Bind(singly)
	w.vzeroupper()
	w.WhileAtLeast(n, 1, func() {
		w.Load(bits32, rdx, at(from, -1))
		w.short(bits32, opBswap, rdx)
		for i := int32(3); i >= 0; i-- {
			w.Load(bits32, rax, in(rdx))
			w.ApplyImmediate(and, bits32, in(rax), 63)
			w.Load(bits8, rax, indexed(table, rax, 0, base64Digits))
			w.Store(bits8, at(to, i), rax)
			w.ShiftBy(shr, bits32, rdx, 6)
		}
		w.Advance(from, 3)
		w.Advance(to, 4)
	})
	w.Return()
}

// decodeBase64 guesses each sextet from the upper half of its digit. The guess is right if it encodes as that digit.
func (w *routineWriter) decodeBase64() {
	const from, to, n, table, total, digits = rsi, rcx, r9, rdi, r8, xmm3
	singly := w.NewLabel()
	w.startBase64()
	w.Load(bits32, total, in(n))
	w.WhileAtLeast(n, base64Group, func() {
		w.loadVector(ymm, digits, at(from, 0))
		w.packed(ymm|vPmulhuw, xmm0, digits, w.repeated(uint16(1<<12)))
		w.packed(ymm|vPand, xmm0, xmm0, w.repeated(byte(15)))
		w.loadVector(ymm, xmm1, w.repeated([halfSize]int8{3: 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a'}))
		w.packed(ymm|vPshufb, xmm0, xmm1, in(xmm0))
		w.packed(ymm|vPaddb, xmm0, xmm0, in(digits))
		for _, last := range []int32{base64Last + vectorSize, base64Last} {
			w.packed(ymm|vPcmpeqb, xmm1, digits, at(table, last))
			w.packed(ymm|vPor, xmm0, xmm0, in(xmm1))
		}
		w.packed(ymm|vPaddb, xmm0, xmm0, in(xmm1)) // digit 62 is one less than all ones
		w.packed(ymm|vPand, xmm0, xmm0, w.repeated(byte(63)))
		w.toDigits()
		w.packed(ymm|vPxor, xmm1, xmm1, in(digits))
		w.packed(ymm|vPtest, xmm1, unused, in(xmm1))
		w.JumpIf(notEqual, singly)

		w.packed(ymm|vPmaddubsw, xmm0, xmm0, w.repeated([]byte{1 << 6, 1}))
		w.packed(ymm|vPmaddwd, xmm0, xmm0, w.repeated([]uint16{1 << 12, 1}))
		w.packed(ymm|vPshufb, xmm0, xmm0, w.repeated([halfSize]byte{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12}))
		w.loadVector(ymm, xmm1, w.Constant([8]int32{0, 1, 2, 4, 5, 6}))
		w.packed(vPermd, xmm0, xmm1, in(xmm0))
		w.packedWith(vExtract128, xmm0, unused, in(xmm1), 1)
		w.storeVector(xmm, at(to, 0), xmm0)
		w.vex(bits64, vToBits, xmm1, unused, at(to, halfSize))
		w.Advance(from, vectorSize)
		w.Advance(to, 2*base64Half)
	})
	w.Bind(singly)
	w.vzeroupper()
	w.DecodeQuadruples(from, to, n, total, at(table, base64Sextets))
}
