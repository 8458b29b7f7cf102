package check

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// modifierNames spells the modifiers in a set, in javac's order.
func modifierNames(flags types.Flags) string {
	var names []string
	for bit, name := range [...]string{"public", "private", "protected", "static", "final", "synchronized", "volatile",
		"transient", "native", "interface", "abstract", "strictfp", 16: "default", "sealed", "non-sealed"} {
		if flags.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// modifiers checks the written modifiers against those allowed and against each other, and returns the legal ones.
func (c *checker) modifiers(decl syntax.Node, mods syntax.Modifiers, allowed types.Flags) types.Flags {
	flags := types.Flags(mods.Flags)
	if illegal := flags &^ (allowed | types.Deprecated); illegal != 0 {
		c.errorf(decl, "modifier %s not allowed here", modifierNames(illegal))
		return flags &^ illegal
	}
	notAbstract := types.Final | types.Native | types.Synchronized
	if _, isMethod := decl.(*syntax.MethodDecl); isMethod {
		notAbstract |= types.Private | types.Static | types.Default | types.Strictfp
	}
	for _, pair := range [...][2]types.Flags{
		{types.Abstract, notAbstract},
		{types.Static | types.Private, types.Default},
		{types.Public, types.Private | types.Protected},
		{types.Private, types.Protected},
		{types.Final, types.Volatile | types.Sealed | types.NonSealed},
		{types.Native, types.Strictfp},
		{types.Sealed, types.NonSealed},
	} {
		if a, b := flags&pair[0], flags&pair[1]; a != 0 && b != 0 {
			c.errorf(decl, "illegal combination of modifiers: %s and %s", modifierNames(a&-a), modifierNames(b&-b))
		}
	}
	return flags
}

// classFlags returns the written and implicit modifiers of a class (JLS 8.1.1, 8.9, 8.10, 9.1.1).
func (c *checker) classFlags(k *types.Class) types.Flags {
	const sealing = types.Sealed | types.NonSealed
	decl := k.Decl
	allowed, implicit := types.Final|types.Abstract|types.Strictfp, types.Flags(0)
	switch k.Nesting {
	case types.TopLevel:
		allowed |= types.Public | sealing
	case types.Member:
		allowed |= types.Public | types.Static | sealing
		if k.Outer.Flags.Has(types.Interface) {
			implicit = types.Public | types.Static
			if access := types.Flags(decl.Mods.Flags) & (types.Private | types.Protected); access != 0 {
				c.errorf(decl, "illegal combination of modifiers: public and %s", modifierNames(access&-access))
			}
		} else {
			allowed |= types.AccessMask
		}
	case types.Local:
		if types.Flags(decl.Mods.Flags).Has(sealing) {
			c.errorf(decl, "sealed or non-sealed local classes are not allowed")
		}
	}
	switch decl.Kind {
	case syntax.AnnotationInterface:
		implicit |= types.IsAnnotation
		fallthrough
	case syntax.Interface:
		implicit |= types.Interface | types.Abstract
		if types.Flags(decl.Mods.Flags).Has(types.Final) {
			c.errorf(decl, "illegal combination of modifiers: interface and final")
		}
	case syntax.Enum:
		allowed &^= types.Final | types.Abstract | sealing
		implicit |= types.Enum | types.Final
		if slices.ContainsFunc(decl.Constants, func(e *syntax.EnumConstant) bool { return e.New.Body != nil }) {
			implicit ^= types.Final | types.Sealed
		}
	case syntax.Record:
		allowed &^= types.Abstract | sealing
		implicit |= types.Record | types.Final
	}
	if decl.Implicit {
		implicit |= types.Final
	}
	if decl.Kind != syntax.Class && k.Outer != nil {
		implicit |= types.Static
	}
	return c.modifiers(decl, decl.Mods, allowed) | implicit
}

// fieldFlags follows JLS 8.3.1 and 9.3.
func (c *checker) fieldFlags(k *types.Class, decl *syntax.VarDecl) types.Flags {
	const constant = types.Public | types.Static | types.Final
	if k.Flags.Has(types.Interface) {
		return c.modifiers(decl, decl.Mods, constant) | constant
	}
	return c.modifiers(decl, decl.Mods, constant|types.AccessMask|types.Transient|types.Volatile)
}

// methodFlags follows JLS 8.4.3, 8.8.3, 8.9.2 and 9.4.
func (c *checker) methodFlags(k *types.Class, decl *syntax.MethodDecl) types.Flags {
	allowed := types.AccessMask | types.Abstract | types.Static | types.Final | types.Synchronized | types.Native | types.Strictfp
	switch {
	case decl.Result == nil && k.Flags.Has(types.Enum):
		return c.modifiers(decl, decl.Mods, types.Private) | types.Private
	case decl.Result == nil:
		allowed = types.AccessMask
	case k.Flags.Has(types.IsAnnotation):
		return c.modifiers(decl, decl.Mods, types.Public|types.Abstract) | types.Public | types.Abstract
	case k.Flags.Has(types.Interface):
		flags := c.modifiers(decl, decl.Mods, types.Public|types.Private|types.Abstract|types.Static|types.Default|types.Strictfp)
		if !flags.Has(types.Private) {
			flags |= types.Public
		}
		if !flags.Has(types.Private | types.Static | types.Default) {
			flags |= types.Abstract
		}
		return flags
	case k.Flags.Has(types.Record):
		allowed &^= types.Native
	}
	return c.modifiers(decl, decl.Mods, allowed)
}

// marks returns the flags that the annotations among some modifiers stand for.
func (c *checker) marks(mods syntax.Modifiers) (flags types.Flags) {
	for _, a := range mods.Annotations {
		is := func(simple string) bool {
			return strings.HasSuffix(syntax.QualifiedName(a.Type), simple) && c.typeExpr(a.Type) == c.u.Named("java/lang/"+simple)
		}
		if is("SafeVarargs") {
			flags |= types.SafeVarargs
		} else if is("Deprecated") {
			flags |= types.Deprecated
			for _, arg := range a.Args {
				if value, ok := arg.Value.(*syntax.Literal); ok && arg.Name == "forRemoval" && value.Int != 0 {
					flags |= types.ForRemoval
				}
			}
		}
	}
	return flags
}
