package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// stmt follows a statement (JLS 16.2), and reports whether its children are still to be walked in order.
func (a *assignments) stmt(s syntax.Stmt) bool {
	scope, mark := len(a.vars), len(a.exits)
	switch s := s.(type) {
	case *syntax.VarDecl:
		if a.declare(a.info.VarOf(s)); s.Init != nil {
			a.walk(s.Init)
			a.markSet(scope)
		}
		return false
	case *syntax.Block:
		a.stmts(s.Stmts)
	case *syntax.If:
		then, otherwise := a.condition(s.Cond)
		then = a.from(then, s.Then)
		a.merge(then, a.from(otherwise, s.Else))
	case *syntax.While:
		a.loop(s, s.Cond, s.Body, nil)
	case *syntax.For:
		a.stmts(s.Init)
		a.loop(s, s.Cond, s.Body, s.Update)
	case *syntax.Do:
		a.repeat(s, func() (done state) {
			a.walk(s.Body)
			a.merge(a.state, a.arrive(mark, s, isContinue))
			a.state, done = a.condition(s.Cond)
			return done
		})
	case *syntax.ForEach:
		a.walk(s.X)
		a.repeat(s, func() state {
			done := a.state
			a.walk(s.Body)
			a.merge(a.state, a.arrive(mark, s, isContinue))
			return done
		})
	case *syntax.Labeled:
		a.walk(s.Body)
		a.merge(a.state, a.arrive(mark, s, anyJump))
	case *syntax.Switch:
		a.switchBlock(s, s.Selector, s.Cases)
		a.merge(a.state, a.arrive(mark, s, anyJump))
	case *syntax.Try:
		a.try(s)
	case *syntax.Assert:
		before := a.state
		holds, fails := a.condition(s.Cond)
		a.from(fails, s.Detail)
		a.state = state{before.maybeUnset, before.maybeSet.union(holds.maybeSet)}
	case *syntax.Break, *syntax.Continue:
		a.leave(s, a.info.TargetOf(s))
	case *syntax.Yield:
		// The exit for a true result bears the yield, and that for a false one its value.
		var whenFalse state
		a.state, whenFalse = a.condition(s.Value)
		a.exits = append(a.exits, exit{s.Value, a.info.TargetOf(s), whenFalse})
		a.leave(s, a.info.TargetOf(s))
	case *syntax.Return:
		a.walk(s.Value)
		a.leave(s, nil)
	case *syntax.Throw:
		a.walk(s.X)
		a.state = state{}
	default:
		return true
	}
	a.vars = a.vars[:scope]
	return false
}

func (a *assignments) stmts(list []syntax.Stmt) {
	for _, s := range list {
		a.walk(s)
	}
}

// from returns the state after n, which may be nil, given the one before.
func (a *assignments) from(before state, n syntax.Node) state {
	a.state = before
	a.walk(n)
	return a.state
}

func (a *assignments) leave(s syntax.Stmt, target syntax.Node) {
	a.exits = append(a.exits, exit{s, target, a.state})
	a.state = state{}
}

func anyJump(syntax.Node) bool { return true }

func isContinue(n syntax.Node) bool {
	_, ok := n.(*syntax.Continue)
	return ok
}

func isYield(n syntax.Node) bool {
	_, ok := n.(*syntax.Yield)
	return ok
}

// arrive removes the exits since mark of one sort that go to target, and returns the join of their states.
func (a *assignments) arrive(mark int, target syntax.Node, sort func(syntax.Node) bool) (joined state) {
	kept := a.exits[:mark]
	for _, e := range a.exits[mark:] {
		if e.target == target && sort(e.stmt) {
			joined = joined.join(e.state)
		} else {
			kept = append(kept, e)
		}
	}
	a.exits = kept
	return joined
}

func (a *assignments) loop(s syntax.Stmt, condition syntax.Expr, body syntax.Stmt, update []syntax.Stmt) {
	mark := len(a.exits)
	a.repeat(s, func() (done state) {
		a.state, done = a.condition(condition)
		a.walk(body)
		a.merge(a.state, a.arrive(mark, s, isContinue))
		a.stmts(update)
		return done
	})
}

// repeat follows one iteration of a loop, which returns the state in which the loop ends. It follows a second one
// if the first assigns a variable that was definitely unassigned.
func (a *assignments) repeat(loop syntax.Stmt, iterate func() state) {
	entry, mark, repeated := a.state, len(a.exits), a.repeated
	done := iterate()
	for i := range a.vars {
		if a.maybeSet.has(i) && !entry.maybeSet.has(i) {
			a.state, a.repeated = state{entry.maybeUnset, entry.maybeSet.union(a.maybeSet)}, true
			done = iterate()
			break
		}
	}
	a.repeated = repeated
	a.merge(done, a.arrive(mark, loop, anyJump))
}

func (a *assignments) switchBlock(s syntax.Node, selector syntax.Expr, cases []*syntax.Case) {
	a.walk(selector)
	entry, scope := a.state, len(a.vars)
	var after state
	a.state = state{}
	for _, clause := range cases {
		// A jump to a case skips the declarations of the groups before it.
		for i := scope; i < len(a.vars); i++ {
			entry.maybeUnset = entry.maybeUnset.union(only(i))
		}
		a.merge(a.state, entry)
		for _, label := range clause.Labels {
			if constant, ok := label.(syntax.Expr); ok {
				a.walk(constant)
			}
		}
		if clause.Guard != nil {
			outer := a.boundary
			a.boundary = boundary{clause.Guard.Head().Start, fromGuard}
			a.state, _ = a.condition(clause.Guard)
			a.boundary = outer
		}
		if a.stmts(clause.Body); clause.Arrow {
			after, a.state = after.join(a.state), state{}
		}
	}
	if !alwaysMatches(a.info, s, cases) {
		after = after.join(entry)
	}
	a.merge(a.state, after)
	a.vars = a.vars[:scope]
}

func (a *assignments) try(s *syntax.Try) {
	before, mark, outer := a.state, len(a.exits), a.setInTry
	a.setInTry = set{}
	for _, resource := range s.Resources {
		a.walk(resource)
		if e, ok := resource.(syntax.Expr); ok {
			a.resourceVariable(e)
		}
	}
	a.walk(s.Body)
	after, thrown := a.state, state{before.maybeUnset, before.maybeSet.union(a.setInTry)}
	for _, clause := range s.Catches {
		after = after.join(a.from(thrown, clause.Body))
	}
	if s.Finally != nil {
		inside := len(a.exits)
		final := a.from(state{before.maybeUnset, before.maybeSet.union(a.setInTry)}, s.Finally)
		through := func(s state) state {
			return state{s.maybeUnset.intersect(final.maybeUnset), s.maybeSet.union(final.maybeSet)}
		}
		for i := mark; i < inside; i++ {
			a.exits[i].state = through(a.exits[i].state)
		}
		if after = through(after); !a.info.CompletesNormally(s.Finally) {
			after, a.exits = state{}, slices.Delete(a.exits, mark, inside)
		}
	}
	a.state, a.setInTry = after, outer.union(a.setInTry)
}

// resourceVariable follows JLS 14.20.3.
func (a *assignments) resourceVariable(e syntax.Expr) {
	v := a.info.VarOf(e)
	if v == nil || v.Flags.Has(types.Final) {
		return
	}
	message := "variable " + v.Name + " used as a try-with-resources resource neither final nor effectively final"
	if v.Kind == types.Field {
		a.diags.Errorf(e.Head().Pos, "%s", message)
	}
	a.captures = append(a.captures, capture{e, v, message})
}
