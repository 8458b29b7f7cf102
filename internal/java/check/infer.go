package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// inference is the invocation type inference (JLS 18.5.2) of one generic call, and of those nested in it whose
// results mention its variables.
type inference struct {
	at      syntax.Node
	in      context    // of the call, once it is known
	target  types.Type // likewise; nil if the call has none
	diamond *types.Class
	own     int // how many of the variables are the call's own
	vars    []*types.InferenceVar
	stuck   []stuck  // arguments that wait for some variables
	finish  []func() // what to record once all variables are resolved
	failed  bool     // an error has been reported
	raw     bool     // it has ended, and an unchecked conversion may have helped it
	outer   *inference
}

func (n *inference) root() *inference {
	for n != nil && n.outer != nil {
		n = n.outer
	}
	return n
}

// absorb makes a nested call's inference a part of this one.
func (n *inference) absorb(inner *inference) {
	n.vars, n.stuck, n.finish = append(n.vars, inner.vars...), append(n.stuck, inner.stuck...), append(n.finish, inner.finish...)
	n.failed, inner.outer = n.failed || inner.failed, n
}

// whenSolved runs record once the inference has ended, or now if there is none.
func (c *checker) whenSolved(n *inference, record func()) {
	if n = n.root(); n == nil {
		record()
	} else {
		n.finish = append(n.finish, record)
	}
}

// solve checks the stuck arguments, resolves every variable and records the results.
func (c *checker) solve(inv *invocation) {
	n := inv.inference
	for len(n.stuck) > 0 {
		i, input := c.nextStuck(n)
		if len(input) > 0 {
			if !c.solver.ResolveStep(input[0]) {
				c.giveUp(inv, input[0])
			}
			continue
		}
		next := n.stuck[i]
		n.stuck = slices.Delete(n.stuck, i, i+1)
		next.poly.commit(c, c.u.Instantiate(next.target), next.in)
	}
	for _, v := range n.vars {
		if !c.solver.Resolve(v) {
			c.giveUp(inv, v)
		}
	}
	n.raw = slices.ContainsFunc(n.vars, func(v *types.InferenceVar) bool { return v.Unchecked })
	for _, record := range n.finish {
		record()
	}
}

// giveUp reports that a variable cannot be resolved, and makes it and what it depends on erroneous.
func (c *checker) giveUp(inv *invocation, v *types.InferenceVar) {
	c.errorBounds(inv.inference)
	for _, v := range types.Dependencies(v) {
		v.Inst = types.Invalid
	}
}

func (c *checker) errorBounds(n *inference) {
	if conflict := c.solver.Conflict; conflict != nil {
		format, args := conflict.Explain()
		c.fail(n, format, args...)
	} else {
		c.fail(n, "cannot infer type-variable(s) %s", parameters(n.vars))
	}
}

func parameters(vars []*types.InferenceVar) []types.Type {
	params := make([]types.Type, len(vars))
	for i, v := range vars {
		params[i] = v.Param
	}
	return params
}

// fail reports the first failure of an inference, as a mismatch of its call.
func (c *checker) fail(n *inference, format string, args ...any) {
	if n.failed {
		return
	}
	if n.failed = true; n.diamond != nil {
		format, args = "cannot infer type arguments for %s<>\n    reason: "+format, append([]any{n.diamond}, args...)
	}
	c.mismatch(n.at, n.in, format, args...)
}

// apply gives the arguments to the chosen method, and returns the call as an operand (JLS 15.12.2.6).
func (c *checker) apply(inv *invocation) operand {
	t, subst := c.signature(inv, inv.method)
	inv.env = c.env
	if len(t.TypeParams) > 0 {
		var vars []types.Type
		vars, subst = c.solver.Fresh(t.TypeParams, subst)
		inv.inference = &inference{at: cmp.Or[syntax.Node](inv.node, inv.at), vars: make([]*types.InferenceVar, len(vars)), own: len(vars)}
		if inv.diamond {
			inv.inference.diamond = types.ClassOf(inv.site)
		}
		for i, v := range vars {
			inv.inference.vars[i] = v.(*types.InferenceVar)
			param := t.TypeParams[i]
			inv.inference.vars[i].Throws = slices.Contains(t.Throws, types.Type(param)) && slices.Contains(inv.method.TypeParams, param)
		}
	}
	if isArrayClone(inv.site, inv.method) {
		t.Throws = nil
	}
	declared := t
	if t.TypeParams = nil; len(subst.From) > 0 {
		t = t.Map(subst.Apply)
	}
	inv.call = &types.Call{Method: inv.method, Site: inv.site, MethodType: t, Varargs: inv.varargs}
	c.passArguments(inv, t.Params)
	inv.result = c.resultOf(inv, t.Result)
	if inv.inference != nil {
		if slices.ContainsFunc(inv.args, isErroneous) {
			inv.inference.failed, inv.result = true, types.Invalid
		} else if !inv.unchecked && types.MentionsAny(declared.Result, declared.TypeParams) {
			inv.declared, inv.result = inv.result, c.u.Capture(inv.result)
			return operand{node: inv.node, poly: inv}
		}
		c.solve(inv)
	}
	if inv.unchecked {
		inv.call.Throws = inv.call.Erased().Throws
		if !inv.method.IsConstructor() || inv.diamond {
			inv.result = types.Erasure(inv.result)
		}
	}
	return operand{node: inv.node, typ: c.conclude(inv)}
}

