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

// fallsOff reports whether a block that has not been checked is sure to complete normally. The condition of a loop
// could be a constant.
func (l *lambda) fallsOff(c *checker) bool {
	loops := false
	syntax.Inspect(l.node.Body, func(n syntax.Node) bool {
		_, each := n.(*syntax.ForEach)
		_, expr := n.(syntax.Expr)
		loops = loops || isLoop(n) && !each
		return !expr
	})
	return !loops && flow.CanComplete(c.info, l.node.Body.(*syntax.Block))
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

// ground returns the ground target type (JLS 15.27.3), or nil if the written parameter types leave none.
func (l *lambda) ground(c *checker, target types.Type) types.Type {
	ground := target
	if l.explicit {
		ground = c.u.InferFunctional(target, l.params)
	}
	if ground = c.u.Ground(ground); ground != target && c.isIllFormed(ground) {
		return nil
	}
	return ground
}

func (l *lambda) blameShape(c *checker, target types.Type, call syntax.Node, in context) {
	m, t := c.functionType(call, l.checkedGround(c, target, in), in)
	switch {
	case m == nil:
		return
	case len(t.TypeParams) > 0 || len(t.Params) != len(l.node.Params):
		l.checkSignature(c, m, t, in)
		return
	case t.Result == types.Void && l.isBlock():
		c.mismatch(l.node, in, "unexpected return value")
	default:
		c.mismatch(l.node, in, badReturn+"\n    missing return value of type %s", t.Result)
	}
	// With the parameters' types known, the body can show errors of its own.
	if !slices.ContainsFunc(t.Params, isFree) {
		if l.checkBody(c, t.Params); !l.isBlock() {
			l.commitResults(c, t.Result, context{})
			l.results = nil
		}
	}
}

const (
	badReturn    = "bad return type in lambda expression"
	noDescriptor = "cannot infer functional interface descriptor for %s"
)

func (l *lambda) isBlock() bool {
	_, ok := l.node.Body.(*syntax.Block)
	return ok
}

// checkSignature reports why the lambda's parameters are not those of a function type.
func (l *lambda) checkSignature(c *checker, m *types.Method, t types.MethodType, in context) {
	if len(t.TypeParams) > 0 {
		c.mismatch(l.node, in, "invalid functional descriptor for lambda expression\n    method %s in %s is generic", m, describe(m.Owner))
	} else {
		c.mismatch(l.node, in, "incompatible parameter types in lambda expression")
	}
}

func (l *lambda) checkedGround(c *checker, target types.Type, in context) types.Type {
	if ground := l.ground(c, target); ground != nil {
		return ground
	}
	if !l.explicit {
		target = c.u.Ground(target)
	}
	c.mismatch(l.node, in, noDescriptor, target)
	return types.Invalid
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
	if m == nil || len(t.TypeParams) > 0 || len(t.Params) != len(l.node.Params) {
		return false
	}
	if !l.explicit && t.Result != types.Void && l.valued && l.isBlock() && (l.bare != nil || l.fallsOff(c)) {
		c.errorf(l.node.Body, "lambda body is neither value nor void compatible")
		return false
	}
	if !l.hasShape(c, t.Result) {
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
	ground := l.checkedGround(c, target, in)
	m, t := c.functionType(l.node, ground, in)
	switch {
	case m == nil:
	case len(t.TypeParams) > 0 || len(t.Params) != len(l.node.Params) || l.explicit && !l.paramsMatch(c, t, ground, target):
		l.checkSignature(c, m, t, in)
	default:
		l.checkBody(c, t.Map(c.u.Instantiate).Params)
		l.commitResults(c, t.Result, in)
		if slices.ContainsFunc(t.Throws, isFree) {
			c.inferThrown(t.Throws, flow.Thrown(c.u, c.info, l.node.Body))
		}
		c.recordFunction(l.node, l.env, &types.Function{Target: ground, Method: m, MethodType: t}, in)
		return
	}
	l.abandon(c)
}

func isFree(t types.Type) bool { return !types.IsProper(t) }

func (l *lambda) commitResults(c *checker, result types.Type, in context) {
	in.kind = assignment
	if result != types.Void {
		in = in.within(badReturn)
		for i := range l.results {
			c.commit(&l.results[i], result, in)
		}
		if l.bare != nil {
			c.mismatch(l.bare, in, "missing return value of type %s", result)
		} else if l.isBlock() && flow.CanComplete(c.info, l.node.Body.(*syntax.Block)) {
			c.mismatch(l.node, in, "missing return value of type %s", result)
		}
		return
	}
	for _, x := range l.results {
		switch _, call := x.poly.(*invocation); {
		case l.hasShape(c, result):
			c.discardValue(c.settle(x))
			continue
		case isErroneous(x):
		case l.isBlock() || x.poly != nil && !call || isConditional(x.node):
			c.mismatch(x.node, in.within(badReturn), "unexpected return value")
		default:
			c.mismatch(x.node, in, "lambda body is not compatible with a void functional interface\n"+
				"    (consider using a block lambda body, or use a statement expression instead)")
		}
		c.discard(x)
	}
}

func isConditional(n syntax.Node) bool {
	_, ok := n.(*syntax.Conditional)
	return ok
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
	if m != nil || types.IsErroneous(target) {
		return m, t
	}
	var name any = types.Erasure(target)
	switch target := target.(type) {
	case *types.Array:
		name = "Array"
	case *types.TypeVar, *types.Intersection:
		name = target
	case *types.ClassType:
		if k := target.Class(); k.Flags&(types.Interface|types.IsAnnotation|types.Sealed) == types.Interface {
			if all := c.u.AbstractMethods(k); len(all) > 1 && !slices.ContainsFunc(all, func(m *types.Method) bool {
				return m.Name != all[0].Name || !c.overrideEquivalent(k.This, m, all[0])
			}) {
				c.mismatch(at, in, "incompatible function descriptors found in %s", describe(k))
				return nil, t
			}
		}
	}
	c.mismatch(at, in, "%s is not a functional interface", name)
	return nil, t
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

func (c *checker) recordFunction(e syntax.Expr, place env, f *types.Function, in context) {
	c.attach(e, f)
	c.whenSolved(in.inference, func() {
		f.Target, f.MethodType = c.record(e, c.u.Instantiate(f.Target), nil), f.Map(c.u.Instantiate)
		defer c.restore(c.env)
		c.env = place
		for _, t := range slices.Concat(f.Params, f.Throws, []types.Type{f.Result, f.Target}) {
			c.checkTypeAccess(e, t)
		}
		// The function's class inherits Object's protected methods, which cannot implement defaults.
		for _, name := range [...]string{"clone", "finalize"} {
			if m := f.Method.Owner.Accessor(name); m != nil && m.Flags.Has(types.Default) {
				c.errorf(e, "%s in Object cannot implement %[1]s in %s\n  attempting to assign weaker access privileges; was public", m, m.Owner)
			}
		}
	})
}
