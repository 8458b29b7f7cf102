package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// reach decides which statements can complete normally (JLS 14.22). It matches jumps with their targets by itself,
// so that it works before the checker has. It does not look into expressions.
type reach struct {
	info  *types.Info
	diags *diag.List    // nil when only asked a question
	jumps []syntax.Stmt // the reachable breaks and continues that have not met their targets
}

// CanComplete reports whether a statement can complete normally.
func CanComplete(info *types.Info, s syntax.Stmt) bool { return (&reach{info: info}).stmt(s, nil) }

// Breaks reports whether a reachable break with that label, or with none if it is "", leaves a statement.
func Breaks(info *types.Info, s syntax.Stmt, label string) bool {
	r := reach{info: info}
	r.stmt(s, nil)
	return r.broken(0, label)
}

func checkReachability(u *types.Universe, info *types.Info, decl *syntax.ClassDecl, diags *diag.List) {
	r := reach{info: info, diags: diags}
	syntax.Inspect(decl, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.MethodDecl:
			if n.Body != nil && r.stmt(n.Body, nil) && info.SymbolOf(n).(*types.Method).Result != types.Void {
				diags.Errorf(n.Body.End-1, "missing return statement")
			}
		case *syntax.Initializer:
			if !r.stmt(n.Body, nil) {
				diags.Errorf(n.Pos, "initializer must be able to complete normally")
			}
		case *syntax.Lambda:
			if block, ok := n.Body.(*syntax.Block); ok {
				r.stmt(block, nil)
			}
		case *syntax.Switch:
			if !isExhaustive(u, info, n, n.Selector, n.Cases) {
				diags.Errorf(n.Pos, "the switch statement does not cover all possible input values")
			}
		case *syntax.SwitchExpr:
			r.switchExpr(n)
			if !isExhaustive(u, info, n, n.Selector, n.Cases) {
				diags.Errorf(n.Pos, "the switch expression does not cover all possible input values")
			}
		}
		return true
	})
}

func (r *reach) unreachable(s syntax.Stmt) {
	if r.diags != nil {
		r.diags.Errorf(s.Head().Pos, "unreachable statement")
	}
}

// stmts carries on after an unreachable statement as if it were reachable, but then lets the list end abruptly so
// that no missing return is reported too.
func (r *reach) stmts(list []syntax.Stmt) bool {
	alive, recovered := true, false
	for _, s := range list {
		if !alive {
			r.unreachable(s)
			recovered = true
		}
		alive = r.stmt(s, nil)
	}
	return alive && !recovered
}

// stmt takes a reachable statement and the labels that it bears.
func (r *reach) stmt(s syntax.Stmt, labels []string) bool {
	completes := r.completes(s, labels)
	if !completes && r.diags != nil {
		r.info.SetAbrupt(s)
	}
	return completes
}

func (r *reach) completes(s syntax.Stmt, labels []string) bool {
	mark := len(r.jumps)
	switch s := s.(type) {
	case *syntax.Block:
		return r.stmts(s.Stmts)
	case *syntax.Labeled:
		completes := r.stmt(s.Body, append(labels, s.Label))
		return r.broken(mark, s.Label) || completes
	case *syntax.If:
		then := r.stmt(s.Then, nil)
		return s.Else == nil || r.stmt(s.Else, nil) || then
	case *syntax.While:
		return r.loop(r.constant(s.Cond), s.Body, labels)
	case *syntax.For:
		return r.loop(r.constant(s.Cond), s.Body, labels)
	case *syntax.ForEach:
		return r.loop(nil, s.Body, labels)
	case *syntax.Do:
		repeats := r.stmt(s.Body, nil)
		repeats = r.continued(mark, labels) || repeats
		return r.broken(mark, "") || repeats && r.constant(s.Cond) != true
	case *syntax.Switch:
		return r.switchStmt(s)
	case *syntax.Sync:
		return r.stmt(s.Body, nil)
	case *syntax.Try:
		return r.try(s)
	case *syntax.Break, *syntax.Continue:
		r.jumps = append(r.jumps, s)
		return false
	case *syntax.Return, *syntax.Throw, *syntax.Yield:
		return false
	}
	return true
}

