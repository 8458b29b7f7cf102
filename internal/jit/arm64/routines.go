package arm64

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// routine describes an abi.Routine. It must leave the return address in its register and the stack as it is, since
// the handler of faults may return for it.
type routine struct {
	write func(*routineWriter)
	// also is what it clobbers besides X0 to X6 and V0 to V5.
	also regalloc.RegSet
}

// routineFor returns one with nothing to write if there is none.
func routineFor(r abi.Routine) routine {
	type w = routineWriter
	return [abi.NumRoutines]routine{
		abi.Clone:     {(*w).Clone, 0},
		abi.NewMatrix: {func(w *w) { w.NewMatrix(uint8(emit.SizeIn(w.kind))) }, 0},
		abi.IsSubtype: {(*w).IsSubtype, 0},
	}[r]
}

func clobbersOf(r abi.Routine) regalloc.RegSet {
	return span(x0, x7) | span(v0, v5+1) | routineFor(r).also
}

// HasRoutine implements emit.Target.
func (Target) HasRoutine(r abi.Routine) bool { return routineFor(r).write != nil }

// CanRun implements emit.Target.
func (Target) CanRun(abi.Routine, *emit.Routines) bool { return true }

// routineWriter writes one routine, for elements of a kind.
type routineWriter struct {
	*assembler
	kind classfile.Kind
}

// Routine implements emit.Target.
func (Target) Routine(r abi.Routine, kind classfile.Kind) []byte {
	const cacheLine = 64
	w := &routineWriter{newAssembler(), kind}
	routineFor(r).write(w)
	w.Align(cacheLine)
	w.Finish()
	return w.Code
}
