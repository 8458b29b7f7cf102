package vm

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// maxArrayLength is HotSpot's limit, which the class library knows.
const maxArrayLength = math.MaxInt32 - 2

// New initialises a class and allocates an instance. No constructor runs.
func (t *Thread) New(c *Class) (heap.Ref, error) {
	if c.Access.Has(classfile.AccAbstract | classfile.AccInterface) {
		return 0, Errorf("java/lang/InstantiationError", "%s", c)
	}
	if err := t.Initialize(c); err != nil {
		return 0, err
	}
	obj, err := t.allocate(c.ID, uintptr(c.Size), 0)
	if err != nil {
		return 0, err
	}
	return t.registerFinalizer(c, obj)
}

// TryNew returns a blank instance of a class without a finalizer, or null if that would take a collection.
func (t *Thread) TryNew(c *Class) heap.Ref { return t.tryAllocate(c.ID, uintptr(c.Size), 0) }

func (t *Thread) registerFinalizer(c *Class, obj heap.Ref) (heap.Ref, error) {
	if c.Flags&Finalizable == 0 {
		return obj, nil
	}
	h := t.Hold(obj)
	defer h.Release()
	_, err := t.CallStatic("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", h.Value())
	return h.Ref(), err
}

// NewArray allocates an instance of an array class.
func (t *Thread) NewArray(c *Class, length int) (heap.Ref, error) {
	if length < 0 {
		return 0, Errorf(NegativeArraySizeException, "%d", length)
	}
	if length > maxArrayLength {
		return 0, Errorf(OutOfMemoryError, "Requested array size exceeds VM limit")
	}
	return t.allocate(c.ID, c.ArraySize(length), length)
}

// NewPrimitiveArray allocates an array of a primitive kind, or of Object.
func (t *Thread) NewPrimitiveArray(kind classfile.Kind, length int) (heap.Ref, error) {
	return t.NewArray(t.VM.Known.Arrays[kind], length)
}

// NewArrayOf copies elements, which must not lie in the Java heap, to a new array of a primitive kind.
func NewArrayOf[T any](t *Thread, kind classfile.Kind, elements []T) (heap.Ref, error) {
	array, err := t.NewPrimitiveArray(kind, len(elements))
	if err == nil {
		copy(heap.Elements[T](t.Space, array), elements)
	}
	return array, err
}

// NewRefArray allocates an array of element, and fills it with what produce returns.
func (t *Thread) NewRefArray(element *Class, length int, produce func(i int) (heap.Ref, error)) (heap.Ref, error) {
	c, err := element.ArrayClass()
	if err != nil {
		return 0, err
	}
	array, err := t.Holding(t.NewArray(c, length))
	defer array.Release()
	for i := 0; i < length && err == nil; i++ {
		var obj heap.Ref
		if obj, err = produce(i); err == nil {
			t.StoreElement(array.Ref(), i, obj)
		}
	}
	return array.Ref(), err
}

// NewMirrorArray makes a Class[].
func (t *Thread) NewMirrorArray(classes []*Class) (heap.Ref, error) {
	return t.NewRefArray(t.VM.Known.Class, len(classes), func(i int) (heap.Ref, error) { return classes[i].Mirror, nil })
}

// NewMultiArray is multianewarray. lengths must not lie in the Java heap.
func (t *Thread) NewMultiArray(c *Class, lengths []int32) (heap.Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return t.NewArray(c, int(length))
		}
	}
	if len(lengths) == 1 || lengths[0] > maxArrayLength {
		return t.NewArray(c, int(lengths[0]))
	}
	return t.NewRefArray(c.Element, int(lengths[0]), func(int) (heap.Ref, error) { return t.NewMultiArray(c.Element, lengths[1:]) })
}

// Clone makes a shallow copy of any object but a mirror.
func (t *Thread) Clone(obj heap.Ref) (heap.Ref, error) {
	original := t.Hold(obj)
	defer original.Release()
	c, size := t.ClassOf(obj), t.SizeOf(obj)
	clone, err := t.allocate(c.ID, size, 0)
	if err != nil {
		return 0, err
	}
	body := func(obj heap.Ref) []uint64 {
		return unsafe.Slice(heap.Field[uint64](t.Space, obj, heap.HeaderSize), (size-heap.HeaderSize)/8)
	}
	copy(body(clone), body(original.Ref()))
	if c.Kind != heap.PrimitiveArray && !t.VM.Heap.IsYoung(clone) {
		t.DirtyRange(clone, 0, size)
	}
	return t.registerFinalizer(c, clone)
}

// libraryAncestor returns the nearest of c and its superclasses that belongs to the JDK.
func (c *Class) libraryAncestor() *Class {
	for c.Flags&Privileged == 0 && c.Super != nil {
		c = c.Super
	}
	return c
}

