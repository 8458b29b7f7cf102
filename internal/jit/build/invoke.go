package build

import (
	"cmp"
	"slices"
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (b *Builder) invoke() {
	call, err := b.method.ResolveCall(nil, b.in.Op, b.in.Index, b.in.BCI)
	if err != nil {
		if !b.Saving || !b.awaitSite() {
			b.trap(code.Unresolved)
		}
		return
	}
	m := call.Method
	switch {
	case !b.Saving:
	case b.in.Op == cf.Invokedynamic:
		b.await(call.SiteConditions(), ssa.None)
	case b.in.Op == cf.Invokestatic:
		b.awaitEntry(false, m.Class)
	default:
		b.awaitEntry(true, nil)
	}
	b.recordVisit()
	args := b.newIDs(int(m.ArgCount))
	operands := len(args)
	if call.Appendix != 0 {
		operands--
		args[operands] = b.objectConstant(b.vm.Get(call.Appendix), call.Appendix)
	}
	copy(args, b.popAll(operands))
	switch {
	case call.Site != 0 && b.in.Op != cf.Invokedynamic, call.Dispatch != vm.Static:
		b.requireNonNull(args[0])
	case call.Site == 0 && !b.ensureInitialized(m.Class):
		return
	}
	var result ssa.ID
	if call.Dispatch == vm.Virtual || call.Dispatch == vm.Interface || call.Implements != nil {
		result = b.dispatch(m, call.Implements, args)
	} else {
		result = b.callExactly(m, args)
	}
	if m.Signature().Result != cf.Void && b.reachable() {
		b.push(result)
	}
}

// selectFor returns the method that a call of m runs on an instance of class, or nil if the call fails.
func (b *Builder) selectFor(m *vm.Method, class *vm.Class) *vm.Method {
	if !class.IsSubtypeOf(m.Class) || class.IsInterface() {
		return nil
	}
	selected, _ := class.Select(m)
	return selected
}

// dispatch calls whichever method the receiver, which is not null, selects for m. The receiver must have the interface
// named, if there is one; a path that has found its class needs no other test of that.
func (b *Builder) dispatch(m *vm.Method, named *vm.Class, args []ssa.ID) ssa.ID {
	class, exact := b.knownClass(args[0])
	if named != nil && (m.IsFinal() || class != nil && class.IsSubtypeOf(m.Class)) {
		if b.guard(b.typeTest(args[0], ssa.Is, named)); !b.reachable() {
			return ssa.None
		}
		named = nil
	}
	if m.IsFinal() {
		return b.callExactly(m, args)
	}
	if exact {
		if target := b.selectFor(m, class); target != nil {
			return b.callExactly(target, args)
		}
	} else if target := b.soleTarget(m, class); target != nil {
		return b.callExactly(target, args)
	}
	if class == nil || !class.IsSubtypeOf(m.Class) {
		class = cmp.Or(named, m.Class)
	}

	var results []edge
	if !exact {
		if results = b.dispatchLikely(m, class, args); !b.reachable() {
			return b.join(results)
		}
	}
	if named != nil {
		if b.guard(b.typeTest(args[0], ssa.Is, named)); !b.reachable() {
			return b.join(results)
		}
	}
	var callee ssa.ID
	if m.Class.IsInterface() {
		callee = b.selectByAnswer(args[0], b.methodID(m))
	} else {
		callee = b.load(cf.Int, b.classOf(args[0]), vm.VTableOffset+4*uintptr(m.VTableIndex), ssa.Immutable)
	}
	return b.join(b.arrive(results, b.call(m, callee, 0, args)))
}

// dispatchLikely tests for the classes that a receiver of a class is likely to have, where that lets the call be
// inlined, and returns the paths that found one. If there can be no other, control does not go on.
func (b *Builder) dispatchLikely(m *vm.Method, class *vm.Class, args []ssa.ID) (results []edge) {
	const leastShare = 0.06
	b.recordClass(args[0])
	seen, complete := b.seenClasses()
	if seen.Total == 0 && !b.isRare() { // while a type has only one or two implementations, they are likely
		for _, likely := range b.History.Implementors(class) {
			b.keep(likely)
			seen.Rows, seen.Total = append(seen.Rows, profile.Row{Class: likely.ID, Count: 1}), seen.Total+1
		}
	}
	complete = complete && len(seen.Rows) <= 2 && (seen.Total >= fewestSamples || len(b.History.Implementors(class)) == 1)
	frequency, left := b.frequency, seen.Total
	defer func() { b.frequency = frequency }()
	for i, row := range seen.Rows {
		likely, share := b.vm.Class(row.Class), float32(row.Count)/float32(seen.Total)
		b.frequency = frequency * share
		target := b.selectFor(m, likely)
		if target == nil || !likely.IsSubtypeOf(class) || !complete && (share < leastShare || !b.judge(target, args).Inlines()) {
			continue
		}
		narrowed := b.copyIDs(args...)
		if complete && i == len(seen.Rows)-1 {
			if i == 0 {
				narrowed[0] = b.assumeClass(args[0], likely)
			} else { // the frame must keep its names, which the first path has too
				b.Guard(ssa.If(b.classOf(args[0]), ssa.Eq, b.classID(likely)), code.OtherClass, b.stateBefore())
				narrowed[0] = b.narrowed(args[0], likely, true)
			}
			return b.arrive(results, b.callExactly(target, narrowed))
		}
		other := b.branch(ssa.If(b.classOf(args[0]), ssa.Eq, b.classID(likely)))
		left -= uint64(row.Count)
		b.Block(b.Current).Weight, b.Block(other).Weight = float32(row.Count)+0.1, float32(left)+0.1
		b.Block(other).Cold = b.level == Optimized && (left+1)*coldOdds < seen.Total
		narrowed[0] = b.narrowed(args[0], likely, true)
		results = b.arrive(results, b.callExactly(target, narrowed))
		b.Current = other
	}
	return results
}

// soleTarget returns the only method that a call of m can run on an instance of class, which may be unknown. The code
// then depends on no class being loaded that makes for another.
func (b *Builder) soleTarget(m *vm.Method, class *vm.Class) *vm.Method {
	target := m
	if class != nil && class.IsSubtypeOf(m.Class) && !class.IsArray() {
		target = b.selectFor(m, class)
	}
	switch {
	case target == nil || target.Class.IsInterface() || target.Access.Has(cf.AccAbstract):
		return nil
	case target.IsFinal():
		return target
	case target.Overridden.Load() != 0:
		return nil
	}
	if id := heap.Addr(target.ID); !slices.Contains(b.notOverridden, id) {
		b.notOverridden = append(b.notOverridden, id)
	}
	return target
}

func (b *Builder) methodID(m *vm.Method) ssa.ID { return b.Int(int32(m.ID)) }

func (b *Builder) selectByAnswer(receiver, method ssa.ID) ssa.ID {
	return b.Emit(ssa.Value{Op: ssa.Dispatch, Type: ssa.Int, State: b.stateBefore()}, b.classOf(receiver), method)
}

// call emits a real call of a method with the signature of m: at a stub if one is given, and else at the callee's entry.
func (b *Builder) call(m *vm.Method, callee ssa.ID, stub heap.Addr, args []ssa.ID) ssa.ID {
	return b.callFor(cf.ReturnType(m.Descriptor), m.Class, callee, stub, args)
}

// callFor is call for a result of a type that declarer names.
func (b *Builder) callFor(result string, declarer *vm.Class, callee ssa.ID, stub heap.Addr, args []ssa.ID) ssa.ID {
	b.mayEscape(args...)
	kind := cf.KindOf(result)
	v := ssa.Value{Type: ssa.TypeFor(kind), Aux: int64(stub), State: b.stateInCall()}
	if kind == cf.Boolean {
		v.Kind = kind
	}
	return b.declare(b.emitCall(v, callee, args...), result, declarer)
}

// callExactly runs m itself, in the best way available. A receiver has been checked for null.
func (b *Builder) callExactly(m *vm.Method, args []ssa.ID) ssa.ID {
	if m.Linker != vm.NoLinker {
		return b.link(m, args)
	}
	if result, ok := b.intrinsic(m, args); ok {
		return result
	}
	if box := b.box(m, args); box != ssa.None {
		return box
	}
	verdict := b.judge(m, args)
	if b.Explain != nil {
		b.Explain(b.depth(), b.in.BCI, m, verdict)
	}
	if verdict.Inlines() {
		return b.inline(m, args)
	}
	if b.level == Optimized && verdict > Rare {
		b.History.NoteHotCall(m)
	}
	return b.call(m, b.methodID(m), 0, args)
}

// link does the work of a method handle's linker, at compile time if the handle or member is constant.
func (b *Builder) link(linker *vm.Method, args []ssa.ID) ssa.ID {
	offsets, member := &b.vm.Offsets, args[len(args)-1]
	if linker.Linker != vm.LinkToStatic {
		b.requireNonNull(args[0])
	}
	if linker.Linker != vm.InvokeBasic {
		args = args[:len(args)-1]
	} else if handle := b.objectOf(args[0]); handle != 0 {
		member = b.objectConstant(b.vm.Load(b.vm.Load(handle, offsets.HandleForm), offsets.FormEntry), 0)
	} else {
		member = b.load(cf.Reference, b.load(cf.Reference, args[0], offsets.HandleForm, 0), offsets.FormEntry, 0)
	}
	dispatches := linker.Linker == vm.LinkToVirtual || linker.Linker == vm.LinkToInterface

	if ref := b.objectOf(member); ref != 0 {
		target := b.vm.MemberTarget(ref)
		if b.keep(target.Class); b.accepts(target, args, linker) {
			if dispatches {
				return b.dispatch(target, nil, args)
			}
			return b.callExactly(target, args)
		}
	}
	callee := b.load(cf.Int, member, offsets.MemberTarget, 0)
	if dispatches {
		index := b.load(cf.Int, callee, unsafe.Offsetof(vm.MethodRecord{}.VTableIndex), ssa.Immutable)
		noIndex := b.branch(ssa.If(index, ssa.Ge, b.Int(0)))
		entry := ssa.Value{Op: ssa.Load, Type: ssa.Int, Kind: cf.Int, Aux: int64(vm.VTableOffset), Shift: 2, Flags: ssa.Immutable}
		selected := b.arrive(nil, b.Emit(entry, b.classOf(args[0]), index))
		b.Current = noIndex
		callee = b.join(b.arrive(selected, b.selectByAnswer(args[0], callee)))
	}
	return b.call(linker, callee, 0, args)
}

// accepts reports whether a linker's arguments suit a target. They may not on a path that a type check rules out.
func (b *Builder) accepts(target *vm.Method, args []ssa.ID, linker *vm.Method) bool {
	signature := target.Signature()
	return ssa.TypeFor(signature.Result) == ssa.TypeFor(linker.Signature().Result) &&
		slices.EqualFunc(signature.Params, args, func(kind cf.Kind, arg ssa.ID) bool { return ssa.TypeFor(kind) == b.TypeOf(arg) })
}
