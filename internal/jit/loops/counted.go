package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// counted is an innermost loop with a counter of constant step, and no safepoint but the poll that ends an iteration.
type counted struct {
	*loop
	counter counter
	// body lists an iteration's values, without the header's phis, the jumps and the counter.
	body []ssa.ID
	// isClosed reports that the counter is the only branch that leaves.
	isClosed bool
}

func (l *loop) asCounted() (*counted, bool) {
	c, ok := l.findCounter()
	if !ok || c.step == 0 {
		return nil, false
	}
	s := &counted{loop: l, counter: c, isClosed: true}
	for id, v := range l.values() {
		switch {
		case id == c.id, v.Op == ssa.Jump, l.isHeaderPhi(id):
		case v.Op.IsTerminator() && v.Op != ssa.Branch, v.Op == ssa.Leaf, l.Block(v.Block).Loop != l.id,
			v.Op.IsSafepoint() && (v.Op != ssa.Poll || v.Block != l.latch()):
			return nil, false
		default:
			s.body, s.isClosed = append(s.body, id), s.isClosed && !l.isExit(id)
		}
	}
	return s, true
}

// Widen has small counted loops do several iterations at a time: in vectors if they can, and else by unrolling.
func Widen(f *ssa.Func, unit ssa.VectorUnit) {
	limit := len(f.Values) + maxGrowth
	for l := range hotLoops(f, inward) {
		if s, ok := l.asCounted(); ok && len(f.Values) < limit {
			s.vectorize(unit)
			s.unroll()
		}
	}
}

// enterRounds starts a detour that is taken if the loop has at least n iterations to go, and computes how many it has
// in whole rounds of n, which is a power of two.
func (s *counted) enterRounds(d *detour, n int64) (iterations ssa.ID) {
	s.skipUnless(d, s.isEntered(s.counter))
	last, offset := s.splitConstant(s.lastIteration(s.counter))
	trips := s.With(ssa.Add, last, offset+1)
	s.skipUnless(d, ssa.If(trips, ssa.AboveEq, s.Constant(s.TypeOf(trips), n)))
	return s.With(ssa.And, trips, -n)
}

// advanced computes a linear value as it will be after some iterations.
func (l *loop) advanced(id, iterations ssa.ID) ssa.ID {
	travel := l.Binary(ssa.Mul, l.Convert(l.TypeOf(id), l.unsigned(iterations)), l.stride(id))
	return l.Binary(ssa.Add, l.initial(id), travel)
}

func (l *loop) eachPhi(compute func(phi ssa.ID) ssa.ID) []ssa.ID {
	results := slices.Clone(l.Phis(l.header))
	for i, phi := range results {
		results[i] = compute(phi)
	}
	return results
}

// openLoop starts a new loop with the variables of the original. Its phis lack their second arguments.
func (l *loop) openLoop() (header ssa.BlockID, phis []ssa.ID) {
	header = l.NewBlock()
	l.Goto(header)
	l.Current = header
	return header, l.eachPhi(func(phi ssa.ID) ssa.ID { return l.Emit(ssa.Value{Op: ssa.Phi, Type: l.TypeOf(phi)}, l.initial(phi)) })
}

// repeatWhile ends a new loop, and goes on after it.
func (l *loop) repeatWhile(body ssa.BlockID, test ssa.Test, trips float32) {
	latch, exit := l.ForkOn(test)
	l.Block(latch).Weight, l.Block(exit).Weight = max(trips-1, 1), 1
	l.Current = latch
	l.Goto(body)
	l.Current = exit
}

// expectTrips notes how often the original loop repeats, now that another runs in front of it.
func (s *counted) expectTrips(trips float32) {
	s.trips = trips
	if v := s.Value(s.counter.id); v.Op == ssa.Branch {
		for _, succ := range s.Block(v.Block).Succs {
			if s.Block(succ).Weight = 1; s.contains(succ) {
				s.Block(succ).Weight = trips
			}
		}
	}
}
