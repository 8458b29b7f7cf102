package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// subject is a value that is being matched, held in a local variable.
type subject struct {
	local          bytecode.Local
	actual, static types.Type
}

func (g *generator) subject(e syntax.Expr) subject {
	if v := g.info.VarOf(syntax.Unparen(e)); v != nil && !v.Flags.Has(types.Reassigned) {
		if local, ok := g.locals[v]; ok {
			return subject{local, types.Erasure(v.Type), v.Type}
		}
	}
	return g.copyOf(e)
}

func (g *generator) copyOf(e syntax.Expr) subject {
	t := g.erasedType(e)
	g.exprAs(e, t)
	return subject{g.code.Save(g.descriptor(t)), t, g.info.TypeOf(e)}
}

// hoist declares the pattern variables of a condition ahead of its statement, which they may outlive (JLS 6.3.2).
func (g *generator) hoist(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Paren:
		g.hoist(n.X)
	case *syntax.Unary:
		g.hoist(n.X)
	case *syntax.Binary:
		if n.Op == syntax.AndAnd || n.Op == syntax.OrOr {
			g.hoist(n.X)
			g.hoist(n.Y)
		}
	case *syntax.InstanceOf:
		g.hoist(n.Pattern)
	case *syntax.RecordPattern:
		for _, component := range n.Components {
			g.hoist(component)
		}
	case *syntax.TypePattern:
		if g.hoisted == nil {
			g.hoisted = map[*types.Var]bool{}
		}
		if v := g.info.VarOf(n.Var); !g.hoisted[v] {
			g.hoisted[v] = true
			g.declare(v)
		}
	}
}

// trial is one way to match, part way through. Trials that start alike share their tests and accessor calls.
type trial struct {
	pending []step
	bound   []step                     // the type patterns that have matched
	finish  func(fail *bytecode.Label) // runs with the variables bound
}

// step is a pattern and the value that it is to match.
type step struct {
	pattern syntax.Pattern
	*component
}

// component is a subject that may still have to be read from a record.
type component struct {
	subject
	total  bool // a type pattern that is unconditional is not tested, and so matches null
	record bytecode.Local
	field  *types.Var // nil once it is read
}

// test is what a step asks of its value: that it is a type, unless the descriptor is empty, and a record to take apart.
type test struct {
	descriptor string
	takesApart bool
}

func (g *generator) testOf(s step) test {
	switch p := s.pattern.(type) {
	case *syntax.RecordPattern:
		return test{g.descriptor(g.info.TypeOf(p)), true}
	case *syntax.TypePattern:
		if t := g.info.VarOf(p.Var).Type; !s.total || !g.u.IsSubtype(s.static, types.Erasure(t)) {
			return test{g.descriptor(t), false}
		}
	}
	return test{}
}

// match falls through with the variables bound if s matches p, and otherwise goes to fail (JLS 14.30.2).
func (g *generator) match(p syntax.Pattern, s subject, total bool, fail *bytecode.Label) {
	g.decide([]trial{{pending: []step{{p, &component{subject: s, total: total}}}, finish: func(*bytecode.Label) {}}}, fail)
}

// decide makes trials in order. Those with steps left have reached the same value.
func (g *generator) decide(trials []trial, fail *bytecode.Label) {
	for len(trials) > 0 {
		alike, next := 1, fail
		if len(trials[0].pending) > 0 {
			g.fetch(trials[0].pending[0].component)
			for alike < len(trials) && len(trials[alike].pending) > 0 && g.testOf(trials[alike].pending[0]) == g.testOf(trials[0].pending[0]) {
				alike++
			}
		}
		if alike < len(trials) {
			next = new(bytecode.Label)
		}
		if len(trials[0].pending) > 0 {
			g.advance(trials[:alike], next)
		} else {
			g.bindAll(trials[0].bound)
			trials[0].finish(next)
		}
		if trials = trials[alike:]; len(trials) > 0 {
			g.code.Bind(next)
		}
	}
}

func (g *generator) fetch(c *component) {
	if c.field != nil {
		g.code.Load(c.record)
		g.readComponent(c.field)
		c.local, c.field = g.code.Save(g.descriptor(c.actual)), nil
	}
}

// advance takes the first step of trials that agree on it, and goes on to decide between them.
func (g *generator) advance(trials []trial, fail *bytecode.Label) {
	first := trials[0].pending[0]
	if test := g.testOf(first); test.descriptor != "" {
		g.code.Load(first.local)
		g.code.InstanceOf(test.descriptor)
		g.code.Branch(cf.Ifeq, fail)
	}
	var components []*component
	if p, ok := first.pattern.(*syntax.RecordPattern); ok {
		t := g.info.TypeOf(p)
		g.code.Load(first.local)
		g.convert(first.actual, first.static, t)
		record := g.code.Save(g.descriptor(t))
		for _, field := range types.ClassOf(t).Components() {
			s := subject{actual: types.Erasure(field.Type), static: g.u.FieldType(g.u.Capture(t), field)}
			components = append(components, &component{s, true, record, field})
		}
	}
	for _, later := range trials[0].pending[1:] {
		components = append(components, new(*later.component)) // another branch cannot count on what this one reads
	}
	rest := slices.Clone(trials)
	for i, t := range trials {
		var patterns []syntax.Pattern
		switch p := t.pending[0].pattern.(type) {
		case *syntax.RecordPattern:
			patterns = slices.Clone(p.Components)
		case *syntax.TypePattern:
			rest[i].bound = append(slices.Clip(t.bound), t.pending[0])
		}
		for _, later := range t.pending[1:] {
			patterns = append(patterns, later.pattern)
		}
		rest[i].pending = nil
		for j, p := range patterns {
			rest[i].pending = append(rest[i].pending, step{p, components[j]})
		}
	}
	g.decide(rest, fail)
}

func (g *generator) bindAll(bound []step) {
	for _, s := range bound {
		v := g.info.VarOf(s.pattern.(*syntax.TypePattern).Var)
		g.code.Load(s.local)
		g.convert(s.actual, s.static, v.Type)
		if !g.hoisted[v] {
			g.declare(v)
		}
		delete(g.hoisted, v)
		g.code.Store(g.locals[v])
	}
}

// readComponent calls an accessor, and wraps what it throws. The handler never comes back, so the stack can stay.
func (g *generator) readComponent(field *types.Var) {
	const throwable = "java/lang/Throwable"
	g.catching(throwable, func() {
		g.code.Invoke(cf.Invokevirtual, g.member(field.Owner.Raw(), field.Name, "()"+g.descriptor(field.Type)))
	}, func() {
		cause := g.code.Save(throwableType)
		g.throwMatchException(func() {
			g.code.Load(cause)
			g.code.Invoke(cf.Invokevirtual, library(throwable, "toString", "()"+stringType))
			g.code.Load(cause)
		})
	})
}

func (g *generator) throwMatchException(messageAndCause func()) {
	const exception = "java/lang/MatchException"
	g.code.New(exception)
	messageAndCause()
	g.code.Invoke(cf.Invokespecial, library(exception, constructor, "("+stringType+throwableType+")V"))
	g.code.Op(cf.Athrow)
}
