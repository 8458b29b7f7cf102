package loops

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// maxUnrolledSize bounds the operations in all the copies of a body.
	maxUnrolledSize = 64
	maxCopies       = 4
	// minUnrolledRounds is how often an unrolled loop must repeat to win back the cost of entering it.
	minUnrolledRounds = 5
	// maxGrowth bounds the values that one pass adds to a function.
	maxGrowth = 2500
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

// copier emits one iteration after another.
type copier struct {
	*counted
	copies map[ssa.ID]ssa.ID
	// carried gives, for a load of what the iteration before has stored, that store.
	carried map[ssa.ID]ssa.ID
}

func (s *counted) newCopier(phis []ssa.ID) *copier {
	c := &copier{counted: s, copies: map[ssa.ID]ssa.ID{}}
	c.setPhis(phis)
	return c
}

func (c *copier) setPhis(values []ssa.ID) {
	for i, phi := range c.Phis(c.header) {
		c.copies[phi] = values[i]
	}
}

func (c *copier) copyOf(id ssa.ID) ssa.ID { return lookUp(c.copies, id) }

// lookUp returns the copy of a value, or the value itself if it has none.
func lookUp(copies map[ssa.ID]ssa.ID, id ssa.ID) ssa.ID {
	if duplicate, ok := copies[id]; ok {
		return duplicate
	}
	return id
}

// iterate emits the body, and returns what the phis become.
func (c *copier) iterate(polls bool) []ssa.ID {
	arms, ends := map[ssa.BlockID]ssa.BlockID{}, map[ssa.BlockID]ssa.BlockID{}
	for _, b := range c.blocks() {
		switch preds := slices.Clone(c.Block(b).Preds); {
		case b == c.header:
		case len(preds) > 1:
			for i, pred := range preds {
				preds[i] = ends[pred]
			}
			c.meet(preds...)
		default:
			c.Current = cmp.Or(arms[b], ends[preds[0]])
		}
		for _, id := range c.Block(b).Values {
			if op := c.Value(id).Op; id != c.counter.id && op != ssa.Jump && !c.isHeaderPhi(id) && (polls || op != ssa.Poll) {
				c.copies[id] = c.duplicate(id)
			}
		}
		if ends[b] = c.Current; len(c.Block(b).Succs) == 1 || c.Terminator(b) == c.counter.id {
			continue
		}
		for _, succ := range c.Block(b).Succs {
			arm := c.NewBlock()
			arms[succ], c.Block(arm).Weight, c.Block(arm).Cold = arm, c.Block(succ).Weight, c.Block(succ).Cold
			c.AddEdge(c.Current, arm)
		}
	}
	c.Current = ends[c.latch()]
	nexts := c.eachPhi(func(phi ssa.ID) ssa.ID { return c.copyOf(c.next(phi)) })
	c.setPhis(nexts)
	return nexts
}

func (c *copier) duplicate(id ssa.ID) ssa.ID {
	if store := c.copies[c.carried[id]]; store != ssa.None {
		return c.Arg(store, 2)
	}
	v, args := *c.Value(id), slices.Clone(c.Args(id))
	for i, arg := range args {
		args[i] = c.copyOf(arg)
	}
	if v.Op >= ssa.Add && v.Op <= ssa.ShrUnsigned {
		return c.Binary(v.Op, args[0], args[1])
	}
	v.State = renameState(c.Func, v.State, c.copyOf)
	return c.Append(c.Current, v, args...)
}

