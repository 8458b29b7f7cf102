package reflect

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

func arrayNatives() vm.Natives {
	natives := vm.Natives{
		"getLength":     arrayLength,
		"get":           getBoxed,
		"set":           setBoxed,
		"newArray":      newArray,
		"multiNewArray": newMultiArray,
	}
	for kind := classfile.Boolean; kind < classfile.Reference; kind++ {
		suffix := strings.ToUpper(kind.Name()[:1]) + kind.Name()[1:]
		natives["get"+suffix], natives["set"+suffix] = getPrimitive(kind), setPrimitive(kind)
	}
	return natives
}

func arrayClassOf(t *vm.Thread, array heap.Ref) (*vm.Class, error) {
	if array == 0 {
		return nil, vm.NullPointer()
	}
	c := t.ClassOf(array)
	if !c.IsArray() {
		return nil, vm.Errorf(vm.IllegalArgumentException, "Argument is not an array")
	}
	return c, nil
}

func arrayLength(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if _, err := arrayClassOf(t, a.Ref(0)); err != nil {
		return 0, err
	}
	return vm.Int(t.Length(a.Ref(0))), nil
}

// element returns the type and the offset of the element that the first two arguments name.
func element(t *vm.Thread, a vm.Args, primitiveOnly bool) (*vm.Class, uintptr, error) {
	c, err := arrayClassOf(t, a.Ref(0))
	switch index := int(a.Int(1)); {
	case err != nil:
		return nil, 0, err
	case primitiveOnly && !c.Element.IsPrimitive():
		return nil, 0, vm.Errorf(vm.IllegalArgumentException, "Argument is not an array of primitive type")
	case index < 0 || index >= t.Length(a.Ref(0)):
		return nil, 0, &vm.Exception{Class: vm.ArrayIndexOutOfBoundsException}
	default:
		return c.Element, heap.ElementsOffset + uintptr(index)<<c.ElementShift, nil
	}
}

func getBoxed(t *vm.Thread, a vm.Args) (vm.Value, error) {
	c, offset, err := element(t, a, false)
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.Box(c.Primitive, t.VM.LoadValue(a.Ref(0), offset, c.Primitive)))
}

func setBoxed(t *vm.Thread, a vm.Args) (vm.Value, error) {
	c, offset, err := element(t, a, false)
	if err != nil {
		return 0, err
	}
	value, err := convertObject(t, a.Ref(2), c)
	switch {
	case err == nil:
		t.VM.StoreValue(a.Ref(0), offset, c.Primitive, value)
	case !c.IsPrimitive():
		err = vm.Errorf(vm.IllegalArgumentException, "array element type mismatch")
	}
	return 0, err
}

func getPrimitive(kind classfile.Kind) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		c, offset, err := element(t, a, true)
		if err != nil {
			return 0, err
		}
		return widen(t.VM.LoadValue(a.Ref(0), offset, c.Primitive), c.Primitive, kind)
	}
}

func setPrimitive(kind classfile.Kind) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		c, offset, err := element(t, a, true)
		if err != nil {
			return 0, err
		}
		value, err := widen(a.Value(2), kind, c.Primitive)
		if err == nil {
			t.VM.StoreValue(a.Ref(0), offset, c.Primitive, value)
		}
		return 0, err
	}
}

// arrayClassFor returns the class of an array of element with these lengths, if there can be one.
func arrayClassFor(element *vm.Class, lengths ...int32) (c *vm.Class, err error) {
	if element == nil {
		return nil, vm.NullPointer()
	}
	for _, length := range lengths {
		if length < 0 {
			return nil, vm.Errorf(vm.NegativeArraySizeException, "%d", length)
		}
	}
	dimensions := len(lengths) + classfile.Dimensions(element.Name)
	if element.Primitive == classfile.Void || dimensions > classfile.MaxArrayDimensions {
		return nil, &vm.Exception{Class: vm.IllegalArgumentException}
	}
	c = element
	for i := 0; i < len(lengths) && err == nil; i++ {
		c, err = c.ArrayClass()
	}
	return c, err
}

func newArray(t *vm.Thread, a vm.Args) (vm.Value, error) {
	c, err := arrayClassFor(a.Class(0), a.Int(1))
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.NewArray(c, int(a.Int(1))))
}

func newMultiArray(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 || a.Ref(1) == 0 {
		return 0, vm.NullPointer()
	}
	if n := t.Length(a.Ref(1)); n == 0 || n > classfile.MaxArrayDimensions {
		return 0, &vm.Exception{Class: vm.IllegalArgumentException}
	}
	lengths := slices.Clone(heap.Elements[int32](t.Space, a.Ref(1)))
	c, err := arrayClassFor(a.Class(0), lengths...)
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.NewMultiArray(c, lengths))
}
