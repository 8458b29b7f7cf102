package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// invocation is a call of a method or constructor on its way through JLS 15.12.2. If its result depends on the
// target type, it then waits as a poly expression.
type invocation struct {
	at       syntax.Node // where errors go
	node     syntax.Expr // whose type is recorded; nil if there is none
	name     string
	site     types.Type
	receiver types.Type // by which protected access is judged; nil if it is always allowed
	typeArgs []types.Type
	args     []operand
	diamond  bool // site is the class's own type, and its arguments are to be inferred

	// What overload resolution chose.
	method  *types.Method
	varargs bool
	throws  []types.Type // if merged is set, what several abstract methods have in common
	merged  bool

	env       env
	call      *types.Call
	result    types.Type
	declared  types.Type // the result before capture, for diagnostics
	unchecked bool       // an argument needs an unchecked conversion
	trial     bool       // it is made only to find its type
	inference *inference
	then      func(result types.Type) types.Type // finishes an instance creation
}

// failure says why overload resolution chose no method.
type failure uint8

const (
	resolved failure = iota
	notFound
	inapplicable
	inaccessible // the invocation's method is the one that would have applied
	ambiguous
)

// phase is one of the three searches of JLS 15.12.2.
type phase struct {
	kind    conversion
	varargs bool
}

// choose finds the most specific applicable method.
func (c *checker) choose(inv *invocation, candidates []*types.Method) failure {
	if len(candidates) == 0 {
		return notFound
	}
	var store [8]*types.Method
	var hidden *types.Method
	for _, p := range [...]phase{{strict, false}, {loose, false}, {loose, true}} {
		applicable := store[:0]
		for _, m := range candidates {
			if !hasArity(m, len(inv.args), p.varargs) || !c.isApplicable(inv, m, p) {
				continue
			}
			if c.canInvoke(inv, m) {
				applicable = append(applicable, m)
			} else {
				hidden = m
			}
		}
		if len(applicable) > 0 {
			inv.varargs = p.varargs
			if c.mostSpecific(inv, applicable) == resolved {
				return resolved
			}
			if rest := slices.DeleteFunc(applicable, func(m *types.Method) bool { return !c.solvable(inv, m) }); len(rest) > 0 {
				return c.mostSpecific(inv, rest)
			}
			return ambiguous
		}
	}
	if inv.method = hidden; hidden != nil {
		return inaccessible
	}
	return inapplicable
}

func hasArity(m *types.Method, n int, varargs bool) bool {
	if varargs {
		return m.Flags.Has(types.Varargs) && n >= len(m.Params)-1
	}
	return n == len(m.Params)
}

func (c *checker) canInvoke(inv *invocation, m *types.Method) bool {
	if m.IsConstructor() && m.Flags.Has(types.Protected) {
		return inv.receiver == nil || m.Owner.Package == c.pkg // JLS 6.6.2.2
	}
	return c.canAccess(m.Flags, m.Owner, inv.receiver) || isArrayClone(inv.site, m)
}

func isArrayClone(site types.Type, m *types.Method) bool {
	_, array := site.(*types.Array)
	return array && m.Name == "clone"
}

// signature returns m's declared type and what the site does to it. The type's parameters are those still to infer;
// with a diamond, the class's are among them (JLS 15.9.3).
func (c *checker) signature(inv *invocation, m *types.Method) (t types.MethodType, subst types.Subst) {
	t = m.MethodType
	if inv.merged {
		t.Throws = inv.throws
	}
	if !m.Flags.Has(types.Static) {
		var raw bool
		if subst, raw = c.u.MemberSubst(inv.site, m.Owner); raw {
			return t.Erased(), subst
		}
	}
	if inv.typeArgs != nil && len(inv.typeArgs) == len(t.TypeParams) {
		subst, t.TypeParams = subst.With(t.TypeParams, inv.typeArgs), nil
	}
	if inv.diamond {
		k := types.ClassOf(inv.site)
		t.TypeParams, t.Result = slices.Concat(k.TypeParams, t.TypeParams), k.This
	}
	return t, subst
}

// paramAt returns the type of the parameter that argument i goes to.
func paramAt(params []types.Type, i int, varargs bool) types.Type {
	if last := len(params) - 1; varargs && i >= last {
		return params[last].(*types.Array).Elem
	}
	return params[i]
}

// isApplicable follows JLS 15.12.2.2 to 15.12.2.4 and 18.5.1.
func (c *checker) isApplicable(inv *invocation, m *types.Method, p phase) bool {
	t, subst := c.signature(inv, m)
	defer c.solver.Undo(c.solver.Mark())
	if inv.typeArgs != nil && len(m.TypeParams) > 0 && !c.typeArgsFit(inv, m, subst) {
		return false
	}
	if len(t.TypeParams) > 0 {
		_, subst = c.solver.Fresh(t.TypeParams, subst)
	}
	for i := range inv.args {
		if !c.fits(&inv.args[i], subst.Apply(paramAt(t.Params, i, p.varargs)), p.kind) {
			return false
		}
	}
	return true
}

func (c *checker) typeArgsFit(inv *invocation, m *types.Method, subst types.Subst) bool {
	erased := len(subst.From) == 0 && len(inv.typeArgs) == len(m.TypeParams)
	return erased || slices.EqualFunc(inv.typeArgs, m.TypeParams, func(arg types.Type, param *types.TypeVar) bool {
		return c.u.IsStrict(arg, subst.Apply(param.Bound))
	})
}

