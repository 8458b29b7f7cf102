package amd64

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// The routines that read arrays. None reads past the end of its range. One that is shorter than a vector is read with
// the bytes before it, which at worst are the array's header.
const _ = uint(heap.ElementsOffset - halfSize)

// probe describes what a scan looks for.
type probe struct {
	// compare sets the top bit of each byte of XMM0 that is a hit, given the place to look in any range.
	compare func(width opcode, place func(start reg) operand)
	// inverted makes the bytes with that bit clear the hits.
	inverted bool
	// vectors are those that compare reads. Only their lower halves need be set.
	vectors []reg
}

// scan puts in RAX the offset of the first hit in n bytes, or else n, and runs what done emits.
func (w *routineWriter) scan(n reg, p probe, done func()) {
	hits := func(width opcode, dst, index reg, disp int32) {
		p.compare(width, func(start reg) operand { return indexed(start, index, 0, disp) })
		w.packed(width|vPmovmskb, dst, unused, in(xmm0))
	}
	var flip int32
	if p.inverted {
		flip = 1<<halfSize - 1
	}

	// The hits in the last half vector move to their places, with one more after them that stands for the end.
	long := w.NewLabel()
	w.JumpIfCount(n, above, vectorSize, long)
	hits(xmm, rax, n, -halfSize)
	w.ApplyImmediate(xor, bits32, in(rax), 1<<halfSize|flip)
	w.vex(bits64, vShlx, rax, n, in(rax))
	w.ShiftBy(shr, bits64, rax, halfSize)
	w.ApplyImmediate(cmp, bits32, in(n), halfSize)
	covered := w.SkipIf(belowEq)
	hits(xmm, scratch, regalloc.NoReg, 0)
	if p.inverted {
		w.ApplyImmediate(xor, bits32, in(scratch), flip)
	}
	w.Apply(or, bits64, rax, in(scratch))
	w.Land(covered)
	w.encode(bits64, opTzcnt, rax, in(rax))
	done()

	const position = scratch
	wholeVector := func() {
		if hits(ymm, rax, position, 0); p.inverted {
			w.ApplyImmediate(xor, bits32, in(rax), -1)
		} else {
			w.Test(bits32, rax)
		}
	}
	found := w.NewLabel()
	w.Bind(long)
	w.widen(p.vectors...)
	w.clear(position)
	w.Align(32)
	again := w.Here()
	wholeVector()
	w.JumpIf(notEqual, found)
	w.Advance(position, vectorSize)
	w.LoadAddress(bits64, rax, at(position, vectorSize))
	w.Apply(cmp, bits64, rax, in(n))
	w.JumpIf(below, again)
	w.LoadAddress(bits64, position, at(n, -vectorSize))
	wholeVector()
	w.Bind(found)
	w.encode(bits32, opTzcnt, rax, in(rax))
	w.Apply(add, bits64, rax, in(position))
	w.vzeroupper()
	done()
}

// returnCount returns the elements in as many bytes as RAX says.
func (w *routineWriter) returnCount() {
	w.toElements(rax)
	w.Return()
}

func (w *routineWriter) mismatch(x, y, n reg) {
	w.scan(n, probe{inverted: true, compare: func(width opcode, place func(reg) operand) {
		w.loadVector(width, xmm0, place(x))
		w.packed(width|vPcmpeqb, xmm0, xmm0, place(y))
	}}, w.returnCount)
}

func (w *routineWriter) mismatchElements() {
	const x, xIndex, y, yIndex, n = rsi, rdx, rcx, r8, r9
	w.locate(x, xIndex, w.shift)
	w.locate(y, yIndex, w.shift)
	w.toBytes(n)
	w.mismatch(x, y, n)
}

