package check

import (
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// unary follows JLS 15.14 and 15.15.
func (c *checker) unary(e *syntax.Unary) (types.Type, types.Constant) {
	var x operand
	if e.Op >= syntax.PreInc {
		x.typ = c.variable(e.X, asValue)
	} else {
		x = c.value(e.X)
	}
	t, _ := c.u.Unbox(x.typ).(types.Basic)
	switch {
	case x.typ == types.Invalid:
		return types.Invalid, nil
	case e.Op >= syntax.PreInc && types.IsNumeric(t):
		return x.typ, nil
	case e.Op == syntax.Not && t == types.Boolean:
	case e.Op == syntax.Compl && types.IsIntegral(t), (e.Op == syntax.Plus || e.Op == syntax.Neg) && types.IsNumeric(t):
		t = types.Promote(t, t)
	default:
		c.errorf(e, "bad operand type %s for unary operator '%s'", x.typ, e.Op)
		return types.Invalid, nil
	}
	return t, foldUnary(e.Op, convertConstant(x.value, t))
}

// binary follows JLS 15.17 to 15.24.
func (c *checker) binary(e *syntax.Binary) (types.Type, types.Constant) {
	x, outer := c.value(e.X), c.scope
	if e.Op == syntax.AndAnd || e.Op == syntax.OrOr {
		c.bindVars(c.bindings(e.X, e.Op == syntax.AndAnd)...)
	}
	y := c.value(e.Y)
	if c.scope = outer; e.Op == syntax.AndAnd || e.Op == syntax.OrOr {
		c.checkBindings(e)
	}
	t := c.binaryType(e, e.Op, x.typ, y.typ)
	if x.value == nil || y.value == nil || t == types.Invalid {
		return t, nil
	}
	if t == c.u.String {
		if left, ok := e.X.(*syntax.Binary); ok && x.typ == t {
			c.record(left, t, nil) // Keeping every prefix of a long chain would take quadratic space.
		}
		return t, c.join(constantString(x.value, x.typ), constantString(y.value, y.typ))
	}
	if types.IsNumeric(x.typ) {
		common := t
		if t == types.Boolean {
			common = types.Promote(x.typ.(types.Basic), y.typ.(types.Basic))
		}
		x.value, y.value = convertConstant(x.value, common), convertConstant(y.value, common)
	}
	return t, foldBinary(e.Op, x.value, y.value)
}

// join concatenates constants. The steps of a long chain share one buffer, which keeps their total size linear.
func (c *checker) join(x, y string) string {
	if x != c.joined.String() {
		c.joined.Reset()
		c.joined.WriteString(x)
	}
	c.joined.WriteString(y)
	return c.joined.String()
}

// binaryType returns the type of an operation, or reports that the operator does not apply.
func (c *checker) binaryType(at syntax.Node, op syntax.Op, left, right types.Type) types.Type {
	if left == types.Invalid || right == types.Invalid {
		return types.Invalid
	}
	x, _ := c.u.Unbox(left).(types.Basic)
	y, _ := c.u.Unbox(right).(types.Basic)
	numeric, integral := types.IsNumeric(x) && types.IsNumeric(y), types.IsIntegral(x) && types.IsIntegral(y)
	logical := x == types.Boolean && y == types.Boolean
	switch op {
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.Rem:
		if numeric {
			return types.Promote(x, y)
		}
		if op == syntax.Add && (types.UpperBound(left) == c.u.String || types.UpperBound(right) == c.u.String) {
			return c.u.String
		}
	case syntax.Shl, syntax.Shr, syntax.Ushr:
		if integral {
			return types.Promote(x, x)
		}
	case syntax.And, syntax.Or, syntax.Xor, syntax.AndAnd, syntax.OrOr:
		if logical {
			return types.Boolean
		}
		if integral && op < syntax.AndAnd {
			return types.Promote(x, y)
		}
	case syntax.Eq, syntax.Ne:
		primitive := types.IsPrimitive(left) || types.IsPrimitive(right)
		if primitive && (numeric || logical) {
			return types.Boolean
		}
		// javac compares a primitive with a reference that is not a box, such as an Object, as references.
		if !primitive || (x == types.Invalid || y == types.Invalid) && left != types.Null && right != types.Null && c.u.IsCastable(left, right) {
			if !c.u.IsCastable(left, right) {
				c.errorf(at, "incomparable types: %s and %s", left, right)
			}
			return types.Boolean
		}
		if types.IsPrimitive(left) && types.IsPrimitive(right) {
			c.errorf(at, "incomparable types: %s and %s", left, right)
			return types.Invalid
		}
	default:
		if numeric {
			return types.Boolean
		}
	}
	c.errorf(at, "bad operand types for binary operator '%s'\n  first type:  %s\n  second type: %s", op, left, right)
	return types.Invalid
}
