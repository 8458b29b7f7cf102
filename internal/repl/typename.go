package repl

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/java/types"
)

// usable returns the nearest supertype of an inferred type that a snippet has access to.
func usable(u *types.Universe, t types.Type) types.Type {
	if t == types.Null {
		return u.Object
	}
	t = types.Components(t)[0]
	for c := types.ClassOf(t); c != nil && !c.Flags.Has(types.Public) && c.Package.Name != packageName; c = types.ClassOf(t) {
		t = u.AsSuper(t, c.Super.Class())
	}
	return t
}

// spell writes a type for the user, or as source code that comes as close to it as any can.
func spell(t types.Type, asSource bool) string {
	each := func(t types.Type) string { return spell(t, asSource) }
	switch t := t.(type) {
	case *types.Array:
		return each(t.Elem) + "[]"
	case *types.Wildcard:
		if t.Bound == nil {
			return "?"
		} else if t.Super {
			return "? super " + each(t.Bound)
		}
		return "? extends " + each(t.Bound)
	case *types.Intersection:
		if asSource {
			return each(types.Erasure(t))
		}
		return join(t.Types, "&", each)
	case *types.ClassType:
		return spellClass(t, asSource) + when(t.Args != nil && t.Class().Nesting < types.Local, "<"+join(t.Args, ",", each)+">")
	}
	return t.String()
}

func spellClass(t *types.ClassType, asSource bool) string {
	c := t.Class()
	switch {
	case c.Nesting >= types.Local:
		super, verb := c.Super, "extending "
		if c.Nesting == types.Anonymous && len(c.Interfaces) > 0 {
			super, verb = c.Interfaces[0], "implementing "
		}
		if asSource {
			return spell(super, true)
		}
		return "<anonymous class " + verb + spell(super, false) + ">"
	case t.Outer != nil:
		return spell(t.Outer, asSource) + "." + c.Simple
	case c.Package.Module == "java.base" && !asSource:
		return strings.TrimPrefix(c.QualifiedName(), c.Package.String()+".")
	}
	return unwrap(c.QualifiedName())
}
