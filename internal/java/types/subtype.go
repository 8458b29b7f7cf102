package types

import "slices"

// Supertypes returns the superclass, if there is one, and the direct superinterfaces.
func (c *Class) Supertypes() []*ClassType {
	if c.Super == nil {
		return c.Interfaces
	}
	return append([]*ClassType{c.Super}, c.Interfaces...)
}

// Ancestors returns This and all its supertypes, in terms of the class's own type parameters: the superclasses
// from the nearest to Object, and then the interfaces. The headers of source classes must be complete.
func (c *Class) Ancestors() []*ClassType { return c.findAncestors(0) }

// maxDepth ends the recursion that a cyclic hierarchy in class files or an expansive one in source would cause.
const maxDepth = 200

func (c *Class) findAncestors(depth int) []*ClassType {
	if known := c.ancestors.Load(); known != nil {
		return *known
	}
	list := []*ClassType{c.This}
	for _, super := range c.Supertypes() {
		if depth > maxDepth {
			break
		}
		for _, ancestor := range super.Class().findAncestors(depth + 1) {
			if findClass(list, ancestor.class) == nil {
				list = append(list, super.view(ancestor))
			}
		}
	}
	c.ancestors.Store(&list)
	return list
}

func findClass(list []*ClassType, c *Class) *ClassType {
	for _, t := range list {
		if t.class == c {
			return t
		}
	}
	return nil
}

// view turns one of the Ancestors of t's class into a supertype of t.
func (t *ClassType) view(ancestor *ClassType) *ClassType {
	switch {
	case ancestor.class == t.class:
		return t
	case !ancestor.IsParameterized() || t == t.Class().This:
		return ancestor
	case t.IsRaw():
		return &ancestor.class.raw
	}
	return t.Subst().Apply(ancestor).(*ClassType)
}

// IsSubclass reports whether c is other, or extends or implements it.
func (c *Class) IsSubclass(other *Class) bool {
	return c == other || findClass(c.Ancestors(), other) != nil
}

// MissingAncestor returns the class itself or a supertype if a class file names it and it cannot be found, or nil.
func (c *Class) MissingAncestor() *Class {
	for _, ancestor := range c.Ancestors() {
		if ancestor.Class().missing {
			return ancestor.class
		}
	}
	return nil
}

// AsSuper returns the supertype of t that names class c, or nil.
func (u *Universe) AsSuper(t Type, c *Class) *ClassType {
	switch t := t.(type) {
	case *ClassType:
		if t.class == c {
			return t
		}
		if ancestor := findClass(t.Class().Ancestors(), c); ancestor != nil {
			return t.view(ancestor)
		}
	case *TypeVar:
		return u.AsSuper(t.Bound, c)
	case *Intersection:
		for _, part := range t.Types {
			if super := u.AsSuper(part, c); super != nil {
				return super
			}
		}
	case *Array:
		if raw := &c.raw; raw == u.Object || raw == u.Cloneable || raw == u.Serializable {
			return raw
		}
	case *InferenceVar:
		if t.Inst != nil {
			return u.AsSuper(t.Inst, c)
		}
	}
	return nil
}

// IsSubtype reports whether s <: t (JLS 4.10). Like the other relations, it bounds the inference variables that
// it meets (JLS 18.2.3), and fails if the bounds contradict each other.
func (u *Universe) IsSubtype(s, t Type) bool { return u.subtype(s, t, true, 0) }