// constant returns the value of a loop's condition, if it is known.
func (r *reach) constant(e syntax.Expr) types.Constant {
	if e == nil {
		return true
	}
	if literal, ok := syntax.Unparen(e).(*syntax.Literal); ok {
		return literal.Int != 0
	}
	return r.info.ConstOf(e)
}

func (r *reach) loop(condition types.Constant, body syntax.Stmt, labels []string) bool {
	mark := len(r.jumps)
	if condition == false {
		r.unreachable(body)
	}
	r.stmt(body, nil)
	r.continued(mark, labels)
	return r.broken(mark, "") || condition != true
}

// arrive removes the jumps since mark that match, and reports whether there were any.
func (r *reach) arrive(mark int, matches func(syntax.Stmt) bool) bool {
	before := len(r.jumps)
	r.jumps = r.jumps[:mark+len(slices.DeleteFunc(r.jumps[mark:], matches))]
	return len(r.jumps) < before
}

func (r *reach) broken(mark int, label string) bool {
	return r.arrive(mark, func(s syntax.Stmt) bool {
		jump, ok := s.(*syntax.Break)
		return ok && jump.Label == label
	})
}

func (r *reach) continued(mark int, labels []string) bool {
	return r.arrive(mark, func(s syntax.Stmt) bool {
		jump, ok := s.(*syntax.Continue)
		return ok && (jump.Label == "" || slices.Contains(labels, jump.Label))
	})
}

func hasDefault(cases []*syntax.Case) bool {
	return slices.ContainsFunc(cases, func(clause *syntax.Case) bool { return clause.Default })
}

// alwaysMatches reports whether a switch never skips its block.
func alwaysMatches(info *types.Info, s syntax.Node, cases []*syntax.Case) bool {
	if known := info.SwitchOf(s); known != nil {
		return known.Exhaustive || hasDefault(cases)
	}
	return slices.ContainsFunc(cases, func(clause *syntax.Case) bool {
		return clause.Default || slices.ContainsFunc(clause.Labels, func(label syntax.Node) bool {
			_, pattern := label.(syntax.Pattern)
			return pattern || syntax.IsNull(label)
		})
	})
}

func (r *reach) switchStmt(s *syntax.Switch) bool {
	mark, completes := len(r.jumps), !alwaysMatches(r.info, s, s.Cases)
	for i, clause := range s.Cases {
		if r.stmts(clause.Body) && (clause.Arrow || i == len(s.Cases)-1) {
			completes = true
		}
	}
	return r.broken(mark, "") || completes
}

// switchExpr follows JLS 15.28.1.
func (r *reach) switchExpr(e *syntax.SwitchExpr) {
	for i, clause := range e.Cases {
		switch {
		case !r.stmts(clause.Body):
		case clause.Arrow:
			r.diags.Errorf(clause.Body[0].Head().End-1, "switch rule completes without providing a value\n"+
				"  (switch rules in switch expressions must either provide a value or throw)")
		case i == len(e.Cases)-1:
			r.diags.Errorf(e.End-1, "switch expression completes without providing a value\n"+
				"  (switch expressions must either provide a value or throw for all possible input values)")
		}
	}
}

func (r *reach) try(s *syntax.Try) bool {
	mark, completes := len(r.jumps), r.stmt(s.Body, nil)
	for _, clause := range s.Catches {
		completes = r.stmt(clause.Body, nil) || completes
	}
	if inside := len(r.jumps); s.Finally != nil && !r.stmt(s.Finally, nil) {
		r.jumps = slices.Delete(r.jumps, mark, inside)
		return false
	}
	return completes
}
