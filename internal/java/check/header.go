package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// This file resolves the headers of classes: their supertypes, bounds and permitted subclasses.

// resolveHierarchy finds the raw supertypes of a class and of all its ancestors, and breaks any cycle (JLS 8.1.4).
func (c *checker) resolveHierarchy(k *class) {
	if k.stage != entered {
		return
	}
	c = k.checker
	k.stage = findingHierarchy
	defer c.restore(c.enter(k, member{header: true}))
	quiet := c.quiet
	c.quiet = true // resolveHeader reports
	supertype := func(e syntax.Expr) *types.ClassType {
		super, qualifiers := types.ClassOf(c.baseType(e)), c.qualifiers(e)
		if super == nil {
			return nil
		}
		if super.Decl != nil {
			c.resolveHierarchy(c.source(super))
		}
		seen := map[*types.Class]bool{}
		if slices.ContainsFunc(append(qualifiers, super), func(other *types.Class) bool { return c.dependsOn(other, k.Class, seen) }) {
			if !k.isCyclic() {
				c.Diags.Errorf(k.Decl.Pos, "cyclic inheritance involving %s", k)
			}
			k.cyclic = true
			return nil
		}
		k.qualifiers = append(k.qualifiers, qualifiers...)
		return super.Raw()
	}
	if k.Decl.Extends != nil {
		if super := supertype(k.Decl.Extends); super != nil && !types.IsInterface(super) {
			k.Super = super
		}
	}
	for _, e := range k.Decl.Implements {
		if super := supertype(e); super != nil && types.IsInterface(super) {
			k.Interfaces = append(k.Interfaces, super)
		}
	}
	switch k.Decl.Kind {
	case syntax.Enum:
		k.Super = c.u.Named("java/lang/Enum").Class().Parameterize(nil, k.This)
	case syntax.Record:
		k.Super = c.u.Named("java/lang/Record")
	case syntax.AnnotationInterface:
		k.Interfaces = []*types.ClassType{c.u.Named("java/lang/annotation/Annotation")}
	}
	c.quiet, k.stage = quiet, hasHierarchy
}

// baseType resolves a class type without its arguments.
func (c *checker) baseType(e syntax.Expr) types.Type {
	switch e := e.(type) {
	case *syntax.TypeApply:
		return c.baseType(e.Type)
	case *syntax.AnnotatedType:
		return c.baseType(e.Type)
	case *syntax.Select:
		if !syntax.IsName(e) {
			return c.selectFrom(entity{typ: c.baseType(e.X), isType: true}, e, asType).typ
		}
	}
	return c.partOfType(e)
}

// resolveHeader completes the bounds, the supertypes and the permits clause.
func (c *checker) resolveHeader(k *class) {
	c.resolveHierarchy(k)
	if k.stage != hasHierarchy {
		return
	}
	c, k.stage = k.checker, hasHeader
	defer c.restore(c.enter(k, member{header: true}))
	decl, quiet := k.Decl, c.quiet
	c.quiet = k.Nesting == types.Member && c.source(k.Outer).isCyclic()
	if decl.Extends != nil {
		if super := c.supertype(decl.Extends, false); super != nil && k.Super != nil && super.Class() == k.Super.Class() {
			k.Super = super
		}
	}
	var seen []*types.Class
	for _, e := range decl.Implements {
		super := c.supertype(e, true)
		if super == nil {
			continue
		}
		if slices.Contains(seen, super.Class()) {
			c.errorf(e, "repeated interface")
		}
		if i := slices.Index(k.Interfaces, super.Class().Raw()); i >= 0 {
			k.Interfaces[i] = super
		}
		seen = append(seen, super.Class())
	}
	c.resolveBounds(decl.TypeParams, k.TypeParams)
	for _, e := range decl.Permits {
		switch t := c.partOfType(e).(type) {
		case *types.ClassType:
			k.Permitted = append(k.Permitted, t.Class().Raw())
		case *types.TypeVar:
			c.errorf(e, "illegal forward reference")
		}
	}
	k.Flags |= c.marks(decl.Mods)
	c.quiet = quiet
}

// supertype resolves what follows extends or implements (JLS 8.1.4, 8.1.5), and returns nil after an error.
func (c *checker) supertype(e syntax.Expr, wantInterface bool) *types.ClassType {
	super := c.checkSupertype(e, c.typeExpr(e), wantInterface)
	if super != nil {
		c.checkNoWildcards(e, super)
	}
	return super
}

func (c *checker) checkSupertype(at syntax.Node, t types.Type, wantInterface bool) *types.ClassType {
	super, ok := t.(*types.ClassType)
	switch {
	case t == types.Invalid:
	case !ok:
		c.errorUnexpected(at, "class", t)
	case wantInterface && !types.IsInterface(t):
		c.errorf(at, "interface expected here")
	case !wantInterface && types.IsInterface(t):
		c.errorf(at, "no interface expected here")
	default:
		if super.Class().Flags.Has(types.Final) {
			c.errorf(at, "cannot inherit from final %s", super.Class())
		}
		return super
	}
	return nil
}

