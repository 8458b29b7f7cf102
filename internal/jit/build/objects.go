package build

import (
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (b *Builder) translateObjectInstruction() {
	switch op := b.in.Op; op {
	case cf.Getstatic, cf.Putstatic, cf.Getfield, cf.Putfield:
		b.accessField()
	case cf.Newarray:
		b.push(b.newArray(b.vm.Known.Arrays[cf.NewarrayKind(int(b.in.Value))], b.pop()))
	case cf.Arraylength:
		b.push(b.length(b.pop()))
	case cf.Athrow:
		thrown := b.pop()
		b.requireNonNull(thrown)
		b.raise(thrown)
	case cf.Monitorenter:
		x := b.pop()
		b.requireNonNull(x)
		b.Emit(ssa.Value{Op: ssa.Lock, State: b.state(b.in.Next, b.stack)}, x)
	case cf.Monitorexit:
		x := b.pop()
		b.guard(ssa.If(x, ssa.Ne, b.Null()))
		b.Emit(ssa.Value{Op: ssa.Unlock, State: b.stateBefore()}, x)
	default:
		class, err := b.method.Class.ResolveClass(nil, b.in.Index)
		if err == nil && op == cf.Anewarray {
			class, err = class.ArrayClass()
		}
		if err != nil {
			b.unresolvedClass()
		} else {
			b.useClass(class)
		}
	}
}

// unresolvedClass traps, unless the instruction tests null: that resolves nothing, and so may go on for ever.
func (b *Builder) unresolvedClass() {
	if op := b.in.Op; op != cf.Checkcast && op != cf.Instanceof {
		b.trap(code.Unresolved)
		return
	}
	isNull := b.branch(ssa.If(b.pop(), ssa.Ne, b.Null()))
	if b.reachable() {
		b.trap(code.Unresolved)
	}
	b.Current = isNull
	b.push(b.Constant(resultType(b.in.Op), 0))
}

func (b *Builder) useClass(class *vm.Class) {
	switch op := b.in.Op; {
	case !b.Saving:
	case op == cf.New && isInstantiable(class):
		b.awaitEntry(false, class)
	case op == cf.Checkcast || op == cf.Instanceof: // an object that passes a cast shows that the class is loaded
		b.await(b.conditions(b.in.Index, op == cf.Checkcast && !b.hasThrown()), b.stack[len(b.stack)-1])
	default:
		b.awaitEntry(false, nil)
	}
	switch b.in.Op {
	case cf.New:
		if !isInstantiable(class) {
			b.push(b.fresh(b.produce(abi.NewInstance, b.classID(class)), class))
		} else if b.ensureInitialized(class) {
			b.push(b.newInstance(class))
		}
	case cf.Anewarray:
		b.push(b.newArray(class, b.pop()))
	case cf.Multianewarray:
		b.push(b.fresh(b.newMultiArray(class, b.popAll(int(b.in.Value))), class))
	case cf.Checkcast:
		x := b.examineFor(b.pop(), class)
		b.require(b.typeTest(x, ssa.Fits, class), abi.ThrowCast, x, b.classID(class))
		b.push(b.narrowed(x, class, false))
	default:
		b.noteComparison()
		b.push(b.boolean(b.typeTest(b.examineFor(b.pop(), class), ssa.Is, class)))
	}
}

// boolean is Cursor.Boolean with the builder's facts.
func (b *Builder) boolean(test ssa.Test) ssa.ID {
	if holds, known := b.decide(test); known && holds {
		return b.Int(1)
	}
	return b.Boolean(test)
}

// isInstantiable reports whether an instance needs no more than its memory.
func isInstantiable(c *vm.Class) bool {
	return !c.Access.Has(cf.AccAbstract|cf.AccInterface) && c.Flags&vm.Finalizable == 0
}

func (b *Builder) newInstance(class *vm.Class) ssa.ID {
	b.allocates = true
	v := ssa.Value{Op: ssa.New, Type: ssa.Ref, Aux: int64(class.Size), State: b.stateBefore(), Flags: b.allocationFlags()}
	return b.fresh(b.Emit(v, b.classID(class)), class)
}

func (b *Builder) newArray(class *vm.Class, length ssa.ID) ssa.ID {
	b.require(ssa.If(length, ssa.Ge, b.Int(0)), abi.ThrowNegative, length)
	return b.fresh(b.allocateArray(b.classID(class), class.ElementShift, length), class)
}

func (b *Builder) allocateArray(class ssa.ID, shift uint8, length ssa.ID) ssa.ID {
	b.allocates = true
	return b.Emit(ssa.Value{Op: ssa.NewArray, Type: ssa.Ref, Shift: shift, State: b.stateBefore(), Flags: b.allocationFlags()}, class, length)
}

// ensureInitialized sees to it that a class is initialised, or is being so by this thread. It may trap instead, and
// reports whether control goes on.
func (b *Builder) ensureInitialized(c *vm.Class) bool {
	if c.IsInitialized() {
		return true
	}
	for s := b.scope; s != nil; s = s.caller {
		if s.method.IsStatic() && s.method.Class == c { // its caller has seen to it
			return true
		}
	}
	// Once this thread has passed a test of the class, it is free to use it.
	initialized, usable := c.HasReached(vm.Initialized), c.HasReached(vm.Initializing)
	switch {
	case b.hasAwaited(usable):
		return true
	case b.Saving && b.trapsUntilReady() && !c.WasReentered():
		b.await([]vm.Condition{initialized}, ssa.None)
		return true
	case !b.Saving && c.State() < vm.Initializing && !b.History.HasTrapped(b.method, b.in.BCI, code.Unresolved):
		b.trap(code.Unresolved)
		return false
	}
	pending := b.branch(b.holds(initialized, b.orderedIfHoisting()))
	ready := b.arrive(nil, ssa.None)
	b.Current, b.Block(pending).Cold = pending, true
	initializer := b.load(cf.Int, b.classID(c), unsafe.Offsetof(vm.ClassRecord{}.Initializer), 0)
	pending = b.branch(ssa.If(initializer, ssa.Eq, b.threadField(cf.Int, unsafe.Offsetof(vm.Context{}.LockID))))
	ready, b.Current = b.arrive(ready, ssa.None), pending
	b.linkInstruction(func(flags ssa.Flags) ssa.Test { return b.holds(usable, flags) })
	b.join(b.arrive(ready, ssa.None))
	b.awaited = append(b.awaited, usable)
	return true
}

func (b *Builder) loadConstant() {
	c, index := b.method.Class, b.in.Index
	kind := c.File.Pool.ConstantKind(index)
	value, err := c.ResolveConstant(nil, index)
	if tag := c.File.Pool.Tag(index); err != nil {
		if !b.Saving || tag != cf.TagString || !b.awaitString() {
			b.trap(code.Unresolved)
		}
		return
	} else if tag == cf.TagClass {
		b.awaitEntry(false, nil)
	}
	var cell heap.Cell
	if kind == cf.Reference && c.File.Pool.Tag(index) != cf.TagClass {
		cell, _ = c.ResolveObject(nil, index) // it has just been resolved
	}
	b.push(b.constantOf(kind, value, cell))
}

func (b *Builder) load(kind cf.Kind, base ssa.ID, offset uintptr, flags ssa.Flags) ssa.ID {
	return b.Emit(ssa.Value{Op: ssa.Load, Type: ssa.TypeFor(kind), Kind: kind, Aux: int64(offset), Flags: flags}, base, ssa.None)
}

// classOf returns the class id of an object that is not null.
func (b *Builder) classOf(x ssa.ID) ssa.ID {
	if class, exact := b.knownClass(x); exact {
		return b.classID(class)
	}
	return b.load(cf.Int, x, heap.ClassOffset, ssa.Immutable)
}

func (b *Builder) accessField() {
	op := b.in.Op
	f, err := b.method.ResolveField(nil, op, b.in.Index)
	if err != nil {
		b.trap(code.Unresolved)
		return
	}
	if f.IsStatic() {
		b.awaitEntry(false, f.Class)
	} else {
		b.awaitEntry(true, nil)
	}
	value := ssa.None
	if op == cf.Putstatic || op == cf.Putfield {
		value = b.pop()
	}
	var holder ssa.ID
	if !f.IsStatic() {
		holder = b.pop()
		b.requireNonNull(holder)
	} else if holder = b.mirror(f.Class); !b.ensureInitialized(f.Class) {
		return
	}
	var flags ssa.Flags
	if f.Access.Has(cf.AccVolatile) {
		flags = ssa.Volatile
	}
	if value != ssa.None {
		if f.Kind == cf.Boolean {
			value = b.Narrow(cf.Boolean, value)
		}
		b.mayEscape(value)
		b.Emit(ssa.Value{Op: ssa.Store, Kind: f.Kind, Aux: int64(f.Offset), Flags: flags}, holder, ssa.None, value)
		return
	}
	if ref := b.objectOf(holder); ref != 0 && (!f.IsStatic() || f.Class.IsInitialized()) {
		value = b.foldField(f, ref)
	}
	if value == ssa.None {
		if f.Name == "referent" && f.Class.Name == "java/lang/ref/Reference" {
			flags = ssa.Untyped // the collector writes it
		}
		value = b.declare(b.load(f.Kind, holder, f.Offset, flags), f.Descriptor, f.Class)
		if f.Name == "target" && f.Class.Name == "java/lang/invoke/CallSite" {
			value = b.assumeTarget(f, holder, value)
		}
	}
	b.push(value)
}

func (b *Builder) length(array ssa.ID) ssa.ID {
	b.requireNonNull(array)
	if ref := b.objectOf(array); ref != 0 {
		return b.Int(int32(b.vm.Length(ref)))
	}
	if b.Value(array).Op == ssa.NewArray {
		return b.Arg(array, 1)
	}
	return b.load(cf.Int, array, heap.LengthOffset, ssa.Immutable)
}

// element returns an access to an array's element, and the index to give it. Nothing is checked.
func (b *Builder) element(op ssa.Op, kind cf.Kind, index ssa.ID) (ssa.Value, ssa.ID) {
	v := ssa.Value{Op: op, Kind: kind, Aux: heap.ElementsOffset, Flags: ssa.Element, Shift: kind.SizeShift()}
	if op == ssa.Load {
		v.Type = ssa.TypeFor(kind)
	}
	if i, ok := b.ConstantBits(index); ok && 0 <= i && i < ssa.MaxFoldedIndex {
		v.Aux, index = v.Aux+i<<v.Shift, ssa.None
	}
	return v, index
}

func (b *Builder) requireIndex(array, index ssa.ID) {
	length := b.length(array)
	b.require(ssa.If(index, ssa.Below, length), abi.ThrowIndex, index, length)
}

func (b *Builder) loadElement(kind cf.Kind) {
	index, array := b.pop(), b.pop()
	if x := b.foldElement(kind, array, index); x != ssa.None {
		b.push(x)
		return
	}
	b.requireIndex(array, index)
	v, index := b.element(ssa.Load, kind, index)
	x := b.Emit(v, array, index)
	if f := *b.fact(array); kind == cf.Reference && len(f.descriptor) > 1 && f.descriptor[0] == '[' {
		b.declare(x, f.descriptor[1:], f.declarer)
	} else if kind == cf.Reference && f.class != nil {
		b.fact(x).class = f.class.Element
	}
	b.push(x)
}

func (b *Builder) storeElement(kind cf.Kind) {
	value, index, array := b.pop(), b.pop(), b.pop()
	b.requireIndex(array, index)
	switch kind {
	case cf.Reference:
		if value == b.Null() {
			break
		}
		if class, exact := b.knownClass(b.examine(array)); exact {
			b.require(b.typeTest(value, ssa.Fits, class.Element), abi.ThrowArrayStore, value)
		} else {
			b.require(b.dynamicTypeTest(value, ssa.Fits, b.elementClassOf(array)), abi.ThrowArrayStore, value)
		}
	case cf.Byte:
		value = b.fitToByteArray(array, value)
	}
	v, index := b.element(ssa.Store, kind, index)
	b.mayEscape(value)
	b.Emit(v, array, index, value)
}

// fitToByteArray keeps only the lowest bit of a value for bastore, if the array is one of booleans.
func (b *Builder) fitToByteArray(array, value ssa.ID) ssa.ID {
	booleans := b.vm.Known.Arrays[cf.Boolean]
	if class, _ := b.knownClass(array); class == b.vm.Known.Arrays[cf.Byte] {
		return value
	}
	bit := b.Narrow(cf.Boolean, value)
	if bit == value {
		return value
	}
	return b.Choose(ssa.If(b.classOf(array), ssa.Eq, b.classID(booleans)), bit, value)
}
