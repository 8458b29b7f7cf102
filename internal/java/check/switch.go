package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// switchExpr follows JLS 15.28.
func (c *checker) switchExpr(e *syntax.SwitchExpr) operand {
	p := &choice{node: e, role: "bad type in switch expression"}
	c.switchBlock(e, e.Selector, e.Cases, &p.results)
	if len(e.Cases) == 0 {
		c.errorf(e, "switch expression does not have any case clauses")
	} else if len(p.results) == 0 {
		c.errorf(e, "switch expression does not have any result expressions")
	}
	return operand{node: e, poly: p}
}

// labels is what the labels of a switch have said so far.
type labels struct {
	types.Switch
	selector   types.Type
	enum       *types.Class
	classic    bool // the selector has one of the types that a switch has always allowed
	seen       map[any]bool
	unguarded  []syntax.Pattern
	hasDefault bool
}

// switchBlock checks the selector and the block of a switch (JLS 14.11.1). results is nil for a statement.
func (c *checker) switchBlock(node syntax.Node, selector syntax.Expr, cases []*syntax.Case, results *[]operand) {
	l := &labels{selector: c.value(selector).typ, seen: map[any]bool{}}
	if types.IsCaptured(l.selector) {
		l.selector = types.UpperBound(l.selector)
	}
	unboxed := c.u.Unbox(l.selector)
	if k := types.ClassOf(types.Erasure(l.selector)); k != nil && k.Flags.Has(types.Enum) {
		l.enum = k
	}
	l.classic = l.enum != nil || l.selector == c.u.String || l.selector == types.Invalid || types.IsIntegral(unboxed) && unboxed != types.Long
	if !l.classic && types.IsPrimitive(l.selector) {
		c.errorPrimitivePattern(selector)
	}
	l.Patterns, l.Exhaustive = !l.classic, !l.classic || results != nil
	c.attach(node, &l.Switch)

	defer c.restore(c.env)
	c.jumps = &jump{outer: c.jumps, node: node, results: results}
	if i := slices.IndexFunc(cases, func(clause *syntax.Case) bool { return clause.Arrow != cases[0].Arrow }); i >= 0 {
		c.errorf(cases[i], "different case kinds used in the switch")
	}
	for i, clause := range cases {
		shared := c.scope
		declares := c.caseLabels(l, clause)
		c.stmts(clause.Body)
		if declares && !clause.Arrow {
			c.checkFallThrough(cases, i)
		}
		// Local variables, unlike pattern variables and classes, stay in scope in the later groups.
		c.scope = shared
		for _, s := range clause.Body {
			if decl, ok := s.(*syntax.VarDecl); ok {
				c.bindVars(c.info.VarOf(decl))
			}
		}
	}
}

// checkFallThrough reports a way into a case's statements that would leave its pattern variables unset.
func (c *checker) checkFallThrough(cases []*syntax.Case, i int) {
	clause := cases[i]
	if i > 0 && flow.CanComplete(c.info, &syntax.Block{Stmts: cases[i-1].Body}) && len(clause.Body) > 0 {
		c.errorf(clause.Labels[0], "illegal fall-through to a pattern")
	} else if len(clause.Body) == 0 && slices.ContainsFunc(cases[i:], func(later *syntax.Case) bool { return len(later.Body) > 0 }) {
		c.errorf(clause.Labels[0], "illegal fall-through from a pattern")
	}
}

// caseLabels checks the labels and the guard of a case, and reports whether they put any variables in scope.
func (c *checker) caseLabels(l *labels, clause *syntax.Case) bool {
	var vars []*types.Var
	for i, label := range clause.Labels {
		p, isPattern := label.(syntax.Pattern)
		_, firstIsPattern := clause.Labels[0].(syntax.Pattern)
		if i > 0 && (isPattern != firstIsPattern || syntax.IsNull(label) || syntax.IsNull(clause.Labels[0])) {
			c.errorf(label, "invalid case label combination")
		}
		if !isPattern {
			c.constantLabel(l, label.(syntax.Expr))
			continue
		}
		l.Patterns, l.Exhaustive = true, true
		if t := c.pattern(p, c.u.Box(l.selector), p); types.IsPrimitive(l.selector) && t != types.Invalid {
			c.errorPrimitivePattern(p)
		}
		if vars = c.patternVars(vars, p); i > 0 && vars != nil {
			c.errorf(label, "illegal fall-through from a pattern")
		}
	}
	c.checkDistinct(vars)
	c.bindVars(vars...)
	var guard types.Constant = true
	if clause.Guard != nil {
		if guard = c.condition(clause.Guard); guard == false {
			c.errorf(clause.Guard, "this case label has a guard that is a constant expression with value 'false'")
		}
		c.bindVars(c.bindings(clause.Guard, true)...)
	}
	for _, label := range clause.Labels {
		if p, ok := label.(syntax.Pattern); ok && !types.IsErroneous(c.info.TypeOf(p)) && l.selector != types.Invalid {
			c.patternLabel(l, p, guard == true)
		}
	}
	if clause.Default {
		if l.hasDefault {
			c.errorAt(clause.DefaultPos, "duplicate default label")
		} else if l.Unconditional != nil {
			c.errorAt(clause.DefaultPos, "switch has both an unconditional pattern and a default label")
		}
		l.hasDefault = true
	}
	return vars != nil
}

