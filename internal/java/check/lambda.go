package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// lambda is a lambda expression (JLS 15.27). Its body is checked once: at once if the parameter types are written,
// and otherwise when the target gives them. The result expressions then wait as operands.
type lambda struct {
	node     *syntax.Lambda
	env      env
	explicit bool
	params   []types.Type
	checked  bool
	results  []operand
	bare     *syntax.Return // a return statement without a value
	valued   bool           // the body is an expression, or has a return statement with a value
}

func (c *checker) newLambda(e *syntax.Lambda) *lambda {
	l := &lambda{node: e, env: c.env, explicit: len(e.Params) == 0 || e.Params[0].Type != nil}
	l.findReturns()
	if l.explicit {
		params := make([]types.Type, len(e.Params))
		for i, param := range e.Params {
			params[i] = c.valueType(param.Type)
		}
		l.checkBody(c, params)
	}
	return l
}

func (l *lambda) findReturns() {
	block, ok := l.node.Body.(*syntax.Block)
	if !ok {
		l.valued = true
		return
	}
	syntax.Inspect(block, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Return:
			if n.Value == nil {
				l.bare = cmp.Or(l.bare, n)
			}
			l.valued = l.valued || n.Value != nil
			return false
		case syntax.Expr, *syntax.ClassDecl, *syntax.VarDecl:
			return false
		}
		return true
	})
}

func (l *lambda) needsParams() bool { return !l.explicit }

func (l *lambda) checkBody(c *checker, params []types.Type) {
	if l.checked {
		return
	}
	defer c.restore(c.env)
	c.env, l.checked, l.params = l.env, true, params
	c.lambda, c.jumps = l, nil
	for i, param := range l.node.Params {
		c.declareVar(param, types.Parameter, params[i])
	}
	if block, ok := l.node.Body.(*syntax.Block); ok {
		c.stmt(block)
	} else {
		l.results = []operand{c.operand(l.node.Body.(syntax.Expr))}
	}
}

// hasShape reports whether the body is void-compatible or value-compatible, as the result demands (JLS 15.27.2).
func (l *lambda) hasShape(c *checker, result types.Type) bool {
	block, ok := l.node.Body.(*syntax.Block)
	switch {
	case !ok:
		return result != types.Void || syntax.IsStatementExpr(l.node.Body.(syntax.Expr))
	case result == types.Void:
		return !l.valued
	}
	return l.bare == nil && (l.valued || !flow.CanComplete(c.info, block))
}

// ground returns the ground target type (JLS 15.27.3).
func (l *lambda) ground(c *checker, target types.Type) types.Type {
	if l.explicit {
		target = c.u.InferFunctional(target, l.params)
	}
	return c.u.Ground(target)
}

// isPertinent reports whether the body has a say in applicability (JLS 15.12.2.2).
func isPertinent(x operand) bool {
	var results []operand
	switch p := x.poly.(type) {
	case *lambda:
		if results = p.results; !p.explicit {
			return false
		}
	case *methodRef:
		return p.exact != nil
	case *choice:
		results = p.results
	}
	return !slices.ContainsFunc(results, func(x operand) bool { return !isPertinent(x) })
}

func (l *lambda) fits(c *checker, target types.Type, _ conversion) bool {
	target = c.u.Instantiate(target)
	if _, variable := target.(*types.InferenceVar); variable || target == types.Invalid {
		return true
	}
	ground := l.ground(c, target)
	m, t := c.u.FunctionType(ground)
	if m == nil || len(t.TypeParams) > 0 || len(t.Params) != len(l.node.Params) || !l.hasShape(c, t.Result) {
		return false
	}
	if !isPertinent(operand{poly: l}) {
		return true
	}
	if !l.paramsMatch(c, t, ground, target) {
		return false
	}
	return t.Result == types.Void || (&choice{results: l.results}).fits(c, t.Result, assignment)
}

func (l *lambda) paramsMatch(c *checker, t types.MethodType, ground, target types.Type) bool {
	return slices.EqualFunc(l.params, t.Params, c.u.IsSame) && c.u.IsSubtype(ground, target)
}