func (c *checker) checkNoWildcards(at syntax.Node, t *types.ClassType) bool {
	for _, arg := range t.Args {
		if _, ok := arg.(*types.Wildcard); ok {
			c.errorUnexpected(at, "class or interface without bounds", arg)
			return false
		}
	}
	return true
}

// permitImplicitly adds a class to its sealed supertypes that have no permits clause (JLS 8.1.6).
func (c *checker) permitImplicitly(k *class) {
	for _, super := range k.Supertypes() {
		sealed := super.Class()
		if sealed.Flags.Has(types.Sealed) && sealed.File == k.File && sealed.Decl.Permits == nil &&
			(k.Nesting <= types.Member || k.Flags.Has(types.Enum) && k.Nesting == types.Anonymous) {
			sealed.Permitted = append(sealed.Permitted, k.Raw())
		}
	}
}

func (c *checker) newTypeParams(decls []*syntax.TypeParam, kind, owner string) (params []*types.TypeVar) {
	for _, decl := range decls {
		if types.FindTypeVar(params, decl.Name) != nil {
			c.errorf(decl, "type variable %s is already defined in %s %s", decl.Name, kind, owner)
		}
		params = append(params, &types.TypeVar{Name: decl.Name, Bound: c.u.Object})
	}
	return params
}

// resolveBounds gives type parameters that are in scope their bounds (JLS 4.4).
func (c *checker) resolveBounds(decls []*syntax.TypeParam, params []*types.TypeVar) {
	for i, decl := range decls {
		if decl.Annotations != nil {
			c.postpone(func() { c.annotations(decl.Annotations, "TYPE_PARAMETER") })
		}
		if len(decl.Bounds) == 0 {
			continue
		}
		bound := c.intersection(decl, decl.Bounds)
		first := i
		for t, ok := bound.(*types.TypeVar); ok; t, ok = t.Bound.(*types.TypeVar) {
			if j := slices.Index(params, t); j >= 0 {
				first = min(first, j)
			}
			if t == params[i] {
				c.errorf(decls[first], "cyclic inheritance involving %s", params[first])
				bound = types.Invalid
				break
			}
		}
		params[i].Bound = bound
	}
}

// intersection resolves the bounds of a type parameter, or the types of a cast.
func (c *checker) intersection(at syntax.Node, list []syntax.Expr) types.Type {
	written := make([]types.Type, len(list))
	for i, e := range list {
		written[i] = c.typeExpr(e)
	}
	switch first := written[0].(type) {
	case *types.ClassType:
	case *types.TypeVar:
		if len(list) > 1 {
			c.postpone(func() {
				if types.UpperBound(first) != types.Invalid {
					c.errorf(list[1], "a type variable may not be followed by other bounds")
				}
			})
		}
		return first
	default:
		c.errorUnexpected(list[0], "class", first)
		return types.Invalid
	}
	parts := written[:1:1]
	for i, t := range written[1:] {
		switch e := list[i+1]; {
		case c.checkSupertype(e, t, true) == nil:
			return types.Invalid
		case slices.ContainsFunc(parts, func(have types.Type) bool { return types.ClassOf(have) == types.ClassOf(t) }):
			c.errorf(e, "repeated interface")
		default:
			parts = append(parts, t)
		}
	}
	t := types.Intersect(parts)
	if both, ok := t.(*types.Intersection); ok {
		c.postpone(func() {
			c.checkIntersection(at, both)
			c.checkParameterizations(at, t, parts[1:])
		})
	}
	return t
}

// dependsOn reports whether target is k, or is among the classes that k extends, is a member of, or names in its
// supertypes (JLS 8.1.4).
func (c *checker) dependsOn(k, target *types.Class, seen map[*types.Class]bool) bool {
	if k == target || seen[k] {
		return k == target
	}
	seen[k] = true
	var needed []*types.Class
	for _, super := range k.Supertypes() {
		if needed = append(needed, super.Class()); k.Decl == nil && super.Class().Decl != nil {
			c.resolveHierarchy(c.source(super.Class()))
		}
	}
	if k.Nesting == types.Member {
		needed = append(needed, k.Outer)
	}
	if k.Decl != nil {
		needed = append(needed, c.source(k).qualifiers...)
	}
	return slices.ContainsFunc(needed, func(other *types.Class) bool { return c.dependsOn(other, target, seen) })
}

// qualifiers returns the classes that qualify the name of a type.
func (c *checker) qualifiers(e syntax.Expr) (classes []*types.Class) {
	if apply, ok := e.(*syntax.TypeApply); ok {
		e = apply.Type
	}
	for name, ok := e.(*syntax.Select); ok && syntax.IsName(name); name, ok = name.X.(*syntax.Select) {
		if k := types.ClassOf(c.resolve(name.X, asType|asPackage).typ); k != nil {
			classes = append(classes, k)
		}
	}
	return classes
}
