package emit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The outlines of routines, which a target fills in with its loops over vectors. Each may use every argument register.

// MismatchMemory writes abi.MismatchMemory. It compares a range of less than least bytes one by one, since what lies
// before that may not be mapped.
func (r *RoutineWriter) MismatchMemory(least int32, mismatch func(x, y, n Reg)) {
	w, args := r.w, r.w.General.Arguments
	x, xOffset, y, yOffset, n, position := args[0], args[1], args[2], args[3], args[4], w.General.Result
	short, done := w.NewLabel(), w.NewLabel()
	r.LocateMemory(x, xOffset)
	r.LocateMemory(y, yOffset)
	r.ToBytes(n)
	w.JumpIfCount(n, Below, least, short)
	mismatch(x, y, n)
	w.Bind(short)
	w.clear(position)
	w.WhileAtLeast(n, 1, func() {
		xByte, yByte := xOffset, yOffset
		w.Load(Bits8, xByte, Indexed(x, position, 0, 0))
		w.Load(Bits8, yByte, Indexed(y, position, 0, 0))
		w.Apply(Cmp, Bits32, xByte, In(yByte))
		w.JumpIf(NotEqual, done)
		w.Advance(position, 1)
	})
	w.Bind(done)
	r.ReturnCount()
}

// Search writes abi.Search for a pattern whose elements have 1<<patternShift bytes. It has spread put the pattern's first
// and last elements in two vectors, and compares the rest where scan finds both. That takes where the text has each,
// puts in the result register the offset of the first match in n bytes, or else n, and runs what done emits.
func (r *RoutineWriter) Search(patternShift uint8, vectors [2]Reg, spread func(vector, element Reg), scan func(firsts, lasts, n Reg, done func())) {
	w, args, result := r.w, r.w.General.Arguments, r.w.General.Result
	text, index, n, pattern, last, textEnd := args[0], args[1], args[2], args[3], args[4], args[5]
	none, candidate, found := w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.Advance(last, -1)
	w.Apply(Sub, Bits64, n, In(index))
	w.Apply(Sub, Bits64, n, In(last))
	w.JumpIf(LessEq, none)
	r.ToBytes(n)
	r.Locate(text, index, r.Shift)
	w.LoadAddress(Bits64, textEnd, Indexed(text, last, r.Shift, 0))
	r.Locate(pattern, regalloc.NoReg, 0)
	w.Load(Size(patternShift), result, At(pattern, 0))
	spread(vectors[0], result)
	w.Load(Size(patternShift), result, Indexed(pattern, last, patternShift, 0))
	spread(vectors[1], result)
	skipBytes := func() {
		w.Apply(Add, Bits64, text, In(result))
		w.Apply(Add, Bits64, textEnd, In(result))
		w.Apply(Sub, Bits64, n, In(result))
		r.ToElements(result)
		w.Apply(Add, Bits32, index, In(result))
	}

	again := w.Here()
	scan(text, textEnd, n, func() {
		w.Apply(Cmp, Bits64, result, In(n))
		w.JumpIf(Below, candidate)
		w.Jump(none)
	})

	w.Bind(candidate)
	skipBytes()
	w.Load(Bits32, w.Scratch, In(last))
	next := w.Here()
	w.ApplyImmediate(Sub, Bits32, In(w.Scratch), 1)
	w.JumpIf(LessEq, found)
	w.Load(Size(patternShift), result, Indexed(pattern, w.Scratch, patternShift, 0))
	w.Apply(Cmp, Size(r.Shift), result, Indexed(text, w.Scratch, r.Shift, 0))
	w.JumpIf(Equal, next)
	w.LoadImmediate(Bits32, result, 1<<r.Shift)
	skipBytes()
	w.Jump(again)

	w.Bind(none)
	w.LoadImmediate(Bits32, index, -1)
	w.Bind(found)
	w.Load(Bits32, result, In(index))
	w.Return()
}

// PowerOf31 returns what a hash code multiplies an element by, if so many follow it.
func PowerOf31(exponent int) int32 { return int32(ssa.Power(31, exponent)) }

// PowersOf31 returns 31 to the powers from n-1 down to 0.
func PowersOf31(n int) []int32 {
	powers := make([]int32, n)
	for i := range powers {
		powers[i] = PowerOf31(n - 1 - i)
	}
	return powers
}

