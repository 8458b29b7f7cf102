package emit

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// boolean pushes the value of a condition.
func (g *generator) boolean(e syntax.Expr) {
	var no, end bytecode.Label
	g.jump(e, false, &no)
	g.code.Int(1)
	g.code.Goto(&end)
	g.code.Bind(&no)
	g.code.Int(0)
	g.code.Bind(&end)
}

// jump goes to target if e's value is when, and otherwise falls through. It keeps the two outcomes apart wherever
// definite assignment does (JLS 16.1), so that the verifier sees as assigned all that the language does.
func (g *generator) jump(e syntax.Expr, when bool, target *bytecode.Label) {
	if value, ok := g.info.ConstOf(e).(bool); ok {
		if value == when {
			g.code.Goto(target)
		}
		return
	}
	var skip bytecode.Label
	defer g.code.Bind(&skip)
	ifTrue, ifFalse := target, &skip
	if !when {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	switch e := e.(type) {
	case *syntax.Paren:
		g.jump(e.X, when, target)
		return
	case *syntax.Unary:
		g.jump(e.X, !when, target)
		return
	case *syntax.Binary:
		switch {
		case e.Op == syntax.AndAnd:
			g.jump(e.X, false, ifFalse)
			g.jump(e.Y, when, target)
			return
		case e.Op == syntax.OrOr:
			g.jump(e.X, true, ifTrue)
			g.jump(e.Y, when, target)
			return
		case e.Op >= syntax.Eq:
			g.branch(g.compare(e), when, target)
			return
		}
	case *syntax.Conditional:
		var otherwise bytecode.Label
		g.jump(e.Cond, false, &otherwise)
		g.jump(e.Then, when, target)
		g.code.Goto(&skip)
		g.code.Bind(&otherwise)
		g.jump(e.Else, when, target)
		return
	case *syntax.SwitchExpr:
		g.switchExpr(e, ifTrue, ifFalse)
		return
	case *syntax.InstanceOf:
		if e.Pattern != nil {
			g.match(e.Pattern, g.subject(e.X), false, ifFalse)
			if when {
				g.code.Goto(target)
			}
			return
		}
	}
	g.exprAs(e, types.Boolean)
	g.branch(cf.Ifne, when, target)
}

func (g *generator) branch(ifTrue cf.Opcode, when bool, target *bytecode.Label) {
	if !when {
		ifTrue = ifTrue.Negate()
	}
	g.code.Branch(ifTrue, target)
}

// compare pushes the operands of a comparison, and returns the branch that is taken if it holds (JLS 15.20, 15.21).
func (g *generator) compare(e *syntax.Binary) cf.Opcode {
	relation := cf.Opcode(e.Op - syntax.Eq) // the operators are in the order of the opcodes
	if relation <= 1 && types.IsReference(g.info.TypeOf(e.X)) && types.IsReference(g.info.TypeOf(e.Y)) {
		g.expr(e.X)
		if syntax.IsNull(e.Y) {
			return cf.Ifnull + relation
		}
		g.expr(e.Y)
		return cf.IfAcmpeq + relation
	}
	x, y := g.primitiveOf(e.X), g.primitiveOf(e.Y)
	t := types.Promote(x, y)
	if x == types.Boolean || y == types.Boolean {
		t = types.Boolean
	}
	g.exprAs(e.X, t)
	if t == types.Int && g.info.ConstOf(e.Y) == int32(0) {
		return cf.Ifeq + relation
	}
	g.exprAs(e.Y, t)
	// NaN must make the comparison false.
	nanIsGreater := cf.Opcode(boolToInt(e.Op == syntax.Lt || e.Op == syntax.Le))
	switch t {
	case types.Long:
		g.code.Op(cf.Lcmp)
	case types.Float:
		g.code.Op(cf.Fcmpl + nanIsGreater)
	case types.Double:
		g.code.Op(cf.Dcmpl + nanIsGreater)
	default:
		return cf.IfIcmpeq + relation
	}
	return cf.Ifeq + relation
}
