// Package types declares the symbols and types of Java programs, the relations between them (JLS 4, 5 and 18),
// and the tables in which the checker leaves its results.
//
// Invariants:
//   - Symbols are compared by pointer and types with Identical. A class has one raw type, so the erasures of class
//     types can be compared with ==.
//   - Any *Class that a caller can reach has its header filled in. Classes from class files are completed on first
//     use, and their strings alias the file's bytes.
//   - Once the checker has declared the source classes, everything here is safe for concurrent use, except that
//     an inference variable belongs to the goroutine of its Solver.
//   - Invalid is related to every type, so that one mistake is reported once.
package types

import (
	"slices"
	"strings"
)

// Type is Basic, *ClassType, *Array, *TypeVar or *Intersection; as a type argument also *Wildcard.
// An *InferenceVar never outlives the checker.
type Type interface {
	// String spells the type as javac's diagnostics do, with simple class names.
	String() string
	isType()
}

// Basic is a primitive type or one of the pseudo-types.
type Basic uint8

// The basic types. The numeric ones are in order of width.
const (
	Invalid Basic = iota // the type of what has an error
	Void
	Null
	Boolean
	Byte
	Char
	Short
	Int
	Long
	Float
	Double
)

const basicDescriptors = "?V?ZBCSIJFD"

// BasicOf returns the type with a one-letter descriptor, or Invalid.
func BasicOf(descriptor byte) Basic {
	return Basic(max(strings.IndexByte(basicDescriptors, descriptor), 0))
}

// ClassType is a class or interface type. It is raw or not generic if it has neither Args nor Outer.
type ClassType struct {
	class *Class
	Outer *ClassType // the type of the enclosing instance, only if that is parameterized
	Args  []Type
}

// Array is an array type.
type Array struct{ Elem Type }

// TypeVar is a declared type variable, or a fresh one made by capture conversion or inference.
type TypeVar struct {
	Name     string
	Bound    Type      // the upper bound; an *Intersection if there are several
	Lower    Type      // nil unless captured from `? super`
	Wildcard *Wildcard // what was captured; nil for a declared variable
	open     bool      // its bounds mention inference variables
}

// Wildcard is a wildcard type argument. Bound is nil for `?`.
type Wildcard struct {
	Super bool
	Bound Type
}

// Intersection is an intersection type. A component that is not an interface comes first.
type Intersection struct{ Types []Type }

func (Basic) isType()         {}
func (*ClassType) isType()    {}
func (*Array) isType()        {}
func (*TypeVar) isType()      {}
func (*Wildcard) isType()     {}
func (*Intersection) isType() {}

// Class returns the class or interface that the type names.
func (t *ClassType) Class() *Class { return t.class.complete() }

// IsParameterized reports whether the type or an enclosing one has type arguments.
func (t *ClassType) IsParameterized() bool { return t.Args != nil || t.Outer != nil }

// IsRaw reports whether the type names a generic class, or an inner class of one, without arguments (JLS 4.8).
func (t *ClassType) IsRaw() bool { return !t.IsParameterized() && t.Class().This.IsParameterized() }

// HasWildcards reports whether capture conversion would change the type.
func (t *ClassType) HasWildcards() bool {
	for ; t != nil; t = t.Outer {
		for _, arg := range t.Args {
			if _, ok := arg.(*Wildcard); ok {
				return true
			}
		}
	}
	return false
}

// ClassOf returns the class of a class type, and nil for any other type.
func ClassOf(t Type) *Class {
	if t, ok := t.(*ClassType); ok {
		return t.Class()
	}
	return nil
}

func between(t Type, first, last Basic) bool {
	b, ok := t.(Basic)
	return ok && first <= b && b <= last
}

// IsPrimitive reports whether t is boolean or numeric.
func IsPrimitive(t Type) bool { return between(t, Boolean, Double) }

// IsNumeric reports whether t is an integral or floating-point type.
func IsNumeric(t Type) bool { return between(t, Byte, Double) }

// IsIntegral reports whether t is byte, char, short, int or long.
func IsIntegral(t Type) bool { return between(t, Byte, Long) }

// IsReference reports whether t is a reference type or the null type.
func IsReference(t Type) bool {
	b, ok := t.(Basic)
	return !ok || b == Null
}

// IsInterface reports whether t is an interface type.
func IsInterface(t Type) bool {
	c := ClassOf(t)
	return c != nil && c.Flags.Has(Interface)
}

