package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// operand is an expression that has been checked as far as it can be without a target type.
type operand struct {
	node  syntax.Node
	typ   types.Type // nil if poly is set
	value types.Constant
	poly  poly
}

// poly is a poly expression (JLS 15.2) that waits for its target. Exactly one of commit and settle is called,
// after any number of calls to fits.
type poly interface {
	// fits reports whether the expression may be compatible with the target, as far as applicability is concerned
	// (JLS 15.12.2.1, 15.12.2.2). Its only effect is to add bounds, which the caller undoes.
	fits(c *checker, target types.Type, kind conversion) bool
	// commit makes the target final, and reports any error. If the target is not proper, the expression's type
	// is recorded when the context's inference ends.
	commit(c *checker, target types.Type, in context)
	// settle gives the expression the type that it has by itself.
	settle(c *checker) types.Type
}

// conversion is a kind of context (JLS 5.2, 5.3).
type conversion uint8

const (
	assignment conversion = iota
	strict
	loose
)

// context is where an operand meets its target.
type context struct {
	kind      conversion
	inference *inference // that owns the target's variables; nil if the target is proper
	role      string     // javac's words for a mismatch within a conditional, a switch or a lambda
	verdict   *verdict   // of the call whose argument this is; nil elsewhere
}

// verdict lets only the first mismatch among the arguments of a call be reported.
type verdict struct {
	given bool
	// If the target has inference variables and no inference, a mismatch that mentions one is withheld.
	open, withheld bool
}

func (in context) within(role string) context {
	in.role = cmp.Or(in.role, role)
	return in
}

// fits is poly.fits for any operand.
func (c *checker) fits(x *operand, target types.Type, kind conversion) bool {
	if x.poly != nil {
		return x.poly.fits(c, target, kind)
	}
	return c.converts(x.typ, x.value, target, kind)
}

func (c *checker) converts(t types.Type, value types.Constant, target types.Type, kind conversion) bool {
	switch {
	case t == types.Void:
		return target == types.Invalid
	case t == target:
		return true
	case kind != assignment && types.IsCaptured(t):
		// javac passes a captured variable as its upper bound, and much code relies on what is inferred from that.
		return c.converts(t.(*types.TypeVar).Bound, nil, target, kind)
	case kind == strict:
		return c.u.IsStrict(t, target)
	case kind == loose:
		return c.u.IsLoose(t, target)
	}
	return c.u.IsAssignable(t, value, target)
}

// commit is poly.commit for any operand.
func (c *checker) commit(x *operand, target types.Type, in context) {
	if x.poly != nil {
		x.poly.commit(c, c.u.Instantiate(target), in)
		return
	}
	c.solver.Conflict = nil
	switch n := in.inference.root(); {
	case c.converts(x.typ, x.value, target, in.kind):
		c.checkErasureCast(x, target)
		if in.kind == assignment || in.role != "" {
			c.lintConversion(x.node, x.typ, target)
		}
	case n != nil && c.solver.Conflict != nil:
		c.errorBounds(n)
	default:
		if e, ok := x.node.(*syntax.Conditional); ok && x.typ == c.u.String { // a constant, which did not wait for its target
			c.inconvertible(e.Then, in.within(badBranch), x.typ, target)
			c.inconvertible(e.Else, in.within(badBranch), x.typ, target)
			return
		}
		c.inconvertible(x.node, in, x.typ, c.u.Instantiate(target))
	}
}

func (c *checker) inconvertible(at syntax.Node, in context, from, to types.Type) {
	if types.IsNumeric(from) && types.IsNumeric(to) {
		c.mismatch(at, in, "possible lossy conversion from %s to %s", from, to)
	} else {
		c.mismatch(at, in, "%s cannot be converted to %s", from, to)
	}
}

// mismatch reports incompatible types. In the argument of a generic call, they are a failure of its inference.
func (c *checker) mismatch(at syntax.Node, in context, format string, args ...any) {
	if in.role != "" {
		format = in.role + "\n    " + format
	}
	if n := in.inference.root(); n != nil {
		c.fail(n, "cannot infer type-variable(s) %s\n    (argument mismatch; "+format+")", append([]any{parameters(n.vars)}, args...)...)
		return
	}
	if v := in.verdict; v != nil {
		if v.given {
			return
		}
		v.given, v.withheld = true, v.open && slices.ContainsFunc(args, func(arg any) bool {
			t, ok := arg.(types.Type)
			return ok && isFree(t)
		})
		if v.withheld {
			return
		}
	}
	if e, ok := at.(syntax.Expr); ok {
		at = syntax.Unparen(e)
	}
	c.errorf(at, "incompatible types: "+format, args...)
}

// isErroneous reports whether an error has left an operand without a meaningful type.
func isErroneous(x operand) bool {
	if r, ok := x.poly.(*methodRef); ok {
		return len(r.candidates) == 0
	}
	return x.poly == nil && types.IsErroneous(x.typ)
}

