package arm64

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// The routines for AES. Go's cipher package would have to expand the key again at each call.

const (
	aesBlockSize = 16
	// aesLanes is how many independent blocks it takes to keep the widest cores busy.
	aesLanes = 8
	// The shortest key has so many rounds, and each longer one two more.
	aesFewestRounds, aesMostRounds = 10, 14
)

// The registers of the routines that start with LocateStream. The round keys end with lastKey, however many they are.
const (
	streamFrom, streamTo, streamCount, streamKeys, streamChain, keyWords = x1, x2, x4, x5, x6, x0

	aesBlocks, lastKey = v6, v6 + aesLanes + aesMostRounds
)

// byKeySize runs do for each of the first rounds up to a limit, as numbered for the longest key, that this key has.
func (w *routineWriter) byKeySize(limit reg, do func(round reg)) {
	const middleKeyWords = 4 * (aesFewestRounds + 2 + 1)
	middle, shortest := w.NewLabel(), w.NewLabel()
	w.JumpIfCount(keyWords, emit.Below, middleKeyWords, shortest)
	w.JumpIf(emit.Equal, middle)
	for round := range limit {
		switch round {
		case 2:
			w.Bind(middle)
		case aesMostRounds - aesFewestRounds:
			w.Bind(shortest)
		}
		do(round)
	}
}

func roundKey(round reg) reg { return lastKey - aesMostRounds + round }

// startAES loads the round keys. They are big-endian words in an int[], and for deciphering the last comes first.
func (w *routineWriter) startAES(decrypt bool) {
	const start, end = streamKeys, temp
	w.LocateStream()
	w.Load(bits32, keyWords, w.Field(streamKeys, heap.LengthOffset))
	w.LoadAddress(bits64, start, w.Field(streamKeys, heap.ElementsOffset))
	w.LoadAddress(bits64, end, emit.Indexed(start, keyWords, 2, 0))
	w.byKeySize(aesMostRounds+1, func(round reg) {
		source := blockAt(end, round-aesMostRounds-1)
		if decrypt && round == aesMostRounds {
			source = blockAt(start, 0)
		} else if decrypt {
			source.Disp += aesBlockSize
		}
		w.Load(bits128, roundKey(round), source)
		w.lanes(vRev32, bits8, roundKey(round), roundKey(round), none)
	})
}

func blockAt(start, i reg) operand { return emit.At(start, int32(i)*aesBlockSize) }

// aesRounds enciphers or deciphers blocks in place. A core fuses the two instructions of a round if they are neighbours.
func (w *routineWriter) aesRounds(decrypt bool, blocks reg) {
	substitute, mix := vAese, vAesmc
	if decrypt {
		substitute, mix = vAesd, vAesimc
	}
	w.byKeySize(aesMostRounds, func(round reg) {
		for block := aesBlocks; block < aesBlocks+blocks; block++ {
			if w.registers(substitute, block, roundKey(round), none); round < aesMostRounds-1 {
				w.registers(mix, block, block, none)
			} else {
				w.registers(vEor, block, block, lastKey)
			}
		}
	})
}

// eachAESBlock has body work on up to lanes blocks at a time in as many registers, and stores them.
func (w *routineWriter) eachAESBlock(lanes reg, body func(blocks reg)) {
	for ; lanes > 0; lanes /= aesLanes {
		w.WhileAtLeast(streamCount, int32(lanes), func() {
			body(lanes)
			w.transferVectors(opStr, aesBlocks, int(lanes), blockAt(streamTo, 0))
			w.step(streamFrom, int32(lanes)*aesBlockSize)
			w.step(streamTo, int32(lanes)*aesBlockSize)
		})
	}
}

func (w *routineWriter) aesOfSource(decrypt bool, blocks reg) {
	w.transferVectors(opLdr, aesBlocks, int(blocks), blockAt(streamFrom, 0))
	w.aesRounds(decrypt, blocks)
}

func (w *routineWriter) codeBook(decrypt bool) {
	w.startAES(decrypt)
	w.eachAESBlock(aesLanes, func(blocks reg) { w.aesOfSource(decrypt, blocks) })
	w.Return()
}

// chaining keeps the previous block of ciphertext in a register while body runs.
func (w *routineWriter) chaining(previous, lanes reg, body func(blocks reg)) {
	chain := w.Field(streamChain, heap.ElementsOffset)
	w.Load(bits128, previous, chain)
	w.eachAESBlock(lanes, body)
	w.Store(bits128, chain, previous)
	w.Return()
}

func (w *routineWriter) encryptChained() {
	w.startAES(false)
	w.chaining(aesBlocks, 1, func(reg) {
		w.Load(bits128, v0, blockAt(streamFrom, 0))
		w.registers(vEor, aesBlocks, aesBlocks, v0)
		w.aesRounds(false, 1)
	})
}

func (w *routineWriter) decryptChained() {
	w.startAES(true)
	w.chaining(v0, aesLanes, func(blocks reg) {
		w.aesOfSource(true, blocks)
		for i := range blocks {
			w.registers(vEor, aesBlocks+i, aesBlocks+i, v0)
			w.Load(bits128, v0, blockAt(streamFrom, i))
		}
	})
}

func (w *routineWriter) counterMode() {
	const high, low = x3, scratch
	reverse := func() {
		for _, half := range []reg{high, low} {
			w.general(opRev|1<<10, bits64, half, half, none)
		}
	}
	counter := w.Field(streamChain, heap.ElementsOffset)
	w.startAES(false)
	w.transferPair(opLdp, high, low, counter)
	reverse()
	w.eachAESBlock(aesLanes, func(blocks reg) {
		for block := aesBlocks; block < aesBlocks+blocks; block++ {
			w.join(block, high, low)
			w.lanes(vRev64, bits8, block, block, none)
			w.Advance(low, 1)
			w.general(opCsinc.when(emit.NotEqual), bits64, high, high, high)
		}
		w.aesRounds(false, blocks)
		for i := range blocks {
			w.Load(bits128, v0+i%4, blockAt(streamFrom, i))
			w.registers(vEor, aesBlocks+i, aesBlocks+i, v0+i%4)
		}
	})
	reverse()
	w.transferPair(opStp, high, low, counter)
	w.Return()
}

func (w *routineWriter) applyPad() {
	const offset, pad, padIndex, data, padding = x3, x5, x6, v0, v2
	at := func(start reg) operand { return emit.Indexed(start, offset, 0, 0) }
	w.LocateStream()
	w.Locate(pad, padIndex, 0)
	w.LoadImmediate(bits64, offset, 0)
	for _, width := range []int32{pairSize, vectorSize / 2} {
		w.WhileAtLeast(streamCount, width, func() {
			w.transferPiece(opLdr, width, data, at(streamFrom))
			w.transferPiece(opLdr, width, padding, at(pad))
			for i := range reg(max(width/vectorSize, 1)) {
				w.registers(vEor, data+i, data+i, padding+i)
			}
			w.transferPiece(opStr, width, data, at(streamTo))
			w.step(offset, width)
		})
	}
	w.FinishPad(streamFrom, streamTo, pad, offset, streamCount)
}
