package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/diag"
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
	k := m.Owner
	if m.IsConstructor() {
		return
	}
	if k.Flags.Has(types.Enum) && m.Name == "finalize" && len(m.Params) == 0 {
		c.errorf(m.Decl, "enums cannot have finalize methods")
	}
	namesakes, overrides := inheritedNamesakes(m), false
	if slices.ContainsFunc(m.Params, types.IsErroneous) {
		overrides = namesakes != nil
	} else if namesakes != nil {
		overrides = c.checkAgainst(m, namesakes)
	}
	if m.Flags.Has(types.Default) && c.u.IsObjectMethod(m) {
		c.errorf(m.Decl, "default method %s in interface %s overrides a member of java.lang.Object", m.Name, k)
	}
	switch at := c.findAnnotation(m.Decl.Mods, "java/lang/Override"); {
	case at == nil:
		if !overrides && !m.Flags.Has(types.Private) && c.source(k).diamond {
			c.errorf(m.Decl, "method does not override or implement a method from a supertype\n"+
				"  (due to <>, every non-private method declared in this anonymous class must override or implement a method from a supertype)")
		}
	case m.Flags.Has(types.Static):
		c.errorf(at, "static methods cannot be annotated with @Override")
	case !overrides && !isAccessor(m):
		c.errorf(at, "method does not override or implement a method from a supertype")
	}
}

// inheritedNamesakes returns the methods of the supertypes that m could override or hide.
func inheritedNamesakes(m *types.Method) (namesakes []*types.Method) {
	k := m.Owner
	for _, ancestor := range k.Ancestors()[1:] {
		owner := ancestor.Class()
		for _, other := range owner.MethodsNamed(m.Name) {
			switch {
			case len(other.Params) != len(m.Params) || other.Flags.Has(types.Private|types.Synthetic):
			case !other.Flags.Has(types.Public|types.Protected) && owner.Package != k.Package:
			case other.Flags.Has(types.Static) && owner.Flags.Has(types.Interface):
			case k.Flags.Has(types.Interface) && !other.Flags.Has(types.Public):
			default:
				namesakes = append(namesakes, other)
			}
		}
	}
	return namesakes
}

// checkAgainst reports whether m overrides any of its namesakes. javac looks first at the abstract ones, then for
// clashes, and then at the rest.
func (c *checker) checkAgainst(m *types.Method, namesakes []*types.Method) bool {
	k := m.Owner
	overridden := slices.DeleteFunc(slices.Clone(namesakes), func(other *types.Method) bool { return !c.u.Overrides(m, other, k) })
	for _, other := range overridden {
		if other.Flags.Has(types.Abstract) {
			c.checkOverride(m.Decl, m, other, k)
		}
	}
	c.checkClashes(m, namesakes, overridden)
	for _, other := range overridden {
		if !other.Flags.Has(types.Abstract) {
			c.checkOverride(m.Decl, m, other, k)
		}
	}
	return len(overridden) > 0
}

// checkClashes reports a method that m does not override and that has its erasure, or that of one of its bridges
// (JLS 8.4.8.3).
func (c *checker) checkClashes(m *types.Method, namesakes, overridden []*types.Method) {
	k := m.Owner
	for _, other := range slices.Concat(k.MethodsNamed(m.Name), namesakes) {
		if other == m || slices.Contains(overridden, other) || other.Flags.Has(types.Synthetic) || m.Flags.Has(types.Synthetic) ||
			slices.Contains(c.clashing, other) ||
			!types.IsInherited(other.Flags, other.Owner, k) || slices.ContainsFunc(other.Params, types.IsErroneous) {
			continue
		}
		bridged := slices.IndexFunc(overridden, func(o *types.Method) bool { return types.SameErasure(o.Params, other.Params) })
		switch same := types.SameErasure(m.Params, other.Params); {
		case same && m.Flags.Has(types.Static):
			c.errorf(m.Decl, "name clash: %s in %s and %s in %s have the same erasure, yet neither hides the other", m, k, other, other.Owner)
		case same:
			c.clashing = append(c.clashing, m)
			c.errorClash(m.Decl, m, other, k)
		case bridged >= 0 && !m.Flags.Has(types.Static) && !types.IsSubsignature(m.MethodType, c.u.MethodTypeIn(k.This, other)):
			c.errorf(m.Decl, "name clash: %s %s has two methods with the same erasure, yet neither overrides the other\n"+
				"  first method:  %s in %s\n  second method: %s in %s",
				classKind(k), k.Simple, overridden[bridged], overridden[bridged].Owner, other, other.Owner)
		}
	}
}

func (c *checker) errorClash(at syntax.Node, m, other *types.Method, k *types.Class) {
	c.errorf(at, "name clash: %s(%s) in %s and %[1]s(%[4]s) in %s have the same erasure, yet neither overrides the other",
		m.Name, c.u.MethodTypeIn(k.This, m).Params, m.Owner, c.u.MethodTypeIn(k.This, other).Params, other.Owner)
}

// checkOverride checks that m may override, hide or implement other in class k (JLS 8.4.8.3).
func (c *checker) checkOverride(at syntax.Node, m, other *types.Method, k *types.Class) {
	t, o := c.u.MethodTypeIn(k.This, m), c.u.MethodTypeIn(k.This, other)
	const format = "%s in %s %s %s in %s\n  %s"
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
		o = o.Adapt(t)
		c.lintResult(at, m, other, t.Result, o.Result)
		c.lintOverride(at, m, other, k)
		extra := c.uncovered(t.Throws, o.Throws)
		if extra == nil {
			return
		}
		if reason = "overridden method does not throw " + extra.String(); c.uncovered(t.Throws, o.Erased().Throws) == nil {
			c.warn(at, diag.Unchecked, format, m, m.Owner, verb, other, other.Owner, reason)
			return
		}
	}
	c.errorf(at, format, m, m.Owner, verb, other, other.Owner, reason)
}

// uncovered returns a checked exception among those thrown that is not allowed, or nil.
func (c *checker) uncovered(thrown, allowed []types.Type) types.Type {
	for _, t := range thrown {
		if c.u.IsChecked(t) && !c.u.Covers(allowed, t) {
			return t
		}
	}
	return nil
}
