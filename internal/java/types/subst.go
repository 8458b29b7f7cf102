package types

import "slices"

// Subst replaces type variables by types. The zero value replaces nothing.
type Subst struct {
	From []*TypeVar
	To   []Type
}

// With returns the substitution that also replaces from by to.
func (s Subst) With(from []*TypeVar, to []Type) Subst {
	switch {
	case len(from) != len(to) || len(from) == 0:
		return s
	case len(s.From) == 0:
		return Subst{from, to}
	}
	return Subst{slices.Concat(from, s.From), slices.Concat(to, s.To)}
}

// Subst returns the substitution of the type's arguments, and its outer types', for their parameters.
func (t *ClassType) Subst() (s Subst) {
	for ; t != nil; t = t.Outer {
		s = s.With(t.Class().TypeParams, t.Args)
	}
	return s
}

// Apply returns t with the replacements made; t itself if there are none.
func (s Subst) Apply(t Type) Type {
	if len(s.From) == 0 {
		return t
	}
	if v, ok := t.(*TypeVar); ok {
		if i := slices.Index(s.From, v); i >= 0 {
			return s.To[i]
		}
		return t
	}
	return mapParts(t, s.Apply)
}

// mapParts rebuilds t from what f makes of its parts. It allocates only if one changes.
func mapParts(t Type, f func(Type) Type) Type {
	switch t := t.(type) {
	case *ClassType:
		outer := t.Outer
		if outer != nil {
			outer, _ = f(outer).(*ClassType)
		}
		if args, changed := mapList(t.Args, f); changed || outer != t.Outer {
			return &ClassType{t.class, outer, args}
		}
	case *Array:
		if elem := f(t.Elem); elem != t.Elem {
			return &Array{elem}
		}
	case *Intersection:
		if parts, changed := mapList(t.Types, f); changed {
			return &Intersection{parts}
		}
	case *Wildcard:
		if t.Bound == nil {
			break
		}
		bound := f(t.Bound)
		if inner, ok := bound.(*Wildcard); ok {
			if inner.Super == t.Super {
				return inner
			}
			return &Wildcard{}
		}
		if bound != t.Bound {
			return &Wildcard{t.Super, bound}
		}
	}
	return t
}

func mapList(list []Type, f func(Type) Type) (mapped []Type, changed bool) {
	mapped = list
	for i, t := range list {
		if image := f(t); image != t {
			if !changed {
				mapped, changed = slices.Clone(list), true
			}
			mapped[i] = image
		}
	}
	return mapped, changed
}

// Map applies f to the types of the parameters, the result and the exceptions.
func (t MethodType) Map(f func(Type) Type) MethodType {
	t.Params, _ = mapList(t.Params, f)
	t.Throws, _ = mapList(t.Throws, f)
	t.Result = f(t.Result)
	return t
}

// ApplyMethod substitutes in a method's type. Type parameters whose bounds change are replaced by fresh ones.
func (s Subst) ApplyMethod(t MethodType) MethodType {
	if slices.ContainsFunc(t.TypeParams, func(v *TypeVar) bool { return MentionsAny(v.Bound, s.From) }) {
		fresh := make([]*TypeVar, len(t.TypeParams))
		for i, v := range t.TypeParams {
			fresh[i] = &TypeVar{Name: v.Name}
		}
		s = s.With(t.TypeParams, AsTypes(fresh))
		for i, v := range t.TypeParams {
			fresh[i].Bound = s.Apply(v.Bound)
		}
		t.TypeParams = fresh
	}
	return t.Map(s.Apply)
}

const capturedName = "CAP"

// Capture applies capture conversion (JLS 5.1.10).
func (u *Universe) Capture(t Type) Type {
	if c, ok := t.(*ClassType); ok && c.HasWildcards() {
		return u.capture(c)
	}
	return t
}

func (u *Universe) capture(t *ClassType) *ClassType {
	params := t.Class().TypeParams
	if !t.HasWildcards() || len(params) != len(t.Args) {
		return t
	}
	captured := &ClassType{class: t.class, Args: slices.Clone(t.Args)}
	if t.Outer != nil {
		captured.Outer = u.capture(t.Outer)
	}
	for i, arg := range t.Args {
		if w, ok := arg.(*Wildcard); ok {
			captured.Args[i] = &TypeVar{Name: capturedName, Bound: u.Object, Wildcard: w}
		}
	}
	subst := captured.Subst()
	for i, arg := range t.Args {
		w, ok := arg.(*Wildcard)
		if !ok {
			continue
		}
		v, bound := captured.Args[i].(*TypeVar), subst.Apply(params[i].Bound)
		if w.Super {
			v.Lower = w.Bound
		} else if w.Bound != nil {
			if bound = u.Glb(w.Bound, bound); bound == Invalid {
				bound = w.Bound
			}
		}
		v.Bound = bound
		v.open = !IsProper(bound) || v.Lower != nil && !IsProper(v.Lower)
		if v.Lower != nil && Identical(v.Lower, bound) {
			captured.Args[i] = bound
		}
	}
	return captured
}

// Upward returns the upward projection of t with respect to its captured variables (JLS 4.10.5).
func (u *Universe) Upward(t Type) Type { return u.upward(t, nil) }

// IsCaptured reports whether t is a variable that no source declares.
func IsCaptured(t Type) bool {
	v, ok := t.(*TypeVar)
	return ok && v.Wildcard != nil
}

func (u *Universe) upward(t Type, seen []*TypeVar) Type {
	if !Mentions(t, IsCaptured) {
		return t
	}
	switch t := t.(type) {
	case *TypeVar:
		if slices.Contains(seen, t) {
			return u.Object
		}
		return u.upward(t.Bound, append(seen, t))
	case *ClassType:
		projected := &ClassType{class: t.class, Args: slices.Clone(t.Args)}
		if t.Outer != nil {
			projected.Outer, _ = u.upward(t.Outer, seen).(*ClassType)
		}
		for i, param := range t.Class().TypeParams {
			if i < len(t.Args) && Mentions(t.Args[i], IsCaptured) {
				projected.Args[i] = u.projectArgument(t.Args[i], param, t.class.TypeParams, seen)
			}
		}
		return projected
	}
	return mapParts(t, func(part Type) Type { return u.upward(part, seen) })
}

func (u *Universe) projectArgument(arg Type, param *TypeVar, params, seen []*TypeVar) Type {
	upper, lower := arg, arg
	if w, ok := arg.(*Wildcard); ok {
		upper, lower = u.wildUpper(w), wildLower(w)
	}
	upper = u.upward(upper, seen)
	if !isObject(upper) && (MentionsAny(param.Bound, params) || !u.IsSubtype(param.Bound, upper)) {
		return &Wildcard{Bound: upper}
	}
	for IsCaptured(lower) {
		lower = lower.(*TypeVar).Lower
	}
	if lower == nil || lower == Null || Mentions(lower, IsCaptured) {
		return &Wildcard{}
	}
	return &Wildcard{Super: true, Bound: lower}
}
