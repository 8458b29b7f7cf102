package vm

import (
	"math"

	"github.com/bromo-vm/bromo/internal/heap"
)

// Value is one argument, result, local variable or operand, of any kind. A long
// or double is one Value. The other kinds leave the upper half undefined.
type Value uint64

// Int makes the Value of an int, or of anything that widens to one.
func Int[T ~int | ~int32 | ~int16 | ~uint16 | ~int8 | ~uint32](v T) Value { return Value(uint32(v)) }

// Long makes the Value of a long.
func Long[T ~int | ~int64 | ~uint64 | ~uintptr](v T) Value { return Value(v) }

// Float makes the Value of a float.
func Float(v float32) Value { return Value(math.Float32bits(v)) }

// Double makes the Value of a double.
func Double(v float64) Value { return Value(math.Float64bits(v)) }

// Object makes the Value of a reference.
func Object(v heap.Ref) Value { return Value(v) }

// Bool makes the Value of a boolean.
func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

// Int reads the Value as an int.
func (v Value) Int() int32 { return int32(v) }

// Long reads the Value as a long.
func (v Value) Long() int64 { return int64(v) }

// Float reads the Value as a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads the Value as a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Ref reads the Value as a reference.
func (v Value) Ref() heap.Ref { return heap.Ref(v) }

// Bool reads the Value as a boolean.
func (v Value) Bool() bool { return uint32(v) != 0 }

// Returning turns the results of a function that makes an object into those of a native method.
func Returning(obj heap.Ref, err error) (Value, error) { return Object(obj), err }