// IsReifiable reports whether t is completely known at run time (JLS 4.7).
func IsReifiable(t Type) bool {
	switch t := t.(type) {
	case Basic:
		return true
	case *Array:
		return IsReifiable(t.Elem)
	case *ClassType:
		for _, arg := range t.Args {
			if w, ok := arg.(*Wildcard); !ok || w.Bound != nil && (w.Super || !isObject(w.Bound)) {
				return false
			}
		}
		return t.Outer == nil || IsReifiable(t.Outer)
	}
	return false
}

func isObject(t Type) bool {
	c, ok := t.(*ClassType)
	return ok && c.class == c.class.universe.Object.class
}

// Components returns the parts of an intersection, and any other type by itself.
func Components(t Type) []Type {
	if t, ok := t.(*Intersection); ok {
		return t.Types
	}
	return []Type{t}
}

// UpperBound replaces a type variable by its bound until it is none.
func UpperBound(t Type) Type {
	for {
		v, ok := t.(*TypeVar)
		if !ok {
			return t
		}
		t = v.Bound
	}
}

// Identical reports whether two types are the same (JLS 4.3.4). It adds no bounds to inference variables.
func Identical(s, t Type) bool { return s == t || sameStructure(solved(s), solved(t), Identical) }

// sameStructure reports whether s and t are built alike from parts that same accepts.
func sameStructure(s, t Type, same func(s, t Type) bool) bool {
	if s == t {
		return true
	}
	switch s := s.(type) {
	case *ClassType:
		t, ok := t.(*ClassType)
		if !ok || s.class != t.class || len(s.Args) != len(t.Args) {
			return false
		}
		for i := range s.Args {
			if both := isUnbounded(s.Args[i]) && isUnbounded(t.Args[i]); !both && !same(s.argument(i), t.argument(i)) {
				return false
			}
		}
		return s.Outer == t.Outer || s.Outer != nil && t.Outer != nil && same(s.Outer, t.Outer)
	case *Array:
		t, ok := t.(*Array)
		return ok && same(s.Elem, t.Elem)
	case *Wildcard:
		t, ok := t.(*Wildcard)
		return ok && s.Super == t.Super && (s.Bound == t.Bound || s.Bound != nil && t.Bound != nil && same(s.Bound, t.Bound))
	case *Intersection:
		t, ok := t.(*Intersection)
		return ok && len(s.Types) == len(t.Types) && all(s.Types, func(a Type) bool {
			return slices.ContainsFunc(t.Types, func(b Type) bool { return Erasure(a) == Erasure(b) && same(a, b) })
		})
	}
	return false
}

func isUnbounded(t Type) bool {
	w, ok := t.(*Wildcard)
	return ok && w.Bound == nil
}

// argument returns a type argument in the form in which javac compares it. If B is the parameter's bound,
// then `?` is `? extends B`, and `? super B` is B.
func (t *ClassType) argument(i int) Type {
	w, ok := t.Args[i].(*Wildcard)
	if !ok || i >= len(t.Class().TypeParams) {
		return t.Args[i]
	}
	switch bound := t.class.TypeParams[i].Bound; {
	case w.Bound == nil:
		if _, variable := bound.(*TypeVar); !variable && IsGeneric(bound) {
			bound = t.Subst().Apply(bound)
		}
		return &Wildcard{Bound: bound}
	case w.Super && solved(w.Bound) == bound:
		return bound
	}
	return w
}

func all(list []Type, holds func(Type) bool) bool {
	for _, t := range list {
		if !holds(t) {
			return false
		}
	}
	return true
}

// Mentions reports whether t, or a type that it is built from, satisfies match. Bounds of variables do not count.
func Mentions(t Type, match func(Type) bool) bool {
	if match(t) {
		return true
	}
	var parts []Type
	switch t := t.(type) {
	case *ClassType:
		if t.Outer != nil && Mentions(t.Outer, match) {
			return true
		}
		parts = t.Args
	case *Intersection:
		parts = t.Types
	case *Array:
		return Mentions(t.Elem, match)
	case *Wildcard:
		return t.Bound != nil && Mentions(t.Bound, match)
	}
	for _, part := range parts {
		if Mentions(part, match) {
			return true
		}
	}
	return false
}

// MentionsAny reports whether t mentions one of the variables.
func MentionsAny(t Type, vars []*TypeVar) bool {
	return len(vars) > 0 && Mentions(t, func(t Type) bool {
		v, ok := t.(*TypeVar)
		return ok && slices.Contains(vars, v)
	})
}

// IsErroneous reports whether an error has been reported for some part of t.
func IsErroneous(t Type) bool { return Mentions(t, func(t Type) bool { return t == Invalid }) }
