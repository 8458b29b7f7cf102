package arm64

import "github.com/bromo-vm/bromo/internal/jit/emit"

// An access to a field first turns the reference into an address, and the next is often to the same object. The code
// that has just been written tells whether that address is still there.

// pointTo puts base + index<<scale in the pointer register, unless it is there already.
func (a *assembler) pointTo(base, index reg, scale uint8) {
	const lookBack = 12 * instructionSize
	sum := opAdd.shifted(emit.Shl, scale) | isWide(bits64)<<31 | number(index)<<16 | number(base)<<5 | number(pointer)
	for at := len(a.Code) - instructionSize; at >= max(a.Joined, len(a.Code)-lookBack); at -= instructionSize {
		word := instructionAt(a.Code[at:])
		if word == sum {
			return
		}
		if written, known := resultOf(word); !known || written == pointer || written == base || written == index {
			break
		}
	}
	a.word(sum)
}

// resultOf returns the only general register that an instruction may change, or zero for none, if it is of a plain
// kind. It does not tell the banks apart.
func resultOf(word opcode) (written reg, known bool) {
	const isLoad = 3 << 22
	isPlainAccess := word&0x3B000000 == 0x39000000 || word&0x3B200C00 == 0x38000000 || word&0x3B200C00 == 0x38200800
	switch {
	case word&0xFF000000 == opBcond, word&0x7E000000 == opCbz, isPlainAccess && word&isLoad == 0:
		return zero, true
	case isPlainAccess, word&0x1C000000 == 0x10000000, word&0x0A000000 == 0x0A000000: // with a constant, or on registers
		return reg(word & 31), true
	}
	return zero, false
}