const dominated = "this case label is dominated by a preceding case label"

func (c *checker) patternLabel(l *labels, p syntax.Pattern, unguarded bool) {
	if _, record := p.(*syntax.RecordPattern); unguarded && !record && c.u.IsUnconditional(c.info.TypeOf(p), c.u.Box(l.selector)) {
		if l.hasDefault {
			c.errorf(p, "switch has both an unconditional pattern and a default label")
		} else if l.Unconditional != nil {
			c.errorf(p, "duplicate unconditional pattern")
		}
		l.Unconditional = p
	}
	if l.hasDefault || slices.ContainsFunc(l.unguarded, func(earlier syntax.Pattern) bool { return c.dominates(earlier, p) }) {
		c.errorf(p, dominated)
	}
	if unguarded {
		l.unguarded = append(l.unguarded, p)
	}
}

func (c *checker) constantLabel(l *labels, e syntax.Expr) {
	key, t := c.labelValue(l, e)
	if key == nil {
		return
	}
	if l.seen[key] {
		c.errorf(e, "duplicate case label")
	}
	l.seen[key] = true
	if t == types.Null && l.hasDefault || t != types.Null && slices.ContainsFunc(l.unguarded, func(p syntax.Pattern) bool {
		_, record := p.(*syntax.RecordPattern)
		return !record && c.u.IsUnconditional(c.info.TypeOf(p), c.u.Box(t))
	}) {
		c.errorf(e, dominated)
	}
}

// labelValue returns what identifies a case constant, or nil after an error, and its type.
func (c *checker) labelValue(l *labels, e syntax.Expr) (any, types.Type) {
	if id, ok := e.(*syntax.Ident); ok && l.enum != nil {
		v := l.enum.Field(id.Name)
		if v == nil {
			c.errorNotFound(e, "variable "+id.Name, describe(l.enum), c.hintMember(l.selector, id.Name, false))
		}
		if v == nil || !v.Flags.Has(types.Enum) {
			c.errorf(e, "an enum switch constant case label must be an enumeration constant")
			return nil, nil
		}
		c.attach(e, v)
		return v, c.record(e, v.Type, nil)
	}
	if _, ok := e.(*syntax.Ident); ok && l.selector == types.Invalid {
		return nil, nil
	}
	name := c.resolve(e, asValue|asType)
	x, v := operand{node: e, typ: name.typ, value: name.value}, name.variable
	switch isEnum := v != nil && v.Flags.Has(types.Enum); {
	case name.isType:
		c.errorf(e, "type pattern expected")
	case x.typ == types.Invalid || l.selector == types.Invalid:
	case x.typ == types.Null:
		l.Exhaustive = true
		c.commit(&x, l.selector, context{})
		return types.Null, x.typ
	case isEnum && (l.enum != nil || !l.classic):
		c.commit(&x, types.Erasure(l.selector), context{})
		return v, x.typ
	case l.enum != nil && !c.fits(&x, types.Erasure(l.selector), assignment):
		c.commit(&x, l.selector, context{})
	case l.enum != nil:
		c.errorf(e, "an enum switch constant case label must be an enumeration constant")
	case !l.classic && !c.fits(&x, types.Erasure(l.selector), assignment) && !c.fits(&x, c.u.Unbox(l.selector), assignment):
		c.commit(&x, l.selector, context{})
	case !l.classic && x.value == nil:
		c.errorf(e, "pattern or enum constant required")
	case l.classic && !c.fits(&x, types.Erasure(l.selector), assignment):
		c.commit(&x, types.Erasure(l.selector), context{})
	case x.value == nil && l.selector == c.u.String:
		c.errorf(e, "constant string expression required")
	case x.value == nil:
		c.errorf(e, "constant expression required")
	case !l.classic && c.u.Unbox(l.selector) == x.typ:
		c.errorPrimitivePattern(e)
		return x.value, x.typ
	case !l.classic:
		c.errorf(e, "constant label of type %s is not compatible with switch selector type %s", x.typ, l.selector)
	default:
		return x.value, x.typ
	}
	return nil, nil
}
