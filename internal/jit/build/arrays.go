package build

import (
	"unsafe"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (b *Builder) arrayIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch m.Name {
	case "arraycopy":
		return ssa.None, b.arrayCopy(m, args)
	case "fill":
		return b.fill(m, args), true
	case "mismatch":
		if kind := cf.KindOf(parameter(m, 0)[1:]); m.Class.Name != "java/util/Arrays" && !ssa.TypeFor(kind).IsFloating() {
			return b.mismatch(kind, args), true
		}
	case "vectorizedMismatch": // -1 says that no element is left to compare
		if shift, ok := b.ConstantBits(args[5]); ok {
			b.guard(ssa.If(args[4], ssa.Ge, b.Int(0)))
			return b.indexOrNone(b.ask(abi.MismatchMemory, integerOfShift(shift), args[:5]...), args[4]), true
		}
	case "vectorizedHashCode":
		if code, ok := b.ConstantBits(args[4]); ok { // its callers check the range, as for StringUTF16.getChar
			b.guard(ssa.If(args[0], ssa.Ne, b.Null()))
			b.guard(ssa.If(b.Binary(ssa.Or, args[1], args[2]), ssa.Ge, b.Int(0)))
			return b.ask(abi.Hash, cf.NewarrayKind(int(code)), args[:4]...), true
		}
	}
	return ssa.None, false
}

func integerOfShift(shift int64) cf.Kind {
	return [...]cf.Kind{cf.Byte, cf.Char, cf.Int, cf.Long}[shift]
}

// movedAs returns the kind whose routines serve to move elements of another.
func movedAs(kind cf.Kind) cf.Kind {
	if kind == cf.Reference {
		return kind
	}
	return integerOfShift(int64(kind.SizeShift()))
}

// indexOrNone turns an index that has reached the end into -1.
func (b *Builder) indexOrNone(index, end ssa.ID) ssa.ID {
	return b.Choose(ssa.If(index, ssa.Eq, end), b.Int(-1), index)
}

// mismatch takes two arrays, with an index each or without, and a count.
func (b *Builder) mismatch(kind cf.Kind, args []ssa.ID) ssa.ID {
	if len(args) == 3 {
		args = b.copyIDs(args[0], b.Int(0), args[1], b.Int(0), args[2])
	}
	b.guardRange(b.whole(args[0], kind), args[1], args[4])
	b.guardRange(b.whole(args[2], kind), args[3], args[4])
	return b.indexOrNone(b.ask(abi.Mismatch, movedAs(kind), args...), args[4])
}

// fill takes an array, perhaps the start and end of a range, and a value.
func (b *Builder) fill(m *vm.Method, args []ssa.ID) ssa.ID {
	e, value := b.whole(args[0], cf.KindOf(parameter(m, 0)[1:])), args[len(args)-1]
	start, count := b.Int(0), e.length
	if len(args) > 2 {
		start, count = args[1], b.Binary(ssa.Sub, args[2], args[1])
		b.guardRange(e, start, count)
	}
	switch {
	case e.kind == cf.Reference:
		b.guard(b.dynamicTypeTest(value, ssa.Fits, b.elementClassOf(e.array)))
	case b.TypeOf(value).IsFloating():
		value = b.bitsOf(value)
	}
	return b.run(abi.Fill, movedAs(e.kind), e.array, start, count, value)
}

// elementClassOf returns the class id of an array's elements, or zero for an object that is no array.
func (b *Builder) elementClassOf(x ssa.ID) ssa.ID {
	return b.load(cf.Int, b.classOf(x), unsafe.Offsetof(vm.ClassRecord{}.ElementID), ssa.Immutable)
}

// moveElements copies between arrays of a kind, unchecked. A few elements get loads and stores, which the optimiser
// sees through.
func (b *Builder) moveElements(kind cf.Kind, from, fromIndex, to, toIndex, count ssa.ID) {
	const few = 8
	n, isConstant := b.ConstantBits(count)
	if !isConstant || n < 0 || n > few {
		b.run(abi.Copy, movedAs(kind), from, fromIndex, to, toIndex, count)
		return
	}
	if kind == cf.Boolean {
		kind = cf.Byte // as baload has it
	}
	var values [few]ssa.ID
	for i := range n {
		load, index := b.element(ssa.Load, kind, b.With(ssa.Add, fromIndex, i))
		values[i] = b.Emit(load, from, index)
	}
	for i := range n {
		store, index := b.element(ssa.Store, kind, b.With(ssa.Add, toIndex, i))
		b.Emit(store, to, index, values[i])
	}
}