// mostSpecific follows JLS 15.12.2.5.
func (c *checker) mostSpecific(inv *invocation, applicable []*types.Method) failure {
	if inv.method = applicable[0]; len(applicable) == 1 {
		return resolved
	}
	var best []*types.Method
	for _, m := range applicable {
		if !slices.ContainsFunc(applicable, func(other *types.Method) bool { return other != m && !c.isMoreSpecific(inv, m, other) }) {
			best = append(best, m)
		}
	}
	if len(best) == 0 {
		return ambiguous
	}
	inv.method = best[0]
	concrete := slices.DeleteFunc(slices.Clone(best), func(m *types.Method) bool { return m.Flags.Has(types.Abstract | types.Default) })
	switch {
	case len(best) == 1:
	case len(concrete) == 1 && !slices.ContainsFunc(best, func(m *types.Method) bool { return !c.overrideEquivalent(inv.site, m, concrete[0]) }):
		inv.method = concrete[0]
	case len(concrete) > 0 || best[0].Owner == best[1].Owner:
		return ambiguous
	default:
		m, t := c.u.MergeAbstract(inv.site, best)
		if m == nil {
			return ambiguous
		}
		inv.method, inv.throws, inv.merged = m, t.Throws, len(m.TypeParams) == 0
	}
	return resolved
}

func (c *checker) overrideEquivalent(site types.Type, a, b *types.Method) bool {
	return overrideEquivalent(c.u.MethodTypeIn(site, a), c.u.MethodTypeIn(site, b))
}

func overrideEquivalent(s, t types.MethodType) bool {
	return types.IsSubsignature(s, t) || types.IsSubsignature(t, s)
}

// solvable reports whether the generic calls among the arguments can be inferred to the end for a method's
// parameters. javac asks that of every candidate; it matters only where the call would be ambiguous.
func (c *checker) solvable(inv *invocation, m *types.Method) bool {
	t, subst := c.signature(inv, m)
	defer c.solver.Undo(c.solver.Mark())
	for i := range inv.args {
		if call, ok := inv.args[i].poly.(*invocation); ok && len(t.TypeParams) == 0 && len(call.inference.stuck) == 0 {
			call.fits(c, subst.Apply(paramAt(t.Params, i, inv.varargs)), loose)
			if slices.ContainsFunc(call.inference.vars, func(v *types.InferenceVar) bool { return !c.solver.Resolve(v) }) {
				return false
			}
		}
	}
	return true
}

// isMoreSpecific follows JLS 15.12.2.5 and 18.5.4.
func (c *checker) isMoreSpecific(inv *invocation, m1, m2 *types.Method) bool {
	defer c.solver.Undo(c.solver.Mark())
	plain := *inv
	plain.typeArgs = nil
	t1, subst1 := c.signature(&plain, m1)
	t2, subst2 := c.signature(&plain, m2)
	t1 = subst1.ApplyMethod(t1)
	if len(t2.TypeParams) > 0 {
		_, subst2 = c.solver.Fresh(t2.TypeParams, subst2)
	}
	for i := range max(len(inv.args), len(t1.Params), len(t2.Params)) {
		var arg poly
		if i < len(inv.args) {
			arg = inv.args[i].poly
		}
		if !c.isBetterFor(arg, paramAt(t1.Params, i, inv.varargs), subst2.Apply(paramAt(t2.Params, i, inv.varargs))) {
			return false
		}
	}
	return true
}

// isBetterFor reports whether type s is more specific than t for an argument, which is nil unless it is poly.
func (c *checker) isBetterFor(arg poly, s, t types.Type) bool {
	var results []operand
	switch arg := arg.(type) {
	case *choice:
		return !slices.ContainsFunc(arg.results, func(x operand) bool { return !c.isBetterFor(x.poly, s, t) })
	case *lambda:
		if !isPertinent(operand{poly: arg}) {
			return c.u.IsSubtype(s, t)
		}
		results = arg.results
	case *methodRef:
		if arg.exact == nil {
			return c.u.IsSubtype(s, t)
		}
		results = []operand{{typ: arg.exact.Result}}
	default:
		return c.u.IsSubtype(s, t)
	}
	m1, f1 := c.u.FunctionType(c.u.Ground(s))
	m2, f2 := c.u.FunctionType(c.u.Ground(t))
	if k1, k2 := types.ClassOf(s), types.ClassOf(t); m1 == nil || m2 == nil || k1 == nil || k2 == nil || k1.IsSubclass(k2) || k2.IsSubclass(k1) {
		return c.u.IsSubtype(s, t)
	}
	switch f2 = f2.Adapt(f1); {
	case !slices.EqualFunc(f1.Params, f2.Params, c.u.IsSame):
		return false
	case f1.Result == types.Void || f2.Result == types.Void:
		return f2.Result == types.Void
	case len(results) == 0:
		return c.u.IsSubtype(f1.Result, f2.Result)
	}
	return !slices.ContainsFunc(results, func(x operand) bool {
		if primitive := types.IsPrimitive(f1.Result); primitive != types.IsPrimitive(f2.Result) {
			return primitive != types.IsPrimitive(x.typ)
		}
		return !c.isBetterFor(x.poly, f1.Result, f2.Result)
	})
}
