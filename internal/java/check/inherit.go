package check

import (
	"iter"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// This file checks the methods that a class inherits against each other. The bounds of a type variable and the types
// of a cast go through it as an abstract class (JLS 4.9).

// checkInheritance follows JLS 8.1.1.1, 8.4.8.4 and 9.4.1.3.
func (c *checker) checkInheritance(at syntax.Node, k *types.Class) {
	if k.Super == nil {
		return
	}
	if !k.Flags.Has(types.Abstract) {
		if m := c.unimplemented(k); m != nil {
			seen := types.Method{Name: m.Name, Flags: m.Flags, MethodType: c.u.MethodTypeIn(k.This, m)}
			c.errorf(at, "%s is not abstract and does not override abstract method %s in %s", k, &seen, m.Owner)
		}
	}
	direct := k.Interfaces
	if k.Super.Class().Flags.Has(types.Abstract) {
		direct = k.Supertypes()
	}
	for i, t := range direct {
		if t.Args != nil {
			c.checkAbstractRivals(at, k, t, t)
		}
		for _, earlier := range direct[:i] {
			c.checkAbstractRivals(at, k, t, earlier)
		}
	}
	c.checkConcreteRivals(at, k)
	if len(k.Interfaces) > 1 || len(k.Interfaces) == 1 && k.Super != c.u.Object || k.Decl == nil {
		c.checkInterfaceMethods(at, k)
	}
}

// checkIntersection checks the class that an intersection type induces.
func (c *checker) checkIntersection(at syntax.Node, t *types.Intersection) {
	k := c.u.NewLocal("", c.pkg)
	k.Flags, k.Super, k.Simple = types.Public|types.Abstract, c.u.Object, t.String()
	for _, part := range t.Types {
		if super := c.u.Capture(part).(*types.ClassType); types.IsInterface(super) {
			k.Interfaces = append(k.Interfaces, super)
		} else {
			k.Super = super
		}
	}
	c.checkInheritance(at, k)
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

// isImplemented counts an abstract method that overrides m, because that one is looked at in its own turn.
func (c *checker) isImplemented(k *types.Class, m *types.Method) bool {
	impl := c.u.Implementation(k, m)
	if impl == nil || impl == m {
		return impl == nil && c.u.IsOverridden(m, k) || slices.ContainsFunc(k.MethodsNamed(m.Name), func(own *types.Method) bool {
			return own != m && len(own.Params) == len(m.Params) && slices.ContainsFunc(own.Params, types.IsErroneous)
		})
	}
	return c.u.ReturnSubstitutable(c.u.MethodTypeIn(k.This, impl), c.u.MethodTypeIn(k.This, m))
}

// rivals yields the instance methods that k inherits through one supertype, each with those of its name and arity
// that it inherits through another, or through the same. In that case only type arguments can make two methods
// conflict that did not before.
func rivals(k, first, second *types.Class) iter.Seq2[*types.Method, *types.Method] {
	inherited := func(m *types.Method) bool {
		return !m.Flags.Has(types.Static|types.Synthetic) && !m.IsConstructor() && types.IsInherited(m.Flags, m.Owner, k)
	}
	return func(yield func(m, other *types.Method) bool) {
		var others []*types.Class
		for _, t := range second.Ancestors() {
			if first == second || !first.IsSubclass(t.Class()) {
				others = append(others, t.Class())
			}
		}
		for _, ancestor := range first.Ancestors() {
			for _, m := range slices.Backward(ancestor.Class().Methods()) {
				if first == second && !slices.ContainsFunc(m.Params, types.IsGeneric) || !inherited(m) {
					continue
				}
				for _, owner := range others {
					for _, other := range owner.MethodsNamed(m.Name) {
						if len(other.Params) == len(m.Params) && (first != second || !types.SameErasure(m.Params, other.Params)) &&
							inherited(other) && !yield(m, other) {
							return
						}
					}
				}
			}
		}
	}
}

// checkAbstractRivals compares the methods of two direct supertypes for which k has no body.
func (c *checker) checkAbstractRivals(at syntax.Node, k *types.Class, first, second *types.ClassType) {
	for m, other := range rivals(k, first.Class(), second.Class()) {
		if !m.Flags.Has(types.Abstract | types.Default) {
			continue
		}
		if impl := c.u.Implementation(k, m); impl != nil && !impl.Flags.Has(types.Abstract) {
			continue
		}
		t, o := c.u.MethodTypeIn(first, m), c.u.MethodTypeIn(second, other)
		switch equivalent := overrideEquivalent(t, o); {
		case equivalent && c.compatibleResults(t.Result, o.Adapt(t).Result), !equivalent && !types.SameErasure(m.Params, other.Params),
			c.haveCommonOverrider(k, m, other):
			continue
		case !equivalent:
			c.errorClash(at, m, other, k)
		case first == second && m.Owner == other.Owner:
			c.errorf(at, "type %s defines %s(%s) more than once with unrelated return types", c.u.AsSuper(first, m.Owner), m.Name, o.Params)
		default:
			c.errorf(at, "types %s and %s are incompatible;\n  both define %s(%s), but with unrelated return types",
				c.u.AsSuper(first, m.Owner), c.u.AsSuper(second, other.Owner), m.Name, o.Params)
		}
		return
	}
}

func (c *checker) compatibleResults(a, b types.Type) bool {
	return c.u.IsSame(a, b) || types.IsReference(a) && types.IsReference(b) && (c.u.IsStrict(a, b) || c.u.IsStrict(b, a))
}

func (c *checker) haveCommonOverrider(k *types.Class, a, b *types.Method) bool {
	for _, ancestor := range k.Ancestors() {
		for _, m := range ancestor.Class().MethodsNamed(a.Name) {
			overrides := func(other *types.Method) bool {
				t, o := c.u.MethodTypeIn(k.This, m), c.u.MethodTypeIn(k.This, other)
				return m != other && overrideEquivalent(t, o) && c.u.ReturnSubstitutable(t, o)
			}
			if overrides(a) && overrides(b) {
				return true
			}
		}
	}
	return false
}

// checkConcreteRivals reports two methods that a superclass's type arguments give one signature (JLS 8.4.8.4).
func (c *checker) checkConcreteRivals(at syntax.Node, k *types.Class) {
	if k.Super.Class().TypeParams == nil || k.Flags.Has(types.Enum) {
		return
	}
	for m, other := range rivals(k, k.Super.Class(), k.Super.Class()) {
		if !(m.Owner.Flags | other.Owner.Flags).Has(types.Interface) && c.overrideEquivalent(k.This, m, other) &&
			c.u.Implementation(k, m) == m && c.u.Implementation(k, other) == other {
			c.errorf(at, "methods %s from %s and %s from %s are inherited with the same signature",
				m, c.u.AsSuper(k.This, m.Owner), other, c.u.AsSuper(k.This, other.Owner))
		}
	}
}

// checkInterfaceMethods checks the inherited implementation of each method of an interface, or that it has no
// conflicting defaults.
func (c *checker) checkInterfaceMethods(at syntax.Node, k *types.Class) {
	for _, ancestor := range k.Ancestors()[1:] {
		if !types.IsInterface(ancestor) {
			continue
		}
		for _, m := range ancestor.Class().Methods() {
			if m.Flags.Has(types.Static|types.Private) || k.Flags.Has(types.Interface) && !m.Flags.Has(types.Default) {
				continue
			}
			switch impl := c.u.Implementation(k, m); {
			case impl == nil:
				c.checkDefaultRivals(at, k, m)
			case impl.Owner != k && !impl.Owner.IsSubclass(m.Owner) && !k.Flags.Has(types.Interface):
				c.checkOverride(at, impl, m, k)
			}
		}
	}
}

func (c *checker) checkDefaultRivals(at syntax.Node, k *types.Class, m *types.Method) {
	if !m.Flags.Has(types.Default) {
		return
	}
	members := c.u.MemberMethods(k, m.Name)
	for _, other := range members {
		if other == m || !other.Owner.Flags.Has(types.Interface) || !slices.Contains(members, m) || !c.overrideEquivalent(k.This, m, other) {
			continue
		}
		what := "abstract and default"
		if other.Flags.Has(types.Default) {
			what = "unrelated defaults"
		}
		c.errorf(at, "types %s and %s are incompatible;\n  %s inherits %s for %s from types %s and %s",
			m.Owner.This, other.Owner.This, describe(k), what, m, m.Owner, other.Owner)
	}
}
