package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

	call      *types.Call
	result    types.Type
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
			return c.mostSpecific(inv, applicable)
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
	case len(concrete) > 0:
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
	s, t := c.u.MethodTypeIn(site, a), c.u.MethodTypeIn(site, b)
	return types.IsSubsignature(s, t) || types.IsSubsignature(t, s)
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

// describeArgs spells the arguments for a diagnostic.
func (c *checker) describeArgs(args []operand) string {
	names := make([]string, len(args))
	for i, x := range args {
		if call, ok := x.poly.(*invocation); ok {
			x = c.settle(operand{node: x.node, poly: call})
			args[i] = x
		}
		if x.poly == nil {
			names[i] = x.typ.String()
			continue
		}
		// javac shortens source text to this many characters from each end.
		const head, tail = 10, 5
		text := strings.Join(strings.Fields(c.File.Source.Text[x.node.Head().Start:x.node.Head().End]), " ")
		if params, body, ok := strings.Cut(text, "->"); ok {
			text = strings.ReplaceAll(strings.TrimSpace(params), ", ", ",") + "->" + strings.TrimSpace(body)
		}
		if len(text) >= 2*head {
			text = strings.ToValidUTF8(text[:head]+"[...]"+text[len(text)-tail:], "")
		}
		names[i] = text
	}
	return strings.Join(names, ",")
}

// reportFailure explains why no method was chosen, and finishes the arguments.
func (c *checker) reportFailure(inv *invocation, why failure, candidates []*types.Method, location string) {
	defer func() { c.discard(inv.args...) }()
	if slices.ContainsFunc(inv.args, isErroneous) {
		return
	}
	kind, name := "method", inv.name
	if name == syntax.ConstructorName {
		kind, name = "constructor", types.ClassOf(inv.site).Simple
	}
	switch why {
	case notFound:
		symbol := kind + " " + name + "(" + c.describeArgs(inv.args) + ")"
		c.errorNotFound(inv.at, symbol, location, c.hintMember(inv.receiver, name, true))
	case inaccessible:
		c.errorAccess(inv.at, inv.method, inv.method.Flags, inv.method.Owner)
	case ambiguous:
		c.errorf(inv.at, "reference to %s is ambiguous", name)
	default:
		c.reportInapplicable(inv, candidates, kind, name)
	}
}

// reportInapplicable blames an argument, as javac does, if only one candidate has the right number of parameters.
func (c *checker) reportInapplicable(inv *invocation, candidates []*types.Method, kind, name string) {
	takes := func(m *types.Method) bool { return hasArity(m, len(inv.args), m.Flags.Has(types.Varargs)) }
	plausible := slices.DeleteFunc(slices.Clone(candidates), func(m *types.Method) bool {
		return !takes(m) && len(m.TypeParams) == 0 && !inv.diamond || len(candidates) > 1 && !c.canInvoke(inv, m)
	})
	if len(plausible) == 1 && takes(plausible[0]) && c.blameArgument(inv, plausible[0]) {
		return
	}
	if len(plausible) == 1 {
		candidates = plausible
	}
	found := cmp.Or(c.describeArgs(inv.args), "no arguments")
	switch m := candidates[0]; {
	case inv.diamond:
		c.errorf(inv.at, "cannot infer type arguments for %s<>", types.ClassOf(inv.site))
	case len(candidates) == 1:
		reason := "actual and formal argument lists differ in length"
		if takes(m) {
			reason = "the arguments do not fit the parameters"
		}
		var owner any = m.Owner.This
		if m.IsConstructor() {
			owner = inv.site
		}
		c.errorf(inv.at, "%s %s in %s %s cannot be applied to given types;\n  required: %s\n  found:    %s\n  reason: %s",
			kind, name, classKind(m.Owner), owner, cmp.Or(types.Sprintf("%s", m.Params), "no arguments"), found, reason)
	default:
		var details strings.Builder
		for _, m := range candidates {
			fmt.Fprintf(&details, "\n    %s %s.%s is not applicable", kind, m.Owner, m)
		}
		c.errorf(inv.at, "no suitable %s found for %s(%s)%s", kind, name, found, details.String())
	}
}

// blameArgument reports the first argument that does not fit, unless the fault is in a trailing argument of variable
// arity or in a parameter whose type is being inferred.
func (c *checker) blameArgument(inv *invocation, m *types.Method) bool {
	t, subst := c.signature(inv, m)
	if inv.diamond {
		return false
	}
	if len(t.TypeParams) > 0 {
		_, subst = c.solver.Fresh(t.TypeParams, subst)
	}
	for i := range inv.args {
		if m.Flags.Has(types.Varargs) && i == len(t.Params)-1 {
			break
		}
		param, mark := subst.Apply(t.Params[i]), c.solver.Mark()
		fits := c.fits(&inv.args[i], param, loose)
		if c.solver.Undo(mark); fits {
			continue
		}
		if !types.IsProper(param) {
			break
		}
		c.commit(&inv.args[i], param, context{kind: loose})
		inv.args[i] = operand{typ: types.Invalid}
		return true
	}
	return false
}
