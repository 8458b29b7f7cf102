package emit

import (
	"math"

	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// exit is an enclosing statement that a jump may go to, or has to clean up after on its way (JLS 14.1).
type exit struct {
	node      syntax.Node
	end, next bytecode.Label // for break and continue
	yielding  *yielding

	region  *bytecode.Region // what its handlers protect, which a jump leaves
	unlock  func()           // runs just before leaving the region
	finally func()           // runs just after
}

func (g *generator) enter(n syntax.Node) *exit {
	x := &exit{node: n}
	g.exits = append(g.exits, x)
	return x
}

func (g *generator) leave(x *exit) {
	g.exits = g.exits[:len(g.exits)-1]
	g.code.Bind(&x.end)
}

func (g *generator) exitOf(jump syntax.Stmt) *exit {
	target := g.info.TargetOf(jump)
	return g.exits[slices.IndexFunc(g.exits, func(x *exit) bool { return x.node == target })]
}

// inside lists the statements between here and target, or all of them if it is nil, outermost first.
func (g *generator) inside(target *exit) []*exit { return g.exits[slices.Index(g.exits, target)+1:] }

// unwind writes a copy of each clean-up between here and target, and then calls jump.
func (g *generator) unwind(target *exit, jump func()) {
	all, left := g.exits, g.inside(target)
	for i, x := range slices.Backward(left) {
		g.exits = slices.Clip(all[:len(all)-len(left)+i])
		g.cleanUp(x)
	}
	jump()
	g.exits = all
	for _, x := range left {
		if x.region != nil {
			g.code.Resume(x.region)
		}
	}
}

// unwindWith is unwind for a jump that carries the top value, of type t.
func (g *generator) unwindWith(t string, target *exit, jump func()) {
	if !slices.ContainsFunc(g.inside(target), func(x *exit) bool { return x.finally != nil }) {
		g.unwind(target, jump)
		return
	}
	value := g.code.Save(t)
	g.unwind(target, func() {
		g.code.Load(value)
		jump()
	})
}

func (g *generator) cleanUp(x *exit) {
	if x.unlock != nil {
		x.unlock()
	}
	if x.region != nil {
		g.code.Suspend(x.region)
	}
	if x.finally != nil {
		x.finally()
	}
}

// protect writes body in a new region, with x's clean-up on every way out but an exception. Then it calls
// handlers, and whatever falls out of those or of the body meets afterwards.
func (g *generator) protect(x *exit, body func(), handlers func(r *bytecode.Region, end *bytecode.Label)) {
	x.region = g.code.Protect()
	g.exits = append(g.exits, x)
	body()
	g.exits = g.exits[:len(g.exits)-1]
	g.cleanUp(x)
	g.code.Goto(&x.end)
	scope := g.code.Scope()
	handlers(x.region, &x.end)
	g.code.Close(scope)
	g.code.Bind(&x.end)
}

// catching writes body, and a handler for one class of exception, which finds it on the stack.
func (g *generator) catching(class string, body, handler func()) {
	g.protect(&exit{}, body, func(r *bytecode.Region, _ *bytecode.Label) {
		g.code.Handle(r, cf.DescriptorOf(class), class)
		handler()
	})
}

// rethrowing keeps the exception on the stack aside during cleanUp, and throws it again.
func (g *generator) rethrowing(cleanUp func(exception bytecode.Local)) {
	exception := g.code.Save(throwableType)
	cleanUp(exception)
	g.code.Load(exception)
	g.code.Op(cf.Athrow)
}

// synchronized writes a synchronized statement (JLS 14.19), in the shape that VMs know to be balanced.
func (g *generator) synchronized(s *syntax.Sync) {
	lock := g.code.Declare(objectType)
	g.expr(s.Lock)
	g.code.Dup(1, 0)
	g.code.Store(lock)
	g.code.Op(cf.Monitorenter)
	unlock := func() {
		g.code.Load(lock)
		g.code.Op(cf.Monitorexit)
	}
	g.protect(&exit{unlock: unlock}, func() {
		g.statement(s.Body)
		g.at(s.Body.End - 1)
	}, func(r *bytecode.Region, _ *bytecode.Label) {
		g.code.Handle(r, throwableType)
		retry := g.code.Protect()
		g.rethrowing(func(bytecode.Local) {
			unlock()
			g.code.Suspend(retry)
		})
		g.code.Retry(retry)
	})
}

// try writes a try statement (JLS 14.20) as up to three nested parts: finally, catch clauses and resources.
func (g *generator) try(s *syntax.Try) {
	defer func() {
		if g.code.PC() > math.MaxUint16 {
			g.diags.Errorf(s.Pos, "code too large for try statement")
		}
	}()
	if s.Finally == nil {
		g.tryCatch(s)
		return
	}
	finally := func() { g.statement(s.Finally) }
	g.protect(&exit{finally: finally}, func() { g.tryCatch(s) }, func(r *bytecode.Region, _ *bytecode.Label) {
		g.code.Handle(r, throwableType)
		g.at(s.Finally.Pos)
		g.rethrowing(func(bytecode.Local) {
			finally()
			g.at(s.Finally.End - 1)
		})
	})
}

func (g *generator) tryCatch(s *syntax.Try) {
	body := func() { g.withResources(s.Resources, s.Body) }
	if s.Catches == nil {
		body()
		return
	}
	g.protect(&exit{}, body, func(r *bytecode.Region, end *bytecode.Label) {
		for _, clause := range s.Catches {
			g.code.Goto(end)
			v, scope := g.info.VarOf(clause.Param), g.code.Scope()
			entry := g.code.Handlers()
			g.code.Handle(r, g.descriptor(v.Type), g.caught(clause.Param, v)...)
			g.annotateCaught(clause.Param, entry)
			g.at(clause.Pos)
			g.code.Store(g.declare(v))
			g.statement(clause.Body)
			g.code.Close(scope)
		}
	})
}

func (g *generator) caught(param *syntax.VarDecl, v *types.Var) (classes []string) {
	union, ok := param.Type.(*syntax.UnionType)
	if !ok {
		return []string{g.className(v.Type)}
	}
	for _, alternative := range union.Types {
		classes = append(classes, g.className(g.info.TypeOf(alternative)))
	}
	return classes
}

// withResources follows the translation of JLS 14.20.3.1.
func (g *generator) withResources(resources []syntax.Node, body *syntax.Block) {
	if len(resources) == 0 {
		g.statement(body)
		return
	}
	defer g.code.Close(g.code.Scope())
	closeResource := g.openResource(resources[0])
	finally := func() {
		g.at(body.End - 1)
		closeResource()
	}
	g.protect(&exit{finally: finally}, func() { g.withResources(resources[1:], body) }, func(r *bytecode.Region, _ *bytecode.Label) {
		const throwable = "java/lang/Throwable"
		g.code.Handle(r, throwableType, throwable)
		g.at(resources[0].Head().Start)
		g.rethrowing(func(primary bytecode.Local) {
			g.catching(throwable, closeResource, func() {
				g.code.Load(primary)
				g.code.Swap()
				g.code.Invoke(cf.Invokevirtual, library(throwable, "addSuppressed", "("+throwableType+")V"))
			})
		})
	})
}

// openResource evaluates a resource, and returns what writes the code to close it.
func (g *generator) openResource(resource syntax.Node) (closeResource func()) {
	var t types.Type
	var local bytecode.Local
	g.at(resource.Head().Pos)
	if decl, ok := resource.(*syntax.VarDecl); ok {
		v := g.info.VarOf(decl)
		t, local = types.Erasure(v.Type), g.declare(v)
		g.initializeLocal(decl)
	} else {
		t = g.erasedType(resource.(syntax.Expr))
		g.exprAs(resource.(syntax.Expr), t)
		local = g.code.Save(g.descriptor(t))
	}
	site := g.qualifier(t, g.u.Named("java/lang/AutoCloseable").Class())
	return func() {
		var skip bytecode.Label
		g.code.Load(local)
		g.code.Branch(cf.Ifnull, &skip)
		g.code.Load(local)
		g.cast(t, site)
		g.code.Invoke(cf.Invokevirtual, g.member(site, "close", "()V"))
		g.code.Bind(&skip)
	}
}
