package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

func accessRank(flags types.Flags) int {
	return slices.Index([]types.Flags{types.Private, 0, types.Protected, types.Public}, flags&types.AccessMask)
}

func accessName(flags types.Flags) string {
	return cmp.Or(modifierNames(flags&types.AccessMask), "package")
}

// checkOverrides compares a declared method with those of the supertypes (JLS 8.4.8, 9.4.1, 9.6.4.4).
func (c *checker) checkOverrides(m *types.Method) {
	k, overridden := m.Owner, []*types.Method(nil)
	if m.IsConstructor() || slices.ContainsFunc(m.Params, types.IsErroneous) {
		return
	}
	if k.Flags.Has(types.Enum) && m.Name == "finalize" && len(m.Params) == 0 {
		c.errorf(m.Decl, "enums cannot have finalize methods")
	}
	for _, ancestor := range k.Ancestors()[1:] {
		owner := ancestor.Class()
		for _, other := range owner.MethodsNamed(m.Name) {
			switch {
			case len(other.Params) != len(m.Params) || !isInherited(other.Flags, owner, k):
			case other.Flags.Has(types.Static) && owner.Flags.Has(types.Interface):
			case k.Flags.Has(types.Interface) && !other.Flags.Has(types.Public):
			case c.u.Overrides(m, other, k):
				overridden = append(overridden, other)
				c.checkOverride(m, other, k)
			case !types.SameErasure(m.Params, other.Params):
			default:
				c.errorClash(m.Decl, m, other, k)
			}
		}
	}
	c.checkIndirectClash(m, overridden)
	if m.Flags.Has(types.Default) && c.u.IsObjectMethod(m) {
		c.errorf(m.Decl, "default method %s in interface %s overrides a member of java.lang.Object", m.Name, k)
	}
	switch at := c.findAnnotation(m.Decl.Mods, "java/lang/Override"); {
	case at == nil:
		if overridden == nil && !m.Flags.Has(types.Private) && c.source(k).diamond {
			c.errorf(m.Decl, "method does not override or implement a method from a supertype\n"+
				"  (due to <>, every non-private method declared in this anonymous class must override or implement a method from a supertype)")
		}
	case m.Flags.Has(types.Static):
		c.errorf(at, "static methods cannot be annotated with @Override")
	case overridden == nil && !isAccessor(m):
		c.errorf(at, "method does not override or implement a method from a supertype")
	}
}

func (c *checker) errorClash(at syntax.Node, m, other *types.Method, k *types.Class) {
	verb := "overrides"
	if m.Flags.Has(types.Static) {
		verb = "hides"
	}
	c.errorf(at, "name clash: %s(%s) in %s and %[1]s(%[4]s) in %s have the same erasure, yet neither %s the other",
		m.Name, c.u.MethodTypeIn(k.This, m).Params, m.Owner, c.u.MethodTypeIn(k.This, other).Params, other.Owner, verb)
}

// checkIndirectClash reports a method that has the erasure of one that m overrides, and so of m's bridge (JLS 8.4.8.3).
func (c *checker) checkIndirectClash(m *types.Method, overridden []*types.Method) {
	k := m.Owner
	for _, bridged := range overridden {
		if m.Flags.Has(types.Static) || types.SameErasure(m.Params, bridged.Params) {
			continue
		}
		for _, other := range c.u.MemberMethods(k, m.Name) {
			if other != m && other.Owner != k && types.SameErasure(other.Params, bridged.Params) && !c.overrideEquivalent(k.This, m, other) {
				c.errorf(m.Decl, "name clash: %s has two methods with the same erasure, yet neither overrides the other", describe(k))
			}
		}
	}
}

// checkOverride checks that m may override, hide or implement other in class k (JLS 8.4.8.3).
func (c *checker) checkOverride(m, other *types.Method, k *types.Class) {
	var at syntax.Node = k.Decl
	if m.Owner == k && m.Decl != nil {
		at = m.Decl
	}
	t, o := c.u.MethodTypeIn(k.This, m), c.u.MethodTypeIn(k.This, other)
	verb, reason := "cannot override", ""
	if other.Owner.Flags.Has(types.Interface) {
		if verb = "cannot implement"; m.Owner.Flags.Has(types.Interface) {
			verb = "clashes with"
		}
	}
	switch static := m.Flags.Has(types.Static); {
	case static && !other.Flags.Has(types.Static):
		reason = "overriding method is static"
	case other.Flags.Has(types.Final) || !static && other.Flags.Has(types.Static):
		reason = "overridden method is " + modifierNames(other.Flags&(types.Static|types.Final))
	case m.Owner.Flags.Has(types.IsAnnotation):
		return
	case accessRank(m.Flags) < accessRank(other.Flags):
		reason = "attempting to assign weaker access privileges; was " + accessName(other.Flags)
	case !c.u.ReturnSubstitutable(t, o):
		if reason = types.Sprintf("return type %s is not compatible with %s", t.Result, o.Result); static {
			verb = "cannot hide"
		}
	default:
		allowed := o.Erased().Throws // javac only warns about what erasure allows
		i := slices.IndexFunc(t.Throws, func(thrown types.Type) bool { return c.u.IsChecked(thrown) && !c.u.Covers(allowed, thrown) })
		if i < 0 {
			return
		}
		reason = "overridden method does not throw " + t.Throws[i].String()
	}
	c.errorf(at, "%s in %s %s %s in %s\n  %s", m, m.Owner, verb, other, other.Owner, reason)
}

