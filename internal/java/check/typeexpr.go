package check

import (
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// typeExpr resolves a type, which may be void or a wildcard.
func (c *checker) typeExpr(e syntax.Expr) types.Type {
	t := c.partOfType(e)
	c.checkWhole(e, t)
	c.lintRaw(e, t)
	return t
}

// checkWhole checks what is wrong only if no type arguments or names follow a type.
func (c *checker) checkWhole(e syntax.Expr, t types.Type) {
	if annotated, ok := e.(*syntax.AnnotatedType); ok {
		e = annotated.Type
	}
	if name, ok := e.(*syntax.Select); ok && c.checkQualifier(name, t) && len(types.ClassOf(t).TypeParams) > 0 {
		c.errorf(e, "improperly formed type, some parameters are missing")
	}
	if _, array := e.(*syntax.ArrayType); array {
		return
	}
	for part := leftPart(e); part != nil; part = leftPart(part) {
		if annotated, ok := part.(*syntax.AnnotatedType); ok {
			c.postpone(func() { c.checkAnnotatable(annotated.Type, annotated, e, annotated.Annotations) })
		}
	}
}

// checkQualifier reports whether a name selects an inner class from a type with arguments (JLS 4.5).
func (c *checker) checkQualifier(name *syntax.Select, t types.Type) bool {
	if _, parameterized := name.X.(*syntax.TypeApply); !parameterized || types.ClassOf(t) == nil {
		return false
	}
	static := types.ClassOf(t).Flags.Has(types.Static)
	if static {
		c.errorf(name, "cannot select a static class from a parameterized type")
	}
	return !static
}

// partOfType is typeExpr for what type arguments or a name may follow.
func (c *checker) partOfType(e syntax.Expr) types.Type {
	var t types.Type = types.Invalid
	switch e := e.(type) {
	case *syntax.Ident, *syntax.Select:
		return c.resolve(e, asType).typ
	case *syntax.Primitive:
		t = types.BasicOf(e.Kind)
	case *syntax.ArrayType:
		t = c.arrayOf(e, c.valueType(e.Elem))
	case *syntax.TypeApply:
		t = c.parameterize(c.partOfType(e.Type), e)
	case *syntax.Wildcard:
		w := &types.Wildcard{Super: e.Super}
		if e.Bound != nil {
			w.Bound = c.referenceType(e.Bound)
		}
		t = w
	case *syntax.AnnotatedType:
		c.postpone(func() { c.annotations(e.Annotations, "TYPE_USE") })
		t = c.partOfType(e.Type)
	case *syntax.IntersectionType:
		t = c.intersection(e, e.Types)
	case *syntax.Paren:
		c.errorf(e, "illegal parenthesized expression")
	default:
		c.errorf(e, "unexpected type\n  required: class,package\n  found:    value")
	}
	return c.record(e, t, nil)
}

func (c *checker) arrayOf(at syntax.Node, elem types.Type) types.Type {
	const most = 255 // JVMS 4.3.2
	dimensions := 1
	for array, ok := elem.(*types.Array); ok; array, ok = array.Elem.(*types.Array) {
		dimensions++
	}
	if dimensions > most {
		c.errorf(at, "array type has too many dimensions")
	}
	if elem == types.Invalid || dimensions > most {
		return types.Invalid
	}
	return &types.Array{Elem: elem}
}

// valueType resolves the type of a variable or an array's component.
func (c *checker) valueType(e syntax.Expr) types.Type { return c.nonVoid(e, c.typeExpr(e)) }

func (c *checker) nonVoid(at syntax.Node, t types.Type) types.Type {
	if t == types.Void {
		c.errorf(at, "'void' type not allowed here")
		return types.Invalid
	}
	return t
}

func (c *checker) referenceType(e syntax.Expr) types.Type { return c.checkReference(e, c.typeExpr(e)) }

func (c *checker) checkReference(at syntax.Node, t types.Type) types.Type {
	if !types.IsReference(t) {
		c.errorUnexpected(at, "reference", t)
		return types.Invalid
	}
	return t
}

func (c *checker) referenceTypes(list []syntax.Expr) []types.Type {
	if len(list) == 0 {
		return nil
	}
	resolved := make([]types.Type, len(list))
	for i, e := range list {
		resolved[i] = c.referenceType(e)
	}
	return resolved
}

func (c *checker) errorUnexpected(at syntax.Node, required string, found types.Type) {
	if found != types.Invalid {
		c.errorf(at, "unexpected type\n  required: %s\n  found:    %s", required, found)
	}
}

// parameterize applies type arguments to the type that a name gave (JLS 4.5).
func (c *checker) parameterize(base types.Type, e *syntax.TypeApply) types.Type {
	args := c.referenceTypes(e.Args)
	k := types.ClassOf(base)
	if k != nil && k.Name == "java/lang/Class" && len(args) == 1 {
		c.allowRaw(e.Args[0])
	}
	switch {
	case k == nil:
		c.errorUnexpected(e.Type, "class", base)
	case len(k.TypeParams) == 0:
		c.errorf(e, "type %s does not take parameters", k)
	case len(args) != len(k.TypeParams):
		c.errorf(e, "wrong number of type arguments; required %d", len(k.TypeParams))
	default:
		t := k.Parameterize(c.outerOfName(k, e.Type), args...)
		if name, ok := e.Type.(*syntax.Select); ok {
			c.checkQualifier(name, t)
		}
		if t.Outer == nil && k.This.Outer != nil {
			c.errorf(e, "improperly formed type, type arguments given on a raw type")
		}
		c.checkBoundsLater(t, e)
		return t
	}
	return types.Invalid
}

// outerOfName returns the type of the enclosing instance that goes with a class's name as it is written.
func (c *checker) outerOfName(k *types.Class, name syntax.Expr) *types.ClassType {
	if k.This.Outer == nil {
		return nil
	}
	switch name := name.(type) {
	case *syntax.AnnotatedType:
		return c.outerOfName(k, name.Type)
	case *syntax.Select:
		return c.outerIn(c.partOfType(name.X), k)
	}
	return c.implicitOuter(k)
}

// implicitOuter returns the type of the enclosing instance that the simple name of an inner class implies.
func (c *checker) implicitOuter(k *types.Class) *types.ClassType {
	if k.This.Outer == nil || k.Nesting != types.Member {
		return k.This.Outer
	}
	for enclosing := c.class(); enclosing != nil; enclosing = enclosing.Outer {
		if c.member.header && enclosing == c.class() {
			continue
		}
		if outer := c.outerIn(enclosing.This, k); outer != nil {
			return outer
		}
	}
	return nil
}

// outerIn returns the supertype of t that declares member class k, or nil. Unlike AsSuper it can be used while
// headers are being resolved.
func (c *checker) outerIn(t types.Type, k *types.Class) *types.ClassType {
	site, ok := types.UpperBound(t).(*types.ClassType)
	if !ok || site.Class() == k.Outer {
		return site
	}
	if site.Class().Decl != nil {
		c.resolveHeader(c.source(site.Class()))
	}
	for _, super := range site.Class().Supertypes() {
		if outer := c.outerIn(super, k); outer != nil && site.IsRaw() {
			return outer.Class().Raw()
		} else if outer != nil {
			return site.Subst().Apply(outer).(*types.ClassType)
		}
	}
	return nil
}

// namedType returns the type that the name of a class denotes when no type arguments follow it.
func namedType(k *types.Class, outer func() *types.ClassType) *types.ClassType {
	if k.This.Outer == nil || len(k.TypeParams) > 0 {
		return k.Raw()
	}
	return k.Parameterize(outer())
}

// leftPart returns the part of a type before its last name, arguments or brackets, or nil.
func leftPart(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.ArrayType:
		return e.Elem
	case *syntax.TypeApply:
		return e.Type
	case *syntax.AnnotatedType:
		return e.Type
	case *syntax.Select:
		return e.X
	}
	return nil
}
