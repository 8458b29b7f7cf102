package emit

import (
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

// match falls through with the variables bound if s matches p, and otherwise goes to fail (JLS 14.30.2).
// With total, a type pattern that is unconditional for s is not tested, and so matches null.
func (g *generator) match(p syntax.Pattern, s subject, total bool, fail *bytecode.Label) {
	narrow := func(t types.Type, test bool) {
		if test {
			g.code.Load(s.local)
			g.code.InstanceOf(g.descriptor(t))
			g.code.Branch(cf.Ifeq, fail)
		}
		g.code.Load(s.local)
		g.convert(s.actual, s.static, t)
	}
	switch p := p.(type) {
	case *syntax.TypePattern:
		v := g.info.VarOf(p.Var)
		narrow(v.Type, !total || !g.u.IsSubtype(s.static, types.Erasure(v.Type)))
		if !g.hoisted[v] {
			g.declare(v)
		}
		delete(g.hoisted, v)
		g.code.Store(g.locals[v])
	case *syntax.RecordPattern:
		t := g.info.TypeOf(p)
		narrow(t, true)
		record := g.code.Save(g.descriptor(t))
		for i, field := range types.ClassOf(t).Components() {
			g.code.Load(record)
			g.readComponent(field)
			actual := types.Erasure(field.Type)
			component := subject{g.code.Save(g.descriptor(actual)), actual, g.u.FieldType(g.u.Capture(t), field)}
			g.match(p.Components[i], component, true, fail)
		}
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
