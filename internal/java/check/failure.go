package check

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// This file explains why overload resolution chose no method, in the words that javac picks.

// describeArgs returns what stands for the arguments in a diagnostic: their types, or their text.
func (c *checker) describeArgs(args []operand) []any {
	described := make([]any, len(args))
	for i, x := range args {
		if call, ok := x.poly.(*invocation); ok {
			x = c.settle(operand{node: x.node, poly: call})
			args[i] = x
		}
		if described[i] = x.typ; x.poly != nil {
			described[i] = c.abbreviate(x.node)
		}
	}
	return described
}

func (c *checker) abbreviate(n syntax.Node) string {
	const head, tail = 10, 5
	text := strings.Join(strings.Fields(c.File.Source.Text[n.Head().Start:n.Head().End]), " ")
	if _, isLambda := n.(*syntax.Lambda); isLambda {
		params, body, _ := strings.Cut(text, "->")
		text = "(" + strings.ReplaceAll(strings.Trim(params, "() "), ", ", ",") + ")->" + strings.TrimSpace(body)
	}
	if len(text) >= 2*head {
		text = strings.ToValidUTF8(text[:head]+"[...]"+text[len(text)-tail:], "")
	}
	return text
}

func orNoArguments[T any](list []T) any {
	if len(list) == 0 {
		return "no arguments"
	}
	return list
}

// reportFailure explains why no method was chosen, and finishes the arguments.
func (c *checker) reportFailure(inv *invocation, why failure, candidates []*types.Method, location string) {
	defer func() { c.discard(inv.args...) }()
	if slices.ContainsFunc(inv.args, isErroneous) || slices.ContainsFunc(candidates, hasClashed) {
		return
	}
	switch why {
	case notFound:
		symbol := types.Sprintf("method %s(%s)", inv.name, c.describeArgs(inv.args))
		c.errorNotFound(inv.at, symbol, location, c.hintMember(inv.receiver, inv.name, true))
	case inaccessible:
		m := *inv.method
		if inv.diamond {
			m.TypeParams = slices.Concat(m.Owner.TypeParams, m.TypeParams)
		}
		if m.IsConstructor() || c.checkSiteAccess(inv.at, inv.receiver, m.Owner, &m) {
			c.errorAccess(inv.at, &m, m.Flags, m.Owner)
		}
	case ambiguous:
		c.errorf(inv.at, "reference to %s is ambiguous", calledName(inv))
		c.recoverLambdas(inv, inv.method)
	default:
		c.reportInapplicable(inv, candidates)
	}
}

// hasClashed reports whether a method has been set aside because it has the erasure of m.
func hasClashed(m *types.Method) bool {
	return slices.ContainsFunc(m.Owner.MethodsNamed(m.Name), func(other *types.Method) bool {
		return other.Flags.Has(types.Synthetic) && types.SameErasure(m.Params, other.Params) && !types.SameSignature(m.MethodType, other.MethodType)
	})
}

func calledName(inv *invocation) string {
	if inv.name == syntax.ConstructorName {
		return types.ClassOf(inv.site).Simple
	}
	return inv.name
}

// recoverLambdas checks the lambdas among the arguments as if a method had been chosen, for errors of their own.
func (c *checker) recoverLambdas(inv *invocation, m *types.Method) {
	t, subst := c.signature(inv, m)
	for i, x := range inv.args {
		if l, ok := x.poly.(*lambda); ok && !l.checked && len(t.TypeParams) == 0 && i < len(t.Params) && l.fits(c, subst.Apply(t.Params[i]), loose) {
			l.commit(c, subst.Apply(t.Params[i]), context{})
			inv.args[i] = operand{typ: types.Invalid}
		}
	}
}

// misfit is why a candidate is not applicable: the first argument that does not fit its parameter, if one does not.
type misfit struct {
	method *types.Method
	arity  bool
	arg    int
	param  types.Type // with inference variables that have no bounds from other arguments
}