// settle makes an operand a standalone expression.
func (c *checker) settle(x operand) operand {
	if x.poly != nil {
		x.typ, x.poly = x.poly.settle(c), nil
	}
	return x
}

// expr checks an expression that has no target type.
func (c *checker) expr(e syntax.Expr) operand { return c.settle(c.operand(e)) }

// value is expr for a place where void will not do.
func (c *checker) value(e syntax.Expr) operand {
	x := c.expr(e)
	x.typ = c.nonVoid(e, x.typ)
	return x
}

// assign checks an expression or an array initializer in an assignment context.
func (c *checker) assign(e syntax.Expr, target types.Type) operand {
	if init, ok := e.(*syntax.ArrayInit); ok {
		c.arrayInit(init, target)
		return operand{node: e, typ: target}
	}
	x := c.operand(e)
	c.commit(&x, target, context{})
	return x
}

// discard finishes operands whose target is unknown because of an error.
func (c *checker) discard(list ...operand) {
	for i := range list {
		c.commit(&list[i], types.Invalid, context{})
	}
}

// choice is a reference conditional or a switch expression (JLS 15.25.3, 15.28.1).
type choice struct {
	node    syntax.Expr
	role    string
	results []operand
}

func (p *choice) fits(c *checker, target types.Type, kind conversion) bool {
	for i := range p.results {
		if !c.fits(&p.results[i], target, kind) {
			return false
		}
	}
	return true
}

func (p *choice) commit(c *checker, target types.Type, in context) {
	if c.postponed(p, target, in) {
		return
	}
	for i := range p.results {
		c.commit(&p.results[i], target, in.within(p.role))
	}
	c.whenSolved(in.inference, func() { c.record(p.node, c.u.Capture(c.u.Instantiate(target)), nil) })
}

func (p *choice) settle(c *checker) types.Type {
	for i, x := range p.results {
		p.results[i] = c.settle(x)
	}
	return c.record(p.node, c.unify(p.results), nil)
}

// unify returns the type of a standalone conditional or switch expression (JLS 15.25, 15.28.1).
func (c *checker) unify(results []operand) types.Type {
	same, booleans, numbers := true, true, true
	for _, x := range results {
		if c.nonVoid(x.node, x.typ) == types.Invalid {
			return types.Invalid
		}
		same = same && types.Identical(x.typ, results[0].typ)
		booleans, numbers = booleans && c.u.Unbox(x.typ) == types.Boolean, numbers && types.IsNumeric(c.u.Unbox(x.typ))
	}
	switch {
	case len(results) == 0:
		return c.u.Object
	case same:
		return results[0].typ
	case booleans:
		return types.Boolean
	case numbers:
		return c.numericChoice(results)
	}
	boxed := make([]types.Type, len(results))
	for i, x := range results {
		boxed[i] = c.u.Box(x.typ)
	}
	return c.u.Capture(c.u.Lub(boxed...))
}

// numericChoice promotes in a numeric choice context (JLS 5.6): an int constant does not widen a type that holds it.
func (c *checker) numericChoice(results []operand) types.Type {
	widest := types.Int
	for _, x := range results {
		t := c.u.Unbox(x.typ).(types.Basic)
		widest = max(widest, t)
		if t < types.Int && !slices.ContainsFunc(results, func(y operand) bool {
			return !c.u.IsSubtype(c.u.Unbox(y.typ), t) && (y.typ != types.Int || !c.u.IsAssignable(y.typ, y.value, t))
		}) {
			return t
		}
	}
	return widest
}

const badBranch = "bad type in conditional expression"

// conditional checks `a ? b : c` (JLS 15.25).
func (c *checker) conditional(e *syntax.Conditional) operand {
	condition, outer := c.condition(e.Cond), c.scope
	results := make([]operand, 2)
	for i, branch := range [...]syntax.Expr{e.Then, e.Else} {
		c.bindVars(c.bindings(e.Cond, i == 0)...)
		results[i], c.scope = c.operand(branch), outer
	}
	constant := condition != nil && results[0].value != nil && results[1].value != nil
	if constant = constant && (results[0].typ == c.u.String) == (results[1].typ == c.u.String); !constant &&
		(!c.isBooleanOrNumeric(results[0]) || !c.isBooleanOrNumeric(results[1])) {
		return operand{node: e, poly: &choice{e, badBranch, results}}
	}
	x := operand{node: e, typ: c.unify(results)}
	if constant && (types.IsPrimitive(x.typ) || x.typ == c.u.String) {
		if x.value = results[1].value; condition == true {
			x.value = results[0].value
		}
		x.value = convertConstant(x.value, x.typ)
	}
	c.record(e, x.typ, x.value)
	return x
}

// isBooleanOrNumeric classifies an operand of a conditional. javac counts null in, and type variables out.
func (c *checker) isBooleanOrNumeric(x operand) bool {
	_, variable := x.typ.(*types.TypeVar)
	return x.poly == nil && !variable && (x.typ == types.Null || types.IsPrimitive(c.u.Unbox(x.typ)))
}
