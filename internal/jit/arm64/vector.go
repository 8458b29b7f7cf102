package arm64

import (
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Vectors implements emit.Target. No loop is vectorised, so nothing else here is reached.
func (Target) Vectors() ssa.VectorUnit { return nil }

func vectorNeeds(*ssa.Func, ssa.ID) (n regalloc.Needs) { return n }

func (e *generator) vector(id ssa.ID) { panic("no code for " + e.Func.Describe(id)) }

func (e *generator) MoveVector(int, regalloc.Loc, regalloc.Loc) { panic("no code to move a vector") }
