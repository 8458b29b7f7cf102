package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// instanceOf follows JLS 15.20.2.
func (c *checker) instanceOf(e *syntax.InstanceOf) types.Type {
	t := c.value(e.X).typ
	if types.IsPrimitive(t) {
		c.errorPrimitivePattern(e.X)
	}
	if e.Pattern != nil {
		c.pattern(e.Pattern, t, e.X)
		c.checkDistinct(c.patternVars(nil, e.Pattern))
	} else {
		tested := c.valueType(c.allowRaw(e.Type))
		if types.IsPrimitive(tested) {
			c.errorPrimitivePattern(e.Type)
		}
		c.checkTestable(e.X, t, tested)
	}
	return types.Boolean
}

// checkTestable checks that a value of one type can be tested for another at run time (JLS 14.30.3).
func (c *checker) checkTestable(at syntax.Node, from, to types.Type) {
	switch {
	case from == to || from == types.Invalid || to == types.Invalid || !c.checkCastable(at, from, to):
	case types.IsPrimitive(from) || types.IsPrimitive(to):
		c.errorPrimitivePattern(at)
	case !c.u.IsCheckedCast(from, to):
		c.errorf(at, "%s cannot be safely cast to %s", from, to)
	}
}

func (c *checker) errorPrimitivePattern(at syntax.Node) {
	if !c.previewed {
		c.errorf(at, "primitive patterns are a preview feature and are disabled by default.")
	}
	c.previewed = true
}

// pattern checks a pattern against the type of what it will match (JLS 14.30), and returns its own type.
func (c *checker) pattern(p syntax.Pattern, matched types.Type, at syntax.Node) types.Type {
	t := matched
	switch p := p.(type) {
	case *syntax.TypePattern:
		if p.Var.Type == nil {
			t = c.u.Upward(matched)
		} else {
			t = c.valueType(p.Var.Type)
			c.checkTestable(at, matched, t)
		}
		if other, ok := localNamed[*types.Var](c.scope, p.Var.Name); ok && other.Kind == types.Binding && other.Decl.Head().Pos > c.statement {
			c.errorf(p.Var, redefined)
		}
		c.localSymbol(p.Var, types.Binding, t)
		c.patterns = true
	case *syntax.RecordPattern:
		t = c.recordPattern(p, matched, at)
	}
	return c.record(p, t, nil)
}

func (c *checker) recordPattern(p *syntax.RecordPattern, matched types.Type, at syntax.Node) types.Type {
	t := c.typeExpr(c.allowRaw(p.Type))
	var components []*types.Var
	switch k := types.ClassOf(t); {
	case t == types.Invalid:
	case k == nil || !k.Flags.Has(types.Record):
		c.errorf(p, "deconstruction patterns can only be applied to records, %s is not a record", t)
	default:
		if t.(*types.ClassType).IsRaw() {
			t = cmp.Or(c.u.InferSubtype(c.u.Capture(matched), k), k.Raw())
		}
		c.checkTestable(at, matched, t)
		if components = k.Components(); len(components) != len(p.Components) {
			c.errorf(p, "incorrect number of nested patterns")
		}
	}
	site := c.u.Capture(t)
	for i, nested := range p.Components {
		var component types.Type = types.Invalid
		if i < len(components) {
			component = c.u.Upward(c.u.FieldType(site, components[i]))
		}
		c.pattern(nested, component, nested)
	}
	return c.u.Upward(t)
}

// patternVars appends the variables that a pattern declares.
func (c *checker) patternVars(vars []*types.Var, p syntax.Node) []*types.Var {
	switch p := p.(type) {
	case *syntax.TypePattern:
		if p.Var.Name != "_" {
			return append(vars, c.info.VarOf(p.Var))
		}
	case *syntax.RecordPattern:
		for _, nested := range p.Components {
			vars = c.patternVars(vars, nested)
		}
	}
	return vars
}

func (c *checker) checkDistinct(vars []*types.Var) {
	for i, v := range vars {
		if slices.ContainsFunc(vars[:i], func(other *types.Var) bool { return other.Name == v.Name }) {
			c.errorf(v.Decl, redefined)
		}
	}
}

const redefined = "illegal attempt to redefine an existing match binding"

// checkBindings rejects operands that both introduce a variable of one name in the same case (JLS 6.3.1).
func (c *checker) checkBindings(e *syntax.Binary) {
	for _, when := range [...]bool{true, false} {
		for _, v := range c.bindings(e.Y, when) {
			if slices.ContainsFunc(c.bindings(e.X, when), func(other *types.Var) bool { return other.Name == v.Name }) {
				c.errorf(v.Decl, redefined)
			}
		}
	}
}

// bindings returns the pattern variables that a checked expression introduces when true or when false (JLS 6.3.1).
func (c *checker) bindings(e syntax.Expr, when bool) []*types.Var {
	if !c.patterns {
		return nil
	}
	switch e := e.(type) {
	case *syntax.Paren:
		return c.bindings(e.X, when)
	case *syntax.Unary:
		if e.Op == syntax.Not {
			return c.bindings(e.X, !when)
		}
	case *syntax.Binary:
		if when && e.Op == syntax.AndAnd || !when && e.Op == syntax.OrOr {
			return append(c.bindings(e.X, when), c.bindings(e.Y, when)...)
		}
	case *syntax.InstanceOf:
		if when && e.Pattern != nil {
			return c.patternVars(nil, e.Pattern)
		}
	}
	return nil
}

// dominates reports whether an unguarded pattern matches everything that a later one does (JLS 14.30.3).
func (c *checker) dominates(p, later syntax.Pattern) bool {
	if !c.u.IsUnconditional(c.info.TypeOf(p), c.info.TypeOf(later)) {
		return false
	}
	record, ok := p.(*syntax.RecordPattern)
	if !ok {
		return true
	}
	other, ok := later.(*syntax.RecordPattern)
	return ok && slices.EqualFunc(record.Components, other.Components, c.dominates)
}
