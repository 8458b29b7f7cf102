package emit

import (
	"math"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// exprAs pushes the value of e, converted to target.
func (g *generator) exprAs(e syntax.Expr, target types.Type) {
	if n, ok := g.info.ConstOf(e).(int32); ok && types.IsNumeric(target) {
		g.integer(n, target.(types.Basic))
		return
	}
	g.convert(g.expr(e), g.info.TypeOf(e), target)
}

// integer pushes n as a value of type t.
func (g *generator) integer(n int32, t types.Basic) {
	switch t {
	case types.Long:
		g.code.Long(int64(n))
	case types.Float:
		g.code.Float(float32(n))
	case types.Double:
		g.code.Double(float64(n))
	case types.Byte:
		g.code.Int(int32(int8(n)))
	case types.Short:
		g.code.Int(int32(int16(n)))
	case types.Char:
		g.code.Int(int32(uint16(n)))
	default:
		g.code.Int(n)
	}
}

func (g *generator) constant(value types.Constant, pos syntax.Pos) {
	switch value := value.(type) {
	case bool:
		g.code.Int(boolToInt(value))
	case int32:
		g.code.Int(value)
	case int64:
		g.code.Long(value)
	case float32:
		g.code.Float(value)
	case float64:
		g.code.Double(value)
	case string:
		if len(value) > math.MaxUint16 {
			g.diags.Errorf(pos, "constant string too long")
			value = ""
		}
		g.code.Text(value)
	}
}

// convert converts the top value to target (JLS 5). The language gives it the type static, but after erasure
// the VM knows only that it is an actual.
func (g *generator) convert(actual, static, target types.Type) {
	switch from, to := types.IsPrimitive(actual), types.IsPrimitive(target); {
	case from && to:
		g.code.Convert(g.descriptor(actual), g.descriptor(target))
	case from:
		if boxed := g.u.Unbox(target); types.IsPrimitive(boxed) {
			g.convert(actual, static, boxed)
			actual = boxed
		}
		box := g.u.Box(actual)
		g.code.Invoke(cf.Invokestatic, g.member(box, "valueOf", "("+g.descriptor(actual)+")"+g.descriptor(box)))
	case to:
		primitive := g.u.Unbox(static)
		if !types.IsPrimitive(primitive) {
			primitive = target
		}
		box := g.u.Box(primitive)
		g.cast(actual, box)
		g.code.Invoke(cf.Invokevirtual, g.member(box, primitive.String()+"Value", "()"+g.descriptor(primitive)))
		g.convert(primitive, primitive, target)
	default:
		g.cast(actual, target)
	}
}

// cast checks that the top value, known to be of the erased type actual, is of target's erasure.
func (g *generator) cast(actual, target types.Type) {
	if target = types.Erasure(target); !g.isSubtype(actual, target) {
		g.code.Checkcast(g.descriptor(target))
	}
}

// isSubtype compares erased types.
func (g *generator) isSubtype(s, t types.Type) bool {
	if s == t || s == types.Null || t == types.Null {
		return true
	}
	if from, to := types.ClassOf(s), types.ClassOf(t); from != nil && to != nil {
		return to.Raw() == g.u.Object || from.IsSubclass(to)
	}
	return g.u.IsSubtype(s, t)
}

// erasedType is the type that a value of e's type is given where paths meet or in a temporary.
func (g *generator) erasedType(e syntax.Expr) types.Type {
	if t := g.info.TypeOf(e); t != types.Null {
		return types.Erasure(t)
	}
	return g.u.Object
}

// primitiveOf is e's type after any unboxing.
func (g *generator) primitiveOf(e syntax.Expr) types.Basic {
	b, _ := g.u.Unbox(g.info.TypeOf(e)).(types.Basic)
	return b
}

// requireNonNull throws NullPointerException if the top value is null.
func (g *generator) requireNonNull() {
	g.code.Dup(1, 0)
	g.code.Invoke(cf.Invokestatic, library("java/util/Objects", "requireNonNull", "("+objectType+")"+objectType))
	g.code.Pop()
}
