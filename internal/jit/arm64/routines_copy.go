package arm64

import (
	"math/bits"

	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// The routines that copy and fill. Each element is written in one piece, so that a racing reader sees no half of one:
// a core splits a wide access only at aligned addresses.

// blockSize is what a loop moves at a time. Twice as much is moved without one.
const blockSize = 4 * vectorSize

// The registers in which MoveBytes holds the first block, the last, and one between them.
const moveHead, moveTail, moveMiddle, moveLimit = v0, v0 + 4, v0 + 8, v0 + 12

func (w *routineWriter) copyElements() {
	const from, fromIndex, to, toIndex, n = x1, x2, x3, x4, x5
	w.Locate(from, fromIndex, w.Shift)
	w.Locate(to, toIndex, w.Shift)
	w.ToBytes(n)
	w.Barrier(to, n)
	w.moveBytes(to, from, n, w.element())
}

func (w *routineWriter) copyMemory() {
	const from, fromOffset, to, toOffset, n = x1, x2, x3, x4, x5
	w.LocateMemory(from, fromOffset)
	w.LocateMemory(to, toOffset)
	w.MoveBytes(to, from, n)
}

func (w *routineWriter) fillElements() {
	const to, index, n, value = x1, x2, x3, x4
	w.Locate(to, index, w.Shift)
	w.ToBytes(n)
	w.Barrier(to, n)
	w.fillBytes(to, n, value)
}

func (w *routineWriter) fillMemory() {
	const to, offset, n, value = x1, x2, x3, x4
	w.LocateMemory(to, offset)
	w.fillBytes(to, n, value)
}

// shortRange returns if n, a multiple of an element, is at most two blocks. First it has ends deal with the first and
// last width bytes, which cover the range between them.
func (a *assembler) shortRange(n reg, element size, ends func(width int32)) {
	unless := func(c condition, limit int32, body func()) {
		other := a.NewLabel()
		a.JumpIfCount(n, c, limit, other)
		body()
		a.Return()
		a.Bind(other)
	}
	unless(emit.Above, pairSize, func() {
		for width := int32(vectorSize); width >= 1<<element; width /= 2 {
			unless(emit.Below, width, func() { ends(width) })
		}
	})
	for _, width := range []int32{pairSize, blockSize} {
		unless(emit.Above, 2*width, func() { ends(width) })
	}
}

// transferPiece loads or stores a width of bytes, in as many registers from first on as that takes.
func (a *assembler) transferPiece(op opcode, width int32, first reg, m operand) {
	if width < vectorSize {
		a.transfer(op, size(bits.TrailingZeros32(uint32(width))), first, m)
	} else {
		a.transferVectors(op, first, int(width/vectorSize), m)
	}
}

// eachBlock runs body for blocks that cover what lies between two addresses, but for a block at each end. position
// has the address of each, which is aligned.
func (a *assembler) eachBlock(position, start, end reg, forward bool, body func()) {
	const limit = x0
	step, first, goesOn := int32(blockSize), int64(blockSize), emit.Below
	if !forward {
		step, first, goesOn = -blockSize, vectorSize-1-2*blockSize, emit.Above
	}
	test := a.NewLabel()
	a.withConstant(opAdd, bits64, position, start, first)
	a.withConstant(opAnd, bits64, position, position, -vectorSize)
	a.withConstant(opSub, bits64, limit, end, int64(max(step, 0)))
	a.Jump(test)
	a.Align(16)
	again := a.Here()
	body()
	a.step(position, step)
	a.Bind(test)
	a.Apply(emit.Cmp, bits64, position, emit.In(limit))
	a.JumpIf(goesOn, again)
}

// MoveBytes implements emit.Assembler.
func (a *assembler) MoveBytes(to, from, n reg) { a.moveBytes(to, from, n, bits8) }

// moveBytes copies a range that may overlap, and returns. Its ends are read before anything is written, and its middle
// is copied in the direction that the overlap allows.
func (a *assembler) moveBytes(to, from, n reg, element size) {
	const fromEnd, toEnd = temp, scratch
	ends := func(op opcode, width int32, start, end reg) {
		a.transferPiece(op, width, moveHead, emit.At(start, 0))
		a.transferPiece(op, width, moveTail, emit.At(end, -width))
	}
	a.general(opAdd, bits64, fromEnd, from, n)
	a.general(opAdd, bits64, toEnd, to, n)
	a.shortRange(n, element, func(width int32) {
		ends(opLdr, width, from, fromEnd)
		ends(opStr, width, to, toEnd)
	})

	distance, position, source, backward := from, n, temp, a.NewLabel()
	finish := func(start, end reg) {
		a.eachBlock(position, start, end, start == to, func() {
			a.general(opSub, bits64, source, position, distance)
			a.transferPiece(opLdr, blockSize, moveMiddle, emit.At(source, 0))
			a.transferPiece(opStr, blockSize, moveMiddle, emit.At(position, 0))
		})
		ends(opStr, blockSize, to, toEnd)
		a.Return()
	}
	ends(opLdr, blockSize, from, fromEnd)
	a.general(opSub, bits64, distance, to, from)
	a.Apply(emit.Cmp, bits64, distance, emit.In(n))
	a.JumpIf(emit.Below, backward)
	finish(to, toEnd)
	a.Bind(backward)
	finish(toEnd, to)
}

// fillBytes fills a range with an element, and returns.
func (w *routineWriter) fillBytes(to, n, element reg) {
	const pattern, end = v0, scratch
	store := func(width int32, base reg, disp int32) {
		if width <= vectorSize {
			w.transferPiece(opStr, width, pattern, emit.At(base, disp))
		}
		for i := range width / pairSize {
			w.transferPair(opStp, pattern, pattern, emit.At(base, disp+i*pairSize))
		}
	}
	ends := func(width int32) {
		store(width, to, 0)
		store(width, end, -width)
	}
	w.spreadElement(pattern, element)
	w.general(opAdd, bits64, end, to, n)
	w.shortRange(n, w.element(), ends)
	ends(blockSize)
	position := n
	w.eachBlock(position, to, end, true, func() { store(blockSize, position, 0) })
	w.Return()
}
