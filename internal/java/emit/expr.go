package emit

import (
	"fmt"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// expr pushes the value of e and returns the erased type that the VM knows it by. For a member whose type is
// a type variable that is wider than the erasure of e's type, and the context adds the cast it needs.
func (g *generator) expr(e syntax.Expr) types.Type {
	if value := g.info.ConstOf(e); value != nil {
		g.constant(value, e.Head().Pos)
		return types.Erasure(g.info.TypeOf(e))
	}
	switch e := e.(type) {
	case *syntax.Paren:
		return g.expr(e.X)
	case *syntax.Literal:
		g.code.Null()
		return types.Null
	case *syntax.Ident, *syntax.Select, *syntax.Index:
		return g.read(e)
	case *syntax.This, *syntax.Super:
		c := g.info.SymbolOf(e).(*types.Class)
		g.loadThis(c)
		return c.Raw()
	case *syntax.Call:
		return g.call(e)
	case *syntax.New:
		return g.newInstance(e)
	case *syntax.Assign:
		return g.assign(e, true)
	case *syntax.Unary:
		return g.unary(e, true)
	case *syntax.Binary:
		g.binary(e)
	case *syntax.InstanceOf:
		if e.Pattern != nil {
			g.boolean(e)
			break
		}
		g.expr(e.X)
		g.annotateType(targetInstanceOf, e.Type, g.info.TypeOf(e.Type))
		g.code.InstanceOf(g.descriptor(g.info.TypeOf(e.Type)))
	case *syntax.Conditional:
		g.conditional(e)
	case *syntax.SwitchExpr:
		g.switchExpr(e, nil, nil)
	case *syntax.Cast:
		return g.castExpr(e)
	case *syntax.ClassLit:
		g.classLiteral(g.info.TypeOf(e.Type))
	case *syntax.NewArray:
		g.newArray(e)
	case *syntax.ArrayInit:
		g.array(g.info.TypeOf(e), 0, g.expressions(e.Elems))
	case *syntax.Lambda, *syntax.MethodRef:
		return g.function(e)
	default:
		panic(fmt.Sprintf("%T is not a value", e))
	}
	return g.erasedType(e)
}

// effect evaluates e and discards its value.
func (g *generator) effect(e syntax.Expr) {
	t := types.Type(types.Void)
	switch e := e.(type) {
	case *syntax.Assign:
		g.assign(e, false)
	case *syntax.ConstructorCall:
		g.constructorCall(e)
	case *syntax.Unary:
		if g.unary(e, false); e.Op < syntax.PreInc {
			g.code.Pop()
		}
	default:
		t = g.expr(e)
	}
	if t != types.Void {
		g.code.Pop()
	}
}

func (g *generator) conditional(e *syntax.Conditional) {
	t := g.erasedType(e)
	var otherwise, end bytecode.Label
	arm := func(e syntax.Expr) {
		g.at(e.Head().Pos)
		g.exprAs(e, t)
		g.code.Retype(g.descriptor(t))
	}
	g.at(e.Cond.Head().Pos)
	g.jump(e.Cond, false, &otherwise)
	arm(e.Then)
	g.code.Goto(&end)
	g.code.Bind(&otherwise)
	arm(e.Else)
	g.code.Bind(&end)
}

func (g *generator) castExpr(e *syntax.Cast) types.Type {
	target := g.info.TypeOf(e.Type)
	parts := types.Components(target)
	actual := g.expr(e.X)
	g.annotateCast(e.Type)
	if types.IsPrimitive(actual) && len(parts) > 1 {
		g.convert(actual, actual, g.u.Box(actual))
		actual = g.u.Box(actual)
	}
	for _, part := range parts[1:] {
		if !g.isSubtype(actual, types.Erasure(part)) {
			g.cast(actual, part)
			actual = types.Erasure(part)
		}
	}
	g.convert(actual, g.info.TypeOf(e.X), target)
	g.code.Retype(g.descriptor(target))
	return types.Erasure(target)
}

func (g *generator) classLiteral(t types.Type) {
	if types.IsReference(t) {
		g.code.Class(g.descriptor(t))
	} else {
		g.code.Field(cf.Getstatic, g.member(g.u.Box(t), "TYPE", classType))
	}
}

func (g *generator) newArray(e *syntax.NewArray) {
	t := g.info.TypeOf(e)
	g.annotateNewArray(e, t)
	if e.Init != nil {
		g.array(t, 0, g.expressions(e.Init.Elems))
		return
	}
	for _, length := range e.Dims {
		g.exprAs(length, types.Int)
	}
	g.code.NewArray(g.descriptor(t), len(e.Dims))
}

// array pushes a new array of type t, with the operands from first on as its elements.
func (g *generator) array(t types.Type, first int, elements operands) {
	elem := types.Erasure(t).(*types.Array).Elem
	g.code.Int(int32(elements.count - first))
	g.code.NewArray(g.descriptor(t), 1)
	for i := first; i < elements.count; i++ {
		g.code.Dup(1, 0)
		g.code.Int(int32(i - first))
		elements.push(i, elem)
		g.code.StoreElement(g.descriptor(elem))
	}
}

func (g *generator) unary(e *syntax.Unary, wanted bool) types.Type {
	if e.Op >= syntax.PreInc {
		return g.increment(e, wanted)
	}
	t := g.info.TypeOf(e).(types.Basic)
	if e.Op == syntax.Not {
		g.boolean(e)
		return t
	}
	g.exprAs(e.X, t)
	switch e.Op {
	case syntax.Neg:
		g.code.Op(bytecode.Typed(cf.Ineg, g.descriptor(t)))
	case syntax.Compl:
		g.integer(-1, t)
		g.operate(syntax.Xor, t)
	}
	return t
}

func (g *generator) binary(e *syntax.Binary) {
	t, arithmetic := g.info.TypeOf(e).(types.Basic)
	switch {
	case e.Op >= syntax.AndAnd:
		g.boolean(e)
	case !arithmetic:
		g.concatenate(nil, e)
	default:
		g.exprAs(e.X, t)
		g.rightOperand(e.Op, t, e.Y)
		g.operate(e.Op, t)
	}
}

func isShift(op syntax.Op) bool { return op == syntax.Shl || op == syntax.Shr || op == syntax.Ushr }

// rightOperand pushes the second operand of an operation in type t. A shift's distance is an int (JLS 15.19).
func (g *generator) rightOperand(op syntax.Op, t types.Basic, y syntax.Expr) {
	if isShift(op) {
		t = types.Int
	}
	g.exprAs(y, t)
}

var intOpcodes = [...]cf.Opcode{
	syntax.Add: cf.Iadd, syntax.Sub: cf.Isub, syntax.Mul: cf.Imul, syntax.Div: cf.Idiv, syntax.Rem: cf.Irem,
	syntax.Shl: cf.Ishl, syntax.Shr: cf.Ishr, syntax.Ushr: cf.Iushr, syntax.And: cf.Iand, syntax.Or: cf.Ior, syntax.Xor: cf.Ixor,
}

func (g *generator) operate(op syntax.Op, t types.Basic) {
	g.code.Op(bytecode.Typed(intOpcodes[op], g.descriptor(t)))
}