// knownArray returns what knownClass does, if that is an array.
func (b *Builder) knownArray(x ssa.ID) *vm.Class {
	if class, _ := b.knownClass(x); class != nil && class.IsArray() {
		return class
	}
	return nil
}

// arrayCopy builds System.arraycopy, if the size of an element is known from either array.
func (b *Builder) arrayCopy(m *vm.Method, args []ssa.ID) bool {
	from, to := args[0], args[2]
	class := b.knownArray(from)
	if class == nil {
		if class = b.knownArray(to); class == nil {
			return false
		}
	}
	kind := class.Element.Primitive
	b.requireNonNull(from)
	b.requireNonNull(to)
	direct := func() ssa.ID {
		b.guardRange(b.whole(from, kind), args[1], args[4])
		b.guardRange(b.whole(to, kind), args[3], args[4])
		b.moveElements(kind, from, args[1], to, args[3], args[4])
		return ssa.None
	}
	sameClass := ssa.If(b.classOf(from), ssa.Eq, b.classOf(to))
	if kind != cf.Reference {
		b.guard(sameClass)
		direct()
		return true
	}
	// No element needs a check on its way into an array of its own class, or into an Object[].
	unchecked := sameClass
	if source := b.knownArray(from); source != nil {
		anything := b.classID(b.vm.Known.Arrays[cf.Reference])
		unchecked.X = b.Choose(ssa.If(sameClass.Y, ssa.Eq, anything), anything, sameClass.X)
	}
	b.either(unchecked, direct, func() ssa.ID { return b.call(m, b.methodID(m), b.Stubs.ArrayCopy, args) })
	return true
}

// clone builds Object.clone.
func (b *Builder) clone(m *vm.Method, original ssa.ID) ssa.ID {
	const fewBytes = 64
	if b.knownArray(original) == nil {
		original = b.examine(original)
	}
	class, exact := b.knownClass(original)
	var duplicate ssa.ID
	switch {
	case exact && class.Kind == heap.Instance && class.Size <= fewBytes && isInstantiable(class) && class.IsSubtypeOf(b.vm.Known.Cloneable):
		duplicate = b.copyFields(original, class)
	case b.knownArray(original) != nil:
		length, zero := b.length(original), b.Int(0)
		duplicate = b.allocateArray(b.classOf(original), class.ElementShift, length)
		b.moveElements(class.Element.Primitive, original, zero, duplicate, zero, length)
	default:
		s := shortcut{Builder: b}
		s.needs(b.typeTest(original, ssa.Is, b.vm.Known.Cloneable))
		duplicate = b.leaf(ssa.Ref, abi.Clone, cf.Byte, original)
		s.needs(ssa.If(duplicate, ssa.Ne, b.Null()))
		duplicate = s.orCall(duplicate, m, b.copyIDs(original))
	}
	*b.fact(duplicate) = fact{class: class, exact: exact, nonNull: true}
	return duplicate
}

// copyFields clones an instance in a way that the passes can see through.
func (b *Builder) copyFields(original ssa.ID, class *vm.Class) ssa.ID {
	duplicate := b.newInstance(class)
	for ; class != nil; class = class.Super {
		for i := range class.Fields() {
			if f := &class.Fields()[i]; !f.IsStatic() {
				b.Emit(ssa.Value{Op: ssa.Store, Kind: f.Kind, Aux: int64(f.Offset)}, duplicate, ssa.None, b.load(f.Kind, original, f.Offset, 0))
			}
		}
	}
	return duplicate
}

// newMultiArray makes an array of arrays, without calling Go if it has two levels and fits in the thread's buffer.
func (b *Builder) newMultiArray(class *vm.Class, lengths []ssa.ID) ssa.ID {
	args := append([]ssa.ID{b.classID(class), b.Int(int32(len(lengths)))}, lengths...)
	slowly := func() ssa.ID { return b.produce(abi.NewMultiArray, args...) }
	if len(lengths) != 2 {
		return slowly()
	}
	matrix := b.leaf(ssa.Ref, abi.NewMatrix, integerOfShift(int64(class.Element.ElementShift)), b.classID(class), lengths[0], lengths[1])
	return b.either(ssa.If(matrix, ssa.Ne, b.Null()), func() ssa.ID { return matrix }, slowly)
}
