package amd64

import "slices"

// The routines that turn text from one form into another.

// eachGroup returns the count of n elements after converting them: eight at a time, with a last group that may overlap
// the one before, or singly if there are fewer. RAX is their index. A group may jump to the label that it is given, to
// have the rest converted singly, and a single to stop.
func (w *routineWriter) eachGroup(n reg, group, single func(giveUp label)) {
	const groupSize, lastGroup = 8, r8
	singly, done := w.NewLabel(), w.NewLabel()
	w.clear(rax)
	w.Load(bits32, lastGroup, in(n))
	w.ApplyImmediate(sub, bits32, in(lastGroup), groupSize)
	w.JumpIf(below, singly)
	w.Align(16)
	again := w.Here()
	group(singly)
	w.Advance(rax, groupSize)
	w.Apply(cmp, bits32, rax, in(lastGroup))
	w.JumpIf(below, again)
	w.Load(bits32, rax, in(lastGroup))
	group(singly)
	w.Load(bits32, rax, in(n))
	w.Return()

	next := w.Here()
	single(done)
	w.Advance(rax, 1)
	w.Bind(singly)
	w.Apply(cmp, bits32, rax, in(n))
	w.JumpIf(below, next)
	w.Bind(done)
	w.Return()
}

func (w *routineWriter) inflate() {
	const from, fromIndex, to, toIndex, n = rsi, rdx, rcx, r8, r9
	narrow, wide := indexed(from, rax, 0, 0), indexed(to, rax, 1, 0)
	w.locate(from, fromIndex, 0)
	w.locate(to, toIndex, 1)
	w.eachGroup(n, func(label) {
		w.packed(vPmovzxbw, xmm0, unused, narrow)
		w.storeVector(xmm, wide, xmm0)
	}, func(label) {
		w.Load(bits8, rdx, narrow)
		w.Store(bits16, wide, rdx)
	})
}

func (w *routineWriter) compress() {
	const from, fromIndex, to, toIndex, n, forbidden = rsi, rdx, rcx, r8, r9, rdi
	wide, narrow := indexed(from, rax, 1, 0), indexed(to, rax, 0, 0)
	w.locate(from, fromIndex, 1)
	w.locate(to, toIndex, 0)
	w.spread(xmm1, forbidden)
	w.eachGroup(n, func(giveUp label) {
		w.loadVector(xmm, xmm0, wide)
		w.packed(vPtest, xmm0, unused, in(xmm1))
		w.JumpIf(notEqual, giveUp)
		w.packed(vPackuswb, xmm0, xmm0, in(xmm0))
		w.vex(bits64, vToBits, xmm0, unused, narrow)
	}, func(giveUp label) {
		w.Load(bits16, rdx, wide)
		w.encode(bits32, opTest, rdx, in(forbidden))
		w.JumpIf(notEqual, giveUp)
		w.Store(bits8, narrow, rdx)
	})
}

// The parts of the table for one of Base64's alphabets (RFC 4648).
const (
	base64Offsets = 0                           // a vector of what to add to a sextet, by the run of digits that it is in
	base64Last    = base64Offsets + vectorSize  // a vector of digit 62, and one of digit 63
	base64Digits  = base64Last + 2*vectorSize   // by sextet
	base64Sextets = base64Digits + 64           // by byte; -1 for what is no digit
	base64Size    = base64Sextets + 256         // of the whole table
	base64Group   = vectorSize / 4              // how many triples or quadruples a vector holds
	base64Half    = base64Group / 2 * 3         // the bytes that half a vector of digits stands for
	base64Slack   = (halfSize-base64Half)/3 + 1 // the triples past a group that loading it touches
)

func base64Table(digit62, digit63 byte) []byte {
	digits := append([]byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"), digit62, digit63)
	offsets, sextets := [halfSize]byte{0: 'a' - 26, 13: 'A'}, slices.Repeat([]byte{0xFF}, 256)
	for sextet, digit := range digits {
		if sextets[digit] = byte(sextet); sextet > 51 {
			offsets[sextet-51] = digit - byte(sextet)
		}
	}
	return slices.Concat(filledWith(offsets), filledWith(digit62), filledWith(digit63), digits, sextets)
}

// startBase64 locates the arrays, and turns the choice of an alphabet in RDI into its table.
func (w *routineWriter) startBase64() {
	w.locate(rsi, rdx, 0)
	w.locate(rcx, r8, 0)
	w.MultiplyBy(bits32, rdi, in(rdi), base64Size)
	w.LoadAddress(bits64, rax, w.constant(slices.Concat(base64Table('+', '/'), base64Table('-', '_'))))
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
	singly, done := w.NewLabel(), w.NewLabel()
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
		w.loadVector(ymm, xmm1, w.constant([8]int32{0, 1, 2, 4, 5, 6}))
		w.packed(vPermd, xmm0, xmm1, in(xmm0))
		w.packedWith(vExtract128, xmm0, unused, in(xmm1), 1)
		w.storeVector(xmm, at(to, 0), xmm0)
		w.vex(bits64, vToBits, xmm1, unused, at(to, halfSize))
		w.Advance(from, vectorSize)
		w.Advance(to, 2*base64Half)
	})
	w.Bind(singly)
	w.vzeroupper()
	w.WhileAtLeast(n, 1, func() {
		w.clear(rdx)
		for i := range int32(4) {
			w.Load(bits8, rax, at(from, i))
			w.encode(bits32, opMovsxB, rax, indexed(table, rax, 0, base64Sextets))
			w.ShiftBy(shl, bits32, rdx, 6)
			w.Apply(or, bits32, rdx, in(rax))
		}
		w.JumpIf(negative, done)
		for i := int32(2); i >= 0; i-- {
			w.Store(bits8, at(to, i), rdx)
			w.ShiftBy(shr, bits32, rdx, 8)
		}
		w.Advance(from, 4)
		w.Advance(to, 3)
	})
	w.Bind(done)
	w.Load(bits32, rax, in(total))
	w.Apply(sub, bits32, rax, in(n))
	w.Return()
}
