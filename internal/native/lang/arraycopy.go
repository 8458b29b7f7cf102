package lang

import (
	"fmt"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// span is one side of an arraycopy.
type span struct {
	array heap.Ref
	start int
}

func (s span) offset(shift uint8) uintptr { return heap.ElementsOffset + uintptr(s.start)<<(shift&3) }

func arraycopy(t *vm.Thread, a vm.Args) (vm.Value, error) {
	from, to, n := span{a.Ref(0), int(a.Int(1))}, span{a.Ref(2), int(a.Int(3))}, int(a.Int(4))
	if from.array == 0 || to.array == 0 {
		return 0, vm.NullPointer()
	}
	fromClass, toClass := t.Space.ClassOf(from.array), t.Space.ClassOf(to.array)
	shape := t.ShapeOf(fromClass)
	bothRefs := shape.Kind == heap.RefArray && t.ShapeOf(toClass).Kind == heap.RefArray
	if !bothRefs && (fromClass != toClass || !shape.IsArray()) {
		return 0, copyMismatch(t.VM.Class(fromClass), t.VM.Class(toClass))
	}
	if from.start|to.start|n < 0 || from.start+n > t.Length(from.array) || to.start+n > t.Length(to.array) {
		return 0, copyOutOfBounds(t, from, to, n)
	}
	var err error
	if fromClass != toClass {
		n, err = storableCount(t, from, t.VM.Class(toClass).Element, n)
	}
	shift := shape.ElementShift
	size := uintptr(n) << (shift & 3)
	if bothRefs {
		platform.StoreFence() // the copy publishes them
	}
	copy(unsafe.Slice((*byte)(t.Pointer(to.array, to.offset(shift))), size), unsafe.Slice((*byte)(t.Pointer(from.array, from.offset(shift))), size))
	if bothRefs {
		t.DirtyRange(to.array, to.offset(shift), size)
	}
	return 0, err
}

// storableCount returns how many of n references fit in an array of bound, and why the next does not.
func storableCount(t *vm.Thread, from span, bound *vm.Class, n int) (int, error) {
	element := t.ClassOf(from.array).Element
	if element.IsSubtypeOf(bound) {
		return n, nil
	}
	for i, obj := range heap.Elements[heap.Ref](t.Space, from.array)[from.start:][:n] {
		switch {
		case obj == 0 || bound.IsInstance(obj):
		case bound.IsSubtypeOf(element):
			return i, vm.Errorf(vm.ArrayStoreException,
				"arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s", element, bound)
		default:
			return i, typeMismatch(element.String(), bound.String())
		}
	}
	return n, nil
}

func elementWords(array *vm.Class) string {
	if array.Element.IsPrimitive() {
		return array.Element.Name
	}
	return "object array"
}

func typeMismatch(from, to string) error {
	return vm.Errorf(vm.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", from, to)
}

func copyMismatch(from, to *vm.Class) error {
	switch {
	case !from.IsArray():
		return vm.Errorf(vm.ArrayStoreException, "arraycopy: source type %s is not an array", from)
	case !to.IsArray():
		return vm.Errorf(vm.ArrayStoreException, "arraycopy: destination type %s is not an array", to)
	}
	return typeMismatch(elementWords(from), elementWords(to))
}

func copyOutOfBounds(t *vm.Thread, from, to span, n int) error {
	outside := func(what string, index int, array heap.Ref) string {
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", what, index, elementWords(t.ClassOf(array)), t.Length(array))
	}
	var problem string
	switch {
	case from.start < 0:
		problem = outside("source", from.start, from.array)
	case to.start < 0:
		problem = outside("destination", to.start, to.array)
	case n < 0:
		problem = fmt.Sprintf("length %d is negative", n)
	case from.start+n > t.Length(from.array):
		problem = outside("last source", from.start+n, from.array)
	default:
		problem = outside("last destination", to.start+n, to.array)
	}
	return vm.Errorf(vm.ArrayIndexOutOfBoundsException, "arraycopy: %s", problem)
}