func (l *loop) eachPhi(compute func(phi ssa.ID) ssa.ID) []ssa.ID {
	results := slices.Clone(l.Phis(l.header))
	for i, phi := range results {
		results[i] = compute(phi)
	}
	return results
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

// openLoop starts a new loop with the variables of the original. Its phis lack their second arguments.
func (l *loop) openLoop() (header ssa.BlockID, phis []ssa.ID) {
	header = l.NewBlock()
	l.Goto(header)
	l.Current = header
	return header, l.eachPhi(func(phi ssa.ID) ssa.ID { return l.Emit(ssa.Value{Op: ssa.Phi, Type: l.TypeOf(phi)}, l.initial(phi)) })
}

// repeatWhile ends a new loop, and goes on after it.
func (l *loop) repeatWhile(body ssa.BlockID, test ssa.Test, trips float32) {
	latch, exit := l.Fork(test.Value(ssa.Branch, ssa.Void), test.X, test.Y)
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

// driver returns the position of a phi that keeps step with the counter, or -1.
func (s *counted) driver() int {
	return slices.IndexFunc(s.Phis(s.header), func(phi ssa.ID) bool {
		step, ok := s.constantStride(phi)
		return ok && step == s.counter.step && s.TypeOf(phi) == s.TypeOf(s.counter.X)
	})
}

func (s *counted) isCopyable() bool { return s.isClosed && s.driver() >= 0 }

// unroll puts a loop with several copies of a small body in front of the original.
func (s *counted) unroll() {
	n := min(maxCopies, maxUnrolledSize/(len(s.body)+1), int(s.trips)/minUnrolledRounds)
	if n < 2 || !s.isCopyable() {
		return
	}
	n = 1 << (bits.Len(uint(n)) - 1)
	var d detour
	s.addRounds(&d, n, s.enterRounds(&d, int64(n)), s.trips/float32(n))
	s.expectTrips(float32(n) / 2)
}

// addRounds ends a detour with a loop that does some iterations, n at a time, in about so many rounds.
func (s *counted) addRounds(d *detour, n int, iterations ssa.ID, rounds float32) {
	driver, steps := s.driver(), s.constantSteps()
	end := s.advanced(s.Phis(s.header)[driver], iterations)
	body, phis := s.openLoop()
	nexts := s.newCopier(phis).round(n, phis, steps)
	for i, phi := range phis {
		s.AddArg(phi, nexts[i])
	}
	s.repeatWhile(body, ssa.If(nexts[driver], ssa.Ne, end), rounds)
	s.rejoin(d, nexts)
}

// constantSteps returns the strides of phis, and of the indices of the accesses that every iteration makes.
func (s *counted) constantSteps() map[ssa.ID]int64 {
	steps := map[ssa.ID]int64{}
	for id, v := range s.values() {
		x := id
		if v.Op.IsAccess() && v.Flags&ssa.Element != 0 && s.isInvariant(s.Arg(id, 0)) && !s.isAvoidable(v.Block) {
			x = s.Arg(id, 1)
		} else if !s.isHeaderPhi(id) {
			continue
		}
		if step, ok := s.constantStride(x); ok {
			steps[id] = step
		}
	}
	return steps
}

// carriedLoads finds the loads of the element that the iteration before wrote last, as in a table of running totals.
func (s *counted) carriedLoads(steps map[ssa.ID]int64) map[ssa.ID]ssa.ID {
	var loads []ssa.ID // those before any effect
	last := ssa.None
	for _, id := range s.body {
		switch v := s.Value(id); {
		case v.Op == ssa.Load && v.Flags == ssa.Element && last == ssa.None:
			loads = append(loads, id)
		case !v.IsRemovable() && v.Op != ssa.Guard && v.Op != ssa.Branch && v.Op != ssa.Poll:
			last = id
		}
	}
	carried, store := map[ssa.ID]ssa.ID{}, s.Value(last)
	if store.Op != ssa.Store || store.Flags != ssa.Element || store.Kind < classfile.Int || steps[last] == 0 {
		return nil
	}
	written, ahead := s.splitConstant(s.Arg(last, 1))
	for _, id := range loads {
		read, behind := s.splitConstant(s.Arg(id, 1))
		if v := s.Value(id); s.Arg(id, 0) == s.Arg(last, 0) && read == written && ahead-behind == steps[last] &&
			v.Kind == store.Kind && v.Aux == store.Aux {
			carried[id] = last
		}
	}
	return carried
}

// round emits n iterations. What advances by a constant step is derived from the first, so that no iteration waits for
// the one before, and accesses differ only in their offsets.
func (c *copier) round(n int, phis []ssa.ID, steps map[ssa.ID]int64) (nexts []ssa.ID) {
	firstIndices := map[ssa.ID]ssa.ID{}
	c.carried = c.carriedLoads(steps)
	for i := range int64(n) {
		nexts = c.iterate(i == int64(n-1))
		for _, id := range c.body {
			if step, ok := steps[id]; ok && i == 0 {
				firstIndices[id] = c.Arg(c.copies[id], 1)
			} else if ok && c.carried[id] == ssa.None {
				access := c.Value(c.copies[id])
				access.Aux += i * step << access.Shift
				c.Args(c.copies[id])[1] = firstIndices[id]
			}
		}
		for j, phi := range c.Phis(c.header) {
			if step, ok := steps[phi]; ok {
				nexts[j] = c.With(ssa.Add, phis[j], (i+1)*step)
			}
		}
		c.setPhis(nexts)
	}
	return nexts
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
