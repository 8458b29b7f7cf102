package types

import "slices"

// IsUnchecked reports whether s converts to t only by an unchecked conversion (JLS 5.1.9).
func (u *Universe) IsUnchecked(s, t Type) bool {
	switch t := solved(t).(type) {
	case *Array:
		from, ok := UpperBound(solved(s)).(*Array)
		return ok && u.IsUnchecked(from.Elem, t.Elem)
	case *ClassType:
		if !t.IsParameterized() {
			return false
		}
		if from, ok := s.(*ClassType); ok && from.IsParameterized() { // spares the substitution
			s = from.Class().This
		}
		super := u.AsSuper(s, t.class)
		return super != nil && !super.IsParameterized()
	}
	return false
}

// IsStrict reports whether s is compatible with t in a strict invocation context (JLS 5.3).
func (u *Universe) IsStrict(s, t Type) bool { return u.IsUnchecked(s, t) || u.IsSubtype(s, t) }

// IsLoose reports whether s is compatible with t in a loose invocation context, which allows boxing (JLS 5.3).
func (u *Universe) IsLoose(s, t Type) bool {
	switch from, to := IsPrimitive(s), IsPrimitive(t); {
	case from == to:
		return u.IsStrict(s, t)
	case from:
		return u.IsSubtype(u.Box(s), t)
	}
	if v, ok := solved(s).(*InferenceVar); ok {
		return u.IsSubtype(v, u.Box(t))
	}
	return u.IsSubtype(u.Unbox(solved(s)), t)
}

// IsAssignable reports whether an expression of type s, with that value if it is constant, is compatible with t
// in an assignment context (JLS 5.2).
func (u *Universe) IsAssignable(s Type, value Constant, t Type) bool {
	if n, ok := value.(int32); ok {
		narrow := t
		if c, ok := t.(*ClassType); ok {
			narrow = u.Unbox(c)
		}
		if narrow == Byte && n == int32(int8(n)) || narrow == Short && n == int32(int16(n)) || narrow == Char && n == int32(uint16(n)) {
			return true
		}
	}
	return u.IsLoose(s, t)
}

// IsCastable reports whether s can be cast to t (JLS 5.5).
func (u *Universe) IsCastable(s, t Type) bool {
	switch from, to := IsPrimitive(s), IsPrimitive(t); {
	case s == Invalid || t == Invalid:
		return true
	case s == Void || t == Void:
		return false
	case from && to:
		return (s == Boolean) == (t == Boolean)
	case from:
		return u.IsLoose(s, t)
	case to:
		return u.IsLoose(s, t) || u.IsSubtype(u.Box(t), UpperBound(s))
	}
	return s == Null || t == Null || u.castableReference(s, t, 0)
}

func (u *Universe) castableReference(s, t Type, depth int) bool {
	s, t = UpperBound(s), UpperBound(t)
	if _, ok := t.(*Intersection); ok {
		s, t = t, s
	}
	if both, ok := s.(*Intersection); ok {
		return all(both.Types, func(part Type) bool { return u.castableReference(part, t, depth) })
	}
	if _, ok := t.(*Array); ok {
		s, t = t, s
	}
	switch s := s.(type) {
	case *Array:
		other, ok := t.(*Array)
		if !ok {
			return u.IsSubtype(s, t)
		}
		if IsPrimitive(s.Elem) || IsPrimitive(other.Elem) {
			return s.Elem == other.Elem
		}
		return u.castableReference(s.Elem, other.Elem, depth)
	case *ClassType:
		if t, ok := t.(*ClassType); ok {
			return !disjoint(s.Class(), t.Class()) && !u.distinctParameterizations(s, t, depth)
		}
	}
	return true
}

// disjoint reports whether no object can be an instance of both classes (JLS 5.1.6.1).
func disjoint(a, b *Class) bool {
	if a.IsSubclass(b) || b.IsSubclass(a) {
		return false
	}
	if !(a.Flags | b.Flags).Has(Interface) || (a.Flags | b.Flags).Has(Final) {
		return true
	}
	sealedOff := func(sealed, other *Class) bool {
		return sealed.Flags.Has(Enum) || sealed.Flags.Has(Sealed) && !slices.ContainsFunc(sealed.Permitted, func(t *ClassType) bool {
			return t.Class() != sealed && t.class.IsSubclass(sealed) && !disjoint(t.class, other)
		})
	}
	return sealedOff(a, b) || sealedOff(b, a)
}