// Inflate writes abi.Inflate, of which a target supplies what group does for some elements. See eachGroup.
func (r *RoutineWriter) Inflate(group func(size int32, wide, narrow Operand), sizes ...int32) {
	w, args := r.w, r.w.General.Arguments
	from, to, element := args[0], args[2], args[1]
	narrow, wide := Indexed(from, w.General.Result, 0, 0), Indexed(to, w.General.Result, 1, 0)
	r.Locate(from, args[1], 0)
	r.Locate(to, args[3], 1)
	r.eachGroup(sizes, func(size int32, _ Label) { group(size, wide, narrow) }, func(Label) {
		w.Load(Bits8, element, narrow)
		w.Store(Bits16, wide, element)
	})
}

// Compress writes abi.Compress as Inflate does. If a group has a forbidden bit, it must store nothing and give up.
func (r *RoutineWriter) Compress(group func(size int32, wide, narrow Operand, giveUp Label), sizes ...int32) {
	w, args := r.w, r.w.General.Arguments
	from, to, element, forbidden := args[0], args[2], args[1], args[5]
	wide, narrow := Indexed(from, w.General.Result, 1, 0), Indexed(to, w.General.Result, 0, 0)
	r.Locate(from, args[1], 1)
	r.Locate(to, args[3], 0)
	r.eachGroup(sizes, func(size int32, giveUp Label) { group(size, wide, narrow, giveUp) }, func(giveUp Label) {
		w.Load(Bits16, element, wide)
		w.Load(Bits32, w.Scratch, In(element))
		w.Apply(And, Bits32, w.Scratch, In(forbidden))
		w.JumpIf(NotEqual, giveUp)
		w.Store(Bits8, narrow, element)
	})
}

// eachGroup returns the count in the fifth argument after converting so many elements: in groups of the first of the
// sizes that fits, the last of which may overlap the one before, or else singly. The result register is their index.
// A group may give up, to have the rest converted singly, and a single to stop.
func (r *RoutineWriter) eachGroup(sizes []int32, group func(size int32, giveUp Label), single func(giveUp Label)) {
	w := r.w
	index, lastGroup, n := w.General.Result, w.General.Arguments[3], w.General.Arguments[4]
	singly, done := w.NewLabel(), w.NewLabel()
	w.clear(index)
	for i, size := range sizes {
		fewer := singly
		if i+1 < len(sizes) {
			fewer = w.NewLabel()
		}
		w.Load(Bits32, lastGroup, In(n))
		w.ApplyImmediate(Sub, Bits32, In(lastGroup), size)
		w.JumpIf(Below, fewer)
		w.Align(16)
		again := w.Here()
		group(size, singly)
		w.Advance(index, size)
		w.Apply(Cmp, Bits32, index, In(lastGroup))
		w.JumpIf(Below, again)
		w.Load(Bits32, index, In(lastGroup))
		group(size, singly)
		w.Load(Bits32, index, In(n))
		w.Return()
		if fewer != singly {
			w.Bind(fewer)
		}
	}

	next := w.Here()
	single(done)
	w.Advance(index, 1)
	w.Bind(singly)
	w.Apply(Cmp, Bits32, index, In(n))
	w.JumpIf(Below, next)
	w.Bind(done)
	w.Return()
}

// Base64Alphabet is one of the two of RFC 4648.
type Base64Alphabet struct {
	Digits  [64]byte  // by sextet
	Sextets [256]int8 // by byte; -1 for what is no digit
}

// Base64Alphabets returns the plain alphabet, and that for URLs.
func Base64Alphabets() (both [2]Base64Alphabet) {
	for i, last := range []string{"+/", "-_"} {
		a := &both[i]
		copy(a.Digits[:], "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"+last)
		for digit := range a.Sextets {
			a.Sextets[digit] = int8(slices.Index(a.Digits[:], byte(digit)))
		}
	}
	return both
}

