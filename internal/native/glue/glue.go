// Package glue holds what the native methods of several packages share.
package glue

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// UnsupportedOperation is what a native method throws for a feature that bromo lacks.
const UnsupportedOperation = "java/lang/UnsupportedOperationException"

// Nothing is a native method with no work to do in this VM. Its result is zero, false or null.
func Nothing(*vm.Thread, vm.Args) (vm.Value, error) { return 0, nil }

// Constant returns a native method whose result is always the same primitive value.
func Constant(value vm.Value) vm.NativeFunc {
	return func(*vm.Thread, vm.Args) (vm.Value, error) { return value, nil }
}

// Text returns a native method whose result is always the same text.
func Text(text string) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Returning(t.NewString(text)) }
}

// Unsupported returns a native method that throws, naming the feature that is missing.
func Unsupported(feature string) vm.NativeFunc {
	return func(*vm.Thread, vm.Args) (vm.Value, error) {
		return 0, vm.Errorf(UnsupportedOperation, "bromo does not support %s", feature)
	}
}

// Range returns the bytes that arguments i, i+1 and i+2 name: an array, an offset and a
// length. The slice is stale once objects move.
func Range(t *vm.Thread, a vm.Args, i int) ([]byte, error) {
	array, offset, length := a.Ref(i), int(a.Int(i+1)), int(a.Int(i+2))
	if array == 0 {
		return nil, vm.NullPointer()
	}
	if offset < 0 || length < 0 || offset+length > t.Length(array) {
		return nil, &vm.Exception{Class: "java/lang/IndexOutOfBoundsException"}
	}
	return heap.Elements[byte](t.Space, array)[offset : offset+length], nil
}

// Mirror turns a class, which may be nil, into the results of a native method.
func Mirror(c *vm.Class, err error) (vm.Value, error) {
	if c == nil || err != nil {
		return 0, err
	}
	return vm.Object(c.Mirror), nil
}

// OptionalText interns modified UTF-8 text, but gives null for "".
func OptionalText(t *vm.Thread, text string) (heap.Ref, error) {
	if text == "" {
		return 0, nil
	}
	return t.InternModified(text)
}

// Attribute copies the body of one of a class file's attributes to a byte[], or gives null.
func Attribute(t *vm.Thread, c *vm.Class, attributes classfile.Attributes, name string) (heap.Ref, error) {
	body, ok := c.File.Attribute(attributes, name)
	if !ok {
		return 0, nil
	}
	return vm.NewArrayOf(t, classfile.Byte, body)
}

// NewArray is Thread.NewRefArray for the elements of a slice and a boot class.
func NewArray[T any](t *vm.Thread, element string, items []T, produce func(T) (heap.Ref, error)) (heap.Ref, error) {
	c, err := t.BootClass(element)
	if err != nil {
		return 0, err
	}
	return t.NewRefArray(c, len(items), func(i int) (heap.Ref, error) { return produce(items[i]) })
}
