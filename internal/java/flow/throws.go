package flow

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// raise is a checked exception that some code can throw.
type raise struct {
	pos    syntax.Pos
	typ    types.Type
	detail string
}

// exceptions finds what code can throw (JLS 11.2).
type exceptions struct {
	u       *types.Universe
	info    *types.Info
	diags   *diag.List // nil when only asked a question
	raised  []raise
	rethrow map[*types.Var][]types.Type // what each exception parameter can hold (JLS 11.2.2)
}

// Thrown returns the checked exceptions that the body of a lambda can throw.
func Thrown(u *types.Universe, info *types.Info, body syntax.Node) (thrown []types.Type) {
	for _, r := range newExceptions(u, info, nil).collect(body) {
		thrown = append(thrown, r.typ)
	}
	return thrown
}

func newExceptions(u *types.Universe, info *types.Info, diags *diag.List) *exceptions {
	return &exceptions{u: u, info: info, diags: diags, rethrow: map[*types.Var][]types.Type{}}
}

// collect returns what n can throw, apart from what has been raised so far.
func (x *exceptions) collect(n syntax.Node) []raise {
	outer := x.raised
	x.raised = nil
	syntax.Inspect(n, x.node)
	inner := x.raised
	x.raised = outer
	return inner
}

func (x *exceptions) raise(pos syntax.Pos, list []types.Type, detail string) {
	for _, t := range list {
		if v, ok := t.(*types.InferenceVar); ok && v.Inst == nil {
			// The call is a result of the lambda in question, and is being inferred together with it.
			x.raise(pos, slices.DeleteFunc(v.LowerBounds(), func(b types.Type) bool { return !types.IsProper(b) }), detail)
		} else if t = x.u.Instantiate(t); x.u.IsChecked(t) {
			x.raised = append(x.raised, raise{pos, t, detail})
		}
	}
}

func (x *exceptions) call(pos syntax.Pos, call *types.Call) {
	if call != nil {
		x.raise(pos, call.Throws, "")
	}
}

// require reports what is raised and not allowed.
func (x *exceptions) require(raised []raise, allowed []types.Type) {
	for _, r := range raised {
		if x.diags != nil && !x.u.Covers(allowed, r.typ) {
			x.diags.Errorf(r.pos, "unreported exception %s; must be caught or declared to be thrown%s", r.typ, r.detail)
		}
	}
}

func (x *exceptions) node(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Call, *syntax.ConstructorCall, *syntax.New:
		x.call(n.Head().Pos, x.info.CallOf(n))
	case *syntax.Throw:
		if v := x.info.VarOf(syntax.Unparen(n.X)); v != nil && !v.Flags.Has(types.Reassigned) && x.rethrow[v] != nil {
			x.raise(n.Pos, x.rethrow[v], "")
		} else if t := x.info.TypeOf(n.X); t != nil {
			x.raise(n.Pos, []types.Type{t}, "")
		}
	case *syntax.Lambda:
		if x.diags != nil {
			x.require(x.collect(n.Body), x.info.FunctionOf(n).Throws)
		}
		return false
	case *syntax.Try:
		x.try(n)
		return false
	case *syntax.ClassDecl:
		if k := classOf(x.info, n); k != nil {
			x.class(k)
		}
		return false
	}
	return true
}

// class follows JLS 11.2.3. What the initializers of an anonymous class throw, its creation throws (JLS 15.9.5.1).
func (x *exceptions) class(k *types.Class) {
	for code := range initializers(x.info, k.Decl, true) {
		x.require(x.collect(code), nil)
	}
	var initial []raise
	for code := range initializers(x.info, k.Decl, false) {
		initial = append(initial, x.collect(code)...)
	}
	for _, m := range k.Methods() {
		switch {
		case m.Implicit == types.AnonymousConstructor:
			for _, r := range initial {
				if x.raised = append(x.raised, r); !x.u.Covers(m.Throws, r.typ) {
					m.Throws = append(slices.Clip(m.Throws), r.typ)
				}
			}
		case x.diags == nil:
		case m.IsConstructor():
			x.constructor(m, initial)
		case m.Decl != nil && m.Decl.Body != nil:
			x.require(x.collect(m.Decl.Body), m.Throws)
		}
	}
	for _, nested := range k.Nested {
		x.class(nested)
	}
}

