package check

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// stuck is an argument that cannot be checked before its input variables are resolved (JLS 18.5.2.2): a function, or
// a choice with one among its results.
type stuck struct {
	poly   poly
	target types.Type
	in     context
}

// function is a lambda or a method reference.
type function interface {
	poly
	// needsParams reports whether the expression can be checked only once its parameter types are known.
	needsParams() bool
	// blameShape reports why such an expression is not even potentially compatible with a target (JLS 15.12.2.1).
	blameShape(c *checker, target types.Type, call syntax.Node, in context)
}

// variables are the input and the output variables of an expression for a target (JLS 18.5.2.2).
type variables struct{ input, output []*types.InferenceVar }

func (vars *variables) add(c *checker, p poly, target types.Type) {
	switch p := p.(type) {
	case *choice:
		vars.addResults(c, p.results, target)
	case function:
		vars.addFunction(c, p, c.u.Instantiate(target))
	}
}

func (vars *variables) addResults(c *checker, results []operand, target types.Type) {
	for _, x := range results {
		vars.add(c, x.poly, target)
	}
}

func (vars *variables) addFunction(c *checker, f function, target types.Type) {
	if v, ok := target.(*types.InferenceVar); ok {
		vars.input = types.FreeVars(vars.input, v)
		return
	}
	if types.IsProper(target) {
		return
	}
	m, t := c.u.FunctionType(c.u.Ground(target))
	if m == nil {
		return
	}
	if f.needsParams() {
		for _, param := range t.Params {
			vars.input = types.FreeVars(vars.input, param)
		}
	} else if l, ok := f.(*lambda); ok {
		vars.addResults(c, l.results, t.Result)
	}
	for _, thrown := range t.Throws {
		vars.output = types.FreeVars(vars.output, thrown)
	}
	vars.output = types.FreeVars(vars.output, t.Result)
}

// postponed queues an expression if it has input variables.
func (c *checker) postponed(p poly, target types.Type, in context) bool {
	n := in.inference.root()
	if n == nil {
		return false
	}
	var vars variables
	if vars.add(c, p, target); len(vars.input) > 0 {
		n.stuck = append(n.stuck, stuck{p, target, in})
	}
	return len(vars.input) > 0
}

// nextStuck picks the first argument that is free or, failing that, whose input no other argument can influence.
func (c *checker) nextStuck(n *inference) (int, []*types.InferenceVar) {
	all := make([]variables, len(n.stuck))
	for i, s := range n.stuck {
		if all[i].add(c, s.poly, s.target); len(all[i].input) == 0 {
			return i, nil
		}
	}
candidates:
	for i, vars := range all {
		if len(all) == 1 {
			break
		}
		needed := types.Dependencies(vars.input...)
		influences := func(v *types.InferenceVar) bool { return slices.Contains(needed, v) && !v.IsDetermined() }
		for j, other := range all {
			if j != i && slices.ContainsFunc(other.output, influences) {
				continue candidates
			}
		}
		return i, vars.input
	}
	return 0, all[0].input
}
