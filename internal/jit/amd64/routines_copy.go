package amd64

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The routines that copy and fill. Each element is written in one piece, so that a racing reader sees no half of one.

func (w *routineWriter) copyElements() {
	const from, fromIndex, to, toIndex, n = rsi, rdx, rcx, r8, r9
	w.locate(from, fromIndex, w.shift)
	w.locate(to, toIndex, w.shift)
	w.toBytes(n)
	w.barrier(to, n)
	if !w.portable && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
		w.moveMasked(to, from, n)
	}
	w.moveBytes(to, from, n, w.shift)
}

// moveMasked returns after copying n bytes, if they fit in a vector. Unlike a choice by length, it cannot be mispredicted.
// YMM16 has no SSE half, and so needs no clearing. Both addresses must be in the first eight registers.
func (w *routineWriter) moveMasked(to, from, n reg) {
	const vBzhi, vKmovd, k1 = escape0F38 | 0xF5, prefixF2 | escape0F | 0x92, 1
	w.applyImmediate(cmp, bits64, in(n), vectorSize)
	longer := w.skipIf(above)
	w.loadImmediate(bits32, rax, -1)
	w.vex(bits32, vBzhi, rax, n, in(rax))
	w.vex(bits32, vKmovd, k1, unused, in(rax))
	w.bytes(0x62, 0xE1, 0x7F, 0xA9, 0x6F) // VMOVDQU8 YMM16{K1}{z}, memory
	w.modRM(0, at(from, 0))
	w.bytes(0x62, 0xE1, 0x7F, 0x29, 0x7F) // VMOVDQU8 memory{K1}, YMM16
	w.modRM(0, at(to, 0))
	w.ret()
	w.land(longer)
}

func (w *routineWriter) copyMemory() {
	const from, fromOffset, to, toOffset, n = rsi, rdx, rcx, r8, r9
	w.locateMemory(from, fromOffset)
	w.locateMemory(to, toOffset)
	w.moveBytes(to, from, n, 0)
}

func (w *routineWriter) fillElements() {
	const to, index, n, value = rsi, rdx, rcx, r8
	w.locate(to, index, w.shift)
	w.toBytes(n)
	w.barrier(to, n)
	w.fillBytes(to, n, value)
}

func (w *routineWriter) fillMemory() {
	const to, offset, n, value = rsi, rdx, rcx, r8
	w.locateMemory(to, offset)
	w.fillBytes(to, n, value)
}

// clone needs no barrier, since the copy is young.
func (w *routineWriter) clone() {
	const original, class, words, end = rsi, rdx, rcx, r8
	refuse := w.newLabel()
	w.load(bits32, class, field(original, heap.ClassOffset))
	w.testImmediate(bits8, record(class, shapeKind), -1) // any kind but heap.Instance
	w.jumpIf(notEqual, refuse)
	w.testImmediate(bits16, record(class, int32(unsafe.Offsetof(vm.ClassRecord{}.Flags))), int32(vm.Finalizable))
	w.jumpIf(notEqual, refuse)
	w.load(bits32, words, record(class, int32(unsafe.Offsetof(heap.Shape{}.Size))))
	w.shiftBy(shr, bits32, words, heap.RefShift)
	w.load(bits32, rax, at(context, bufferTop))
	w.lea(bits32, end, indexed(rax, words, 0, 0))
	w.apply(cmp, bits32, end, at(context, bufferEnd))
	w.jumpIf(above, refuse)
	w.store(bits32, at(context, bufferTop), end)
	w.apply(add, bits32, original, in(words))
	w.whileAtLeast(words, 1, func() {
		w.advance(original, -1)
		w.advance(end, -1)
		w.load(bits64, scratch, field(original, 0))
		w.store(bits64, field(end, 0), scratch)
	})
	w.storeImmediate(bits32, field(rax, heap.LockOffset), 0)
	w.ret()
	w.bind(refuse)
	w.clear(rax)
	w.ret()
}

