package arm64

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
)

// The routines that read arrays. None reads past the end of its range. One that is shorter than a vector is read with
// the bytes before it, which at worst are the array's header.
const _ = uint(heap.ElementsOffset - vectorSize)

// probe sets all the bits of each byte that is a hit, and no others. It is given the offset to look at in any
// range, and may use V2.
type probe func(hits, offset reg)

// scan puts in X0 the offset of the first hit in n bytes, or else n, and runs what done emits.
func (w *routineWriter) scan(n reg, look probe, done func()) {
	const position, next, last = scratch, temp, pointer
	nibbles := func(offset reg) { // gives X0 four bits for each byte
		look(v0, offset)
		w.shiftLanes(vShrn, bits8, v0, v0, 4)
		w.copy(bits64, x0, v0)
	}
	zerosBelow := func() {
		w.general(opRbit, bits64, x0, x0, none)
		w.general(opClz, bits64, x0, x0, none)
	}
	long, rest, found := w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.withConstant(opSubs, bits64, last, n, vectorSize)
	w.JumpIf(emit.Above, long)
	nibbles(last)
	w.general(opSub.shifted(emit.Shl, 2), bits64, temp, zero, n)
	w.general(opLsrv, bits64, x0, x0, temp)
	zerosBelow()
	w.ShiftBy(emit.Shr, bits64, x0, 2)
	w.Apply(emit.Cmp, bits64, x0, emit.In(n))
	w.MoveIf(emit.Above, bits64, x0, emit.In(n))
	done()

	// The loop goes two vectors at a time, and leaves it to what follows to find the place in those or in the last two.
	test := w.NewLabel()
	w.Bind(long)
	w.LoadImmediate(bits64, position, 0)
	w.Jump(test)
	w.Align(16)
	again := w.Here()
	look(v0, position)
	look(v1, next)
	w.registers(vOrr, v0, v0, v1)
	w.jumpIfAny(v0, x0, rest)
	w.step(position, pairSize)
	w.Bind(test)
	w.withConstant(opAdd, bits64, next, position, vectorSize)
	w.Apply(emit.Cmp, bits64, next, emit.In(last))
	w.JumpIf(emit.Below, again)

	lookWithin := func(offset reg) {
		w.Apply(emit.Cmp, bits64, offset, emit.In(last))
		w.general(opCsel.when(emit.Below), bits64, position, offset, last)
		nibbles(position)
	}
	w.Bind(rest)
	lookWithin(position)
	w.jumpIfZero(bits64, x0, false, found)
	lookWithin(next)
	w.Bind(found)
	zerosBelow()
	w.general(opAdd.shifted(emit.Shr, 2), bits64, x0, position, x0)
	done()
}

func (a *assembler) loadAt(dst, start, offset reg) {
	a.Load(bits128, dst, emit.Indexed(start, offset, 0, 0))
}

func (w *routineWriter) mismatch(x, y, n reg) {
	w.scan(n, func(hits, offset reg) {
		w.loadAt(hits, x, offset)
		w.loadAt(v2, y, offset)
		w.registers(vEor, hits, hits, v2)
		w.lanes(vCmtst, bits8, hits, hits, hits)
	}, w.ReturnCount)
}

func (w *routineWriter) mismatchElements() {
	const x, xIndex, y, yIndex, n = x1, x2, x3, x4, x5
	w.Locate(x, xIndex, w.Shift)
	w.Locate(y, yIndex, w.Shift)
	w.ToBytes(n)
	w.mismatch(x, y, n)
}

// match looks for the element that fills a vector.
func (w *routineWriter) match(hits, start, offset, wanted reg) {
	w.loadAt(hits, start, offset)
	w.lanes(vCmeq, w.element(), hits, hits, wanted)
}

func (w *routineWriter) find() {
	const text, index, n, wanted = x1, x2, x3, x4
	w.Locate(text, index, w.Shift)
	w.ToBytes(n)
	w.spreadElement(v3, wanted)
	w.scan(n, func(hits, offset reg) { w.match(hits, text, offset, v3) }, w.ReturnCount)
}

