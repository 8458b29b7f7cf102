package check

import (
	"cmp"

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
func (c *checker) checkClassAccess(at syntax.Node, k *types.Class) {
	if k.Flags.Has(types.Public) {
		return
	}
	check := func() {
		if !c.canAccessClass(k) {
			c.errorAccess(at, k, k.Flags, cmp.Or(k.Outer, k))
		}
	}
	if k.Flags.Has(types.Protected) {
		c.postpone(check)
	} else {
		check()
	}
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
func (c *checker) checkVarargsAccess(inv *invocation, elem types.Type) {
	if k := types.ClassOf(elem); k != nil && !inv.method.IsSignaturePolymorphic() && !c.canAccessClass(k) {
		c.mismatch(inv.at, context{}, "formal varargs element type %s is not accessible from %s", k, describe(c.class()))
	}
}

// checkSiteAccess reports a member that is selected from an expression whose class is not accessible (JLS 6.6.1).
func (c *checker) checkSiteAccess(at syntax.Node, site types.Type, owner *types.Class, member any) {
	if k := types.ClassOf(site); k != nil && k.Nesting <= types.Member && !c.canAccessClass(k) {
		c.errorf(at, "%s.%s is defined in an inaccessible class or interface", owner, member)
	}
}
