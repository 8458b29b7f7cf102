package emit

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

func (g *generator) statements(list []syntax.Stmt) {
	for _, s := range list {
		g.statement(s)
	}
}

func (g *generator) statement(s syntax.Stmt) {
	g.introduce(s)
	if !g.code.Alive() {
		return
	}
	defer g.code.Close(g.code.Scope())
	if _, block := s.(*syntax.Block); !block {
		g.at(s.Head().Start)
	}
	switch s := s.(type) {
	case *syntax.Block:
		g.statements(s.Stmts)
	case *syntax.ExprStmt:
		g.effect(s.X)
	case *syntax.VarDecl:
		if s.Init != nil {
			g.at(s.Pos)
			g.initializeLocal(s)
		}
	case *syntax.If:
		g.ifStatement(s)
	case *syntax.While:
		g.loop(s, s.Cond, s.Body, nil)
	case *syntax.For:
		g.statements(s.Init)
		g.loop(s, s.Cond, s.Body, s.Update)
	case *syntax.Do:
		g.doStatement(s)
	case *syntax.ForEach:
		g.forEach(s)
	case *syntax.Labeled:
		x := g.enter(s)
		g.statement(s.Body)
		g.leave(x)
	case *syntax.Switch:
		x := g.enter(s)
		g.switchBlock(s, s.Selector, s.Cases, &x.end)
		g.leave(x)
	case *syntax.Break:
		x := g.exitOf(s)
		g.unwind(x, func() { g.code.Goto(&x.end) })
	case *syntax.Continue:
		x := g.exitOf(s)
		g.unwind(x, func() { g.code.Goto(&x.next) })
	case *syntax.Yield:
		g.yield(s)
	case *syntax.Return:
		g.returnStatement(s)
	case *syntax.Throw:
		g.exprAs(s.X, g.thrownType(s.X))
		g.at(s.Pos)
		g.code.Op(cf.Athrow)
	case *syntax.Assert:
		g.assert(s)
	case *syntax.Sync:
		g.synchronized(s)
	case *syntax.Try:
		g.try(s)
	}
}

// introduce declares the variables that s adds to the enclosing block (JLS 6.3).
func (g *generator) introduce(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.VarDecl:
		g.declare(g.info.VarOf(s))
	case *syntax.If:
		g.hoist(s.Cond)
	case *syntax.While:
		g.hoist(s.Cond)
	case *syntax.Do:
		g.hoist(s.Cond)
	case *syntax.For:
		g.hoist(s.Cond)
	case *syntax.Labeled:
		g.introduce(s.Body)
	}
}

func (g *generator) initializeLocal(s *syntax.VarDecl) {
	v := g.info.VarOf(s)
	g.initialValue(s, v)
	g.code.Store(g.locals[v])
}

func (g *generator) initialValue(s *syntax.VarDecl, v *types.Var) {
	outer := g.variable
	g.variable = v.Name
	g.exprAs(s.Init, v.Type)
	g.variable = outer
}

func (g *generator) thrownType(e syntax.Expr) types.Type {
	if t := g.erasedType(e); g.isSubtype(t, g.u.Throwable) {
		return t
	}
	return g.u.Throwable
}

func (g *generator) ifStatement(s *syntax.If) {
	var otherwise, end bytecode.Label
	g.jump(s.Cond, false, &otherwise)
	g.statement(s.Then)
	if s.Else != nil {
		g.code.Goto(&end)
	}
	g.code.Bind(&otherwise)
	if s.Else != nil {
		g.statement(s.Else)
	}
	g.code.Bind(&end)
}

// repeat writes a loop that runs test before each turn and step after it.
func (g *generator) repeat(s syntax.Stmt, test func(end *bytecode.Label), body syntax.Stmt, step func()) {
	x := g.enter(s)
	head := g.code.Loop()
	test(&x.end)
	g.statement(body)
	g.code.Bind(&x.next)
	step()
	g.code.Goto(head)
	g.leave(x)
}

