package opt

import (
	"testing"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// returnEither returns what one of two arms computes. Share is how often the profile has seen the first.
func (s *sketch) returnEither(t ssa.Test, share float32, ifTrue, ifFalse func() ssa.ID) {
	holds, fails := s.fork(t)
	s.Block(holds).Weight, s.Block(fails).Weight = share, 1-share
	merge := s.NewBlock()
	s.Current = holds
	x := ifTrue()
	s.Goto(merge)
	s.Current = fails
	y := ifFalse()
	s.Goto(merge)
	s.Current = merge
	s.ret(s.Emit(ssa.Value{Op: ssa.Phi, Type: s.TypeOf(x)}, x, y))
}

func TestSelects(t *testing.T) {
	children := func(share float32, test func(s *sketch, key ssa.ID) ssa.Test) func(*sketch) {
		return func(s *sketch) {
			s.returnEither(test(s, s.load(12, 0)), share, func() ssa.ID { return s.load(16, 0) }, func() ssa.ID { return s.load(20, 0) })
		}
	}
	byKey := func(s *sketch, key ssa.ID) ssa.Test { return ssa.If(key, ssa.Lt, s.n) }
	checkPasses(t, Optimizing(), []example{
		{"both children of a node are read", "Load Load Load Select Return", children(0.5, byKey)},
		{"unless the branch is easy", "Load Branch Load Load Phi Return", children(0.01, byKey)},
		{"or may be what shows the class", "Load Load Branch Load Load Phi Return", children(0.5, func(s *sketch, key ssa.ID) ssa.Test {
			return ssa.If(s.load(0, ssa.Immutable), ssa.Eq, key)
		})},
		{"or the object may be null", "Branch Load Phi Return", func(s *sketch) {
			s.returnEither(ssa.If(s.object, ssa.Ne, s.Null()), 0.5, func() ssa.ID { return s.load(16, 0) }, func() ssa.ID { return s.n })
		}},
		{"floats are chosen by a test of floats", "Convert Neg Select Return", func(s *sketch) {
			x := s.Convert(ssa.Double, s.n)
			s.returnEither(ssa.If(x, ssa.Lt, s.Floating(ssa.Double, 2)), 0.5, func() ssa.ID { return s.Unary(ssa.Neg, x) }, func() ssa.ID { return x })
		}},
		{"a test for evenness needs no remainder", "Guard Return", func(s *sketch) {
			s.guard(ssa.If(s.Emit(ssa.Value{Op: ssa.Rem, Type: ssa.Int}, s.n, s.Int(2)), ssa.Eq, s.Int(0)))
			s.ret(s.n)
		}},
	})
}