// newMatrix needs no barrier either.
func (w *routineWriter) newMatrix() {
	const class, rows, columns, rowSize, row = rsi, rdx, rcx, r8, r9
	refuse := w.newLabel()
	arraySize := func(dst, length reg, shift uint8) {
		w.lea(bits64, dst, indexed(regalloc.NoReg, length, shift, heap.ElementsOffset+heap.ObjectAlign-1))
		w.shiftBy(shr, bits64, dst, heap.RefShift)
	}
	w.load(bits32, rax, in(rows))
	w.apply(or, bits32, rax, in(columns))
	w.jumpIf(negative, refuse)
	arraySize(rowSize, columns, w.shift)
	arraySize(row, rows, 2)
	w.load(bits32, rax, at(context, bufferTop))
	w.apply(add, bits64, row, in(rax))
	w.load(bits64, scratch, in(rowSize))
	w.encode(bits64, opImul, scratch, in(rows))
	w.apply(add, bits64, scratch, in(row))
	w.load(bits32, rdi, at(context, bufferEnd))
	w.apply(cmp, bits64, scratch, in(rdi))
	w.jumpIf(above, refuse)
	w.store(bits32, at(context, bufferTop), scratch)
	w.store(bits32, field(rax, heap.ClassOffset), class)
	w.store(bits32, field(rax, heap.LengthOffset), rows)
	w.load(bits32, class, record(class, classElement))
	w.lea(bits64, scratch, field(rax, heap.ElementsOffset))
	w.whileAtLeast(rows, 1, func() {
		w.store(bits32, field(row, heap.ClassOffset), class)
		w.store(bits32, field(row, heap.LengthOffset), columns)
		w.store(bits32, at(scratch, 0), row)
		w.apply(add, bits32, row, in(rowSize))
		w.advance(scratch, heap.RefSize)
	})
	w.ret()
	w.bind(refuse)
	w.clear(rax)
	w.ret()
}

// barrier is the write barrier for n bytes at an address, if they are references.
func (w *routineWriter) barrier(to, n reg) {
	if w.kind == classfile.Reference {
		w.load(bits64, rax, in(to))
		w.apply(sub, bits64, rax, in(space))
		w.dirtyCards(rax, n)
	}
}

// dirtyCards is the write barrier for n bytes at an offset in the address space. It destroys the offset.
func (a *assembler) dirtyCards(offset, n reg) {
	const lastCard = scratch
	a.lea(bits64, lastCard, indexed(offset, n, 0, -1))
	a.shiftBy(shr, bits64, lastCard, heap.CardShift)
	a.shiftBy(shr, bits64, offset, heap.CardShift)
	next := a.here()
	a.storeImmediate(bits8, record(offset, heap.CardTableStart), heap.DirtyCard)
	a.advance(offset, 1)
	a.apply(cmp, bits64, offset, in(lastCard))
	a.jumpIf(belowEq, next)
}

// pairSize is what a loop moves at a time, and the most that is moved without one.
const pairSize = 2 * vectorSize

// shortRange returns if n, a multiple of 1<<shift, is at most pairSize. First it has ends deal with the first and last
// width bytes, which cover the range between them.
func (a *assembler) shortRange(n reg, shift uint8, ends func(width int32)) {
	long, overHalf, overVector := a.newLabel(), a.newLabel(), a.newLabel()
	a.jumpIfCount(n, above, halfSize, overHalf)
	for width := int32(8); width >= 1<<shift; width /= 2 {
		a.applyImmediate(cmp, bits32, in(n), width)
		shorter := a.skipIf(below)
		ends(width)
		a.ret()
		a.land(shorter)
	}
	a.ret()
	a.bind(overHalf)
	a.jumpIfCount(n, above, vectorSize, overVector)
	ends(halfSize)
	a.ret()
	a.bind(overVector)
	a.jumpIfCount(n, above, pairSize, long)
	ends(vectorSize)
	a.vzeroupper()
	a.ret()
	a.bind(long)
}

// piece is a register for up to eight bytes, and one for more.
type piece struct{ general, vector reg }

func (a *assembler) loadPiece(width int32, p piece, src operand) {
	if width < halfSize {
		a.loadUnsigned(size(bits.TrailingZeros32(uint32(width))), p.general, src)
	} else {
		a.loadVector(opcode(width/vectorSize)*ymm, p.vector, src)
	}
}