// distinctParameterizations reports whether s and t have provably distinct supertypes of one class (JLS 4.5).
func (u *Universe) distinctParameterizations(s, t *ClassType, depth int) bool {
	if depth > 1 {
		return false
	}
	var compared []*Class
	for _, ancestor := range t.Class().Ancestors() {
		implied := func(sub *Class) bool { return sub.IsSubclass(ancestor.class) }
		if !ancestor.IsParameterized() || !s.Class().IsSubclass(ancestor.class) || slices.ContainsFunc(compared, implied) {
			continue
		}
		compared = append(compared, ancestor.class)
		a, b := u.AsSuper(s, ancestor.class), t.view(ancestor)
		for ; a != nil && b != nil && len(a.Args) == len(b.Args); a, b = a.Outer, b.Outer {
			for i := range a.Args {
				written := slices.Contains(s.Args, a.Args[i]) && slices.Contains(t.Args, b.Args[i])
				if u.distinctArguments(a.Args[i], b.Args[i], written, depth+1) {
					return true
				}
			}
		}
	}
	return false
}

// distinctArguments compares two type arguments. As in javac, a type variable that is a whole argument stands for
// anything within its bound. So does one within an argument, unless both are written in the types of the cast.
func (u *Universe) distinctArguments(a, b Type, written bool, depth int) bool {
	aLow, aHigh := u.span(a)
	bLow, bHigh := u.span(b)
	written = written && !Mentions(a, IsCaptured) && !Mentions(b, IsCaptured)
	outside := func(low, high, of Type) bool {
		_, lowVariable := low.(*TypeVar)
		_, highVariable := high.(*TypeVar)
		_, ofVariable := of.(*TypeVar)
		switch {
		case low == Null:
			return false
		case lowVariable || !written && (vague(low) || vague(high)):
			return !u.castableReference(low, high, depth)
		case highVariable || ofVariable && vague(high):
			return !all(Components(UpperBound(high)), func(bound Type) bool { return u.IsSubtype(low, Erasure(bound)) })
		}
		return !u.IsStrict(low, high)
	}
	return outside(aLow, bHigh, b) || outside(bLow, aHigh, a) || !u.castableReference(aHigh, bHigh, depth)
}

// vague reports whether t mentions a type variable.
func vague(t Type) bool {
	return Mentions(t, func(t Type) bool {
		_, ok := t.(*TypeVar)
		return ok
	})
}

// span returns the least and the greatest type that a type argument may stand for.
func (u *Universe) span(arg Type) (low, high Type) {
	switch arg := arg.(type) {
	case *Wildcard:
		return wildLower(arg), u.wildUpper(arg)
	case *TypeVar:
		if arg.Lower != nil {
			return arg.Lower, arg.Bound
		}
		return Null, arg.Bound
	}
	return arg, arg
}

// IsCheckedCast reports whether a cast from s to t can be checked completely at run time (JLS 5.1.6.2).
func (u *Universe) IsCheckedCast(s, t Type) bool {
	if IsReifiable(t) || u.IsSubtype(s, t) {
		return true
	}
	switch t := t.(type) {
	case *Intersection:
		return all(t.Types, func(part Type) bool { return u.IsCheckedCast(s, part) })
	case *Array:
		from, ok := UpperBound(s).(*Array)
		return ok && u.IsCheckedCast(from.Elem, t.Elem)
	case *ClassType:
		if from := ClassOf(UpperBound(s)); from != nil && !t.Class().IsSubclass(from) {
			return u.isCheckedSideways(s, t)
		}
		implied := u.InferSubtype(s, t.Class())
		return implied != nil && u.IsSubtype(implied, t)
	}
	return false
}

// isCheckedSideways follows javac, which trusts a cast between unrelated types if they have supertypes in common and
// agree on them.
func (u *Universe) isCheckedSideways(s Type, t *ClassType) bool {
	common := u.minimalCandidates([]Type{t, s})
	return len(common) > 0 && !slices.ContainsFunc(common, func(c *Class) bool { return !u.IsSubtype(u.AsSuper(s, c), u.AsSuper(t, c)) })
}

// IsUnconditional reports whether a type pattern of type pattern matches every value of type t (JLS 14.30.3).
func (u *Universe) IsUnconditional(pattern, t Type) bool {
	if IsPrimitive(pattern) || IsPrimitive(t) {
		return pattern == t
	}
	return u.IsSubtype(t, Erasure(pattern))
}

// Promote applies numeric promotion to the types of two operands, or of one given twice (JLS 5.6).
func Promote(a, b Basic) Basic { return max(a, b, Int) }
