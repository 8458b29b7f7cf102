package flow

import (
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// state holds the complements of "definitely assigned" and "definitely unassigned" (JLS 16). So paths join by union,
// and the zero value is the state of unreachable code, where both hold vacuously.
type state struct {
	maybeUnset, maybeSet set
}

func (s state) join(t state) state {
	return state{s.maybeUnset.union(t.maybeUnset), s.maybeSet.union(t.maybeSet)}
}

// exit is a jump on its way to its target, which is nil for a return.
type exit struct {
	stmt, target syntax.Node
	state
}

// capture is a use of a local variable that must turn out to be effectively final.
type capture struct {
	at      syntax.Node
	v       *types.Var
	message string
}

// boundary is the innermost lambda, class body or guard.
type boundary struct {
	start syntax.Pos
	from  string
}

// assignments follows definite assignment through a class, and finds the effectively final variables on the way.
type assignments struct {
	state
	*File
	class    *types.Class
	first    int          // the fields with lower numbers are assigned when the present code runs
	vars     []*types.Var // the tracked variables in scope, by number
	exits    []exit
	setInTry set
	repeated bool // a loop's body is being followed for the second time
	boundary boundary
	captures []capture
	visit    func(syntax.Node) bool
}

func (f *File) checkAssignments(decl *syntax.ClassDecl) {
	a := &assignments{File: f}
	a.visit = a.node
	a.classBody(decl)
	for _, use := range a.captures {
		if use.v.Flags.Has(types.Reassigned) {
			f.diags.Errorf(use.at.Head().Pos, "%s", use.message)
		}
	}
}

func (a *assignments) walk(n syntax.Node) { syntax.Inspect(n, a.visit) }

// declare starts to track a variable, which is unassigned.
func (a *assignments) declare(v *types.Var) {
	bit := only(len(a.vars))
	a.numbers[v.Decl.Head().ID] = int32(len(a.vars))
	a.vars = append(a.vars, v)
	a.state = state{a.maybeUnset.union(bit), a.maybeSet.minus(bit)}
	a.setInTry = a.setInTry.minus(bit)
}

// number returns the number of a tracked variable. Parameters and pattern variables are always assigned.
func (a *assignments) number(v *types.Var) (int, bool) {
	if v.Decl == nil || v.Kind == types.Field && (!v.Flags.Has(types.Final) || v.Owner.File != a.info.File) {
		return 0, false
	}
	i := int(a.numbers[v.Decl.Head().ID])
	return i, i < len(a.vars) && a.vars[i] == v && (v.Kind != types.Field || i >= a.first)
}

func (a *assignments) markSet(i int) {
	bit := only(i)
	a.state = state{a.maybeUnset.minus(bit), a.maybeSet.union(bit)}
	a.setInTry = a.setInTry.union(bit)
}

func (a *assignments) requireSet(v *types.Var, pos syntax.Pos, format string) {
	if i, ok := a.number(v); ok && a.maybeUnset.has(i) {
		a.diags.Errorf(pos, format, v.Name)
		a.maybeUnset = a.maybeUnset.minus(only(i))
	}
}

const uninitialized = "variable %s might not have been initialized"

func (a *assignments) read(e syntax.Expr) {
	if v := a.info.VarOf(e); v != nil {
		a.requireSet(v, e.Head().Pos, uninitialized)
		a.noteCapture(e, v)
	}
}

func (a *assignments) noteCapture(at syntax.Node, v *types.Var) (captured bool) {
	if captured = v.Kind != types.Field && v.Decl.Head().Pos < a.boundary.start; captured {
		a.captures = append(a.captures, capture{at, v, a.boundary.from})
	}
	return captured
}

// write follows an assignment to a variable.
func (a *assignments) write(target syntax.Expr) {
	target = syntax.Unparen(target)
	v := a.info.VarOf(target)
	if v == nil || !IsSimpleName(target) {
		return
	}
	i, tracked := a.number(v)
	again, pos := !tracked || a.maybeSet.has(i), target.Head().Pos
	if captured := a.noteCapture(target, v); captured && a.boundary.from == fromGuard {
		a.diags.Errorf(pos, "cannot assign to %s, as it was not declared inside the guard", v.Name)
	} else if captured || v.Kind == types.Field && a.boundary.from == fromLambda {
		again = true
	}
	switch {
	case !again:
	case !v.Flags.Has(types.Final):
		if v.Kind != types.Field {
			v.Flags |= types.Reassigned
		}
	case v.Kind == types.Binding:
		a.diags.Errorf(pos, "cannot assign a value to final variable %s", v.Name)
	case v.Kind == types.ExceptionParameter && isMultiCatch(v):
		a.diags.Errorf(pos, "multi-catch parameter %s may not be assigned", v.Name)
	case v.Kind == types.Parameter || v.Kind == types.ExceptionParameter:
		a.diags.Errorf(pos, "final parameter %s may not be assigned", v.Name)
	case a.repeated:
		a.diags.Errorf(pos, "variable %s might be assigned in loop", v.Name)
	default:
		a.diags.Errorf(pos, "variable %s might already have been assigned", v.Name)
	}
	if tracked {
		a.markSet(i)
	}
}

func isMultiCatch(v *types.Var) bool {
	_, ok := v.Decl.(*syntax.VarDecl).Type.(*syntax.UnionType)
	return ok
}

const (
	fromLambda = "local variables referenced from a lambda expression must be final or effectively final"
	fromClass  = "local variables referenced from an inner class must be final or effectively final"
	fromGuard  = "local variables referenced from a guard must be final or effectively final"
)

// node handles the nodes that do more than evaluate their children in order, and reports whether n is not one.
func (a *assignments) node(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Ident:
		a.read(n)
	case *syntax.Select:
		if a.walk(n.X); IsSimpleName(n) {
			a.read(n)
		}
	case *syntax.Assign:
		if n.Op != syntax.NoOp || !IsSimpleName(syntax.Unparen(n.Target)) {
			a.walk(n.Target)
		}
		a.walk(n.Value)
		a.write(n.Target)
	case *syntax.Unary:
		if a.walk(n.X); n.Op >= syntax.PreInc {
			a.write(n.X)
		}
	case *syntax.Binary:
		if n.Op != syntax.AndAnd && n.Op != syntax.OrOr {
			return true
		}
		a.merge(a.condition(n))
	case *syntax.Conditional, *syntax.SwitchExpr:
		a.merge(a.condition(n.(syntax.Expr)))
	case *syntax.InstanceOf:
		a.walk(n.X)
	case *syntax.Lambda:
		a.apart(boundary{n.Start, fromLambda}, func() { a.walk(n.Body) })
	case *syntax.ClassDecl:
		a.apart(boundary{n.Start, fromClass}, func() { a.classBody(n) })
	case *syntax.Annotation, *syntax.TypeApply:
	case syntax.Stmt:
		return a.stmt(n)
	default:
		return true
	}
	return false
}