func (a *assembler) storePiece(width int32, dst operand, p piece) {
	if width < halfSize {
		a.store(size(bits.TrailingZeros32(uint32(width))), dst, p.general)
	} else {
		a.storeVector(opcode(width/vectorSize)*ymm, dst, p.vector)
	}
}

func (a *assembler) loadPair(first, second reg, src operand) {
	a.loadVector(ymm, first, src)
	src.disp += vectorSize
	a.loadVector(ymm, second, src)
}

func (a *assembler) storePair(dst operand, first, second reg) {
	a.storeVector(ymm, dst, first)
	dst.disp += vectorSize
	a.storeVector(ymm, dst, second)
}

// forwardPairs runs body for what lies between the first and last pairSize of n bytes, at aligned offsets in RAX.
func (a *assembler) forwardPairs(to, n reg, body func()) {
	const position, last = rax, rdx
	test := a.newLabel()
	a.lea(bits64, last, at(n, -pairSize))
	a.lea(bits64, position, at(to, pairSize))
	a.applyImmediate(and, bits64, in(position), -vectorSize)
	a.apply(sub, bits64, position, in(to))
	a.jump(test)
	a.align(32)
	again := a.here()
	body()
	a.advance(position, pairSize)
	a.bind(test)
	a.apply(cmp, bits64, position, in(last))
	a.jumpIf(below, again)
}

// moveBytes copies a range that may overlap, and returns. Its ends are read before anything is written, and its middle
// is copied in the direction that the overlap allows.
func (a *assembler) moveBytes(to, from, n reg, shift uint8) {
	head, tail := piece{rax, xmm0}, piece{rdx, xmm1}
	a.shortRange(n, shift, func(width int32) {
		a.loadPiece(width, head, at(from, 0))
		a.loadPiece(width, tail, indexed(from, n, 0, -width))
		a.storePiece(width, at(to, 0), head)
		a.storePiece(width, indexed(to, n, 0, -width), tail)
	})

	const position = rax
	copyPair := func() {
		a.loadPair(xmm4, xmm5, indexed(from, position, 0, 0))
		a.storePair(indexed(to, position, 0, 0), xmm4, xmm5)
	}
	backward := a.newLabel()
	a.loadPair(xmm0, xmm1, at(from, 0))
	a.loadPair(xmm2, xmm3, indexed(from, n, 0, -pairSize))
	a.load(bits64, position, in(to))
	a.apply(sub, bits64, position, in(from))
	a.apply(cmp, bits64, position, in(n))
	a.jumpIf(below, backward)
	a.forwardPairs(to, n, copyPair)
	ends := a.here()
	a.storePair(at(to, 0), xmm0, xmm1)
	a.storePair(indexed(to, n, 0, -pairSize), xmm2, xmm3)
	a.vzeroupper()
	a.ret()

	a.bind(backward)
	a.lea(bits64, position, indexed(to, n, 0, vectorSize-1-pairSize))
	a.applyImmediate(and, bits64, in(position), -vectorSize)
	a.apply(sub, bits64, position, in(to))
	again := a.here()
	a.applyImmediate(sub, bits64, in(position), pairSize)
	a.jumpIf(belowEq, ends)
	copyPair()
	a.jump(again)
}

// fillBytes fills a range with an element, and returns.
func (w *routineWriter) fillBytes(to, n, element reg) {
	pattern := piece{element, xmm0}
	w.spread(xmm0, element)
	w.vex(bits64, vToBits, xmm0, unused, in(element))
	w.shortRange(n, w.shift, func(width int32) {
		if width == vectorSize {
			w.widen(xmm0)
		}
		w.storePiece(width, at(to, 0), pattern)
		w.storePiece(width, indexed(to, n, 0, -width), pattern)
	})
	w.widen(xmm0)
	w.storePair(at(to, 0), xmm0, xmm0)
	w.forwardPairs(to, n, func() { w.storePair(indexed(to, rax, 0, 0), xmm0, xmm0) })
	w.storePair(indexed(to, n, 0, -pairSize), xmm0, xmm0)
	w.vzeroupper()
	w.ret()
}
