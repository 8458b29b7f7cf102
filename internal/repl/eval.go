package repl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/emit"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
	"github.com/bromo-vm/bromo/internal/repl/engine"
)

// evaluate takes the text of one snippet through to its feedback.
func (r *repl) evaluate(typed string) {
	text, nodes, errors := syntax.ParseSnippet(typed)
	if errors != nil {
		at := min(errors[0].Pos, syntax.Pos(len(typed))) // not past a semicolon that was added
		r.reject(newSnippet(typed, nil), []problem{{errors[0].Message, at, at}})
		return
	}
	st, accepted := r.state, false
	for _, node := range nodes {
		s := newSnippet(text, node)
		if _, ok := node.(*syntax.ExprStmt); ok {
			s.listed = typed
		}
		if problems := r.evaluateSnippet(s); problems != nil {
			r.reject(s, problems)
		}
		if r.state != st { // the engine has ended
			return
		}
		if s.status == rejected {
			break
		} else if !accepted && !r.starting {
			// An empty block in place of a statement that had to be stopped keeps the later ids.
			accepted, r.replay = true, append(r.replay, cmp.Or(when(s.kind == action && r.interrupted.Load(), "{}"), s.listed))
		}
	}
}

func (r *repl) reject(s *snippet, problems []problem) {
	s.status = rejected
	r.list(s, "e")
	r.reportProblems(s, problems)
}

func (r *repl) accept(s *snippet) { r.list(s, when(r.starting, "s")) }

func (r *repl) evaluateSnippet(s *snippet) []problem {
	if s.kind == action || hasInitializer(s) {
		for _, name := range s.mentions {
			if c := r.named(class, name); c != nil && c.problems != nil && !c.brokenHeader {
				s.kind = action
				r.accept(s)
				r.complain("attempted to use " + c.title() + " which " + obstacle(c))
				return nil
			}
		}
	}
	switch node := s.node.(type) {
	case *syntax.Import:
		return r.evaluateImport(s, node)
	case *syntax.MethodDecl:
		return r.declaration(s, r.overloadLike(s))
	case *syntax.ClassDecl:
		return r.declaration(s, r.named(class, s.name))
	case *syntax.VarDecl:
		if node.Var {
			return r.inferredVariable(s, "var", node.Init)
		}
		return r.typedVariable(s, node)
	case *syntax.ExprStmt:
		return r.expression(s, node.X)
	}
	code, problems := r.compileAction(r.unitFor(s, r.newClassName()).statement())
	if problems == nil {
		r.perform(s, code, engine.Request{})
	}
	return problems
}

// code is a compiled action.
type code struct {
	*compilation
	classes []emit.Class
}

func (st *state) compileAction(u *unit) (c code, problems []problem) {
	c.compilation = st.declare(u)
	if problems = c.check(0); problems == nil {
		c.classes, problems = c.emit(0)
	}
	return c, problems
}

// perform accepts a snippet, runs its code after the rest of a request, and returns the value if all went well.
func (r *repl) perform(s *snippet, c code, request engine.Request) (value string, ok bool) {
	r.accept(s)
	if c.compilation != nil {
		s.code = c.units[0].class
		r.owners[s.code], request.Run = s, s.code
		r.keep(c.classes)
		define(&request, c.classes)
	}
	return r.request(request)
}

func (r *repl) evaluateImport(s *snippet, imp *syntax.Import) []problem {
	u := newUnit(s, r.newClassName(), "")
	u.copyNode(imp)
	if problems := r.declare(u).check(0); problems != nil {
		return problems
	}
	last := func(s *snippet) string { return s.name[strings.LastIndexByte(s.name, '.')+1:] }
	isClass := func(i *syntax.Import) bool { return !i.Static && !i.OnDemand && !i.Module }
	var old *snippet
	for _, other := range r.imports {
		if i := other.node.(*syntax.Import); other.text == s.text || isClass(imp) && isClass(i) && last(other) == last(s) {
			old = other
		}
	}
	return r.declaration(s, old)
}

// overloadLike returns the method that has the name and the parameter types of a new one, or nil.
func (r *repl) overloadLike(s *snippet) *snippet {
	overloads := slices.DeleteFunc(slices.Clone(r.declared[s.name]), func(other *snippet) bool { return other.kind != method })
	if i := slices.IndexFunc(overloads, func(other *snippet) bool { return other.label() == s.label() }); i >= 0 {
		return overloads[i]
	} else if len(overloads) == 0 {
		return nil
	}
	if c := r.declare(r.headerFor(s, r.newClassName())); c.check(0) == nil {
		for _, other := range overloads {
			if other.parameters == erasedParameters(c.wrapper(0).MethodsNamed(s.name)[0]) {
				return other
			}
		}
	}
	return nil
}