// unimplemented returns an abstract method that a class has, or nil (JLS 8.1.1.1).
func (c *checker) unimplemented(k *types.Class) *types.Method {
	for _, ancestor := range k.Ancestors() {
		owner := ancestor.Class()
		if owner != k && (!owner.Flags.Has(types.Abstract) || !k.Super.Class().Flags.Has(types.Abstract) && k.Super.Class().IsSubclass(owner)) {
			continue
		}
		for _, m := range slices.Backward(owner.Methods()) { // javac names the last
			if m.Flags.Has(types.Abstract) && !c.isImplemented(k, m) {
				return m
			}
		}
	}
	return nil
}

func (c *checker) isImplemented(k *types.Class, m *types.Method) bool {
	impl := c.u.Implementation(k, m)
	if impl == nil {
		// An abstract method of a subinterface that overrides m is looked at in its own turn.
		return c.u.IsOverridden(m, k) || slices.ContainsFunc(k.MethodsNamed(m.Name), func(own *types.Method) bool {
			return slices.ContainsFunc(own.Params, types.IsErroneous)
		})
	}
	return !impl.Flags.Has(types.Abstract) && c.u.ReturnSubstitutable(c.u.MethodTypeIn(k.This, impl), c.u.MethodTypeIn(k.This, m))
}

// checkInheritance checks the methods that a class inherits (JLS 8.1.1.1, 8.4.8.4, 9.4.1.3).
func (c *checker) checkInheritance(k *class) {
	if k.Super == nil {
		return
	}
	if !k.Flags.Has(types.Abstract) {
		if m := c.unimplemented(k.Class); m != nil {
			seen := types.Method{Name: m.Name, Flags: m.Flags, MethodType: c.u.MethodTypeIn(k.This, m)}
			c.errorf(k.Decl, "%s is not abstract and does not override abstract method %s in %s", k, &seen, m.Owner)
		}
	}
	c.checkConcreteRivals(k.Class)
	if len(k.Interfaces) == 0 || len(k.Interfaces) == 1 && k.Super == c.u.Object {
		return
	}
	for _, ancestor := range k.Ancestors()[1:] {
		if !types.IsInterface(ancestor) {
			continue
		}
		for _, m := range ancestor.Class().Methods() {
			if m.Flags.Has(types.Static | types.Private) {
				continue
			}
			switch impl := c.u.Implementation(k.Class, m); {
			case impl == nil:
				c.checkRivals(k.Class, m)
			case impl.Owner != k.Class && !impl.Owner.IsSubclass(m.Owner) && !k.Flags.Has(types.Interface):
				c.checkOverride(impl, m, k.Class)
			}
		}
	}
}

// checkRivals compares an interface's method that no class implements with the others of its signature.
func (c *checker) checkRivals(k *types.Class, m *types.Method) {
	members := c.u.MemberMethods(k, m.Name)
	i := slices.Index(members, m)
	if i < 0 {
		return
	}
	for _, other := range members {
		if other == m || other.Owner == k || len(other.Params) != len(m.Params) {
			continue
		}
		if !c.overrideEquivalent(k.This, m, other) {
			if types.SameErasure(m.Params, other.Params) && other.Owner != m.Owner {
				c.errorClash(k.Decl, other, m, k)
			}
			continue
		}
		t, o := c.u.MethodTypeIn(k.This, m), c.u.MethodTypeIn(k.This, other)
		switch {
		case !c.u.ReturnSubstitutable(t, o) && !c.u.ReturnSubstitutable(o, t) && len(members) == 2:
			c.errorf(k.Decl, "types %s and %s are incompatible;\n  both define %s, but with unrelated return types",
				c.u.AsSuper(k.This, other.Owner), c.u.AsSuper(k.This, m.Owner), m)
		case m.Flags.Has(types.Default) && other.Owner.Flags.Has(types.Interface):
			c.errorf(k.Decl, "types %s and %s are incompatible;\n  %s inherits a default for %s that conflicts with another declaration",
				c.u.AsSuper(k.This, m.Owner), c.u.AsSuper(k.This, other.Owner), describe(k), m)
		}
	}
}

// checkConcreteRivals reports two concrete methods that a superclass's type arguments give one signature (JLS 8.4.8.4).
func (c *checker) checkConcreteRivals(k *types.Class) {
	if !k.Super.IsParameterized() || k.Flags.Has(types.Enum) {
		return
	}
	for _, m := range k.Super.Class().Methods() {
		concrete := func(m *types.Method) bool {
			return m.Owner != k && !m.Flags.Has(types.Abstract|types.Default|types.Static|types.Private)
		}
		if m.IsConstructor() || !concrete(m) || len(m.Params) == 0 {
			continue
		}
		members := c.u.MemberMethods(k, m.Name)
		for _, other := range members {
			if other != m && concrete(other) && slices.Contains(members, m) && c.overrideEquivalent(k.This, m, other) {
				c.errorf(k.Decl, "methods %s from %s and %s from %s are inherited with the same signature",
					m, k.Super, other, c.u.AsSuper(k.This, other.Owner))
			}
		}
	}
}
