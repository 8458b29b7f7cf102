package ssa

import (
	"github.com/bromo-vm/bromo/internal/classfile"
)

// Type is the machine type of a value. Class ids, method ids and other offsets in the address space are ints.
type Type uint8

// The types.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
	vector // the first of the types that VectorOf returns
)

// TypeFor returns the type that holds Java values of a kind.
func TypeFor(k classfile.Kind) Type {
	return [...]Type{
		classfile.Void: Void, classfile.Boolean: Int, classfile.Byte: Int, classfile.Char: Int, classfile.Short: Int,
		classfile.Int: Int, classfile.Long: Long, classfile.Float: Float, classfile.Double: Double,
		classfile.Reference: Ref,
	}[k]
}

// Kind returns the kind of Java value that a scalar type holds.
func (t Type) Kind() classfile.Kind {
	return [...]classfile.Kind{
		Int: classfile.Int, Long: classfile.Long, Float: classfile.Float, Double: classfile.Double, Ref: classfile.Reference,
	}[t]
}

// IsFloating reports whether t is Float or Double.
func (t Type) IsFloating() bool { return t == Float || t == Double }

// IsWide reports whether t has 64 bits.
func (t Type) IsWide() bool { return t == Long || t == Double }

// Bits returns the width of t.
func (t Type) Bits() int64 {
	if t.IsWide() {
		return 64
	}
	return 32
}

func (t Type) String() string {
	return [...]string{"void", "int", "long", "float", "double", "ref", "vec4", "vec8", "vec16", "vec32", "vec64"}[t]
}