// OffsetOf returns the offset in obj of a field that a class of the JDK declares or is injected
// with. It is a bug in bromo if there is none.
func (vm *VM) OffsetOf(obj heap.Ref, name string) uintptr {
	for c := vm.Class(vm.ClassOf(obj)).libraryAncestor(); c != nil; c = c.Super {
		if f := c.DeclaredField(name); f != nil && !f.IsStatic() {
			return f.Offset
		}
	}
	panic(fmt.Sprintf("%s has no field %s", vm.Class(vm.ClassOf(obj)), name))
}

// FieldOf returns a primitive field of obj, by name. The pointer is stale once objects move.
func FieldOf[T any](vm *VM, obj heap.Ref, name string) *T {
	return heap.Field[T](vm.Space, obj, vm.OffsetOf(obj, name))
}

// GetRef reads a reference field of obj, by name.
func (vm *VM) GetRef(obj heap.Ref, name string) heap.Ref { return vm.Load(obj, vm.OffsetOf(obj, name)) }

// SetRef writes a reference field of obj, by name.
func (vm *VM) SetRef(obj heap.Ref, name string, value heap.Ref) {
	vm.Store(obj, vm.OffsetOf(obj, name), value)
}

// StaticField returns a static field that c declares. Write references with Space.Store.
func StaticField[T any](c *Class, name string) *T {
	return heap.At[T](c.VM.Space, c.DeclaredField(name).StaticAddr())
}

// LoadValue reads a field or an element of any kind.
func (vm *VM) LoadValue(obj heap.Ref, offset uintptr, kind classfile.Kind) Value {
	switch p := vm.Pointer(obj, offset); kind {
	case classfile.Boolean, classfile.Byte:
		return Int(*(*int8)(p))
	case classfile.Char:
		return Int(*(*uint16)(p))
	case classfile.Short:
		return Int(*(*int16)(p))
	case classfile.Long, classfile.Double:
		return *(*Value)(p)
	default:
		return Value(*(*uint32)(p))
	}
}

// StoreValue writes a field or an element of any kind.
func (vm *VM) StoreValue(obj heap.Ref, offset uintptr, kind classfile.Kind, value Value) {
	switch p := vm.Pointer(obj, offset); kind {
	case classfile.Boolean:
		*(*uint8)(p) = uint8(value & 1)
	case classfile.Byte:
		*(*uint8)(p) = uint8(value)
	case classfile.Char, classfile.Short:
		*(*uint16)(p) = uint16(value)
	case classfile.Long, classfile.Double:
		*(*Value)(p) = value
	case classfile.Reference:
		vm.Store(obj, offset, value.Ref())
	default:
		*(*uint32)(p) = uint32(value)
	}
}

// BoxName returns the class that boxes a primitive kind.
func BoxName(kind classfile.Kind) string {
	return [...]string{
		classfile.Void: "java/lang/Void", classfile.Boolean: "java/lang/Boolean", classfile.Byte: "java/lang/Byte",
		classfile.Char: "java/lang/Character", classfile.Short: "java/lang/Short", classfile.Int: "java/lang/Integer",
		classfile.Long: "java/lang/Long", classfile.Float: "java/lang/Float", classfile.Double: "java/lang/Double",
	}[kind]
}

// UnboxedKind returns the primitive whose box has an internal name, or Void.
func UnboxedKind(class string) classfile.Kind {
	for kind := classfile.Boolean; kind < classfile.Reference; kind++ {
		if class == BoxName(kind) {
			return kind
		}
	}
	return classfile.Void
}

// Box returns a value as an object: a fresh box for a primitive, and null for void.
func (t *Thread) Box(kind classfile.Kind, value Value) (heap.Ref, error) {
	switch kind {
	case classfile.Void:
		return 0, nil
	case classfile.Reference:
		return value.Ref(), nil
	}
	c, err := t.BootClass(BoxName(kind))
	if err != nil {
		return 0, err
	}
	box, err := t.New(c)
	if err == nil {
		t.VM.StoreValue(box, t.VM.OffsetOf(box, "value"), kind, value)
	}
	return box, err
}

// Unbox returns what a box holds, and its kind. That is Void if obj is null or no box.
func (vm *VM) Unbox(obj heap.Ref) (Value, classfile.Kind) {
	if obj != 0 {
		c := vm.Class(vm.ClassOf(obj))
		if f := c.DeclaredField("value"); f != nil && f.Kind != classfile.Reference && c.Name == BoxName(f.Kind) {
			return vm.LoadValue(obj, f.Offset, f.Kind), f.Kind
		}
	}
	return 0, classfile.Void
}
