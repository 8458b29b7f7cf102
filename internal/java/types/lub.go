package types

import (
	"cmp"
	"slices"
	"strings"
)

// Intersect returns the intersection of the types as they are, or the only one.
func Intersect(parts []Type) Type {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Intersection{parts}
}

// Glb returns the greatest lower bound of reference types (JLS 5.1.10), or Invalid if no class could be below all.
func (u *Universe) Glb(list ...Type) Type {
	var parts []Type
	for _, t := range list {
		for _, part := range Components(t) {
			if isObject(part) || slices.ContainsFunc(parts, func(have Type) bool { return u.implies(have, part) }) {
				continue
			}
			parts = append(slices.DeleteFunc(parts, func(have Type) bool { return u.implies(part, have) }), part)
		}
	}
	if len(parts) == 0 {
		return u.Object
	}
	var classes, interfaces []Type
	for _, part := range parts {
		if IsInterface(part) {
			interfaces = append(interfaces, part)
		} else {
			classes = append(classes, part)
		}
	}
	if len(classes) > 1 && all(classes, IsProper) {
		// As in javac, a captured variable gives way to its lower bound.
		for i, part := range parts {
			if v, ok := part.(*TypeVar); ok && v.Lower != nil {
				parts[i] = v.Lower
				return u.Glb(parts...)
			}
		}
		if !slices.ContainsFunc(classes, vague) {
			return Invalid
		}
	}
	return Intersect(append(classes, interfaces...))
}

// implies reports whether an intersection that has s has no need of t. It bounds no inference variable.
func (u *Universe) implies(s, t Type) bool {
	if IsProper(s) && IsProper(t) && u.subtype(s, t, false, 0) {
		return true
	}
	sub, super := ClassOf(s), ClassOf(t)
	if sub == nil || super == nil {
		return s == t
	}
	if sub == super && IsProper(s) && IsProper(t) {
		return !u.subtype(t, s, false, 0)
	}
	return sub.IsSubclass(super)
}

// Lub returns the least upper bound of reference types (JLS 4.10.4).
func (u *Universe) Lub(list ...Type) Type { return u.lub(list, nil) }

// lub cuts an infinite type off with `?` where a pair of types is already being merged.
func (u *Universe) lub(list []Type, merging [][2]*ClassType) Type {
	if slices.Contains(list, Type(Invalid)) {
		return Invalid
	}
	list = slices.DeleteFunc(slices.Clone(list), func(t Type) bool { return t == Null })
	if len(list) == 0 {
		return Null
	}
	for _, t := range list {
		if _, generic := t.(*ClassType); generic && IsGeneric(t) && !all(list, func(s Type) bool { return Identical(s, t) }) {
			continue
		}
		if all(list, func(s Type) bool { return u.IsSubtype(s, t) }) {
			return t
		}
	}
	for v, ok := list[0].(*TypeVar); ok; v, ok = v.Bound.(*TypeVar) {
		if all(list, func(t Type) bool { return reaches(t, v) }) {
			return v
		}
	}
	var elems []Type
	for _, t := range list {
		if array, ok := UpperBound(t).(*Array); ok && !IsPrimitive(array.Elem) {
			elems = append(elems, array.Elem)
		}
	}
	if len(elems) == len(list) {
		return &Array{u.lub(elems, merging)}
	}
	var parts []Type
	for _, c := range u.minimalCandidates(list) {
		merged := u.AsSuper(list[0], c)
		for _, t := range list[1:] {
			merged = u.merge(merged, u.AsSuper(t, c), merging)
		}
		parts = append(parts, merged)
	}
	if parts == nil {
		return u.Object
	}
	return Intersect(parts)
}

// superclasses returns the classes of all the supertypes of t.
func (u *Universe) superclasses(t Type) (classes []*Class) {
	switch t := UpperBound(t).(type) {
	case *ClassType:
		for _, ancestor := range t.Class().Ancestors() {
			classes = append(classes, ancestor.Class())
		}
	case *Intersection:
		for _, part := range t.Types {
			classes = append(classes, u.superclasses(part)...)
		}
	case *Array:
		classes = []*Class{u.Serializable.Class(), u.Cloneable.Class()}
	}
	return classes
}

// minimalCandidates returns the minimal erased candidate set in javac's order, which decides the erasure:
// a class, and then the deepest interfaces.
func (u *Universe) minimalCandidates(list []Type) (minimal []*Class) {
	for _, c := range u.superclasses(list[0]) {
		shared := all(list[1:], func(t Type) bool { return u.AsSuper(t, c) != nil })
		if shared && &c.raw != u.Object && !slices.ContainsFunc(minimal, func(have *Class) bool { return have.IsSubclass(c) }) {
			minimal = append(slices.DeleteFunc(minimal, c.IsSubclass), c)
		}
	}
	slices.SortFunc(minimal, func(a, b *Class) int {
		return cmp.Or(cmp.Compare(a.Flags&Interface, b.Flags&Interface), b.rank()-a.rank(), strings.Compare(a.Name, b.Name))
	})
	return minimal
}

// rank is the length of the longest path to Object.
func (c *Class) rank() int {
	rank := c.knownRank.Load()
	if rank != 0 {
		return int(rank)
	}
	for _, super := range c.Supertypes() {
		if len(super.Class().Ancestors()) < len(c.Ancestors()) {
			rank = max(rank, int32(super.class.rank())+1)
		}
	}
	c.knownRank.Store(rank)
	return int(rank)
}

// merge returns the least containing parameterization of two types of one class.
func (u *Universe) merge(a, b *ClassType, merging [][2]*ClassType) *ClassType {
	if !a.IsParameterized() || !b.IsParameterized() || len(a.Args) != len(b.Args) {
		return &a.class.raw
	}
	again := len(merging) > 4 || slices.ContainsFunc(merging, func(pair [2]*ClassType) bool {
		return Identical(pair[0], a) && Identical(pair[1], b)
	})
	high := func(t Type) Type {
		if w, ok := t.(*Wildcard); ok {
			return u.wildUpper(w)
		}
		return t
	}
	args := make([]Type, len(a.Args))
	for i, x := range a.Args {
		switch y := b.Args[i]; {
		case u.contains(x, y, 0):
			args[i] = x
		case u.contains(y, x, 0):
			args[i] = y
		case again:
			args[i] = &Wildcard{}
		default:
			args[i] = &Wildcard{Bound: u.lub([]Type{high(x), high(y)}, append(merging, [2]*ClassType{a, b}))}
		}
	}
	return a.class.Parameterize(a.Outer, args...)
}
