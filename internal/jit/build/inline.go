package build

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The limits of inlining. Sizes are in bytes of bytecode, and budgets in values of the whole graph.
const (
	trivialSize    = 8
	smallSize      = 35
	maxForcedDepth = 60
	forcedBudget   = 20000

	// Without a profile, a callee of up to loopSize is inlined in a loop, once the interpreter has called it loopCalls times.
	loopSize, loopCalls = 130, 100
	maxDepth            = 9
	loopBudget          = 1000
	smallBudget         = 2500

	// With one, a callee of up to hotSize is inlined if the call is made once in so many of the compiled method's
	// calls and iterations. The bar rises from the first share to the second as the budget is spent, and is lower
	// for a smaller callee.
	hotSize                 = 330
	firstShare, lastShare   = 0.02, 0.6
	maxHotDepth             = 16
	hotBudget, hotAllowance = 3500, 2500 // small callees may use the allowance too
	// rareVisits is how seldom a block runs for even small calls in it not to matter.
	rareVisits = 0.003
	// bulkyCode is the size of optimised code that is better called than copied, unless its arguments tell it something.
	bulkyCode = 3000
)

// Verdict says why a call is inlined or not.
type Verdict uint8

// The verdicts. Those up to Hot inline.
const (
	Forced Verdict = iota
	Trivial
	Small
	Hot
	NoBytecode
	Forbidden
	NeverRun
	Rare
	Recursive
	TooDeep
	TooBig
	NotHot
	AlreadyBulky
	OverBudget
)

// Inlines reports whether the call is inlined.
func (v Verdict) Inlines() bool { return v <= Hot }

// String words the verdict much as HotSpot does.
func (v Verdict) String() string {
	reason := [...]string{
		"force inline by annotation", "accessor", "inline", "inline (hot)", "no bytecode", "don't inline by annotation",
		"never executed", "low call site frequency", "recursive inlining is too deep", "inlining too deep", "too big",
		"too big for how seldom it is called", "already compiled into a big method", "size > DesiredMethodLimit",
	}[v]
	if v.Inlines() {
		return reason
	}
	return "failed to inline: " + reason
}

// isRare reports whether the current block is bound to throw, or handles an exception.
func (b *Builder) isRare() bool {
	return cf.Opcode(b.bytecode[b.block.Last]) == cf.Athrow || b.block.IsHandler
}

func isForced(m *vm.Method) bool { return m.Hints()&(vm.ForceInline|vm.CompiledLambdaForm) != 0 }

// depth returns how many calls the scope is inlined through.
func (s *scope) depth() (n int) {
	for ; s.caller != nil; s = s.caller {
		n++
	}
	return n
}

// judge decides whether the current instruction's call of m is inlined.
func (b *Builder) judge(m *vm.Method, args []ssa.ID) Verdict {
	switch {
	case !m.HasBytecode():
		return NoBytecode
	case m.Hints()&vm.DontInline != 0 || b.History.IsExcluded(m):
		return Forbidden
	case m.Class.State() < vm.Linked:
		return NeverRun
	case !compilable(m.Body()):
		return TooBig
	}
	depth, recursion := 0, 0
	for s := b.scope; s != nil; s = s.caller {
		if !isForced(s.method) {
			depth++
		}
		if s.method == m {
			recursion++
		}
	}
	size, used := len(m.Body().Bytecode), len(b.Values)+len(b.Scopes)
	switch {
	case b.depth() >= maxForcedDepth:
		return TooDeep
	case used > forcedBudget:
		return OverBudget
	case m.Hints()&vm.CompiledLambdaForm != 0: // one form serves many handles, so it may seem to recur
		return Forced
	case size <= smallSize && b.method.Hints()&vm.CompiledLambdaForm != 0 && vm.PackageName(m.Class.Name) == "java/lang/invoke":
		return Forced // a form's helper folds to almost nothing, and a call of it would hide the constants from the rest
	case recursion > b.maxRecursion(size):
		return Recursive
	case size <= trivialSize && depth <= 2*maxHotDepth:
		return Trivial
	case b.level == Optimized && b.request.Ticks != 0:
		return b.judgeByProfile(m, args, depth, used)
	case b.isRare():
		return Rare
	case isForced(m):
		return Forced
	case depth > maxDepth:
		return TooDeep
	case m.Code == 0:
		return NeverRun
	case size <= smallSize && used < smallBudget:
		return Small
	case size > loopSize:
		return TooBig
	case used >= loopBudget:
		return OverBudget
	case recursion == 0 && m.Calls >= loopCalls && b.inLoop():
		return Hot
	}
	return NotHot
}

// maxRecursion returns how often a method of some size may already be among the scopes that it is inlined into.
func (b *Builder) maxRecursion(size int) int {
	if size <= trivialSize || b.level == Optimized && size <= 2*smallSize {
		return 2
	}
	return 1
}

func (b *Builder) judgeByProfile(m *vm.Method, args []ssa.ID, depth, used int) Verdict {
	size, visits := len(m.Body().Bytecode), b.visitsPerEntry()
	share := b.frequency * visits
	// An object that was made here may need no memory at all if the callee is inlined, and a constant may fold much of it.
	informative := slices.ContainsFunc(args, func(x ssa.ID) bool {
		op := b.Value(b.Original(x)).Op
		return op == ssa.New || op == ssa.Object
	})
	// One that is locked needs no locks either, which is worth inlining even the rare call that would let it escape.
	savesLocks := slices.ContainsFunc(args, func(x ssa.ID) bool {
		x = b.Original(x)
		return b.Value(x).Op == ssa.New && b.fact(x).locked
	})
	switch {
	case savesLocks && !b.isRare() && size <= hotSize && depth <= maxHotDepth && used < hotBudget:
		return Hot
	case visits < rareVisits || b.isRare() && share < firstShare:
		return Rare
	case isForced(m):
		return Forced
	case depth > maxHotDepth:
		return TooDeep
	case m.Code == 0 && !m.IsCompiled() && !informative:
		return NeverRun
	case !informative && b.History.OptimizedSize(m) > bulkyCode:
		return AlreadyBulky
	case size <= smallSize && used < hotBudget+hotAllowance:
		return Small
	case size > hotSize:
		return TooBig
	case used >= hotBudget:
		return OverBudget
	}
	bar := (firstShare + (lastShare-firstShare)*float32(used)/hotBudget) * float32(size) / hotSize
	if informative {
		bar /= 4
	}
	if share < bar {
		return NotHot
	}
	return Hot
}

func (b *Builder) inline(m *vm.Method, args []ssa.ID) ssa.ID {
	if !m.IsStatic() && !b.fact(args[0]).nonNull {
		args = b.copyIDs(args...)
		known := *b.fact(args[0])
		args[0] = b.Emit(ssa.Value{Op: ssa.Copy, Type: ssa.Ref}, args[0])
		known.nonNull = true
		*b.fact(args[0]) = known
	}
	b.openScope(m, b.stateInCall(), b.frequency*b.visitsPerEntry())
	b.enter(args)
	thrown := b.mergeEscapes()
	threw := b.Current
	result := b.join(b.returns)
	returned := b.Current
	b.closeScope()
	if thrown != ssa.None {
		b.Current = threw
		b.raise(thrown)
	}
	b.Current = returned
	return result
}
