package flow

import (
	"encoding/binary"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// narrowLocals is how many locals an instruction can name without wide. They include every argument.
const narrowLocals = 256

// Shrink returns code that does the same in the smallest frame: it declares no more stack than it uses, and its wide
// locals are renumbered without gaps. Instructions keep their positions. The code belongs to f, and has no subroutines.
func Shrink(f *classfile.File, code *classfile.Code) *classfile.Code {
	shrunk := *code
	shrunk.Bytecode = slices.Clone(code.Bytecode)
	shrunk.MaxLocals = renumberLocals(shrunk.Bytecode, code.MaxLocals)
	shrunk.MaxStack = Analyze(f, &shrunk).deepestStack()
	return &shrunk
}

// renumberLocals keeps the order of the locals, and so the halves of a long together. It returns how many are left.
func renumberLocals(bytecode []byte, maxLocals int) int {
	var accesses []classfile.Instruction
	used := make([]bool, maxLocals+1)
	for in := range instructions(bytecode, 0, len(bytecode)) {
		// Unreachable code may name any local.
		if in.Op.Has(classfile.ReadsLocal|classfile.WritesLocal) && in.Local < maxLocals {
			used[in.Local], used[in.Local+in.Op.Info().Kind.Slots()-1] = true, true
			accesses = append(accesses, *in)
		}
	}
	numbers, count := make([]uint16, maxLocals), 0
	for local := range numbers {
		if numbers[local] = uint16(count); used[local] || local < narrowLocals {
			count++
		}
	}
	for _, in := range accesses {
		if in.Local >= narrowLocals {
			binary.BigEndian.PutUint16(bytecode[in.BCI+2:], numbers[in.Local])
		}
	}
	return count
}

func (a *Analysis) deepestStack() (deepest int) {
	for _, block := range a.Order {
		stack := slices.Clone(a.stacks[block])
		deepest = max(deepest, len(stack))
		for in := range instructions(a.Code.Bytecode, a.Blocks[block].Start, a.Blocks[block].End) {
			stack = Step(stack, in, a.pool, func(kind classfile.Kind) classfile.Kind { return kind })
			deepest = max(deepest, len(stack))
		}
	}
	return deepest
}