func (a *assignments) merge(s, t state) { a.state = s.join(t) }

// apart follows code that runs at some other time, so that it leaves the state as it was.
func (a *assignments) apart(b boundary, follow func()) {
	before, exits, outer, inTry, repeated := a.state, len(a.exits), a.boundary, a.setInTry, a.repeated
	a.boundary, a.repeated = b, false
	follow()
	a.state, a.exits, a.boundary, a.setInTry, a.repeated = before, a.exits[:exits], outer, inTry, repeated
}

// condition returns the states after an expression when it is true and when it is false (JLS 16.1).
func (a *assignments) condition(e syntax.Expr) (whenTrue, whenFalse state) {
	if e == nil || a.info.ConstOf(e) == true {
		return a.state, state{}
	} else if a.info.ConstOf(e) == false {
		return state{}, a.state
	}
	switch e := e.(type) {
	case *syntax.Paren:
		return a.condition(e.X)
	case *syntax.Unary:
		if e.Op == syntax.Not {
			whenFalse, whenTrue = a.condition(e.X)
			return whenTrue, whenFalse
		}
	case *syntax.Binary:
		var early state
		switch e.Op {
		case syntax.AndAnd:
			a.state, early = a.condition(e.X)
			whenTrue, whenFalse = a.condition(e.Y)
			return whenTrue, whenFalse.join(early)
		case syntax.OrOr:
			early, a.state = a.condition(e.X)
			whenTrue, whenFalse = a.condition(e.Y)
			return whenTrue.join(early), whenFalse
		}
	case *syntax.Conditional:
		var otherwise state
		a.state, otherwise = a.condition(e.Cond)
		thenTrue, thenFalse := a.condition(e.Then)
		a.state = otherwise
		whenTrue, whenFalse = a.condition(e.Else)
		return whenTrue.join(thenTrue), whenFalse.join(thenFalse)
	case *syntax.SwitchExpr:
		mark := len(a.exits)
		a.switchBlock(e, e.Selector, e.Cases)
		return a.arrive(mark, e, isYield), a.arrive(mark, e, anyJump)
	}
	a.walk(e)
	return a.state, a.state
}

