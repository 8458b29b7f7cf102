// Package opt holds the passes that improve a function in SSA form, and the table that orders them.
//
// Every pass takes an analysed function that holds no copies, and leaves one.
package opt

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Optimizer holds the memory that passes reuse from one function to the next.
type Optimizer struct {
	Classes   Classes
	Constants Constants
	// Vectors, if not nil, lets loops be vectorised.
	Vectors ssa.VectorUnit

	f      *ssa.Func
	counts []int32 // by value
	work   []ssa.ID
	numbering
	threading
	escapes escapes
}

// Classes answers questions about classes, given their ids.
type Classes interface {
	IsSubtype(class, of int64) bool
	// AreDisjoint reports whether no object can be an instance of both.
	AreDisjoint(a, b int64) bool
	// IsReference reports whether the collector treats instances specially.
	IsReference(class int64) bool
}

// Constants answers questions about the values whose Op is Object.
type Constants interface {
	ClassOfConstant(object ssa.ID) ssa.ID
	// FinalField returns the constant in a field that never changes, or None.
	FinalField(object ssa.ID, offset int64, kind classfile.Kind) ssa.ID
}

// Pass is one step of a pipeline.
type Pass struct {
	Name string
	run  func(*Optimizer)
}

// Baseline returns the passes of the baseline tier.
func Baseline() []Pass {
	return []Pass{
		// The builder leaves copies, and phis for whatever a loop might change. Every other pass needs them gone.
		{"tidy", (*Optimizer).tidy},
		// Threading comes before selection, which would hide the constants that it looks for.
		{"thread jumps", (*Optimizer).threadJumps},
		{"select", (*Optimizer).formSelects},
		{"number values", (*Optimizer).numberValues},
		// Removed guards no longer keep their states alive.
		{"remove dead code", (*Optimizer).removeDeadCode},
		// Nothing after this may add a safepoint.
		{"drop barriers", (*Optimizer).dropBarriers},
	}
}

// Optimizing returns the passes of the optimising tier.
func Optimizing() []Pass {
	return []Pass{
		{"tidy", (*Optimizer).tidy},
		{"thread jumps", (*Optimizer).threadJumps},
		{"number values", (*Optimizer).numberValues},
		{"thread jumps again", (*Optimizer).threadAndNumber},
		// This leaves constant indices, so that small arrays can be replaced too.
		{"flatten loops", (*Optimizer).flattenLoops},
		// The first round turns fields into phis and decides tests, which frees more objects for the second.
		{"replace scalars", (*Optimizer).replaceScalars},
		{"replace scalars again", (*Optimizer).replaceScalarsAgain},
		{"finish escapes", (*Optimizer).finishEscapes},

		{"merge latches", (*Optimizer).mergeLatches},
		{"select", (*Optimizer).formNestedSelects},

		// What hoisting makes invariant, predication can test before the loop.
		{"hoist", (*Optimizer).hoistInvariants},
		{"unswitch", (*Optimizer).unswitchLoops},
		{"flatten loops again", (*Optimizer).flattenLoopsAgain},
		{"predicate", (*Optimizer).predicateLoops},

		{"number values again", (*Optimizer).numberValues},
		{"remove dead stores", (*Optimizer).removeDeadStores},
		{"coarsen locks", (*Optimizer).coarsenLocks},
		{"remove dead code", (*Optimizer).removeDeadCode},
		// These make vectors and raw addresses, which no other pass understands.
		{"widen loops", (*Optimizer).widenLoops},
		{"pin arrays", (*Optimizer).pinArrays},
		{"load unsigned", (*Optimizer).loadUnsigned},
		// The register allocator favours the paths that run most.
		{"estimate frequencies", func(o *Optimizer) { o.f.EstimateFrequencies() }},
		{"drop barriers", (*Optimizer).dropBarriers},
	}
}

// Shortened returns the first n passes, and one that removes what only the others would have understood.
func Shortened(passes []Pass, n int) []Pass {
	return append(passes[:n:n], Pass{"stop early", func(o *Optimizer) {
		o.removeValues(func(id ssa.ID) bool { return o.f.Value(id).Op == ssa.LoopEntry })
		o.finishEscapes()
	}})
}

// Run applies a pass to f.
func (o *Optimizer) Run(pass Pass, f *ssa.Func) {
	o.f = f
	pass.run(o)
}
