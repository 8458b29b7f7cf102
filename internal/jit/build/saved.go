package build

import (
	"slices"
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// This file is what code that is saved does beyond other code. It runs from the start of a later run, so each
// instruction first awaits what the interpreter would have done on meeting it: loading, linking and initialising.
// Optimised code traps if that is still to do, which costs it nothing once it is done. Other code has the VM do it.

// Presumed returns the saved classes whose names the latest graph takes to mean them.
func (b *Builder) Presumed() []heap.Addr { return b.presumed }

func (b *Builder) presume(c *vm.Class) {
	if id := heap.Addr(c.Innermost().ID); c.IsSaved() && !slices.Contains(b.presumed, id) {
		b.presumed = append(b.presumed, id)
	}
}

// mayPresume reports whether the code may take a name in a descriptor of declarer for the class that it is now.
func (b *Builder) mayPresume(declarer, c *vm.Class) bool {
	if b.Saving && !declarer.TakesForGranted(c) {
		return false
	}
	if b.Saving {
		b.presume(c)
	}
	return true
}

// conditions returns what a resolved pool entry of the current method has to await.
func (b *Builder) conditions(index uint16, hasInstance bool) []vm.Condition {
	if !b.Saving {
		return nil
	}
	conditions, named := b.method.Class.Conditions(index, hasInstance)
	b.presume(named)
	return conditions
}

// awaitEntry is for an instruction whose pool entry is resolved. If it is to initialise a class, that comes next.
func (b *Builder) awaitEntry(hasInstance bool, initializes *vm.Class) {
	if !b.Saving {
		return
	}
	// A check that throws in line would come before the loading.
	conditions := b.conditions(b.in.Index, hasInstance && !b.hasThrown())
	if initializes != nil {
		conditions = slices.DeleteFunc(conditions, func(c vm.Condition) bool { return c == initializes.HasReached(vm.Loaded) })
	}
	b.await(conditions, ssa.None)
}

// holds tests a condition. What follows relies on all that another thread wrote before it made that true.
func (b *Builder) holds(c vm.Condition, flags ssa.Flags) ssa.Test {
	cond := ssa.Eq
	if c.OrMore {
		cond = ssa.AboveEq
	}
	return ssa.If(b.load(cf.Int, b.Int(int32(c.Addr)), 0, flags|ssa.Ordered), cond, b.Int(int32(c.Value)))
}

// trapsUntilReady reports whether the current instruction leaves what it awaits to the interpreter.
func (b *Builder) trapsUntilReady() bool {
	return b.level == Optimized && !b.History.HasTrapped(b.method, b.in.BCI, code.Unready)
}

func (b *Builder) hasAwaited(c vm.Condition) bool {
	return slices.ContainsFunc(b.awaited, func(old vm.Condition) bool {
		return old == c || old.Addr == c.Addr && c.OrMore && old.Value >= c.Value
	})
}

// await goes on once the conditions hold, or at once if there is an operand and it is null.
func (b *Builder) await(conditions []vm.Condition, operand ssa.ID) {
	for _, c := range conditions {
		if b.hasAwaited(c) {
			continue
		}
		// A stale word can only make the test fail.
		b.awaitTest(func(flags ssa.Flags) ssa.Test { return b.holds(c, flags) }, operand)
		if operand == ssa.None {
			b.awaited = append(b.awaited, c)
		}
	}
}

func (b *Builder) awaitTest(test func(ssa.Flags) ssa.Test, operand ssa.ID) {
	if b.trapsUntilReady() {
		b.Guard(test(ssa.Immutable), code.Unready, b.stateBefore())
		return
	}
	pending := b.branch(test(b.orderedIfHoisting()))
	ready := b.arrive(nil, ssa.None)
	b.Current, b.Block(pending).Cold = pending, true
	if operand != ssa.None {
		pending = b.branch(ssa.If(operand, ssa.Eq, b.Null()))
		ready, b.Current = b.arrive(ready, ssa.None), pending
	}
	if b.reachable() {
		b.linkInstruction(test)
	}
	b.join(b.arrive(ready, ssa.None))
}

// orderedIfHoisting keeps the loads that a branch protects from being moved above it.
func (b *Builder) orderedIfHoisting() ssa.Flags {
	if b.level == Optimized {
		return ssa.Volatile
	}
	return 0
}

// linkInstruction has the VM link the current instruction, and traps unless that has come out as it did before.
func (b *Builder) linkInstruction(test func(ssa.Flags) ssa.Test) {
	b.Block(b.Current).Cold = true
	b.serve(abi.Link, b.methodID(b.method), b.Int(int32(b.in.BCI)))
	b.Guard(test(0), code.Unready, b.stateBefore())
}

// awaitString builds an ldc of a string that is yet to be interned, and reports whether it could.
func (b *Builder) awaitString() bool {
	cell, err := b.method.Class.ReserveString(b.in.Index)
	if err != nil {
		return false
	}
	load := func(flags ssa.Flags) ssa.ID { return b.load(cf.Reference, b.Int(int32(cell)), 0, flags) }
	b.awaitTest(func(flags ssa.Flags) ssa.Test { return ssa.If(load(flags), ssa.Ne, b.Null()) }, ssa.None)
	var flags ssa.Flags
	if b.trapsUntilReady() {
		flags = ssa.Immutable // so it is the value that was tested
	}
	// The load may be merged with one before the test, so the facts go with a new name.
	b.push(b.fresh(b.Emit(ssa.Value{Op: ssa.Copy, Type: ssa.Ref}, load(flags)), b.vm.Known.String))
	return true
}

// awaitSite builds a call that only the library can link, to whatever that makes of it. It reports whether it could.
func (b *Builder) awaitSite() bool {
	class, dynamic := b.method.Class, b.in.Op == cf.Invokedynamic
	linked, err := b.method.SiteResolved(b.in.Op, b.in.Index, b.in.BCI)
	if err != nil {
		return false
	}
	b.await([]vm.Condition{linked}, ssa.None)
	descriptor := class.File.Pool.Descriptor(b.in.Index)
	count := len(slices.Collect(cf.Parameters(descriptor)))
	if !dynamic {
		count++
	}
	args := b.copyIDs(b.popAll(count)...)
	if !dynamic {
		b.requireNonNull(args[0])
	}
	site := b.Int(int32(linked.Addr))
	cell := b.load(cf.Int, site, unsafe.Sizeof(vm.MethodID(0)), ssa.Volatile)
	appendix := b.either(ssa.If(cell, ssa.Eq, b.Int(0)), b.Null, func() ssa.ID { return b.load(cf.Reference, cell, 0, ssa.Volatile) })
	result := b.callFor(cf.ReturnType(descriptor), class, b.load(cf.Int, site, 0, 0), 0, append(args, appendix))
	if cf.ReturnType(descriptor) != "V" && b.reachable() {
		b.push(result)
	}
	return true
}

// awaitCatchType leaves to the interpreter an exception that is to be tested against a class which is not loaded yet.
func (b *Builder) awaitCatchType(index uint16) {
	for _, c := range b.conditions(index, false) {
		b.Guard(b.holds(c, 0), code.UnresolvedCatch, b.state(b.block.Start, b.stack))
	}
}

// forgetAwaited keeps, for a new block, what is sure to have been awaited on the way there: in the callers, and in the
// first block unless an exception can leave that early.
func (b *Builder) forgetAwaited() {
	s := b.scope
	if s.blocksStarted++; s.blocksStarted == 2 && len(s.flow.Blocks[s.order[0]].Handlers) == 0 {
		s.awaitedThroughout = len(b.awaited)
	}
	b.awaited = b.awaited[:s.awaitedThroughout]
}