// DecodeQuadruples ends abi.DecodeBase64, which has n left of a total. It takes the place of a Base64Alphabet's sextets.
func (r *RoutineWriter) DecodeQuadruples(from, to, n, total Reg, sextets Operand) {
	w := r.w
	digit, bits, done := w.General.Result, w.General.Arguments[1], w.NewLabel()
	w.WhileAtLeast(n, 1, func() {
		w.clear(bits)
		for i := range int32(4) {
			w.Load(Bits8, digit, At(from, i))
			w.LoadKind(classfile.Byte, digit, Indexed(sextets.Base, digit, 0, sextets.Disp))
			w.ShiftBy(Shl, Bits32, bits, 6)
			w.Apply(Or, Bits32, bits, In(digit))
		}
		w.Test(Bits32, bits)
		w.JumpIf(Negative, done)
		for i := int32(2); i >= 0; i-- {
			w.Store(Bits8, At(to, i), bits)
			w.ShiftBy(Shr, Bits32, bits, 8)
		}
		w.Advance(from, 4)
		w.Advance(to, 3)
	})
	w.Bind(done)
	w.Load(Bits32, w.General.Result, In(total))
	w.Apply(Sub, Bits32, w.General.Result, In(n))
	w.Return()
}

// AdlerGroup is how many bytes a target sums at a time for Adler32.
const AdlerGroup = 32

// AdlerWeights returns how often each byte of a group goes into the higher sum within that group.
func AdlerWeights() (weights [AdlerGroup]byte) {
	for i := range weights {
		weights[i] = byte(AdlerGroup - i)
	}
	return weights
}

// Adler32 writes abi.Adler32. It keeps the two sums of RFC 1950 in 64 bits, and reduces them after each stretch of
// groups. addStretch adds to each what the bytes of one come to, if both start at zero, and moves data past them.
// remainder may destroy the result register and the second argument.
func (r *RoutineWriter) Adler32(addStretch func(data, stretch, low, high Reg), remainder func(x, divisor Reg)) {
	const modulus, maxStretch = 65521, 128 * AdlerGroup // which keeps what a stretch comes to within 32 bits
	w, args, result := r.w, r.w.General.Arguments, r.w.General.Result
	low, array, index, n, high, data, stretch := args[0], args[1], args[2], args[3], args[4], args[5], args[2]
	reduce := func() {
		w.LoadImmediate(Bits32, w.Scratch, modulus)
		remainder(low, w.Scratch)
		remainder(high, w.Scratch)
	}
	w.Load(Bits32, data, In(array))
	r.Locate(data, index, 0)
	w.Load(Bits32, high, In(low))
	w.ShiftBy(Shr, Bits32, high, 16)
	w.Load(Bits16, low, In(low))

	again, singly := w.Here(), w.NewLabel()
	w.LoadImmediate(Bits32, stretch, maxStretch)
	w.Apply(Cmp, Bits32, n, In(stretch))
	w.MoveIf(Below, Bits32, stretch, In(n))
	w.ApplyImmediate(And, Bits32, In(stretch), -AdlerGroup)
	w.JumpIf(Equal, singly)
	w.Apply(Sub, Bits32, n, In(stretch))
	w.Load(Bits32, result, In(low))
	w.Multiply(Bits32, result, In(stretch))
	w.Apply(Add, Bits64, high, In(result))
	addStretch(data, stretch, low, high)
	reduce()
	w.Jump(again)

	w.Bind(singly)
	w.WhileAtLeast(n, 1, func() {
		w.Load(Bits8, result, At(data, 0))
		w.Apply(Add, Bits32, low, In(result))
		w.Apply(Add, Bits32, high, In(low))
		w.Advance(data, 1)
	})
	reduce()
	w.ShiftBy(Shl, Bits32, high, 16)
	w.LoadAddress(Bits32, result, Indexed(high, low, 0, 0))
	w.Return()
}

// FinishPad ends abi.ApplyPad a byte at a time. It takes the offset that has been reached, and how many are left.
func (r *RoutineWriter) FinishPad(from, to, pad, offset, n Reg) {
	w, data := r.w, r.w.General.Result
	w.WhileAtLeast(n, 1, func() {
		w.Load(Bits8, data, Indexed(from, offset, 0, 0))
		w.Apply(Xor, Bits8, data, Indexed(pad, offset, 0, 0))
		w.Store(Bits8, Indexed(to, offset, 0, 0), data)
		w.Advance(offset, 1)
	})
	w.Return()
}

// ChaChaConstants is the first row of ChaCha20's state. The library's own code does not read it from there either.
const ChaChaConstants = "expand 32-byte k"

// ByteRotation returns the order of bytes that rotates each of four ints left by a multiple of eight bits.
func ByteRotation(bits uint8) (order [16]byte) {
	for i := range byte(len(order)) {
		order[i] = i&^3 | (i-bits/8)&3
	}
	return order
}