func (r *repl) declaration(s, old *snippet) []problem {
	u := r.newUpdate(s, old)
	if problems := u.plan(); problems != nil {
		return problems
	}
	if _, ok := r.perform(s, code{}, u.commit()); ok {
		r.reportDeclaration(u)
	}
	return nil
}

func (r *repl) typedVariable(s *snippet, decl *syntax.VarDecl) []problem {
	u := r.newUpdate(s, r.named(variable, s.name))
	problems := u.plan()
	var initializer code
	if problems == nil && decl.Init != nil {
		if initializer, problems = r.compileAction(r.unitFor(s, r.newClassName()).value("", decl.Init)); problems != nil {
			u.undo()
		}
	}
	if problems == nil {
		r.initialize(u, initializer)
	}
	return problems
}

// inferredVariable declares a variable with the type that a local variable of type typ would get.
func (r *repl) inferredVariable(s *snippet, typ string, x syntax.Expr) []problem {
	initializer, problems := r.compileAction(r.unitFor(s, r.newClassName()).value(typ, x))
	if problems != nil {
		return problems
	}
	local, _ := find(initializer.compilation, 0, func(*syntax.VarDecl) bool { return true })
	t := usable(initializer.Program.Universe, initializer.infos[0].VarOf(local).Type)
	s.sourceType = spell(t, true)
	_, s.uses = r.importsFor(s.needs(), true)
	r.keep(initializer.classes) // the type may be an anonymous class
	u := r.newUpdate(s, r.named(variable, s.name))
	u.drafted[s].inferred = t
	if problems = u.plan(); problems == nil {
		r.initialize(u, initializer)
	}
	return problems
}

func (r *repl) initialize(u *update, initializer code) {
	s, request := u.entering, u.commit()
	request.Store, request.Show = s.holder, r.showsValueOf(s)
	value, ok := r.perform(s, initializer, request)
	if ok && request.Show && s.holder != "" {
		r.reportValue(s.name, value, s.isDeclared())
	}
	if r.state == u.state {
		r.reportDeclaration(u)
	}
}

// isDeclared tells a variable that the user has declared from one that holds the value of an expression.
func (s *snippet) isDeclared() bool {
	return is[*syntax.VarDecl](s.node)
}

func (r *repl) expression(s *snippet, x syntax.Expr) []problem {
	typ := "var"
	switch x := syntax.Unparen(x).(type) {
	case *syntax.Ident:
		return r.namedValue(s, x.Name, false)
	case *syntax.Assign:
		if target, ok := x.Target.(*syntax.Ident); ok && x.Op == syntax.NoOp {
			return r.namedValue(s, target.Name, true)
		}
	case *syntax.Lambda, *syntax.MethodRef:
		typ = "java.lang.Object"
	case *syntax.Literal:
		typ = cmp.Or(when(x.Kind == syntax.NullLit, "java.lang.Object"), typ)
	}
	if _, ok := x.(*syntax.Call); ok {
		c := code{compilation: r.declare(r.unitFor(s, r.newClassName()).statement())}
		problems := c.check(0)
		if problems != nil {
			return problems
		}
		if call, _ := find(c.compilation, 0, func(*syntax.Call) bool { return true }); c.infos[0].TypeOf(call) == types.Void {
			if c.classes, problems = c.emit(0); problems == nil {
				r.perform(s, c, engine.Request{})
			}
			return problems
		}
	}
	s.kind, s.name = variable, "$"+r.nextID(when(r.starting, "s"))
	for r.named(variable, s.name) != nil {
		s.name += "_"
	}
	return r.inferredVariable(s, typ, x)
}

// namedValue evaluates a variable or an assignment to one, whose value needs no other variable to hold it.
func (r *repl) namedValue(s *snippet, name string, assigned bool) []problem {
	c, problems := r.compileAction(r.unitFor(s, r.newClassName()).value("var", s.node.(*syntax.ExprStmt).X))
	if problems != nil {
		return problems
	}
	shown := r.feedback() >= normal || r.feedback() == concise && !assigned
	if value, ok := r.perform(s, c, engine.Request{Show: shown}); ok && shown {
		r.reportValue(name, value, assigned)
		if v := r.named(variable, name); v != nil && r.feedback() == verbose {
			r.say(cmp.Or(when(assigned, "assigned to "), "value of ") + name + " : " + v.shownType)
		}
	}
	return nil
}