// mismatchMemory compares a short range byte by byte, since what lies before it may not be mapped.
func (w *routineWriter) mismatchMemory() {
	const x, xOffset, y, yOffset, n = rsi, rdx, rcx, r8, r9
	short, done := w.NewLabel(), w.NewLabel()
	w.locateMemory(x, xOffset)
	w.locateMemory(y, yOffset)
	w.toBytes(n)
	w.JumpIfCount(n, below, halfSize, short)
	w.mismatch(x, y, n)
	w.Bind(short)
	w.clear(rax)
	w.WhileAtLeast(n, 1, func() {
		w.Load(bits8, rdx, indexed(x, rax, 0, 0))
		w.Load(bits8, r8, indexed(y, rax, 0, 0))
		w.Apply(cmp, bits32, rdx, in(r8))
		w.JumpIf(notEqual, done)
		w.Advance(rax, 1)
	})
	w.Bind(done)
	w.returnCount()
}

func (w *routineWriter) equalElements() opcode { return vPcmpeqb + opcode(w.shift) }

func (w *routineWriter) find() {
	const text, index, n, wanted = rsi, rdx, rcx, r8
	w.locate(text, index, w.shift)
	w.toBytes(n)
	w.spread(xmm1, wanted)
	w.scan(n, probe{vectors: []reg{xmm1}, compare: func(width opcode, place func(reg) operand) {
		w.packed(width|w.equalElements(), xmm0, xmm1, place(text))
	}}, w.returnCount)
}

func (w *routineWriter) countASCII() {
	const text, index, n = rsi, rdx, rcx
	w.locate(text, index, 0)
	w.scan(n, probe{compare: func(width opcode, place func(reg) operand) { w.loadVector(width, xmm0, place(text)) }}, w.Return)
}

// search scans for places where the pattern's first and last elements both fit, and compares the rest there.
func (w *routineWriter) search(patternShift uint8) {
	const text, index, n, pattern, last, textEnd = rsi, rdx, rcx, r8, r9, rdi
	none, candidate, found := w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.Advance(last, -1)
	w.Apply(sub, bits64, n, in(index))
	w.Apply(sub, bits64, n, in(last))
	w.JumpIf(lessEq, none)
	w.toBytes(n)
	w.locate(text, index, w.shift)
	w.LoadAddress(bits64, textEnd, indexed(text, last, w.shift, 0))
	w.locate(pattern, regalloc.NoReg, 0)
	w.Load(size(patternShift), rax, at(pattern, 0))
	w.spread(xmm2, rax)
	w.Load(size(patternShift), rax, indexed(pattern, last, patternShift, 0))
	w.spread(xmm3, rax)
	skipBytes := func() {
		w.Apply(add, bits64, text, in(rax))
		w.Apply(add, bits64, textEnd, in(rax))
		w.Apply(sub, bits64, n, in(rax))
		w.toElements(rax)
		w.Apply(add, bits32, index, in(rax))
	}

	again := w.Here()
	w.scan(n, probe{vectors: []reg{xmm2, xmm3}, compare: func(width opcode, place func(reg) operand) {
		w.packed(width|w.equalElements(), xmm0, xmm2, place(text))
		w.packed(width|w.equalElements(), xmm1, xmm3, place(textEnd))
		w.packed(width|vPand, xmm0, xmm0, in(xmm1))
	}}, func() {
		w.Apply(cmp, bits64, rax, in(n))
		w.JumpIf(below, candidate)
		w.Jump(none)
	})

	w.Bind(candidate)
	skipBytes()
	w.Load(bits32, scratch, in(last))
	next := w.Here()
	w.ApplyImmediate(sub, bits32, in(scratch), 1)
	w.JumpIf(lessEq, found)
	w.Load(size(patternShift), rax, indexed(pattern, scratch, patternShift, 0))
	w.encode(size(w.shift), sized(size(w.shift), opcode(cmp)<<3|3), rax, indexed(text, scratch, w.shift, 0))
	w.JumpIf(equal, next)
	w.LoadImmediate(bits32, rax, 1<<w.shift)
	skipBytes()
	w.Jump(again)

	w.Bind(none)
	w.LoadImmediate(bits32, index, -1)
	w.Bind(found)
	w.Load(bits32, rax, in(index))
	w.Return()
}

