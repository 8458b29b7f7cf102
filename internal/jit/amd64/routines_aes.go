package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// The routines for AES. Go's cipher package would have to expand the key again at each call.

const (
	vAESEncrypt  = prefix66 | escape0F38 | 0xDC // the next opcode does the last round
	vAESDecrypt  = prefix66 | escape0F38 | 0xDE
	aesBlockSize = 16
	blocksInZmm  = zmmSize / aesBlockSize
	// aesLanes is how many independent blocks it takes to keep the processor busy.
	aesLanes = 8
)

// The registers of the routines that start with LocateStream.
const streamFrom, streamTo, streamCount, streamKeys, streamChain = rsi, rdx, r8, r9, rdi

// eachBlock has body work on up to lanes blocks at a time in as many registers, and stores them.
func (w *routineWriter) eachBlock(lanes int32, body func(blocks []reg)) {
	w.loadVector(xmm, xmm5, w.byteReversal(4))
	for ; lanes > 0; lanes /= aesLanes {
		blocks := blockRegisters(lanes)
		w.WhileAtLeast(streamCount, lanes, func() {
			body(blocks)
			for i, block := range blocks {
				w.storeVector(xmm, blockAt(streamTo, i), block)
			}
			w.Advance(streamFrom, lanes*aesBlockSize)
			w.Advance(streamTo, lanes*aesBlockSize)
		})
	}
}

func blockRegisters(n int32) []reg {
	blocks := make([]reg, n)
	for i := range blocks {
		blocks[i] = xmm5 + 1 + reg(i)
	}
	return blocks
}

func blockAt(start reg, i int) operand { return at(start, int32(i)*aesBlockSize) }

// aesRounds enciphers or deciphers blocks in place. The round keys are big-endian words in an int[], and for
// deciphering the last comes first.
func (w *routineWriter) aesRounds(size int, decrypt bool, blocks []reg) {
	const position, last, key = rax, scratch, xmm4
	applyKey := func(op opcode, src operand) {
		w.loadVector(xmm, key, src)
		if w.packed(vPshufb, key, key, in(xmm5)); size == zmmSize {
			w.spreadLane(key, key)
		}
		for _, block := range blocks {
			w.lanes(size, op, block, block, in(key))
		}
	}
	round, first, final := vAESEncrypt, w.Field(streamKeys, heap.ElementsOffset), at(last, 0)
	if decrypt {
		round, first, final = vAESDecrypt, w.Field(streamKeys, heap.ElementsOffset+aesBlockSize), first
	}
	w.LoadAddress(bits64, position, first)
	w.Load(bits32, last, w.Field(streamKeys, heap.LengthOffset))
	w.LoadAddress(bits64, last, indexed(position, last, 2, -aesBlockSize))
	applyKey(vPxor, first)
	w.Advance(position, aesBlockSize)
	again := w.Here()
	applyKey(round, at(position, 0))
	w.Advance(position, aesBlockSize)
	w.Apply(cmp, bits64, position, in(last))
	w.JumpIf(below, again)
	applyKey(round+1, final)
}

func (w *routineWriter) aesOfSource(decrypt bool, blocks []reg) {
	for i, block := range blocks {
		w.loadVector(xmm, block, blockAt(streamFrom, i))
	}
	w.aesRounds(xmmSize, decrypt, blocks)
}

func (w *routineWriter) codeBook(decrypt bool) {
	w.LocateStream()
	w.eachBlock(aesLanes, func(blocks []reg) { w.aesOfSource(decrypt, blocks) })
	w.Return()
}

// chaining keeps the previous block of ciphertext in XMM0 while body runs.
func (w *routineWriter) chaining(lanes int32, body func(blocks []reg)) {
	w.LocateStream()
	w.loadVector(xmm, xmm0, w.Field(streamChain, heap.ElementsOffset))
	w.eachBlock(lanes, body)
	w.storeVector(xmm, w.Field(streamChain, heap.ElementsOffset), xmm0)
	w.Return()
}

func (w *routineWriter) encryptChained() {
	w.chaining(1, func(blocks []reg) {
		w.packed(vPxor, blocks[0], xmm0, blockAt(streamFrom, 0))
		w.aesRounds(xmmSize, false, blocks)
		w.loadVector(xmm, xmm0, in(blocks[0]))
	})
}