func (x *exceptions) constructor(m *types.Method, initial []raise) {
	var explicit *syntax.ConstructorCall
	if m.Decl != nil {
		explicit = ConstructorCall(m.Decl.Body)
		x.require(x.collect(m.Decl.Body), m.Throws)
	}
	if explicit == nil || explicit.Super {
		x.require(initial, m.Throws)
	}
	if m.SuperConstructor == nil {
		return
	}
	for _, t := range m.SuperConstructor.Throws {
		switch {
		case !x.u.IsChecked(t):
		case m.Decl == nil:
			x.diags.Errorf(m.Owner.Decl.Pos, "unreported exception %s in default constructor", t)
		default:
			x.require([]raise{{pos: m.Decl.Body.Pos, typ: t}}, m.Throws)
		}
	}
}

// try follows JLS 11.2.2 and 11.2.3.
func (x *exceptions) try(s *syntax.Try) {
	outer := x.raised
	x.raised = nil
	for _, resource := range s.Resources {
		syntax.Inspect(resource, x.node)
		x.close(resource)
	}
	syntax.Inspect(s.Body, x.node)
	inBody := x.raised
	x.raised = nil
	var caught []types.Type
	for _, clause := range s.Catches {
		caught = x.catch(clause, inBody, caught)
		syntax.Inspect(clause.Body, x.node)
	}
	escaping := append(slices.DeleteFunc(inBody, func(r raise) bool { return x.u.Covers(caught, r.typ) }), x.raised...)
	if x.raised = outer; s.Finally == nil || CanComplete(x.info, s.Finally) {
		x.raised = append(x.raised, escaping...)
	}
	if s.Finally != nil {
		syntax.Inspect(s.Finally, x.node)
	}
}

// close raises what the implicit close of a resource throws.
func (x *exceptions) close(resource syntax.Node) {
	t, name := x.info.TypeOf(resource), "this"
	if v := x.info.VarOf(resource); v != nil {
		name, t = v.Name, cmp.Or(t, v.Type)
	}
	if t == nil {
		return
	}
	var methods []*types.Method
	for _, part := range types.Components(types.UpperBound(t)) {
		if k := types.ClassOf(types.Erasure(part)); k != nil {
			for _, m := range x.u.MemberMethods(k, "close") {
				if len(m.Params) == 0 {
					methods = x.u.AddMemberMethod(methods, m, t)
				}
			}
		}
	}
	if m, signature := x.u.MergeAbstract(x.u.Capture(t), methods); m != nil {
		x.raise(resource.Head().Pos, signature.Throws, "\n  exception thrown from implicit call to close() on resource variable '"+name+"'")
	}
}

// catch checks a clause against what the body throws and the earlier clauses catch, and adds to the latter.
func (x *exceptions) catch(clause *syntax.Catch, inBody []raise, earlier []types.Type) []types.Type {
	alternatives := []syntax.Expr{clause.Param.Type}
	if union, ok := clause.Param.Type.(*syntax.UnionType); ok {
		alternatives = union.Types
	}
	caught, held := earlier, []types.Type{}
	for _, e := range alternatives {
		t, pos, possible, before := x.info.TypeOf(e), clause.Pos, types.Type(nil), len(held)
		if t == nil {
			continue
		}
		if len(alternatives) > 1 {
			pos = e.Head().Pos
		}
		for _, r := range inBody {
			narrower := r.typ
			if !x.u.IsSubtype(r.typ, t) {
				if narrower = t; !x.u.IsSubtype(t, r.typ) {
					continue
				}
			}
			if possible = narrower; !x.u.Covers(earlier, narrower) {
				held = append(held, narrower)
			}
		}
		switch {
		case x.diags == nil:
		case x.u.Covers(earlier, t):
			x.diags.Errorf(pos, "exception %s has already been caught", t)
		case !x.u.IsChecked(t) || x.u.IsSubtype(x.u.RuntimeException, t):
		case possible != nil && len(held) == before:
			x.diags.Warn(pos, diag.Warning, 0, types.Sprintf("unreachable catch clause\n  thrown type %s has already been caught", possible))
		case possible == nil:
			x.diags.Errorf(pos, "exception %s is never thrown in body of corresponding try statement", t)
		}
		caught = append(caught, t)
	}
	x.rethrow[x.info.VarOf(clause.Param)] = held
	return caught
}
