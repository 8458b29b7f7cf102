package emit

import (
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/bytecode"
	"github.com/bromo-vm/bromo/internal/java/lower"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// explicitCall finds the `this(…)` or `super(…)` of a constructor, or nil.
func explicitCall(decl *syntax.MethodDecl) *syntax.ConstructorCall {
	if decl != nil {
		if i := syntax.ConstructorCallIndex(decl.Body); i >= 0 {
			return decl.Body.Stmts[i].(*syntax.ExprStmt).X.(*syntax.ConstructorCall)
		}
	}
	return nil
}

// constructorBody writes a constructor (JLS 12.5).
func (g *generator) constructorBody(m *types.Method) {
	c := g.class
	g.origin = origin{name: "new", method: m}
	for _, t := range g.plan.Leading(g.u, c) {
		g.leading = append(g.leading, g.code.Declare(g.descriptor(t)))
	}
	if c.HasOuterInstance {
		g.locals[g.plan.This(c.Outer)] = g.leading[0]
	}
	g.declareAll(m.ParamVars)
	g.declareAll(g.plan.Captures(c))
	g.code.Enter()
	explicit := explicitCall(m.Decl)
	if explicit == nil || explicit.Super {
		g.storeCaptures()
	}
	if explicit == nil {
		g.implicitSuper(m)
	}
	if m.Decl != nil {
		g.statements(m.Decl.Body.Stmts)
	}
	if m.Implicit == types.RecordConstructor || m.Decl != nil && m.Decl.Compact {
		for i, field := range c.Components() {
			g.code.Load(0)
			g.loadVar(m.ParamVars[i])
			g.code.Field(cf.Putfield, g.own(field.Name, g.descriptor(field.Type)))
		}
	}
	if m.Decl != nil {
		g.at(m.Decl.Body.End - 1)
	}
	g.code.Return("V")
}

// storeCaptures comes before the superclass's constructor, which may call a method that reads them.
func (g *generator) storeCaptures() {
	if g.keepsOuter() {
		g.code.Load(0)
		g.code.Load(g.leading[0])
		if g.Release >= 25 {
			g.requireNonNull()
		}
		g.code.Field(cf.Putfield, g.outerField(g.class))
	}
	for i, v := range g.plan.Captures(g.class) {
		g.code.Load(0)
		g.loadVar(v)
		g.code.Field(cf.Putfield, g.captureField(g.class, i))
	}
}

func (g *generator) implicitSuper(m *types.Method) {
	if g.class.Super != nil {
		var args operands
		call := *m.SuperConstructor
		if m.Implicit == types.AnonymousConstructor {
			args, call.Varargs = g.variables(m.ParamVars), false
		}
		g.callConstructor(&call, args, nil, syntax.NoPos)
	}
	g.early = false
	g.initializers(false)
}

func (g *generator) constructorCall(n *syntax.ConstructorCall) {
	g.annotateEach(targetConstructorArgument, n.TypeArgs)
	g.callConstructor(g.info.CallOf(n), g.expressions(n.Args), n.Outer, n.Pos)
	g.early = false
	if n.Super {
		g.initializers(false)
	}
}

// callConstructor calls another constructor of this class, or one of its superclass (JLS 8.8.7.1).
func (g *generator) callConstructor(call *types.Call, args operands, outer syntax.Expr, pos syntax.Pos) {
	target := call.Method.Owner
	g.code.Load(0)
	switch {
	case target == g.class || lower.IsEnum(g.class):
		g.loadAll(g.leading)
	case outer != nil:
		g.outerInstance(outer, target.Outer)
	case g.plan.IsQualified(g.class):
		g.code.Load(g.leading[len(g.leading)-1])
	case target.HasOuterInstance:
		g.loadThis(g.plan.SuperOuter(g.class))
	}
	if lower.IsEnum(g.class) && !lower.IsEnum(target) { // java.lang.Enum declares the name and ordinal itself
		g.code.Invoke(cf.Invokespecial, g.member(target.Raw(), constructor, g.descriptorOf(call.Method)))
		return
	}
	g.initialize(call, args, pos)
}

func (g *generator) loadAll(locals []bytecode.Local) {
	for _, l := range locals {
		g.code.Load(l)
	}
}

// initializers writes the static or the instance initializers, in source order.
func (g *generator) initializers(static bool) {
	defer func(saved origin) { g.origin = saved }(g.origin)
	for _, member := range g.class.Decl.Members {
		g.origin = origin{name: g.name}
		switch member := member.(type) {
		case *syntax.Initializer:
			if member.Static == static {
				g.statement(member.Body)
			}
		case *syntax.VarDecl:
			v := g.info.VarOf(member)
			if member.Init == nil || v.Flags.Has(types.Static) != static || static && v.Const != nil {
				continue
			}
			scope, op := g.code.Scope(), cf.Putstatic
			g.at(member.Pos)
			if !static {
				op = cf.Putfield
				g.code.Load(0)
			}
			g.initialValue(member, v)
			g.code.Field(op, g.own(v.Name, g.descriptor(v.Type)))
			g.code.Close(scope)
		}
	}
}

// writeStaticInitializer comes after all other code of the class, which decides whether it has assertions.
func (w *classWriter) writeStaticInitializer() {
	c := w.class
	hasCode := func(member syntax.Member) bool {
		switch member := member.(type) {
		case *syntax.Initializer:
			return member.Static
		case *syntax.VarDecl:
			v := w.info.VarOf(member)
			return member.Init != nil && v.Flags.Has(types.Static) && v.Const == nil
		}
		return false
	}
	isEnum := c.Decl.Kind == syntax.Enum
	if !isEnum && !w.asserts && !slices.ContainsFunc(c.Decl.Members, hasCode) {
		return
	}
	m := method{flags: cf.AccStatic, name: "<clinit>", descriptor: "()V", pos: w.pos}
	body := func(g *generator) {
		g.name = "static"
		g.code.Enter()
		if w.asserts {
			g.initializeAssertions()
		}
		if isEnum {
			g.enumConstants()
		}
		g.initializers(true)
		g.code.Return("V")
	}
	asserted := w.asserts
	code := w.generate(m, body)
	if w.asserts != asserted { // the first assertion was in the initializer itself
		code = w.generate(m, body)
	}
	m.attributes = []cf.Attribute{code}
	w.add(m, nil)
	if w.asserts && !c.Flags.Has(types.Interface) {
		w.addAssertionsField()
	}
	if isEnum {
		w.addEnumValues()
	}
}