// classBody follows JLS 16.5 to 16.9. The blank final fields are tracked through the initializers and constructors.
func (a *assignments) classBody(decl *syntax.ClassDecl) {
	outer, scope, before, first := a.class, len(a.vars), a.state, a.first
	if a.class = classOf(a.info, decl); decl.Name != "" {
		a.first = scope
	}
	inherited := a.first
	for _, v := range a.blankFinals(true) {
		a.declare(v)
	}
	for code := range initializers(a.info, decl, true) {
		a.walk(code)
	}
	for _, v := range a.vars[scope:] {
		a.requireSet(v, v.Decl.Head().Pos, uninitialized)
	}
	for _, m := range a.class.Methods() {
		a.state, a.vars, a.first = before, a.vars[:scope], inherited
		if exits := len(a.exits); m.IsConstructor() {
			a.constructor(m)
		} else if m.Decl != nil && m.Decl.Body != nil {
			a.first = scope
			a.walk(m.Decl.Body)
			a.exits = a.exits[:exits]
		}
	}
	for _, nested := range a.class.Nested {
		a.state, a.vars = before, a.vars[:scope]
		a.classBody(nested.Decl)
	}
	a.class, a.vars, a.state, a.first = outer, a.vars[:scope], before, first
}

func (a *assignments) blankFinals(static bool) (fields []*types.Var) {
	for _, v := range a.class.Fields() {
		if decl, ok := v.Decl.(*syntax.VarDecl); ok && decl.Init == nil && v.Flags.Has(types.Final) && v.Flags.Has(types.Static) == static {
			fields = append(fields, v)
		}
	}
	return fields
}

func (a *assignments) constructor(m *types.Method) {
	fields, mark := a.blankFinals(false), len(a.exits)
	for _, v := range fields {
		a.declare(v)
	}
	first := len(a.vars) - len(fields)
	initialize := func() {
		for code := range initializers(a.info, a.class.Decl, false) {
			a.walk(code)
		}
	}
	if m.Decl == nil {
		initialize()
		for _, v := range fields {
			switch m.Implicit {
			case types.DefaultConstructor:
				a.requireSet(v, v.Decl.Head().Pos, "variable %s not initialized in the default constructor")
			case types.AnonymousConstructor:
				a.requireSet(v, v.Decl.Head().Pos, uninitialized)
			}
		}
		return
	}
	call := ConstructorCall(m.Decl.Body)
	if call == nil {
		initialize()
	}
	for _, s := range m.Decl.Body.Stmts {
		a.walk(s)
		if s, ok := s.(*syntax.ExprStmt); !ok || call == nil || s.X != call {
			continue
		}
		if call.Super {
			initialize()
			continue
		}
		for i, v := range fields {
			if a.maybeSet.has(first + i) {
				a.diags.Errorf(call.Pos, "variable %s might already have been assigned", v.Name)
			}
			a.markSet(first + i)
		}
	}
	end := exit{&syntax.Empty{Header: syntax.Header{Pos: m.Decl.Body.End - 1}}, nil, a.state}
	for _, e := range append([]exit{end}, a.exits[mark:]...) {
		for _, v := range fields {
			if a.state = e.state; !m.Decl.Compact {
				a.requireSet(v, e.stmt.Head().Pos, uninitialized)
			}
		}
	}
	a.exits = a.exits[:mark]
}
