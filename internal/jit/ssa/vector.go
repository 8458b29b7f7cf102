package ssa

import (
	"math/bits"
	"slices"
)

// A vector's type gives its size, and the Kind of an operation says how that divides into lanes. Arithmetic, Select,
// Load and Store work lane by lane, with these differences:
//   - A shift with one argument shifts by Aux. A count in a vector must be less than the width of a lane.
//   - Convert has the Kind of its argument in Aux. It need not saturate, and it halves the width of integers at most.
//   - Select compares integers only with their signs, and chooses between lanes of the same size.
//   - A Store with a fourth argument writes only the lanes that this mask has. A mask's lanes are 0 or -1.
//
// No vector may be live at a safepoint, in a state, or across EndVectors.

// The sizes of vectors, in bytes.
const (
	MinVectorSize = 4
	MaxVectorSize = 64
)

// VectorOf returns the type of vectors of a size, which is a power of two.
func VectorOf(size int) Type { return vector + Type(bits.TrailingZeros(uint(size/MinVectorSize))) }

// IsVector reports whether t is the type of a vector.
func (t Type) IsVector() bool { return t >= vector }

// VectorSize returns the size of a vector in bytes.
func (t Type) VectorSize() int { return MinVectorSize << (t - vector) }

// UsesVectors reports whether a value takes or yields a vector.
func (f *Func) UsesVectors(id ID) bool {
	args := f.Args(id)
	return f.TypeOf(id).IsVector() || len(args) > 0 && f.TypeOf(args[len(args)-1]).IsVector()
}

// HasVectors reports whether any value in a reachable block is a vector.
func (f *Func) HasVectors() bool {
	return slices.ContainsFunc(f.Order, func(b BlockID) bool {
		return slices.ContainsFunc(f.Block(b).Values, func(id ID) bool { return f.TypeOf(id).IsVector() })
	})
}

// LargestVector returns the size in bytes of the largest vector that a value takes or yields.
func (f *Func) LargestVector(id ID) (size int) {
	for _, x := range append([]ID{id}, f.Args(id)...) {
		if t := f.TypeOf(x); t.IsVector() {
			size = max(size, t.VectorSize())
		}
	}
	return size
}

// VectorUnit describes what a processor can do with vectors.
type VectorUnit interface {
	// Size returns the size in bytes of the vectors that it handles best.
	Size() int
	// Saturates reports whether it converts to integers as Java does. Otherwise, what does not fit becomes the minimum.
	Saturates() bool
	// Supports reports whether there is code for an operation on vectors, given how many arguments it has.
	Supports(v Value, arguments int) bool
}

// Lane returns one lane of a LaneSteps or LanePowers.
func (v *Value) Lane(i int) int64 {
	if v.Op == LaneSteps {
		return int64(i) * v.Aux
	}
	return Power(v.Aux, v.Type.VectorSize()/v.Kind.Size()-1-i)
}

// Power raises a number to a small power, keeping the low bits.
func Power(base int64, exponent int) int64 {
	result := int64(1)
	for range exponent {
		result *= base
	}
	return result
}