// passArguments gives the standalone ones first, so that their bounds are there when a nested call has to be resolved
// early.
func (c *checker) passArguments(inv *invocation, params []types.Type) {
	in := context{kind: loose, inference: inv.inference}
	for i := range inv.args {
		if x, param := &inv.args[i], paramAt(params, i, inv.varargs); x.poly == nil {
			if inv.trial {
				inv.unchecked = inv.unchecked || c.u.IsUnchecked(x.typ, param) && !types.IsReifiable(param)
			} else if c.lintConversion(x.node, x.typ, param) {
				inv.unchecked = true
			}
			if inv.inference != nil || !types.IsProper(x.typ) {
				c.commit(x, param, in)
			} else {
				c.checkErasureCast(x, param)
			}
		}
	}
	for i := range inv.args {
		if x := &inv.args[i]; x.poly != nil {
			if in.verdict == nil {
				in.verdict = &verdict{}
			}
			c.commit(x, paramAt(params, i, inv.varargs), in)
		}
	}
}

// resultOf adjusts the result for constructors, getClass (JLS 4.3.2) and the clone of an array (JLS 10.7).
func (c *checker) resultOf(inv *invocation, result types.Type) types.Type {
	switch m := inv.method; {
	case m.IsConstructor() && !inv.diamond, isArrayClone(inv.site, m):
		return inv.site
	case m.Name == "getClass" && len(m.Params) == 0:
		return c.classOf(&types.Wildcard{Bound: types.Erasure(inv.site)})
	}
	return result
}

// conclude records the call once its variables are resolved, and returns its type.
func (c *checker) conclude(inv *invocation) types.Type {
	result := inv.result
	if inv.inference != nil {
		inv.call.MethodType, result = inv.call.Map(c.u.Instantiate), c.u.Instantiate(result)
	}
	if !inv.trial {
		c.checkUse(inv)
		if n := inv.inference.root(); n != nil && n.raw && !n.failed {
			c.recheck(inv, result)
		}
	}
	if inv.diamond {
		inv.call.Site, inv.call.Result = result, types.Void
	}
	if inv.then != nil {
		result = inv.then(result)
	}
	result = c.u.Capture(result)
	if inv.node != nil {
		c.record(inv.node, result, nil)
	}
	return result
}

// recheck compares a call with its arguments and its target again, as javac does once they are proper. Bounds may agree
// by an unchecked conversion, but the type arguments that they came from may not.
func (c *checker) recheck(inv *invocation, result types.Type) {
	in := context{verdict: &verdict{}}
	for i, x := range inv.args {
		param := paramAt(inv.call.Params, i, inv.varargs)
		if _, ok := x.poly.(function); ok && c.isIllFormed(param) {
			c.mismatch(x.node, in, noDescriptor, param)
		} else if x.poly == nil && !c.converts(c.u.Instantiate(x.typ), nil, param, loose) {
			c.inconvertible(x.node, in, x.typ, param)
		}
	}
	if n := inv.inference; n.target != nil && !in.verdict.given {
		if target := c.u.Instantiate(n.target); !c.converts(c.u.Capture(result), nil, target, n.in.kind) {
			c.inconvertible(n.at, n.in, result, target)
		}
	}
}

// checkUse checks what depends on the place of a call whose types are known.
func (c *checker) checkUse(inv *invocation) {
	defer c.restore(c.env)
	if c.env = inv.env; inv.varargs {
		c.checkVarargsAccess(inv)
	}
	c.lintCall(inv)
}

// fits bounds the result by the target (JLS 18.5.2.1).
func (inv *invocation) fits(c *checker, target types.Type, kind conversion) bool {
	result := inv.result
	if v, ok := result.(*types.InferenceVar); ok {
		if kind == strict && types.IsPrimitive(target) {
			return false
		}
		if v.Inst == nil && v.NeedsEagerResolution(target) && !c.solver.Resolve(v) {
			return false
		}
		if v.Inst != nil {
			result = c.u.Capture(v.Inst)
		}
	}
	return c.converts(result, nil, target, kind)
}

func (inv *invocation) commit(c *checker, target types.Type, in context) {
	mark := c.solver.Mark()
	inv.inference.in, inv.inference.target = in, target
	if c.solver.Conflict = nil; !inv.fits(c, target, in.kind) {
		c.solver.Undo(mark)
		inv.reportResult(c, target, in)
	}
	if in.inference == nil || types.IsProper(target) {
		c.lintConversion(inv.inference.at, inv.settle(c), c.u.Instantiate(target))
		return
	}
	outer := in.inference.root()
	outer.absorb(inv.inference)
	c.whenSolved(outer, func() { c.conclude(inv) })
}

func (inv *invocation) reportResult(c *checker, target types.Type, in context) {
	switch n, conflict := inv.inference, c.solver.Conflict; {
	case conflict == nil:
		c.fail(n, "no instance(s) of type variable(s) %s exist so that %s conforms to %s",
			parameters(n.vars[:n.own]), inv.declared, target)
	case in.inference != nil && !types.IsProper(target):
		c.errorBounds(in.inference.root())
		n.failed = true
	default:
		c.errorBounds(n)
	}
}

func (inv *invocation) settle(c *checker) types.Type {
	c.solve(inv)
	return c.conclude(inv)
}