func (w *routineWriter) decryptChained() {
	w.chaining(aesLanes, func(blocks []reg) {
		w.aesOfSource(true, blocks)
		for i, block := range blocks {
			w.packed(vPxor, block, block, in(xmm0))
			w.loadVector(xmm, xmm0, blockAt(streamFrom, i))
		}
	})
}

func (w *routineWriter) counterMode() {
	const high, low = rcx, rbx
	halves := map[reg]operand{high: w.Field(streamChain, heap.ElementsOffset), low: w.Field(streamChain, heap.ElementsOffset+8)}
	w.LocateStream()
	w.loadVector(xmm, xmm1, w.byteReversal(8))
	for _, half := range []reg{high, low} {
		w.Load(bits64, half, halves[half])
		w.short(bits64, opBswap, half)
	}
	if platform.HasFastAVX512() && cpu.X86.HasAVX512VAES {
		w.counterModeWide(high, low)
	}
	w.eachBlock(aesLanes, func(blocks []reg) {
		for _, block := range blocks {
			w.vex(bits64, vFromBits, block, unused, in(high))
			w.vex(bits64, vFromBits, xmm0, unused, in(low))
			w.packed(vPunpcklqdq, block, block, in(xmm0))
			w.packed(vPshufb, block, block, in(xmm1))
			w.Advance(low, 1)
			w.ApplyImmediate(addWithCarry, bits64, in(high), 0)
		}
		w.aesRounds(xmmSize, false, blocks)
		for i, block := range blocks {
			w.packed(vPxor, block, block, blockAt(streamFrom, i))
		}
	})
	for _, half := range []reg{high, low} {
		w.short(bits64, opBswap, half)
		w.Store(bits64, halves[half], half)
	}
	w.Return()
}

// counterModeWide does most of a long stream four blocks to a vector, unless the counter's low half would overflow.
func (w *routineWriter) counterModeWide(high, low reg) {
	const counters, step, blocksAtOnce = xmm2, xmm3, aesLanes * blocksInZmm
	done := w.NewLabel()
	w.JumpIfCount(streamCount, below, blocksAtOnce, done)
	w.Load(bits64, rax, in(low))
	w.Apply(add, bits64, rax, in(streamCount))
	w.JumpIf(below, done)
	w.loadVector(xmm, xmm5, w.byteReversal(4))
	w.vex(bits64, vFromBits, counters, unused, in(low))
	w.vex(bits64, vFromBits, step, unused, in(high))
	w.packed(vPunpcklqdq, counters, counters, in(step))
	w.spreadLane(counters, counters)
	w.lanes(zmmSize, vPaddq|wide, counters, counters, w.Constant([]uint64{0, 0, 1, 0, 2, 0, 3, 0}))
	w.lanes(zmmSize, vBroadcast128&^ymm, step, unused, w.Constant([]uint64{blocksInZmm, 0}))
	w.WhileAtLeast(streamCount, blocksAtOnce, func() {
		blocks := blockRegisters(aesLanes)
		for _, block := range blocks {
			w.lanes(zmmSize, vPshufb, block, counters, w.byteReversal(aesBlockSize))
			w.lanes(zmmSize, vPaddq|wide, counters, counters, in(step))
		}
		w.aesRounds(zmmSize, false, blocks)
		for i, block := range blocks {
			w.lanes(zmmSize, vPxor, block, block, blockAt(streamFrom, i*blocksInZmm))
			w.lanes(zmmSize, vMovdquStore, block, unused, blockAt(streamTo, i*blocksInZmm))
		}
		w.Advance(low, blocksAtOnce)
		w.Advance(streamFrom, blocksAtOnce*aesBlockSize)
		w.Advance(streamTo, blocksAtOnce*aesBlockSize)
	})
	w.vzeroupper()
	w.Bind(done)
}

func (w *routineWriter) applyPad() {
	const pad, padIndex = r9, rdi
	w.LocateStream()
	w.Locate(pad, padIndex, 0)
	w.clear(rcx)
	w.WhileAtLeast(streamCount, halfSize, func() {
		w.loadVector(xmm, xmm0, indexed(streamFrom, rcx, 0, 0))
		w.packed(vPxor, xmm0, xmm0, indexed(pad, rcx, 0, 0))
		w.storeVector(xmm, indexed(streamTo, rcx, 0, 0), xmm0)
		w.Advance(rcx, halfSize)
	})
	w.FinishPad(streamFrom, streamTo, pad, rcx, streamCount)
}
