package arm64

import "github.com/bromo-vm/bromo/internal/jit/emit"

// MoveBytes implements emit.Assembler. It copies in the direction that the overlap allows.
func (a *assembler) MoveBytes(to, from, n reg) {
	pieces := func(move func(s size)) {
		a.WhileAtLeast(n, 1<<bits64, func() { move(bits64) })
		for _, s := range []size{bits32, bits16, bits8} {
			a.TestImmediate(bits32, emit.In(n), 1<<s)
			absent := a.SkipIf(emit.Equal)
			move(s)
			a.Land(absent)
		}
		a.Return()
	}
	backward := a.NewLabel()
	a.general(opSub, bits64, temp, to, from)
	a.general(opSubs, bits64, zero, temp, n)
	a.JumpIf(emit.Below, backward)
	pieces(func(s size) {
		a.transferThenStep(opLdr, s, temp, from, 1<<s)
		a.transferThenStep(opStr, s, temp, to, 1<<s)
	})
	a.Bind(backward)
	a.general(opAdd, bits64, from, from, n)
	a.general(opAdd, bits64, to, to, n)
	pieces(func(s size) {
		a.stepThenTransfer(opLdr, s, temp, from, -1<<s)
		a.stepThenTransfer(opStr, s, temp, to, -1<<s)
	})
}