func (w *routineWriter) countASCII() {
	const text, index, n = x1, x2, x3
	w.Locate(text, index, 0)
	w.scan(n, func(hits, offset reg) {
		w.loadAt(hits, text, offset)
		w.lanes(vCmltZero, bits8, hits, hits, none)
	}, w.Return)
}

func (w *routineWriter) search(patternShift uint8) {
	ends := [...]reg{v3, v4}
	w.Search(patternShift, ends, w.spreadElement, func(firsts, lasts, n reg, done func()) {
		w.scan(n, func(hits, offset reg) {
			w.match(hits, firsts, offset, ends[0])
			w.match(v2, lasts, offset, ends[1])
			w.registers(vAnd, hits, hits, v2)
		}, done)
	})
}

// hashLimit follows the vectors that hash uses.
const hashLimit = v0 + 10

// hash keeps a sum for each lane of a group, which is one vector of ints or two, and weighs them at the end. The first
// group holds zeros, the hash so far, and as many elements as leave a multiple, so that no length needs a loop of its own.
func (w *routineWriter) hash() {
	const array, index, n, initial, odd = x1, x2, x3, x4, x0
	const sums, terms, elements, factors, unrolled = v0, v2, v4, v6, 4
	lanes := min(8, vectorSize>>w.Shift)
	vectors, stride := reg(lanes/4), int32(lanes)<<w.Shift
	read := func(dst reg, group int32) {
		signed := w.Kind == classfile.Byte || w.Kind == classfile.Short
		w.Load(sizeOfBytes(int(stride)), dst, emit.At(array, group*stride))
		for s := w.element(); s < bits32; s++ {
			if s == bits16 {
				w.widen(signed, s, dst+1, dst, 1)
			}
			w.widen(signed, s, dst, dst, 0)
		}
	}

	const distances, oddLanes, initials, mask = terms, floatTemp, floatScratch, elements
	w.Locate(array, index, w.Shift)
	w.withConstant(opAnd, bits32, odd, n, int64(lanes-1))
	w.LoadAddress(bits64, array, emit.Indexed(array, odd, w.Shift, 0))
	read(sums, -1)
	w.transferVectors(opLdr, distances, int(vectors), w.Constant([]int32{7, 6, 5, 4, 3, 2, 1, 0}[8-lanes:]))
	w.spread(bits32, oddLanes, odd)
	w.spread(bits32, initials, initial)
	for i := range vectors {
		w.lanes(vCmhi, bits32, mask, oddLanes, distances+i)
		w.registers(vAnd, sums+i, sums+i, mask)
		w.lanes(vCmeq, bits32, mask, oddLanes, distances+i)
		w.registers(vBit, sums+i, initials, mask)
	}

	for _, groups := range []int{unrolled, 1} {
		fewer := w.NewLabel()
		w.JumpIfCount(n, emit.Below, int32(groups*lanes), fewer)
		for later := range groups {
			w.Load(bits32, factors+reg(later), w.Constant(emit.PowerOf31((later+1)*lanes)))
		}
		w.WhileAtLeast(n, int32(groups*lanes), func() {
			read(terms, int32(groups-1))
			for later := range groups { // only the last of these has to wait for the sums
				source := sums
				if later+1 < groups {
					source = elements
					read(source, int32(groups-2-later))
				}
				for i := range vectors {
					w.lanes(vMlaByFirst, bits32, terms+i, source+i, factors+reg(later))
				}
			}
			for i := range vectors {
				w.copy(bits128, sums+i, terms+i)
			}
			w.step(array, int32(groups)*stride)
		})
		w.Bind(fewer)
	}

	w.transferVectors(opLdr, terms, int(vectors), w.Constant(emit.PowersOf31(lanes)))
	for i := range vectors {
		w.lanes([...]opcode{vMul, vMla}[i], bits32, sums, sums+i, terms+i)
	}
	w.lanes(vAddv, bits32, sums, sums, none)
	w.copy(bits32, x0, sums)
	w.Return()
}
