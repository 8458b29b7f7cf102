package check

import (
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// operand checks an expression (JLS 15) as far as it can without a target type.
func (c *checker) operand(e syntax.Expr) operand {
	x := operand{node: e}
	switch e := e.(type) {
	case *syntax.Ident, *syntax.Select:
		name := c.resolve(e, asValue)
		x.typ, x.value = name.typ, name.value
		return x
	case *syntax.Paren:
		if x = c.operand(e.X); x.poly != nil {
			c.parens = append(c.parens, e)
			return x
		}
		x.node = e
	case *syntax.Call:
		return c.call(e)
	case *syntax.New:
		return c.newInstance(e, false)
	case *syntax.Conditional:
		return c.conditional(e)
	case *syntax.SwitchExpr:
		return c.switchExpr(e)
	case *syntax.Lambda:
		return operand{node: e, poly: c.newLambda(e)}
	case *syntax.MethodRef:
		return operand{node: e, poly: c.newMethodRef(e)}
	case *syntax.Literal:
		x.typ, x.value = c.literal(e)
	case *syntax.Unary:
		x.typ, x.value = c.unary(e)
	case *syntax.Binary:
		x.typ, x.value = c.binary(e)
	case *syntax.Cast:
		x.typ, x.value = c.cast(e)
	case *syntax.Assign:
		x.typ = c.assignment(e)
	case *syntax.This:
		x.typ = c.thisExpr(e)
	case *syntax.Super:
		x.typ = c.superExpr(e)
	case *syntax.ClassLit:
		x.typ = c.classLiteral(e)
	case *syntax.Index:
		x.typ = c.u.Capture(c.index(e))
	case *syntax.NewArray:
		x.typ = c.newArray(e)
	case *syntax.InstanceOf:
		x.typ = c.instanceOf(e)
	case *syntax.ConstructorCall:
		x.typ = c.constructorCall(e)
	default:
		c.errorf(e, "illegal start of expression")
		x.typ = types.Invalid
	}
	c.record(e, x.typ, x.value)
	return x
}

func (c *checker) literal(e *syntax.Literal) (types.Type, types.Constant) {
	switch e.Kind {
	case syntax.IntLit:
		return types.Int, int32(e.Int)
	case syntax.LongLit:
		return types.Long, e.Int
	case syntax.FloatLit:
		return types.Float, float32(e.Float)
	case syntax.DoubleLit:
		return types.Double, e.Float
	case syntax.CharLit:
		return types.Char, int32(e.Int)
	case syntax.StringLit:
		return c.u.String, e.Text
	case syntax.BoolLit:
		return types.Boolean, e.Int != 0
	}
	return types.Null, nil
}

// condition checks a boolean expression, and returns its value if it is constant.
func (c *checker) condition(e syntax.Expr) types.Constant {
	if value, ok := c.assign(e, types.Boolean).value.(bool); ok {
		return value
	}
	return nil
}

// classLiteral follows JLS 15.8.2.
func (c *checker) classLiteral(e *syntax.ClassLit) types.Type {
	t := c.typeExpr(c.allowRaw(e.Type))
	if _, variable := elementType(t).(*types.TypeVar); variable {
		c.errorf(e, "cannot select from a type variable")
		return types.Invalid
	}
	if t == types.Invalid {
		return t
	}
	return c.classOf(c.u.Box(types.Erasure(t)))
}

func (c *checker) classOf(arg types.Type) types.Type {
	return c.u.Named("java/lang/Class").Class().Parameterize(nil, arg)
}

func elementType(t types.Type) types.Type {
	if array, ok := t.(*types.Array); ok {
		return elementType(array.Elem)
	}
	return t
}

// index follows JLS 15.10.3.
func (c *checker) index(e *syntax.Index) types.Type {
	t := c.expr(e.X).typ
	c.assign(e.Index, types.Int)
	if array, ok := types.UpperBound(t).(*types.Array); ok {
		return array.Elem
	}
	if t != types.Invalid {
		c.errorf(e, "array required, but %s found", t)
	}
	return types.Invalid
}

// newArray follows JLS 15.10.1.
func (c *checker) newArray(e *syntax.NewArray) types.Type {
	t := c.valueType(e.Elem)
	for _, list := range e.Annotations {
		c.annotations(list, "TYPE_USE")
	}
	for _, dim := range e.Dims {
		c.assign(dim, types.Int)
	}
	for range max(len(e.Dims), 1) {
		t = c.arrayOf(e, t)
	}
	if c.checkReifiable(e, t) && e.Init != nil {
		c.arrayInit(e.Init, t)
	}
	return t
}

func (c *checker) checkReifiable(at syntax.Node, array types.Type) bool {
	// An inner class of a generic class that is not itself generic is let through only if it is local.
	k := types.ClassOf(elementType(array))
	if !types.IsReifiable(array) && (k == nil || k.Nesting != types.Local || len(k.TypeParams) > 0) {
		c.errorf(at, "generic array creation")
		return false
	}
	return true
}

// arrayInit follows JLS 10.6.
func (c *checker) arrayInit(e *syntax.ArrayInit, t types.Type) {
	var elem types.Type = types.Invalid
	if array, ok := t.(*types.Array); ok {
		c.checkReifiable(e, t)
		elem = array.Elem
	} else if t != types.Invalid {
		c.errorf(e, "illegal initializer for %s", t)
	}
	for _, value := range e.Elems {
		c.assign(value, elem)
	}
	c.record(e, t, nil)
}

// cast follows JLS 15.16. Only a lambda or a method reference takes its type from a cast.
func (c *checker) cast(e *syntax.Cast) (types.Type, types.Constant) {
	t, x := c.valueType(c.allowRaw(e.Type)), c.operand(e.X)
	switch p := x.poly.(type) {
	case *lambda, *methodRef:
		c.commit(&x, t, context{})
		return c.u.Capture(t), nil
	case *invocation:
		x = c.settle(x)
	case nil:
		if call, ok := syntax.Unparen(e.X).(*syntax.Call); ok && c.info != nil {
			c.castPolymorphic(call, t)
		}
	default:
		x.typ = p.settle(c)
	}
	if !c.checkCastable(e.X, x.typ, t) {
		return types.Invalid, nil
	}
	if types.IsGeneric(t) && x.typ != types.Null && !c.u.IsCheckedCast(c.u.Box(x.typ), t) {
		c.warn(e.X, diag.Unchecked, "unchecked cast\n  required: %s\n  found:    %s", t, x.typ)
	}
	if x.value != nil && (types.IsPrimitive(t) || t == c.u.String) {
		return t, convertConstant(x.value, t)
	}
	return c.u.Capture(t), nil
}

func (c *checker) checkCastable(at syntax.Node, from, to types.Type) bool {
	ok := c.u.IsCastable(from, to)
	if !ok {
		c.mismatch(at, context{}, "%s cannot be converted to %s", from, to)
	}
	return ok
}

// assignment follows JLS 15.26.
func (c *checker) assignment(e *syntax.Assign) types.Type {
	if e.Op == syntax.NoOp {
		t := c.variable(e.Target, asValue|asTarget)
		c.assign(e.Value, t)
		return c.u.Capture(t)
	}
	t, value := c.variable(e.Target, asValue), c.value(e.Value)
	c.checkCastable(e.Value, c.binaryType(e, e.Op, t, value.typ), t)
	return t
}

// variable checks an expression that is to be assigned, and returns the type of the variable that it denotes.
func (c *checker) variable(e syntax.Expr, want meaning) types.Type {
	switch e := e.(type) {
	case *syntax.Paren:
		return c.record(e, c.variable(e.X, want), nil)
	case *syntax.Index:
		return c.record(e, c.index(e), nil)
	case *syntax.Ident, *syntax.Select:
		name := c.resolve(e, want)
		if name.variable != nil {
			c.checkAssignable(e, name.variable)
		}
		return name.typ
	case *syntax.This:
		c.errorf(e, "cannot assign to 'this'")
	default:
		if c.expr(e).typ != types.Invalid {
			c.errorf(e, "unexpected type\n  required: variable\n  found:    value")
		}
	}
	return types.Invalid
}

func hasInitializer(v *types.Var) bool {
	decl, ok := v.Decl.(*syntax.VarDecl)
	return !ok || decl.Init != nil
}

// checkAssignable rejects an assignment to a final variable unless definite assignment is to decide (JLS 16),
// and an early one to a field whose initializer would overwrite it (JLS 6.5.6.1).
func (c *checker) checkAssignable(e syntax.Expr, v *types.Var) {
	m, static := c.member, v.Flags.Has(types.Static)
	blank := !hasInitializer(v)
	if v.Kind == types.Field {
		constructor := m.method != nil && m.method.IsConstructor() && !m.method.Decl.Compact
		blank = blank && flow.IsSimpleName(e) && v.Owner == m.class && static == m.static && (m.initializer || constructor)
	}
	switch {
	case !v.Flags.Has(types.Final):
		if m.early && !static && m.class.Field(v.Name) == v && hasInitializer(v) && flow.IsSimpleName(e) {
			c.errorf(e, "cannot assign initialized field '%s' before supertype constructor has been called", v.Name)
		}
	case v.Kind == types.Resource:
		c.errorf(e, "auto-closeable resource %s may not be assigned", v.Name)
	case blank && v.Owner == m.class:
	case static:
		c.errorf(e, "cannot assign a value to static final variable %s", v.Name)
	default:
		c.errorf(e, "cannot assign a value to final variable %s", v.Name)
	}
}
