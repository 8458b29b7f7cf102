package types

import "slices"

// MemberSubst returns what a type does to the type variables in the members that it inherits from owner
// (JLS 4.5.2). If it is raw there, the members are erased instead.
func (u *Universe) MemberSubst(site Type, owner *Class) (s Subst, raw bool) {
	if !owner.This.IsParameterized() || site == owner.This {
		return s, false
	}
	super := u.AsSuper(site, owner)
	if super == nil {
		return s, false
	}
	return super.Subst(), !super.IsParameterized()
}

// FieldType returns the type of a field as a member of site.
func (u *Universe) FieldType(site Type, v *Var) Type {
	if v.Flags.Has(Static) || v.Owner == nil {
		return v.Type
	}
	s, raw := u.MemberSubst(site, v.Owner)
	if raw {
		return Erasure(v.Type)
	}
	return s.Apply(v.Type)
}

// MethodTypeIn returns the type of a method as a member of site.
func (u *Universe) MethodTypeIn(site Type, m *Method) MethodType {
	if m.Flags.Has(Static) {
		return m.MethodType
	}
	s, raw := u.MemberSubst(site, m.Owner)
	if raw {
		return m.Erased()
	}
	return s.ApplyMethod(m.MethodType)
}

// Adapt renames the type parameters of t to those of other, if both have as many (JLS 8.4.4).
func (t MethodType) Adapt(other MethodType) MethodType {
	if len(t.TypeParams) == 0 || len(t.TypeParams) != len(other.TypeParams) {
		return t
	}
	return t.Map(Subst{t.TypeParams, AsTypes(other.TypeParams)}.Apply)
}

// SameSignature reports whether two methods of one name have the same signature (JLS 8.4.2).
func SameSignature(a, b MethodType) bool {
	if len(a.TypeParams) != len(b.TypeParams) || !slices.EqualFunc(a.Params, b.Adapt(a).Params, Identical) {
		return false
	}
	return slices.EqualFunc(a.TypeParams, b.TypeParams, func(x, y *TypeVar) bool {
		return Identical(x.Bound, Subst{b.TypeParams, AsTypes(a.TypeParams)}.Apply(y.Bound))
	})
}

// IsSubsignature reports whether a's signature is the same as b's or as its erasure (JLS 8.4.2).
func IsSubsignature(a, b MethodType) bool {
	return len(a.Params) == len(b.Params) && (SameSignature(a, b) || len(a.TypeParams) == 0 &&
		slices.EqualFunc(a.Params, b.Params, func(s, t Type) bool { return Identical(s, Erasure(t)) }))
}

// ReturnSubstitutable reports whether a method of type a may take the place of one of type b (JLS 8.4.5).
func (u *Universe) ReturnSubstitutable(a, b MethodType) bool {
	want := b.Adapt(a).Result
	if !IsReference(a.Result) || !IsReference(want) {
		return u.IsSame(a.Result, want)
	}
	return u.IsStrict(a.Result, want) || !SameSignature(a, b) && u.IsSubtype(a.Result, Erasure(want))
}

// Overrides reports whether m overrides, implements or hides other from class origin (JLS 8.4.8), which may have
// inherited both. Return types are not compared.
func (u *Universe) Overrides(m, other *Method, origin *Class) bool {
	if m == other || !slices.EqualFunc(m.Params, other.Params, mayBeSame) || m.Name != other.Name || m.IsConstructor() ||
		other.Flags.Has(Private) || !other.Flags.Has(Public|Protected) && other.Owner.Package != m.Owner.Package {
		return false
	}
	if m.Owner.IsSubclass(other.Owner) {
		if IsSubsignature(m.MethodType, u.MethodTypeIn(m.Owner.This, other)) {
			return true
		}
	}
	return m.Owner != origin && !m.Flags.Has(Abstract) && !m.Owner.Flags.Has(Interface) && other.Flags.Has(Abstract|Default) &&
		IsSubsignature(u.MethodTypeIn(origin.This, m), u.MethodTypeIn(origin.This, other))
}

// mayBeSame is false for types that neither substitution nor erasure can make the same. It tells overloads apart cheaply.
func mayBeSame(s, t Type) bool {
	a, isClass := s.(*ClassType)
	b, both := t.(*ClassType)
	return !isClass || !both || a.class == b.class
}

