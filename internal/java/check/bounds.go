package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

func (c *checker) checkBoundsLater(t *types.ClassType, e *syntax.TypeApply) {
	k := t.Class()
	if k.Decl == nil || c.info != nil && c.locals[k] == nil {
		if !slices.ContainsFunc(k.TypeParams, func(v *types.TypeVar) bool { return v.Bound != c.u.Object }) {
			return
		}
	}
	c.later = append(c.later, func() {
		first := c.outOfBounds(t)
		for i, arg := range t.Args {
			if first >= 0 && arg == t.Args[first] {
				c.errorf(e.Args[i], "type argument %s is not within bounds of type-variable %s", arg, k.TypeParams[i])
			}
		}
	})
}

// outOfBounds returns the index of the first type argument that is not within its bounds, or -1.
func (c *checker) outOfBounds(t *types.ClassType) int {
	for i := range t.Args {
		if !c.withinBounds(t, i) {
			return i
		}
	}
	return -1
}

// isIllFormed reports whether t is a proper type with an argument that is not within its bounds.
func (c *checker) isIllFormed(t types.Type) bool {
	k, ok := t.(*types.ClassType)
	return ok && types.IsProper(k) && c.outOfBounds(k) >= 0
}

// withinBounds checks one type argument. As in javac, a wildcard only has to overlap the bound.
func (c *checker) withinBounds(t *types.ClassType, i int) bool {
	bound := t.Subst().Apply(t.Class().TypeParams[i].Bound)
	w, ok := t.Args[i].(*types.Wildcard)
	if ok && !w.Super && w.Bound != nil && bound != c.u.Object && !c.canCapture(t, i) {
		return false
	}
	if _, wild := bound.(*types.Wildcard); wild {
		return true
	}
	switch {
	case !ok:
		return c.u.IsSubtype(t.Args[i], bound) || t.HasWildcards() && c.u.IsSubtype(t.Args[i], types.Erasure(bound))
	case w.Bound == nil:
		return true
	case w.Super && types.ClassOf(w.Bound) != nil:
		return c.u.IsSubtype(w.Bound, types.Erasure(bound))
	}
	return c.u.IsCastable(types.Erasure(w.Bound), types.Erasure(bound))
}

// canCapture reports whether the two upper bounds that capture gives argument i, `? extends` something, have a greatest
// lower bound (JLS 5.1.10). As in javac, a type variable counts as a class, and a captured one gives way to its lower bound.
func (c *checker) canCapture(t *types.ClassType, i int) bool {
	extends := func(sub, super types.Type) bool {
		if _, variable := super.(*types.TypeVar); !variable {
			super = types.Erasure(super)
		}
		return c.u.IsSubtype(sub, super)
	}
	written := t.Args[i].(*types.Wildcard).Bound
	if types.IsInterface(written) {
		return true
	}
	declared := c.u.Capture(t).(*types.ClassType).Subst().Apply(t.Class().TypeParams[i].Bound)
	return !slices.ContainsFunc(types.Components(declared), func(bound types.Type) bool {
		if v, ok := bound.(*types.TypeVar); ok && v.Lower != nil {
			bound = v.Lower
		}
		return !types.IsInterface(bound) && !extends(written, bound) && !extends(bound, written)
	})
}
