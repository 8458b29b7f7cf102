package emit

import "github.com/bromo-vm/bromo/internal/jit/ssa"

// A jump that is taken costs more than a few instructions. So a busy path that would jump to the end or the test of a
// loop gets a copy of that instead. Registers have been allocated, so the copy needs no renaming.

const (
	maxCopiedInstructions = 8
	// minCopyFrequency is how often a path must run for each entry to the function. Baseline code has no frequencies.
	minCopyFrequency = 0.5
)

func (e *Emitter) copyBudget(from ssa.BlockID) int {
	if b := e.Func.Block(from); b.Cold || b.Frequency < minCopyFrequency {
		return 0
	}
	return maxCopiedInstructions
}

// continueAt goes on with a block: by falling into it, copying it or jumping to it.
func (e *Emitter) continueAt(b ssa.BlockID) {
	b = e.alloc.Destination(b)
	if b == e.next {
		return
	}
	if e.spendOnCopy(b) {
		e.block(b)
	} else {
		e.Jump(Label(b))
	}
}

// spendOnCopy takes the size of a block from the budget, and reports whether it can be copied.
func (e *Emitter) spendOnCopy(b ssa.BlockID) bool {
	if e.spare <= 0 || e.Func.Block(b).Loop == 0 {
		return false
	}
	for _, id := range e.Func.Block(b).Values[len(e.Func.Phis(b)):] {
		switch op := e.Func.Value(id).Op; op {
		case ssa.Add, ssa.Sub, ssa.And, ssa.Load, ssa.Poll, ssa.Jump, ssa.Branch:
			e.spare -= 1 + len(e.alloc.MovesBefore(id))
		default:
			return false
		}
	}
	return e.spare >= 0
}