// subtype captures s only if asked, since javac does not capture the bounds that it compares for containment.
func (u *Universe) subtype(s, t Type, capture bool, depth int) bool {
	s, t = solved(s), solved(t)
	if s == t || s == Invalid || t == Invalid {
		return true
	}
	if b, ok := s.(Basic); ok {
		if to, ok := t.(Basic); ok {
			return IsNumeric(b) && b < to && to != Char && (b != Char || to != Short)
		}
		return b == Null
	}
	if _, ok := t.(Basic); ok {
		return false
	}
	if v, ok := s.(*InferenceVar); ok {
		return v.bound(upper, t)
	}
	switch t := t.(type) {
	case *InferenceVar:
		return t.bound(lower, s)
	case *Intersection:
		return all(t.Types, func(part Type) bool { return u.subtype(s, part, capture, depth) })
	case *TypeVar:
		if t.Lower != nil && !reaches(s, t) {
			return u.subtype(s, t.Lower, capture, depth)
		}
	case *Wildcard:
		return t.Super && u.subtype(s, t.Bound, false, depth)
	}
	switch s := s.(type) {
	case *TypeVar:
		return u.subtype(s.Bound, t, false, depth)
	case *Intersection:
		return u.someComponent(s, t, capture, depth)
	case *Wildcard:
		return u.subtype(u.wildUpper(s), t, capture, depth)
	case *Array:
		if t, ok := t.(*Array); ok {
			if IsPrimitive(s.Elem) || IsPrimitive(t.Elem) {
				return s.Elem == t.Elem
			}
			return u.subtype(s.Elem, t.Elem, false, depth)
		}
	}
	target, ok := t.(*ClassType)
	if !ok {
		return false
	}
	if !target.IsParameterized() {
		return target == u.Object || u.AsSuper(s, target.class) != nil
	}
	if capture {
		s = u.Capture(s)
	}
	super := u.AsSuper(s, target.class)
	return super != nil && depth < maxDepth && u.containsArguments(super, target, depth+1)
}

// reaches reports whether v is among the upper bounds of the variable s.
func reaches(s Type, v *TypeVar) bool {
	switch s := s.(type) {
	case *TypeVar:
		return s == v || reaches(s.Bound, v)
	case *Intersection:
		return slices.ContainsFunc(s.Types, func(part Type) bool { return reaches(part, v) })
	}
	return false
}

// someComponent tries inference variables last, so as not to bound one when another component would do.
func (u *Universe) someComponent(s *Intersection, t Type, capture bool, depth int) bool {
	for _, variables := range [...]bool{false, true} {
		for _, part := range s.Types {
			if _, is := solved(part).(*InferenceVar); is == variables && u.subtype(part, t, capture, depth) {
				return true
			}
		}
	}
	return false
}

func (u *Universe) containsArguments(s, t *ClassType, depth int) bool {
	if len(s.Args) != len(t.Args) {
		return false
	}
	for i, arg := range t.Args {
		if !isUnbounded(arg) && !u.contains(arg, s.argument(i), depth) {
			return false
		}
	}
	return t.Outer == nil || s.Outer != nil && u.subtype(s.Outer, t.Outer, false, depth)
}

// contains reports whether the type argument outer contains inner (JLS 4.5.1).
func (u *Universe) contains(outer, inner Type, depth int) bool {
	w, ok := outer.(*Wildcard)
	if !ok {
		return u.IsSame(inner, outer)
	}
	if v, ok := inner.(*TypeVar); w.Bound == nil || ok && v.Wildcard == w && !v.open {
		return true
	}
	low, high := inner, inner
	if inner, ok := inner.(*Wildcard); ok {
		low, high = wildLower(inner), u.wildUpper(inner)
	}
	if w.Super {
		return u.subtype(w.Bound, low, false, depth)
	}
	return u.subtype(high, w.Bound, false, depth)
}

func (u *Universe) wildUpper(w *Wildcard) Type {
	if w.Super || w.Bound == nil {
		return u.Object
	}
	return w.Bound
}

func wildLower(w *Wildcard) Type {
	if w.Super {
		return w.Bound
	}
	return Null
}

// IsSame reports whether s and t are the same type, or can be made so by bounding inference variables (JLS 18.2.4).
func (u *Universe) IsSame(s, t Type) bool {
	s, t = solved(s), solved(t)
	if s == t || s == Invalid || t == Invalid {
		return true
	}
	v, ok := s.(*InferenceVar)
	if !ok {
		if v, ok = t.(*InferenceVar); !ok {
			return sameStructure(s, t, u.IsSame)
		}
		t = s
	}
	_, wild := t.(*Wildcard)
	return !wild && !IsPrimitive(t) && v.bound(equal, t)
}
