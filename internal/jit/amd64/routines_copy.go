package amd64

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// The routines that copy and fill. Each element is written in one piece, so that a racing reader sees no half of one.

func (w *routineWriter) copyElements() {
	const from, fromIndex, to, toIndex, n = rsi, rdx, rcx, r8, r9
	w.Locate(from, fromIndex, w.Shift)
	w.Locate(to, toIndex, w.Shift)
	w.ToBytes(n)
	w.Barrier(to, n)
	if !w.portable && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
		w.moveMasked(to, from, n)
	}
	w.moveBytes(to, from, n, w.Shift)
}

// moveMasked returns after copying n bytes, if they fit in a vector. Unlike a choice by length, it cannot be mispredicted.
// YMM16 has no SSE half, and so needs no clearing. Both addresses must be in the first eight registers.
func (w *routineWriter) moveMasked(to, from, n reg) {
	const vBzhi, vKmovd, k1 = escape0F38 | 0xF5, prefixF2 | escape0F | 0x92, 1
	w.ApplyImmediate(cmp, bits64, in(n), vectorSize)
	longer := w.SkipIf(above)
	w.LoadImmediate(bits32, rax, -1)
	w.vex(bits32, vBzhi, rax, n, in(rax))
	w.vex(bits32, vKmovd, k1, unused, in(rax))
	w.Bytes(0x62, 0xE1, 0x7F, 0xA9, 0x6F) // VMOVDQU8 YMM16{K1}{z}, memory
	w.modRM(0, at(from, 0))
	w.Bytes(0x62, 0xE1, 0x7F, 0x29, 0x7F) // VMOVDQU8 memory{K1}, YMM16
	w.modRM(0, at(to, 0))
	w.Return()
	w.Land(longer)
}

func (w *routineWriter) copyMemory() {
	const from, fromOffset, to, toOffset, n = rsi, rdx, rcx, r8, r9
	w.LocateMemory(from, fromOffset)
	w.LocateMemory(to, toOffset)
	w.moveBytes(to, from, n, 0)
}

func (w *routineWriter) fillElements() {
	const to, index, n, value = rsi, rdx, rcx, r8
	w.Locate(to, index, w.Shift)
	w.ToBytes(n)
	w.Barrier(to, n)
	w.fillBytes(to, n, value)
}

func (w *routineWriter) fillMemory() {
	const to, offset, n, value = rsi, rdx, rcx, r8
	w.LocateMemory(to, offset)
	w.fillBytes(to, n, value)
}

// pairSize is what a loop moves at a time, and the most that is moved without one.
const pairSize = 2 * vectorSize

// shortRange returns if n, a multiple of 1<<shift, is at most pairSize. First it has ends deal with the first and last
// width bytes, which cover the range between them.
func (a *assembler) shortRange(n reg, shift uint8, ends func(width int32)) {
	long, overHalf, overVector := a.NewLabel(), a.NewLabel(), a.NewLabel()
	a.JumpIfCount(n, above, halfSize, overHalf)
	for width := int32(8); width >= 1<<shift; width /= 2 {
		a.ApplyImmediate(cmp, bits32, in(n), width)
		shorter := a.SkipIf(below)
		ends(width)
		a.Return()
		a.Land(shorter)
	}
	a.Return()
	a.Bind(overHalf)
	a.JumpIfCount(n, above, vectorSize, overVector)
	ends(halfSize)
	a.Return()
	a.Bind(overVector)
	a.JumpIfCount(n, above, pairSize, long)
	ends(vectorSize)
	a.vzeroupper()
	a.Return()
	a.Bind(long)
}

// piece is a register for up to eight bytes, and one for more.
type piece struct{ general, vector reg }

func (a *assembler) loadPiece(width int32, p piece, src operand) {
	if width < halfSize {
		a.Load(size(bits.TrailingZeros32(uint32(width))), p.general, src)
	} else {
		a.loadVector(opcode(width/vectorSize)*ymm, p.vector, src)
	}
}

func (a *assembler) storePiece(width int32, dst operand, p piece) {
	if width < halfSize {
		a.Store(size(bits.TrailingZeros32(uint32(width))), dst, p.general)
	} else {
		a.storeVector(opcode(width/vectorSize)*ymm, dst, p.vector)
	}
}

func (a *assembler) loadPair(first, second reg, src operand) {
	a.loadVector(ymm, first, src)
	src.Disp += vectorSize
	a.loadVector(ymm, second, src)
}

func (a *assembler) storePair(dst operand, first, second reg) {
	a.storeVector(ymm, dst, first)
	dst.Disp += vectorSize
	a.storeVector(ymm, dst, second)
}

// forwardPairs runs body for what lies between the first and last pairSize of n bytes, at aligned offsets in RAX.
func (a *assembler) forwardPairs(to, n reg, body func()) {
	const position, last = rax, rdx
	test := a.NewLabel()
	a.LoadAddress(bits64, last, at(n, -pairSize))
	a.LoadAddress(bits64, position, at(to, pairSize))
	a.ApplyImmediate(and, bits64, in(position), -vectorSize)
	a.Apply(sub, bits64, position, in(to))
	a.Jump(test)
	a.Align(32)
	again := a.Here()
	body()
	a.Advance(position, pairSize)
	a.Bind(test)
	a.Apply(cmp, bits64, position, in(last))
	a.JumpIf(below, again)
}

// MoveBytes implements emit.Assembler.
func (a *assembler) MoveBytes(to, from, n reg) { a.moveBytes(to, from, n, 0) }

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
	backward := a.NewLabel()
	a.loadPair(xmm0, xmm1, at(from, 0))
	a.loadPair(xmm2, xmm3, indexed(from, n, 0, -pairSize))
	a.Load(bits64, position, in(to))
	a.Apply(sub, bits64, position, in(from))
	a.Apply(cmp, bits64, position, in(n))
	a.JumpIf(below, backward)
	a.forwardPairs(to, n, copyPair)
	ends := a.Here()
	a.storePair(at(to, 0), xmm0, xmm1)
	a.storePair(indexed(to, n, 0, -pairSize), xmm2, xmm3)
	a.vzeroupper()
	a.Return()

	a.Bind(backward)
	a.LoadAddress(bits64, position, indexed(to, n, 0, vectorSize-1-pairSize))
	a.ApplyImmediate(and, bits64, in(position), -vectorSize)
	a.Apply(sub, bits64, position, in(to))
	again := a.Here()
	a.ApplyImmediate(sub, bits64, in(position), pairSize)
	a.JumpIf(belowEq, ends)
	copyPair()
	a.Jump(again)
}

// fillBytes fills a range with an element, and returns.
func (w *routineWriter) fillBytes(to, n, element reg) {
	pattern := piece{element, xmm0}
	w.spread(xmm0, element)
	w.vex(bits64, vToBits, xmm0, unused, in(element))
	w.shortRange(n, w.Shift, func(width int32) {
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
	w.Return()
}
