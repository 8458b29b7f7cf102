package build

import (
	"cmp"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Optimized code bets that the program goes on as its profile shows, and deoptimises where it does not. The History
// keeps each lost bet from being made again.

const (
	// fewestSamples is how often an instruction must have run for what it has not done to mean anything.
	fewestSamples = 48
	// A successor is cold if it is taken less than once in coldOdds times, and once in coldCalls calls: a loop's exit is not.
	coldOdds, coldCalls = 400, 20
	// maxRelinks is how many compilations of a method may take mutable call sites for constant.
	maxRelinks = 10
)

// openProfile finds the profile of the scope that has just been opened, and its share of the compiled method's work.
func (b *Builder) openProfile(frequency float32) {
	switch {
	case b.level == Baseline:
	case b.caller == nil:
		b.profile = b.History.ProfileOf(b.method)
		b.rootProfile = b.profile
		entries, _ := b.profile.Count(0, profile.Entries)
		frequency = float32(max(entries, 1)) / float32(max(b.request.Ticks, int64(entries), 1))
	case b.level == Profiling:
		b.profile = b.caller.profile.Callee(b.caller.in.BCI, b.method, true)
	case b.level == Optimized:
		b.profile = b.caller.profile.Callee(b.caller.in.BCI, b.method, false)
		if entries, counted := b.profile.Count(0, profile.Entries); b.profile == nil || counted && entries == 0 {
			b.profile = b.History.ProfileOf(b.method)
		}
	}
	b.frequency = frequency
}

// visitsPerEntry returns how often the current block runs for each call of its method, or 1 if that is not known.
func (b *Builder) visitsPerEntry() float32 {
	visits, counted := b.profile.Count(b.block.Start, profile.Visits)
	entries, _ := b.profile.Count(0, profile.Entries)
	if !counted || visits == 0 && entries < fewestSamples {
		return 1
	}
	return float32(visits) / float32(max(entries, 1))
}

// outcomes is how often each successor of a branch or switch was taken. It is empty if that is not known.
type outcomes struct {
	counts []uint32
	total  uint64
	// mayPrune says that a successor which was never taken can be left out.
	mayPrune bool
}

func (b *Builder) outcomes(n int) (o outcomes) {
	if b.level == Optimized {
		o.counts = append(o.counts, b.profile.Counters(b.in.BCI, profile.Outcomes, n)...)
	}
	for _, count := range o.counts {
		o.total += uint64(count)
	}
	if o.total < fewestSamples {
		return outcomes{}
	}
	guardAt := b.in.BCI
	if b.beforeCompare != 0 {
		guardAt = int(b.States[b.beforeCompare].At.BCI)
	}
	o.mayPrune = !b.History.HasTrapped(b.method, guardAt, code.Untaken)
	return o
}

// neverTook reports whether successor i, which is at bci, can be left to the interpreter.
func (b *Builder) neverTook(o outcomes, i, bci int) bool {
	return o.mayPrune && o.counts[i] == 0 && !b.History.HasTrapped(b.method, bci, code.Untaken)
}

// stateAt describes the frame as it would be after a jump to bci.
func (b *Builder) stateAt(bci int) ssa.StateID {
	locals := b.locals
	b.locals = b.copyIDs(locals...)
	b.dropDeadLocals(b.locals, bci)
	state := b.state(bci, b.stack)
	b.locals = locals
	return state
}

// trapAt ends the current path by having the interpreter go on from bci.
func (b *Builder) trapAt(bci int, reason code.Reason) {
	b.end(ssa.Value{Op: ssa.Trap, Aux: int64(reason), State: b.stateAt(bci)})
}

// follow ends the current path, which is successor i of n of a branch or switch, at bci.
func (b *Builder) follow(o outcomes, i, n, bci int) {
	if o.total != 0 {
		block := b.Block(b.Current)
		block.Weight = (float32(o.counts[i]) + 0.1) / float32(o.total)
		entries, _ := b.profile.Count(0, profile.Entries)
		taken := uint64(o.counts[i]) + 1
		block.Cold = taken*coldOdds < o.total && taken*coldCalls < uint64(entries)
	}
	if b.neverTook(o, i, bci) {
		b.trapAt(bci, code.Untaken)
		return
	}
	b.recordOutcome(i, n)
	b.jumpTo(bci)
}

// noteComparison is for an instruction that only compares, and may have its result branched on at once.
func (b *Builder) noteComparison() {
	next := classfile.Opcode(b.bytecode[b.in.Next])
	if b.level == Optimized && b.in.Next == b.block.Last && next >= classfile.Ifeq && next <= classfile.Ifle {
		b.beforeCompare = b.stateBefore()
	}
}

// branchOn translates a conditional branch, which goes to its target if the test holds.
func (b *Builder) branchOn(test ssa.Test) {
	// Successor 0 is the fall-through. The likelier one is put first, and so is laid out next.
	targets, o := [2]int{b.in.Next, b.in.Target}, b.outcomes(2)
	likely := 1
	if o.total == 0 || o.counts[0] >= o.counts[1] {
		likely, test = 0, b.Not(test)
	}
	defer func() { b.beforeCompare = 0 }()
	// A guard's state would keep a condition's value computed, only to be branched on again by the interpreter.
	computesCondition := b.beforeCompare == 0 && b.Value(b.Original(test.X)).Op == ssa.Select
	test = b.Simplify(test)
	unlikely := 1 - likely
	// The exit of a loop stays a branch, by which the loop passes know it.
	leavesLoop := b.block.LoopHeader || b.in.Target <= b.in.BCI
	if entries, _ := b.profile.Count(0, profile.Entries); leavesLoop && b.start == 0 && entries < fewestSamples {
		o.mayPrune = false // the calls so far ended in other code
	}
	switch holds, known := b.decide(test); {
	case known && holds:
		b.recordOutcome(likely, 2)
		b.jumpTo(targets[likely])
	case known:
		b.recordOutcome(unlikely, 2)
		b.jumpTo(targets[unlikely])
	case !leavesLoop && !computesCondition && b.neverTook(o, unlikely, targets[unlikely]):
		b.Guard(test, code.Untaken, cmp.Or(b.beforeCompare, b.stateBefore()))
		b.jumpTo(targets[likely])
	default:
		other := b.branch(test)
		b.follow(o, likely, 2, targets[likely])
		b.Current = other
		b.follow(o, unlikely, 2, targets[unlikely])
	}
}

// seenClasses returns the classes that the current instruction has met, and whether it can be trusted to meet no others.
func (b *Builder) seenClasses() (seen profile.Seen, complete bool) {
	if b.level != Optimized {
		return seen, false
	}
	seen = b.profile.ClassesAt(b.in.BCI)
	for _, row := range seen.Rows {
		b.keep(b.vm.Class(row.Class))
	}
	return seen, seen.Total > 0 && seen.Others == 0 && !b.History.HasTrapped(b.method, b.in.BCI, code.OtherClass)
}

// assumeClass returns x, which is not null, under a name that is of exactly one class. The frame takes that name too.
func (b *Builder) assumeClass(x ssa.ID, class *vm.Class) ssa.ID {
	b.Guard(ssa.If(b.classOf(x), ssa.Eq, b.classID(class)), code.OtherClass, b.stateBefore())
	name := b.narrowed(x, class, true)
	b.fact(name).nonNull = true
	for _, frame := range [...][]ssa.ID{b.locals, b.stack} {
		for i, held := range frame {
			if held != ssa.None && b.Original(held) == b.Original(x) {
				frame[i] = name
			}
		}
	}
	return name
}

// examine is for an instruction that has a search to make in the class of x. If that has always been the same class,
// the result is x under a name that says so.
func (b *Builder) examine(x ssa.ID) ssa.ID {
	if _, exact := b.knownClass(x); exact || b.IsConstant(x) {
		return x
	}
	b.recordClass(x)
	seen, complete := b.seenClasses()
	if !complete || len(seen.Rows) > 1 || seen.Nulls != 0 || seen.Total < fewestSamples {
		return x
	}
	if !b.isNonNull(x) {
		b.Guard(ssa.If(x, ssa.Ne, b.Null()), code.OtherClass, b.stateBefore())
	}
	return b.assumeClass(x, b.vm.Class(seen.Rows[0].Class))
}

// examineFor is examine for a type test, which needs no search if the wanted class has a place in displays.
func (b *Builder) examineFor(x ssa.ID, wanted *vm.Class) ssa.ID {
	if class, _ := b.knownClass(x); wanted.DisplayIndex < vm.DisplaySize || isLeaf(wanted) || class != nil && class.IsSubtypeOf(wanted) {
		return x
	}
	return b.examine(x)
}

// assumeTarget returns the target that a constant call site has now, given the load of its target. Relinking the
// site makes the guard fail, which costs less to arrange than finding the code would, and as little to run.
func (b *Builder) assumeTarget(f *vm.Field, site, loaded ssa.ID) ssa.ID {
	if b.level != Optimized || b.objectOf(site) == 0 || b.request.Compilations > maxRelinks {
		return loaded
	}
	target := b.objectConstant(b.vm.Load(b.objectOf(site), f.Offset), 0)
	b.Guard(ssa.If(loaded, ssa.Eq, target), code.Relinked, b.stateBefore())
	return target
}
