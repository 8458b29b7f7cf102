package arm64

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// The processor may reorder any two accesses to different places, unless the address of the second comes from the
// first. An emulator on x86-64 does not, so no test there shows a missing barrier. Java's memory model (JLS 17.4) needs:
//
//   - Volatile accesses in one total order. A load acquires (LDAR), a store releases (STLR), and an atomic update
//     does both, as in Go's sync/atomic. The processor keeps such a store before such a load, but qemu does not, so a
//     barrier follows the store.
//   - A thread that gets a reference by a race to see the object's header, its zeros and its final fields, with what
//     those lead to (JLS 17.5). Every store that can publish an object releases, as heap.Space.Store does, and the
//     reader's loads depend on the reference. So allocation and constructors need no barrier of their own.
//   - What a class's initialiser or a linker has written to be seen by code that finds it done. The loads that follow
//     depend on that only by a branch, so the builder marks the load Ordered.
//
// Cards need no order, since only a collector reads them, after it has stopped the thread. Package emit orders locks
// and copies of arrays. platform.SyncProcessors sees to new code, and LeaveGo to code that has been patched.

func (e *generator) access(id ssa.ID) {
	v := e.Func.Value(id)
	m, s := e.Address(id), emit.SizeIn(v.Kind)
	if v.Op == ssa.Load {
		e.load(v, e.Result(id), m)
		return
	}
	data, needsCard := e.register(id, int(v.Args.Len)-1, temp), e.NeedsCard(id)
	releases := v.Flags&(ssa.Volatile|ssa.Ordered) != 0 || e.mayPublish(id)
	if !releases && !needsCard {
		e.Store(s, m, data)
		return
	}
	address := e.addressIn(m)
	switch {
	case v.Op == ssa.CompareAndSwap:
		e.compareAndSwap(s, e.Result(id), e.register(id, 2, temp), data, address)
	case v.Op != ssa.Store:
		e.update(v.Op, s, e.Result(id), data, address)
	case isFloating(data):
		e.copy(s, temp, data)
		e.ordered(opStlr, s, temp, address, none)
	default:
		e.ordered(opStlr, s, data, address, none)
	}
	if v.Op == ssa.Store && v.Flags&ssa.Volatile != 0 {
		e.word(opOrderAll)
	}
	if needsCard {
		e.dirtyCard(address)
	}
}

// mayPublish reports whether a store may give another thread its first way to an object. One into an object that
// nothing else refers to does not, and a constant is null or a mirror.
func (e *generator) mayPublish(store ssa.ID) bool {
	const private = ssa.Fresh | ssa.Initializing
	v := e.Func.Value(store)
	return v.Kind == classfile.Reference && v.Flags&private != private && e.Func.Value(e.Func.Arg(store, 2)).Op != ssa.Const
}

func (a *assembler) load(v *ssa.Value, dst reg, m operand) {
	switch s := emit.SizeIn(v.Kind); {
	case v.Flags&ssa.Volatile == 0:
		a.LoadKind(v.Kind, dst, m)
		if v.Flags&ssa.Ordered != 0 { // LDAR would also wait for earlier releases
			a.word(opOrderLoads)
		}
	case isFloating(dst) || isSigned(v.Kind):
		a.ordered(opLdar, s, temp, a.addressIn(m), none)
		a.LoadKind(v.Kind, dst, emit.In(temp))
	default:
		a.ordered(opLdar, s, dst, a.addressIn(m), none)
	}
}

// update is FetchAdd or Swap.
func (a *assembler) update(op ssa.Op, s size, old, data, address reg) {
	if a.hasAtomics {
		a.ordered([...]opcode{ssa.FetchAdd: opLdaddal, ssa.Swap: opSwpal}[op], s, old, address, data)
		return
	}
	const status = link
	again := a.Here()
	a.ordered(opLdaxr, s, old, address, none)
	if op == ssa.FetchAdd {
		a.general(opAdd, s, temp, old, data)
		data = temp
	}
	a.ordered(opStlxr, s, data, address, status)
	a.repeatUnlessZero(status, again)
}

// dirtyCard is the write barrier for the slot at an address. As on x86-64, it leaves a dirty card alone.
func (a *assembler) dirtyCard(address reg) {
	card := emit.Indexed(cards, temp, 0, 0)
	a.shift(emit.Shr, bits64, temp, address, heap.CardShift)
	a.Load(bits8, pointer, card)
	isDirty := a.skip(opCbnz | number(pointer))
	a.LoadImmediate(bits32, pointer, heap.DirtyCard)
	a.Store(bits8, card, pointer)
	a.Land(isDirty)
}

func (a *assembler) fence(v *ssa.Value) {
	switch v.Aux {
	case ssa.OrdersNothing:
	case ssa.OrdersLoads:
		a.word(opOrderLoads)
	case ssa.OrdersStores:
		a.word(opOrderStores)
	default:
		a.word(opOrderAll)
	}
}