// Implementation returns the method of class c or of its nearest superclass that is m or overrides it, or nil.
// Default methods of superinterfaces are not considered.
func (u *Universe) Implementation(c *Class, m *Method) *Method {
	for _, ancestor := range c.Ancestors() {
		owner := ancestor.Class()
		if owner != c && (owner.Flags | c.Flags).Has(Interface) {
			break
		}
		for _, candidate := range owner.MethodsNamed(m.Name) {
			if candidate == m || (owner == c || !candidate.Flags.Has(Private)) && u.Overrides(candidate, m, c) {
				return candidate
			}
		}
	}
	return nil
}

// IsOverridden reports whether a method of a type between c and m's own overrides m.
func (u *Universe) IsOverridden(m *Method, c *Class) bool {
	for _, ancestor := range c.Ancestors() {
		if owner := ancestor.Class(); owner != m.Owner && owner.IsSubclass(m.Owner) {
			for _, candidate := range owner.MethodsNamed(m.Name) {
				if u.Overrides(candidate, m, owner) {
					return true
				}
			}
		}
	}
	return false
}

// MemberMethods returns the methods of that name that a class declares or inherits (JLS 8.4.8, 9.4.1).
func (u *Universe) MemberMethods(c *Class, name string) []*Method {
	if known, ok := c.inherited.Load(name); ok {
		return known.([]*Method)
	}
	ancestors := c.Ancestors()
	if c.Flags.Has(Interface) {
		// What a superinterface declares comes before what Object does.
		ancestors = append(slices.Concat(ancestors[:1], ancestors[2:]), ancestors[1])
	}
	var methods []*Method
	for _, ancestor := range ancestors {
		owner := ancestor.Class()
		for _, m := range owner.MethodsNamed(name) {
			switch {
			case m.Flags.Has(Synthetic):
			case owner == c:
				methods = append(methods, m)
			case m.Flags.Has(Protected) && c.Flags.Has(Interface): // JLS 9.2
			case m.Flags.Has(Private), m.Flags.Has(Static) && owner.Flags.Has(Interface):
			case m.Flags.Has(Public|Protected) || owner.Package == c.Package:
				methods = u.AddMemberMethod(methods, m, c.This)
			}
		}
	}
	c.inherited.Store(name, methods)
	return methods
}

// AddMemberMethod adds a method of site to those of its name, unless one overrides it, and drops any that it overrides.
func (u *Universe) AddMemberMethod(methods []*Method, m *Method, site Type) []*Method {
	beats := func(a, b *Method) bool {
		if a == b || a.Owner == b.Owner || len(a.Params) != len(b.Params) {
			return a == b
		}
		if a.Owner.IsSubclass(b.Owner) {
			// An interface does not override the methods of Object for a class that implements it.
			return (!a.Owner.Flags.Has(Interface) || b.Owner.Flags.Has(Interface) || IsInterface(Erasure(site))) && u.Overrides(a, b, a.Owner)
		}
		return !a.Flags.Has(Abstract) && !a.Owner.Flags.Has(Interface) && b.Owner.Flags.Has(Interface) &&
			a.Flags.Has(Public) && IsSubsignature(u.MethodTypeIn(site, a), u.MethodTypeIn(site, b))
	}
	if slices.ContainsFunc(methods, func(have *Method) bool { return beats(have, m) }) {
		return methods
	}
	return append(slices.DeleteFunc(methods, func(have *Method) bool { return beats(m, have) }), m)
}

// AbstractMethods returns the abstract methods that are members of an interface, except those that match a public
// method of Object (JLS 9.8).
func (u *Universe) AbstractMethods(c *Class) []*Method {
	if known := c.function.Load(); known != nil {
		return *known
	}
	var list []*Method
	for _, ancestor := range c.Ancestors() {
		for _, m := range ancestor.Class().Methods() {
			if m.Flags.Has(Abstract) && !u.IsObjectMethod(m) && !u.IsOverridden(m, c) {
				list = append(list, m)
			}
		}
	}
	c.function.Store(&list)
	return list
}

// IsObjectMethod reports whether m has the signature of a public method of Object.
func (u *Universe) IsObjectMethod(m *Method) bool {
	return slices.ContainsFunc(u.Object.Class().MethodsNamed(m.Name), func(other *Method) bool {
		return other.Flags.Has(Public) && SameErasure(m.Params, other.Params)
	})
}

