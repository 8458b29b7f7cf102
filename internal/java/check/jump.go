package check

import (
	"github.com/bromo-vm/bromo/internal/java/flow"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// jump is a list of the statements that a break, continue or yield could leave, innermost first.
type jump struct {
	outer   *jump
	node    syntax.Node
	results *[]operand // of a switch expression
}

func (c *checker) labeled(s *syntax.Labeled) {
	for j := c.jumps; j != nil; j = j.outer {
		if other, ok := j.node.(*syntax.Labeled); ok && other.Label == s.Label {
			c.errorf(s, "label %s already in use", s.Label)
		}
	}
	c.jumps = &jump{outer: c.jumps, node: s}
	outer := c.scope
	if c.stmt(s.Body); c.scope != outer && flow.Breaks(c.info, s.Body, s.Label) {
		c.scope = outer // JLS 6.3.2.7
	}
	c.jumps = c.jumps.outer
}

func isLoop(n syntax.Node) bool {
	switch n.(type) {
	case *syntax.While, *syntax.Do, *syntax.For, *syntax.ForEach:
		return true
	}
	return false
}

// jumpTo finds the target of a break or a continue (JLS 14.15, 14.16).
func (c *checker) jumpTo(s syntax.Stmt, word, label string) {
	leavesExpr := false
	for j := c.jumps; j != nil; j = j.outer {
		target := j.node
		labeled, _ := target.(*syntax.Labeled)
		_, isSwitch := target.(*syntax.Switch)
		switch {
		case j.results != nil:
			leavesExpr = true
			continue
		case label == "" && (isLoop(target) || isSwitch && word == "break"):
		case labeled == nil || labeled.Label != label:
			continue
		case word == "continue":
			if target = labeled.Body; !isLoop(target) {
				c.errorf(s, "not a loop label: %s", label)
			}
		}
		if c.attach(s, target); !leavesExpr {
			return
		}
		break
	}
	switch {
	case leavesExpr:
		c.errorf(s, "attempt to %s out of a switch expression", word)
	case label != "":
		c.errorf(s, "undefined label: %s", label)
	case word == "break":
		c.errorf(s, "break outside switch or loop")
	default:
		c.errorf(s, "continue outside of loop")
	}
}

// switchExprAround returns the innermost switch expression, or nil.
func (c *checker) switchExprAround() *jump {
	j := c.jumps
	for j != nil && j.results == nil {
		j = j.outer
	}
	return j
}

func (c *checker) yield(s *syntax.Yield) {
	x := c.operand(s.Value)
	if j := c.switchExprAround(); j != nil {
		c.attach(s, j.node)
		*j.results = append(*j.results, x)
		return
	}
	c.errorf(s, "yield outside of switch expression")
	c.discard(x)
}

// returnStmt follows JLS 14.17.
func (c *checker) returnStmt(s *syntax.Return) {
	switch m := c.member.method; {
	case c.switchExprAround() != nil:
		c.errorf(s, "attempt to return out of a switch expression")
	case c.lambda != nil:
		if l := c.lambda; s.Value != nil {
			l.results = append(l.results, c.operand(s.Value))
		}
	case m == nil:
		c.errorf(s, "return outside method")
	case m.Decl.Compact:
		c.errorf(s, "invalid compact constructor in record %s\n  (compact constructor must not have return statements)", m.Name)
	case s.Value == nil && c.member.early:
		c.errorf(s, "'return' not allowed before explicit constructor invocation")
	case s.Value == nil:
		if m.Result != types.Void && m.Result != types.Invalid {
			c.mismatch(s, context{}, "missing return value")
		}
	case m.Result == types.Void:
		c.mismatch(s.Value, context{}, "unexpected return value")
		c.discard(c.operand(s.Value))
	default:
		c.assign(s.Value, m.Result)
	}
}