func (g *generator) loop(s syntax.Stmt, cond syntax.Expr, body syntax.Stmt, update []syntax.Stmt) {
	g.repeat(s, func(end *bytecode.Label) {
		if cond != nil {
			g.at(cond.Head().Pos)
			g.jump(cond, false, end)
		}
	}, body, func() { g.statements(update) })
}

func (g *generator) doStatement(s *syntax.Do) {
	x := g.enter(s)
	head := g.code.Loop()
	g.statement(s.Body)
	g.code.Bind(&x.next)
	g.at(s.Cond.Head().Pos)
	g.jump(s.Cond, true, head)
	g.leave(x)
}

// forEach writes an enhanced for statement (JLS 14.14.2).
func (g *generator) forEach(s *syntax.ForEach) {
	v := g.info.VarOf(s.Var)
	if array, ok := g.erasedType(s.X).(*types.Array); ok {
		g.forEachElement(s, v, array)
		return
	}
	const iterator = "java/util/Iterator"
	iterable := g.u.Named("java/lang/Iterable").Class()
	element := types.Type(g.u.Object)
	if super := g.u.AsSuper(g.u.Capture(types.UpperBound(g.info.TypeOf(s.X))), iterable); super != nil && super.Args != nil {
		element = super.Args[0]
	}
	site := g.qualifier(g.info.TypeOf(s.X), iterable)
	g.exprAs(s.X, site)
	g.code.Invoke(cf.Invokevirtual, g.member(site, "iterator", "()L"+iterator+";"))
	cursor := g.code.Save("L" + iterator + ";")
	ask := func(name, descriptor string) {
		g.code.Load(cursor)
		g.code.Invoke(cf.Invokevirtual, bytecode.Member{Class: iterator, Name: name, Descriptor: descriptor, InInterface: true})
	}
	g.repeat(s, func(end *bytecode.Label) {
		g.at(s.Pos)
		ask("hasNext", "()Z")
		g.code.Branch(cf.Ifeq, end)
		ask("next", "()"+objectType)
		g.convert(g.u.Object, element, v.Type)
		g.code.Store(g.declare(v))
	}, s.Body, func() { g.at(s.Body.Head().End - 1) })
}

func (g *generator) forEachElement(s *syntax.ForEach, v *types.Var, t *types.Array) {
	array, length, index := g.code.Declare(g.descriptor(t)), g.code.Declare("I"), g.code.Declare("I")
	g.exprAs(s.X, t)
	g.code.Store(array)
	g.code.Load(array)
	g.code.Op(cf.Arraylength)
	g.code.Store(length)
	g.code.Int(0)
	g.code.Store(index)
	g.repeat(s, func(end *bytecode.Label) {
		g.code.Load(index)
		g.code.Load(length)
		g.code.Branch(cf.IfIcmpge, end)
		g.code.Load(array)
		g.code.Load(index)
		g.code.LoadElement(g.descriptor(t.Elem))
		g.convert(t.Elem, t.Elem, v.Type)
		g.code.Store(g.declare(v))
	}, s.Body, func() {
		g.at(s.Pos)
		g.code.Increment(index, 1)
	})
}

func (g *generator) returnStatement(s *syntax.Return) {
	result := g.descriptor(g.result)
	leave := func() {
		g.at(s.Pos)
		g.code.Return(result)
	}
	if s.Value == nil {
		g.unwind(nil, leave)
		return
	}
	g.exprAs(s.Value, g.result)
	g.unwindWith(result, nil, leave)
}

// assert writes an assert statement (JLS 14.10).
func (g *generator) assert(s *syntax.Assert) {
	const failure = "java/lang/AssertionError"
	var end bytecode.Label
	g.code.Field(cf.Getstatic, g.assertionsField())
	g.code.Branch(cf.Ifne, &end)
	g.jump(s.Cond, true, &end)
	g.code.New(failure)
	detail := ""
	if s.Detail != nil {
		if detail = g.stringPart(s.Detail); detail == "B" || detail == "S" {
			detail = "I"
		} else if detail == stringType {
			detail = objectType
		}
	}
	g.at(s.Pos)
	g.code.Invoke(cf.Invokespecial, library(failure, constructor, "("+detail+")V"))
	g.code.Op(cf.Athrow)
	g.code.Bind(&end)
}
