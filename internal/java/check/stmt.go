package check

import (
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

func (c *checker) stmts(list []syntax.Stmt) {
	for _, s := range list {
		c.stmt(s)
	}
}

// nested checks a statement whose declarations go out of scope after it.
func (c *checker) nested(s syntax.Stmt, bindings ...*types.Var) {
	outer := c.scope
	c.bindVars(bindings...)
	c.stmt(s)
	c.scope = outer
}

// body checks the body of a loop.
func (c *checker) body(loop, s syntax.Stmt, bindings ...*types.Var) {
	c.jumps = &jump{outer: c.jumps, node: loop}
	c.nested(s, bindings...)
	c.jumps = c.jumps.outer
}

// stmt checks a statement (JLS 14), and leaves what it declares in scope.
func (c *checker) stmt(s syntax.Stmt) {
	outer := c.scope
	c.statement = s.Head().Start
	switch s := s.(type) {
	case *syntax.Block:
		c.stmts(s.Stmts)
		c.scope = outer
	case *syntax.VarDecl:
		c.localVar(s, types.LocalVar)
	case *syntax.ClassDecl:
		if s.Kind == syntax.AnnotationInterface {
			c.errorf(s, "annotation interface declaration not allowed here")
		}
		k := c.enterLocal(s)
		c.declareLocal(k)
		c.checkClass(k)
	case *syntax.ExprStmt:
		c.discardValue(c.expr(s.X))
	case *syntax.If:
		c.ifStmt(s)
	case *syntax.While:
		c.condition(s.Cond)
		c.body(s, s.Body, c.bindings(s.Cond, true)...)
		c.bindAfterLoop(s.Cond, s.Body)
	case *syntax.Do:
		c.body(s, s.Body)
		c.condition(s.Cond)
		c.bindAfterLoop(s.Cond, s.Body)
	case *syntax.For:
		c.forStmt(s)
	case *syntax.ForEach:
		c.forEach(s)
		c.scope = outer
	case *syntax.Labeled:
		c.labeled(s)
	case *syntax.Switch:
		c.switchBlock(s, s.Selector, s.Cases, nil)
	case *syntax.Break:
		c.jumpTo(s, "break", s.Label)
	case *syntax.Continue:
		c.jumpTo(s, "continue", s.Label)
	case *syntax.Yield:
		c.yield(s)
	case *syntax.Return:
		c.returnStmt(s)
	case *syntax.Throw:
		if x := c.expr(s.X); !c.u.IsSubtype(x.typ, c.u.Throwable) {
			c.inconvertible(s, context{}, x.typ, c.u.Throwable)
		}
	case *syntax.Assert:
		if c.condition(s.Cond); s.Detail != nil {
			c.value(s.Detail)
		}
	case *syntax.Sync:
		if k := types.ClassOf(types.Erasure(c.checkReference(s, c.expr(s.Lock).typ))); k != nil && k.Flags.Has(types.ValueBased) {
			c.warn(s, diag.Identity, "attempt to synchronize on an instance of a value-based class")
		}
		c.stmt(s.Body)
	case *syntax.Try:
		c.try(s)
	}
}

// discardValue notes that an expression is used as a statement.
func (c *checker) discardValue(x operand) {
	if call, ok := x.node.(*syntax.Call); ok {
		c.castPolymorphic(call, types.Void)
	}
}

func (c *checker) newVar(decl *syntax.VarDecl, kind types.VarKind, t types.Type) *types.Var {
	v := &types.Var{Name: decl.Name, Kind: kind, Type: t, Owner: c.class(), Decl: decl}
	if decl.Mods.Flags != 0 {
		v.Flags = c.modifiers(decl, decl.Mods, types.Final) & types.Final
	}
	return v
}

// localSymbol makes the symbol of a variable declared in code, without putting it in scope.
func (c *checker) localSymbol(decl *syntax.VarDecl, kind types.VarKind, t types.Type) *types.Var {
	v, target := c.newVar(decl, kind, t), "LOCAL_VARIABLE"
	if kind == types.Parameter || kind == types.ExceptionParameter {
		target = "PARAMETER"
	}
	v.Annotations = c.declarationAnnotations(decl.Mods, decl.Type, v.Name, target)
	c.lintLocal(v)
	c.attach(decl, v)
	c.checkFresh(v)
	return v
}

func (c *checker) declareVar(decl *syntax.VarDecl, kind types.VarKind, t types.Type) *types.Var {
	v := c.localSymbol(decl, kind, t)
	c.bindVars(v)
	return v
}

// localVar follows JLS 14.4. The variable is in scope in its own initializer.
func (c *checker) localVar(decl *syntax.VarDecl, kind types.VarKind) *types.Var {
	if decl.Type == nil {
		v := c.declareVar(decl, kind, nil)
		init := c.inferredInit(decl)
		v.Type = c.u.Upward(init.typ)
		v.Const = c.initialValue(v, init)
		return v
	}
	v := c.declareVar(decl, kind, c.valueType(decl.Type))
	if decl.Init != nil {
		v.Const = c.initialValue(v, c.assign(decl.Init, v.Type))
	}
	return v
}

// inferredInit checks the initializer of a variable declared with var (JLS 14.4.1).
func (c *checker) inferredInit(decl *syntax.VarDecl) operand {
	var reason string
	switch syntax.Unparen(decl.Init).(type) {
	case nil:
		reason = "cannot use 'var' on variable without initializer"
	case *syntax.ArrayInit:
		reason = "array initializer needs an explicit target-type"
	case *syntax.Lambda:
		reason = "lambda expression needs an explicit target-type"
	case *syntax.MethodRef:
		reason = "method reference needs an explicit target-type"
	default:
		switch x := c.expr(decl.Init); x.typ {
		case types.Null:
			reason = "variable initializer is 'null'"
		case types.Void:
			reason = "variable initializer is 'void'"
		default:
			return x
		}
	}
	c.errorf(decl, "cannot infer type for local variable %s\n  (%s)", decl.Name, reason)
	return operand{typ: types.Invalid}
}

// ifStmt introduces the pattern variables of the branch that alone can complete normally (JLS 6.3.2.2).
func (c *checker) ifStmt(s *syntax.If) {
	c.condition(s.Cond)
	whenTrue, whenFalse := c.bindings(s.Cond, true), c.bindings(s.Cond, false)
	if c.nested(s.Then, whenTrue...); s.Else != nil {
		c.nested(s.Else, whenFalse...)
	}
	if whenFalse == nil && (whenTrue == nil || s.Else == nil) {
		return
	}
	switch then, otherwise := flow.CanComplete(c.info, s.Then), s.Else == nil || flow.CanComplete(c.info, s.Else); {
	case then && !otherwise:
		c.bindVars(whenTrue...)
	case otherwise && !then:
		c.bindVars(whenFalse...)
	}
}

// bindAfterLoop follows JLS 6.3.2.3.
func (c *checker) bindAfterLoop(condition syntax.Expr, body syntax.Stmt) {
	if vars := c.bindings(condition, false); vars != nil && !flow.Breaks(c.info, body, "") {
		c.bindVars(vars...)
	}
}

func (c *checker) forStmt(s *syntax.For) {
	outer := c.scope
	if c.stmts(s.Init); s.Cond != nil {
		c.condition(s.Cond)
	}
	c.bindVars(c.bindings(s.Cond, true)...)
	c.body(s, s.Body)
	c.stmts(s.Update)
	c.scope = outer
	c.bindAfterLoop(s.Cond, s.Body)
}

// forEach follows JLS 14.14.2.
func (c *checker) forEach(s *syntax.ForEach) {
	var elem types.Type = types.Invalid
	t := c.searchable(c.value(s.X).typ)
	if array, ok := t.(*types.Array); ok {
		elem = array.Elem
	} else if iterable := c.u.AsSuper(t, c.u.Named("java/lang/Iterable").Class()); iterable != nil {
		if elem = c.u.Object; iterable.Args != nil {
			elem = c.u.Capture(iterable).(*types.ClassType).Args[0]
		}
	} else if t != types.Invalid {
		c.errorf(s.X, "for-each not applicable to expression type\n  required: array or java.lang.Iterable\n  found:    %s", t)
	}
	if s.Var.Type == nil {
		t = c.u.Upward(elem)
	} else {
		t = c.valueType(s.Var.Type)
		c.commit(&operand{node: s.X, typ: elem}, t, context{})
	}
	c.declareVar(s.Var, types.LocalVar, t)
	c.body(s, s.Body)
}

// try follows JLS 14.20.
func (c *checker) try(s *syntax.Try) {
	outer := c.scope
	for _, resource := range s.Resources {
		var t types.Type
		if decl, ok := resource.(*syntax.VarDecl); ok {
			v := c.localVar(decl, types.Resource)
			v.Flags, t = v.Flags|types.Final, v.Type
		} else {
			t = c.expr(resource.(syntax.Expr)).typ
		}
		if closeable := c.u.Named("java/lang/AutoCloseable"); !c.u.IsSubtype(t, closeable) {
			c.mismatch(resource, context{}, "try-with-resources not applicable to variable type\n    (%s cannot be converted to %s)", t, closeable)
		}
	}
	c.stmt(s.Body)
	for _, clause := range s.Catches {
		c.scope = outer
		v := c.declareVar(clause.Param, types.ExceptionParameter, c.caughtType(clause.Param.Type))
		if _, multi := clause.Param.Type.(*syntax.UnionType); multi {
			v.Flags |= types.Final
		}
		c.stmt(clause.Body)
	}
	if c.scope = outer; s.Finally != nil {
		c.stmt(s.Finally)
	}
}

func (c *checker) caughtType(e syntax.Expr) types.Type {
	union, ok := e.(*syntax.UnionType)
	if !ok {
		t := c.typeExpr(e)
		if _, variable := t.(*types.TypeVar); variable || types.ClassOf(t) == nil {
			c.errorUnexpected(e, "class", t)
			return types.Invalid
		}
		return c.checkThrowable(e, t)
	}
	alternatives := make([]types.Type, len(union.Types))
	for i, e := range union.Types {
		t := c.caughtType(e)
		for j, earlier := range alternatives[:i] {
			sub, super, at := t, earlier, e
			if !c.u.IsSubtype(sub, super) {
				sub, super, at = earlier, t, union.Types[j]
			}
			if sub != types.Invalid && super != types.Invalid && c.u.IsSubtype(sub, super) {
				c.errorf(at, "Alternatives in a multi-catch statement cannot be related by subclassing\n"+
					"  Alternative %s is a subclass of alternative %s", sub, super)
			}
		}
		alternatives[i] = t
	}
	return c.record(e, c.u.Lub(alternatives...), nil)
}

func (c *checker) checkThrowable(at syntax.Node, t types.Type) types.Type {
	if !c.u.IsSubtype(t, c.u.Throwable) {
		c.inconvertible(at, context{}, t, c.u.Throwable)
		return types.Invalid
	}
	return t
}
