package build

import (
	"slices"
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The limits of inlining. Sizes are in bytes of bytecode, and budgets in values of the whole graph.
const (
	trivialSize = 8
	smallSize   = 35
	// A callee of up to hotSize is inlined in a loop, once the interpreter has called it hotCalls times.
	hotSize, hotCalls = 130, 100
	maxDepth          = 9
	maxForcedDepth    = 60
	hotBudget         = 1000
	smallBudget       = 2500
	forcedBudget      = 20000
)

func (b *Builder) invoke() {
	call, err := b.method.ResolveCall(nil, b.in.Op, b.in.Index, b.in.BCI)
	if err != nil {
		b.trap(code.Unresolved)
		return
	}
	m := call.Method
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
	if call.Implements != nil {
		b.guard(b.typeTest(args[0], ssa.Is, call.Implements))
	}
	var result ssa.ID
	if call.Dispatch == vm.Virtual || call.Dispatch == vm.Interface {
		result = b.dispatch(m, args)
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

// dispatch calls whichever method the receiver, which is not null, selects for m.
func (b *Builder) dispatch(m *vm.Method, args []ssa.ID) ssa.ID {
	if m.IsFinal() {
		return b.callExactly(m, args)
	}
	class, exact := b.knownClass(args[0])
	if exact {
		if target := b.selectFor(m, class); target != nil {
			return b.callExactly(target, args)
		}
	} else if target := b.soleTarget(m, class); target != nil {
		return b.callExactly(target, args)
	}
	if class == nil || !class.IsSubtypeOf(m.Class) {
		class = m.Class
	}

	// While a type has only one or two implementations, testing for them costs less than a call.
	var results []edge
	if !exact && !b.isRare() {
		for _, likely := range b.History.Implementors(class) {
			target := b.selectFor(m, likely)
			if target == nil || !b.shouldInline(target) {
				continue
			}
			other := b.branch(ssa.If(b.classOf(args[0]), ssa.Eq, b.classID(likely)))
			narrowed := b.copyIDs(args...)
			narrowed[0] = b.narrowed(args[0], likely, true)
			results = b.arrive(results, b.callExactly(target, narrowed))
			b.Current = other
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
	kind := m.Signature().Result
	v := ssa.Value{Type: ssa.TypeFor(kind), Aux: int64(stub), State: b.stateInCall()}
	if kind == cf.Boolean {
		v.Kind = kind
	}
	return b.declare(b.emitCall(v, callee, args...), cf.ReturnType(m.Descriptor), m.Class)
}

// callExactly runs m itself, in the best way available. A receiver has been checked for null.
func (b *Builder) callExactly(m *vm.Method, args []ssa.ID) ssa.ID {
	if m.Linker != vm.NoLinker {
		return b.link(m, args)
	}
	if result, ok := b.intrinsic(m, args); ok {
		return result
	}
	if b.shouldInline(m) {
		return b.inline(m, args)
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
		if target := b.vm.MemberTarget(ref); b.accepts(target, args, linker) && dispatches {
			return b.dispatch(target, args)
		} else if b.accepts(target, args, linker) {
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

// isRare reports whether the current block is bound to throw, or handles an exception.
func (b *Builder) isRare() bool {
	return cf.Opcode(b.bytecode[b.block.Last]) == cf.Athrow || b.block.IsHandler
}

func (b *Builder) shouldInline(m *vm.Method) bool {
	if !m.HasBytecode() || m.Class.State() < vm.Linked || m.Hints()&vm.DontInline != 0 {
		return false
	}
	body := m.Body()
	if body.Err != nil || !describable(body) {
		return false
	}
	depth, forcedDepth, recursion := 0, 0, 0
	for s := b.scope; s != nil; s = s.caller {
		if forcedDepth++; !isForced(s.method) {
			depth++
		}
		if s.method == m {
			recursion++
		}
	}
	size, used := len(body.Bytecode), len(b.Values)+len(b.Scopes)
	switch {
	case forcedDepth > maxForcedDepth || used > forcedBudget:
		return false
	case m.Hints()&vm.CompiledLambdaForm != 0: // one form serves many handles, so it may seem to recur
		return true
	case recursion > 1:
		return false
	case size <= trivialSize && depth <= 2*maxDepth:
		return true
	case b.isRare():
		return false
	case isForced(m):
		return true
	case depth > maxDepth || m.Code == 0: // it has never run
		return false
	case size <= smallSize:
		return used < smallBudget
	}
	return size <= hotSize && used < hotBudget && recursion == 0 && m.Calls >= hotCalls && b.inLoop()
}

func isForced(m *vm.Method) bool { return m.Hints()&(vm.ForceInline|vm.CompiledLambdaForm) != 0 }

func (b *Builder) inline(m *vm.Method, args []ssa.ID) ssa.ID {
	if !m.IsStatic() && !b.fact(args[0]).nonNull {
		args = b.copyIDs(args...)
		known := *b.fact(args[0])
		args[0] = b.Emit(ssa.Value{Op: ssa.Copy, Type: ssa.Ref}, args[0])
		known.nonNull = true
		*b.fact(args[0]) = known
	}
	b.openScope(m, b.stateInCall())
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
