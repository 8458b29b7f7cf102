package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// canAccess reports whether a member of owner may be used here (JLS 6.6.1). For an instance member, site is the type
// of the qualifying expression; it is nil for a simple name and for super.
func (c *checker) canAccess(flags types.Flags, owner *types.Class, site types.Type) bool {
	switch {
	case flags.Has(types.Public):
		return true
	case flags.Has(types.Private):
		return c.member != nil && owner.Outermost() == c.class().Outermost()
	case owner.Package == c.pkg:
		return true
	case !flags.Has(types.Protected):
		return false
	}
	// JLS 6.6.2.1
	for k := c.class(); k != nil; k = k.Outer {
		if k.IsSubclass(owner) && (site == nil || flags.Has(types.Static) || c.u.AsSuper(site, k) != nil) {
			return true
		}
	}
	return false
}

func (c *checker) canAccessClass(k *types.Class) bool {
	return c.canAccess(k.Flags, cmp.Or(k.Outer, k), nil)
}

// checkClassAccess waits with protected classes, since the hierarchy may not be complete.
func (c *checker) checkClassAccess(at syntax.Node, k *types.Class) bool {
	check := func() bool {
		ok := c.canAccessClass(k)
		if !ok {
			c.errorAccess(at, k, k.Flags, cmp.Or(k.Outer, k))
		}
		return ok
	}
	if k.Flags.Has(types.Protected) {
		c.postpone(func() { check() })
	}
	return k.Flags.Has(types.Public|types.Protected) || check()
}

// checkTypeAccess checks the classes in a type that the code implies and does not name (JLS 15.27.3).
func (c *checker) checkTypeAccess(at syntax.Node, t types.Type) {
	types.Mentions(t, func(part types.Type) bool {
		k := types.ClassOf(part)
		return k != nil && k.Nesting <= types.Member && !c.checkClassAccess(at, k)
	})
}

func (c *checker) errorAccess(at syntax.Node, name any, flags types.Flags, owner *types.Class) {
	var place any = owner
	if name == place {
		place = owner.Package
	}
	switch {
	case flags.Has(types.Private):
		c.errorf(at, "%s has private access in %s", name, place)
	case flags.Has(types.Protected):
		c.errorf(at, "%s has protected access in %s", name, place)
	default:
		c.errorf(at, "%s is not public in %s; cannot be accessed from outside package", name, place)
	}
}

// checkVarargsAccess follows JLS 15.12.4.2: the caller makes the array.
func (c *checker) checkVarargsAccess(inv *invocation) {
	m, elem := inv.method, paramAt(inv.call.Params, len(inv.call.Params), true)
	k := types.ClassOf(types.Erasure(elem))
	if k == nil || m.IsSignaturePolymorphic() || c.canAccessClass(k) {
		return
	}
	const reason = "formal varargs element type %s is not accessible from %s"
	if inv.inference != nil {
		c.fail(inv.inference.root(), reason, k, describe(c.class()))
	} else {
		c.errorf(inv.at, "%s %s in %s %s cannot be applied to given types;\n  reason: "+reason,
			methodKind(m), calledName(inv), classKind(m.Owner), m.Owner.This, k, describe(c.class()))
	}
}

// canAccessSite reports whether the class of an expression, or of its elements, is accessible (JLS 6.6.1).
func (c *checker) canAccessSite(site types.Type) bool {
	k := types.ClassOf(elementType(site))
	return k == nil || k.Nesting > types.Member || c.info == nil || c.canAccessClass(k)
}

// checkSiteAccess reports a member that is selected from an expression whose class is not accessible.
func (c *checker) checkSiteAccess(at syntax.Node, site types.Type, owner, member any) bool {
	ok := c.canAccessSite(site)
	if !ok {
		c.errorf(at, "%s.%s is defined in an inaccessible class or interface", owner, member)
	}
	return ok
}

// checkComplete reports, once, a class of which a type inherits and that is not on the class path.
func (c *checker) checkComplete(at syntax.Node, t types.Type) bool {
	k := types.ClassOf(t)
	if k == nil || c.info == nil {
		return true
	}
	missing := k.MissingAncestor()
	if missing != nil && !slices.Contains(c.missing, missing) {
		c.missing = append(c.missing, missing)
		c.errorf(at, "cannot access %s\n  class file for %s not found", missing, missing.QualifiedName())
	}
	return missing == nil
}

// checkErasureCast checks the class to which the result of a generic call is cast after erasure.
func (c *checker) checkErasureCast(x *operand, target types.Type) {
	e, isCall := x.node.(*syntax.Call)
	if k := types.ClassOf(target); isCall && k != nil && !k.Flags.Has(types.Public) && k.Nesting <= types.Member {
		if call := c.info.CallOf(e); call != nil && !c.u.IsSubtype(types.Erasure(call.Method.Result), k.Raw()) {
			c.checkClassAccess(e, k)
		}
	}
}