func (l *lambda) commit(c *checker, target types.Type, in context) {
	if c.postponed(l, target, in) {
		return
	}
	ground := l.ground(c, target)
	m, t := c.functionType(l.node, ground, in)
	switch {
	case m == nil:
	case len(t.TypeParams) > 0:
		c.mismatch(l.node, in, "invalid functional descriptor for lambda expression\n    method %s in %s is generic", m, describe(m.Owner))
	case len(t.Params) != len(l.node.Params) || l.explicit && !l.paramsMatch(c, t, ground, target):
		c.mismatch(l.node, in, "incompatible parameter types in lambda expression")
	default:
		l.checkBody(c, t.Map(c.u.Instantiate).Params)
		l.commitResults(c, t.Result, in)
		if slices.ContainsFunc(t.Throws, isFree) {
			c.inferThrown(t.Throws, flow.Thrown(c.u, c.info, l.node.Body))
		}
		c.recordFunction(l.node, &types.Function{Target: ground, Method: m, MethodType: t}, in)
		return
	}
	l.abandon(c)
}

func isFree(t types.Type) bool { return !types.IsProper(t) }

func (l *lambda) commitResults(c *checker, result types.Type, in context) {
	in = context{kind: assignment, inference: in.inference, role: in.role}
	_, isBlock := l.node.Body.(*syntax.Block)
	switch {
	case result != types.Void:
		if l.bare != nil && l.valued {
			c.errorf(l.node, "lambda body is neither value nor void compatible")
		} else if l.bare != nil {
			c.mismatch(l.bare, in, "bad return type in lambda expression\n    missing return value")
		} else if isBlock && flow.CanComplete(c.info, l.node.Body.(*syntax.Block)) {
			c.mismatch(l.node, in, "bad return type in lambda expression\n    missing return value")
		}
		for i := range l.results {
			c.commit(&l.results[i], result, in.within("bad return type in lambda expression"))
		}
	case l.hasShape(c, result):
		for _, x := range l.results {
			c.discardValue(c.settle(x))
		}
	case isBlock:
		c.mismatch(l.results[0].node, in, "bad return type in lambda expression\n    unexpected return value")
		c.discard(l.results...)
	default:
		c.mismatch(l.node.Body, in, "lambda body is not compatible with a void functional interface\n"+
			"    (consider using a block lambda body, or use a statement expression instead)")
		c.discard(l.results...)
	}
}

// abandon checks the body for errors of its own when there is no target.
func (l *lambda) abandon(c *checker) {
	l.checkBody(c, slices.Repeat([]types.Type{types.Invalid}, len(l.node.Params)))
	c.discard(l.results...)
	c.record(l.node, types.Invalid, nil)
}

func (l *lambda) settle(c *checker) types.Type {
	c.errorf(l.node, "lambda expression not expected here")
	l.abandon(c)
	return types.Invalid
}

// functionType is FunctionType with an error for a target that is not a functional interface.
func (c *checker) functionType(at syntax.Node, target types.Type, in context) (*types.Method, types.MethodType) {
	m, t := c.u.FunctionType(target)
	if m == nil && !types.IsErroneous(target) {
		c.mismatch(at, in, "%s is not a functional interface", types.Erasure(target))
	}
	return m, t
}

// inferThrown bounds the variables of a function type's throws clause by the exceptions that the function throws
// and the rest of the clause does not cover (JLS 18.2.5).
func (c *checker) inferThrown(clause, thrown []types.Type) {
	proper := slices.DeleteFunc(slices.Clone(clause), isFree)
	for _, t := range clause {
		v, ok := t.(*types.InferenceVar)
		if !ok || v.Inst != nil {
			continue
		}
		v.Throws = true
		for _, exception := range thrown {
			if isFree(exception) || !c.u.IsChecked(exception) || c.u.Covers(proper, exception) {
				continue
			}
			if mark := c.solver.Mark(); !c.u.IsSubtype(exception, v) {
				c.solver.Undo(mark) // flow analysis reports it
			}
		}
	}
}

func (c *checker) recordFunction(e syntax.Expr, f *types.Function, in context) {
	c.attach(e, f)
	c.whenSolved(in.inference, func() {
		f.Target, f.MethodType = c.record(e, c.u.Instantiate(f.Target), nil), f.Map(c.u.Instantiate)
	})
}