// FunctionType returns the method that a function of type t implements and its function type (JLS 9.9), or nil if t
// is not a functional interface type or an intersection that amounts to one. Wildcards must be gone: see Ground.
func (u *Universe) FunctionType(t Type) (*Method, MethodType) {
	var methods []*Method
	for _, part := range Components(t) {
		switch c := ClassOf(part); {
		case isObject(part):
		case c == nil || c.Flags&(Interface|IsAnnotation|Sealed) != Interface:
			return nil, MethodType{}
		case c.TypeParams != nil && len(u.AbstractMethods(c)) > 1 && !u.mergeable(c):
			return nil, MethodType{}
		case methods == nil:
			methods = u.AbstractMethods(c)
		default:
			methods = slices.Concat(methods, u.AbstractMethods(c))
		}
	}
	return u.MergeAbstract(t, methods)
}

// mergeable reports whether the abstract methods of an interface amount to one whatever its type arguments are.
func (u *Universe) mergeable(c *Class) bool {
	m, _ := u.MergeAbstract(c.This, u.AbstractMethods(c))
	return m != nil
}

// MergeAbstract returns the one of several override-equivalent methods of site that can stand for all, and its type
// with only the exceptions that all allow (JLS 9.9, 15.12.2.5). It returns nil if there is none.
func (u *Universe) MergeAbstract(site Type, methods []*Method) (*Method, MethodType) {
	if len(methods) == 1 {
		return methods[0], u.MethodTypeIn(site, methods[0])
	}
	for _, exact := range [...]bool{true, false} {
	candidates:
		for _, m := range methods {
			t := u.MethodTypeIn(site, m)
			for _, other := range methods {
				o := u.MethodTypeIn(site, other)
				if other.Name != m.Name || !IsSubsignature(t, o) || !u.ReturnSubstitutable(t, o) ||
					exact && !u.IsSubtype(t.Result, o.Adapt(t).Result) {
					continue candidates
				}
				if len(t.TypeParams) != len(o.TypeParams) {
					o = o.Erased()
				}
				t.Throws = u.commonExceptions(t.Throws, o.Adapt(t).Throws)
			}
			return m, t
		}
	}
	return nil, MethodType{}
}

func (u *Universe) commonExceptions(a, b []Type) (common []Type) {
	for _, t := range slices.Concat(a, b) {
		if u.Covers(a, t) && u.Covers(b, t) && !u.Covers(common, t) {
			common = append(common, t)
		}
	}
	return common
}

// Covers reports whether t is a subtype of one of the types in list.
func (u *Universe) Covers(list []Type, t Type) bool {
	return slices.ContainsFunc(list, func(super Type) bool { return u.IsSubtype(t, super) })
}

// Ground returns the non-wildcard parameterization of a functional interface type (JLS 9.9).
func (u *Universe) Ground(t Type) Type {
	c, ok := t.(*ClassType)
	if !ok {
		if _, both := t.(*Intersection); both {
			return mapParts(t, u.Ground)
		}
		return t
	}
	params := c.Class().TypeParams
	if !c.HasWildcards() || len(params) != len(c.Args) {
		return t
	}
	args := slices.Clone(c.Args)
	for i, arg := range args {
		switch w, ok := arg.(*Wildcard); {
		case !ok:
		case w.Super || w.Bound != nil && (MentionsAny(params[i].Bound, params) || !IsProper(w.Bound)):
			args[i] = w.Bound
		case MentionsAny(params[i].Bound, params):
			args[i] = u.Object
		default:
			args[i] = u.Glb(u.wildUpper(w), params[i].Bound)
		}
	}
	return &ClassType{c.class, c.Outer, args}
}

// IsInherited reports whether a member of owner is one of its subclass k too (JLS 8.2).
func IsInherited(flags Flags, owner, k *Class) bool {
	if owner == k || flags.Has(Public|Protected|Private) {
		return owner == k || !flags.Has(Private)
	}
	for depth := 0; k != owner && k.Package == owner.Package && k.Super != nil && depth < maxDepth; depth++ {
		k = k.Super.Class()
	}
	return k.Package == owner.Package
}
