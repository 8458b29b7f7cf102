package amd64

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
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

func (w *routineWriter) mismatch(x, y, n reg) {
	w.scan(n, probe{inverted: true, compare: func(width opcode, place func(reg) operand) {
		w.loadVector(width, xmm0, place(x))
		w.packed(width|vPcmpeqb, xmm0, xmm0, place(y))
	}}, w.ReturnCount)
}

func (w *routineWriter) mismatchElements() {
	const x, xIndex, y, yIndex, n = rsi, rdx, rcx, r8, r9
	w.Locate(x, xIndex, w.Shift)
	w.Locate(y, yIndex, w.Shift)
	w.ToBytes(n)
	w.mismatch(x, y, n)
}

func (w *routineWriter) equalElements() opcode { return vPcmpeqb + opcode(w.Shift) }

func (w *routineWriter) find() {
	const text, index, n, wanted = rsi, rdx, rcx, r8
	w.Locate(text, index, w.Shift)
	w.ToBytes(n)
	w.spread(xmm1, wanted)
	w.scan(n, probe{vectors: []reg{xmm1}, compare: func(width opcode, place func(reg) operand) {
		w.packed(width|w.equalElements(), xmm0, xmm1, place(text))
	}}, w.ReturnCount)
}

func (w *routineWriter) countASCII() {
	const text, index, n = rsi, rdx, rcx
	w.Locate(text, index, 0)
	w.scan(n, probe{compare: func(width opcode, place func(reg) operand) { w.loadVector(width, xmm0, place(text)) }}, w.Return)
}

func (w *routineWriter) search(patternShift uint8) {
	ends := [...]reg{xmm2, xmm3}
	w.Search(patternShift, ends, w.spread, func(firsts, lasts, n reg, done func()) {
		w.scan(n, probe{vectors: ends[:], compare: func(width opcode, place func(reg) operand) {
			w.packed(width|w.equalElements(), xmm0, ends[0], place(firsts))
			w.packed(width|w.equalElements(), xmm1, ends[1], place(lasts))
			w.packed(width|vPand, xmm0, xmm0, in(xmm1))
		}}, done)
	})
}

// hash keeps a sum for each of eight lanes, and weighs them at the end. The first vector holds zeros, the hash so far,
// and as many elements as leave a multiple of eight, so that no length needs a loop of its own.
func (w *routineWriter) hash() {
	const array, index, n, initial, masks = rsi, rdx, rcx, r8, r9
	const sums, factor, lanes, unrolled = xmm0, xmm2, 8, 4
	stride := int32(lanes) << w.Shift
	read := ymm | [...]opcode{
		classfile.Boolean: vPmovzxbd, classfile.Byte: vPmovsxbd, classfile.Char: vPmovzxwd, classfile.Short: vPmovsxwd,
		classfile.Int: vMovdqu,
	}[w.Kind]
	powerOf31 := func(exponent int) operand { return w.repeated(emit.PowerOf31(exponent)) }

	w.Locate(array, index, w.Shift)
	w.Load(bits32, rax, in(n))
	w.ApplyImmediate(and, bits32, in(rax), lanes-1)
	w.LoadAddress(bits64, array, indexed(array, rax, w.Shift, 0))
	w.LoadAddress(bits64, masks, w.Constant([]int32{lanes: -1, -1, -1, -1, -1, -1, -1, -1}))
	w.loadVector(ymm, xmm1, indexed(masks, rax, 2, 0))
	if w.Kind == classfile.Int { // eight of them are more than the header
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

	w.packed(ymm|vPmulld, sums, sums, w.Constant(emit.PowersOf31(lanes)))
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