func (c *checker) findMisfit(inv *invocation, m *types.Method) misfit {
	fixed := len(m.Params)
	if m.Flags.Has(types.Varargs) {
		fixed--
	} else if fixed != len(inv.args) {
		return misfit{method: m, arity: true}
	}
	t, subst := c.signature(inv, m)
	if inv.typeArgs != nil && len(m.TypeParams) > 0 && !c.typeArgsFit(inv, m, subst) {
		return misfit{method: m}
	}
	if len(t.TypeParams) > 0 {
		_, subst = c.solver.Fresh(t.TypeParams, subst)
	}
	for i := range min(fixed, len(inv.args)) {
		param, mark := subst.Apply(t.Params[i]), c.solver.Mark()
		c.solver.Conflict = nil
		fits := c.fits(&inv.args[i], param, loose)
		if c.solver.Undo(mark); !fits && (c.solver.Conflict == nil || types.IsProper(param)) {
			return misfit{method: m, arg: i, param: param}
		}
	}
	return misfit{method: m, arity: len(inv.args) < fixed}
}

// reportInapplicable blames an argument if only one candidate has the right number of parameters.
func (c *checker) reportInapplicable(inv *invocation, candidates []*types.Method) {
	var all, plausible []misfit
	for _, m := range candidates {
		why := c.findMisfit(inv, m)
		if all = append(all, why); !why.arity || len(m.TypeParams) > 0 || inv.diamond {
			plausible = append(plausible, why)
		}
	}
	if plausible == nil {
		plausible = all
	}
	only := plausible[0]
	if len(plausible) == 1 {
		defer c.recoverLambdas(inv, only.method)
	}
	if len(plausible) == 1 && only.param != nil && c.blame(&inv.args[only.arg], only.param, inv.at) {
		return
	}
	kind := methodKind(only.method)
	switch found := orNoArguments(c.describeArgs(inv.args)); {
	case inv.diamond:
		c.errorf(inv.at, "cannot infer type arguments for %s<>", types.ClassOf(inv.site))
	case len(plausible) == 1:
		m := only.method
		c.errorf(inv.at, "%s %s in %[5]s %s cannot be applied to given types;\n  required: %[3]s\n  found:    %s\n  reason: %[7]s",
			kind, calledName(inv), orNoArguments(c.u.MethodTypeIn(inv.site, m).Params), found, classKind(m.Owner), m.Owner.This, only.reason())
	default:
		format, args := "no suitable %s found for %s(%s)", []any{kind, calledName(inv), found}
		for _, why := range plausible {
			format += "\n    %s %s.%s is not applicable\n      (%s)"
			args = append(args, kind, why.method.Owner, why.method, why.reason())
		}
		c.errorf(inv.at, format, args...)
	}
}

func (m misfit) reason() string {
	switch {
	case m.arity:
		return "actual and formal argument lists differ in length"
	case m.param != nil:
		return types.Sprintf("argument %d cannot be converted to %s", m.arg+1, m.param)
	}
	return "the arguments do not fit the parameters"
}

// blame reports why an argument does not fit a parameter, unless the reason mentions an inference variable.
func (c *checker) blame(x *operand, param types.Type, call syntax.Node) bool {
	in := context{kind: loose, verdict: &verdict{open: isFree(param)}}
	inner, nested := x.poly.(*invocation)
	if nested && !in.verdict.open {
		inner.inference.at = call // where javac reports it
	}
	switch f, isFunction := x.poly.(function); {
	case isFunction && f.needsParams():
		f.blameShape(c, param, call, in)
	case in.verdict.open && (nested || x.poly == nil):
		return false
	default:
		if c.commit(x, param, in); x.poly != nil {
			x.poly = finished{}
		}
	}
	return in.verdict.given && !in.verdict.withheld
}

// finished stands for a poly expression that has been committed, where only its text is still needed.
type finished struct{}

func (finished) fits(*checker, types.Type, conversion) bool { return true }
func (finished) commit(*checker, types.Type, context)       {}
func (finished) settle(*checker) types.Type                 { return types.Invalid }
