package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// this checks `this` and `C.this` (JLS 15.8.3, 15.8.4), or the same use of the instance by super.
func (c *checker) this(at syntax.Node, word string, named *types.Class) *types.Class {
	k := c.enclosingInstance(at, word, func(k *types.Class) bool { return named == nil || k == named })
	if k == nil {
		c.errorf(at, "not an enclosing class: %s", named)
		return nil
	}
	c.attach(at, k)
	return k
}

// qualifyingClass resolves the C of `C.this` or `C.super`. It returns nil and true if there is none.
func (c *checker) qualifyingClass(qualifier syntax.Expr) (*types.Class, bool) {
	if qualifier == nil {
		return nil, c.member != nil
	}
	t := c.partOfType(qualifier)
	if types.ClassOf(t) == nil {
		c.errorUnexpected(qualifier, "class", t)
	}
	return types.ClassOf(t), types.ClassOf(t) != nil
}

func (c *checker) thisExpr(e *syntax.This) types.Type {
	if named, ok := c.qualifyingClass(e.Qualifier); ok {
		if k := c.this(e, "this", named); k != nil {
			return k.This
		}
	}
	return types.Invalid
}

// superExpr returns the type that is searched for `super.x`, `C.super.x` or `I.super.x` (JLS 15.11.2, 15.12.1).
func (c *checker) superExpr(e *syntax.Super) types.Type {
	named, ok := c.qualifyingClass(e.Qualifier)
	if !ok {
		return types.Invalid
	}
	if named != nil && named.Flags.Has(types.Interface) && c.member != nil && !c.member.static {
		direct := c.class().Interfaces
		if i := slices.IndexFunc(direct, func(t *types.ClassType) bool { return t.Class() == named }); i >= 0 {
			for _, other := range c.class().Supertypes() {
				if other != direct[i] && other.Class().IsSubclass(named) {
					c.errorf(e, "bad type qualifier %s in default super call\n  redundant interface %[1]s is extended by %s", named, other)
					return types.Invalid
				}
			}
			c.this(e, "super", nil)
			return direct[i]
		}
	}
	if named != nil && named.Flags.Has(types.Interface) {
		c.errorf(e, "not an enclosing class: %s", named)
		return types.Invalid
	}
	switch k := c.this(e, "super", named); {
	case k == nil:
	case k.Super == nil || k.Flags.Has(types.Interface):
		c.errorNotFound(e, "variable super", "")
	default:
		return k.Super
	}
	return types.Invalid
}