// powersOf31 returns 31 to the powers from n-1 down to 0.
func powersOf31(n int) []int32 {
	powers := make([]int32, n)
	for i, power := n-1, int32(1); i >= 0; i, power = i-1, power*31 {
		powers[i] = power
	}
	return powers
}

// hash keeps a sum for each of eight lanes, and weighs them at the end. The first vector holds zeros, the hash so far,
// and as many elements as leave a multiple of eight, so that no length needs a loop of its own.
func (w *routineWriter) hash() {
	const array, index, n, initial, masks = rsi, rdx, rcx, r8, r9
	const sums, factor, lanes, unrolled = xmm0, xmm2, 8, 4
	stride := int32(lanes) << w.shift
	read := ymm | [...]opcode{
		classfile.Boolean: vPmovzxbd, classfile.Byte: vPmovsxbd, classfile.Char: vPmovzxwd, classfile.Short: vPmovsxwd,
		classfile.Int: vMovdqu,
	}[w.kind]
	powerOf31 := func(exponent int) operand { return w.repeated(powersOf31(exponent + 1)[0]) }

	w.locate(array, index, w.shift)
	w.Load(bits32, rax, in(n))
	w.ApplyImmediate(and, bits32, in(rax), lanes-1)
	w.LoadAddress(bits64, array, indexed(array, rax, w.shift, 0))
	w.LoadAddress(bits64, masks, w.constant([]int32{lanes: -1, -1, -1, -1, -1, -1, -1, -1}))
	w.loadVector(ymm, xmm1, indexed(masks, rax, 2, 0))
	if w.kind == classfile.Int { // eight of them are more than the header
		w.packed(ymm|vPmaskmovd, sums, xmm1, at(array, -stride))
	} else {
		w.packed(read, sums, unused, at(array, -stride))
		w.packed(ymm|vPand, sums, sums, in(xmm1))
	}
	w.packed(ymm|vPxor, xmm1, xmm1, indexed(masks, rax, 2, 4))
	w.vex(bits32, vFromBits, xmm3, unused, in(initial))
	w.packed(ymm|vPbroadcastd, xmm3, unused, in(xmm3))
	w.packed(ymm|vPand, xmm1, xmm1, in(xmm3))
	w.packed(ymm|vPor, sums, sums, in(xmm1))

	for _, vectors := range []int{unrolled, 1} {
		w.loadVector(ymm, factor, powerOf31(vectors*lanes))
		w.WhileAtLeast(n, int32(vectors*lanes), func() {
			w.packed(read, xmm1, unused, at(array, int32(vectors-1)*stride))
			for i := range vectors - 1 {
				w.packed(read, xmm3, unused, at(array, int32(i)*stride))
				w.packed(ymm|vPmulld, xmm3, xmm3, powerOf31((vectors-1-i)*lanes))
				w.packed(ymm|vPaddd, xmm1, xmm1, in(xmm3))
			}
			w.packed(ymm|vPmulld, sums, sums, in(factor))
			w.packed(ymm|vPaddd, sums, sums, in(xmm1))
			w.Advance(array, int32(vectors)*stride)
		})
	}

	w.packed(ymm|vPmulld, sums, sums, w.constant(powersOf31(lanes)))
	w.sumLanes(rax, sums)
	w.vzeroupper()
	w.Return()
}

// sumLanes adds up the ints of a vector. It destroys them, and XMM1.
func (w *routineWriter) sumLanes(dst, sums reg) {
	w.packedWith(vExtract128, sums, unused, in(xmm1), 1)
	w.packed(vPaddd, sums, sums, in(xmm1))
	for _, order := range []uint8{swapQuadwords, swapNeighbors} {
		w.packedWith(vPshufd, xmm1, unused, in(sums), order)
		w.packed(vPaddd, sums, sums, in(xmm1))
	}
	w.vex(bits32, vToBits, sums, unused, in(dst))
}

// The orders in which VPSHUFD can put four ints.
const swapQuadwords, swapNeighbors = 0x4E, 0xB1
