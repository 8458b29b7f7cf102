package loops

import (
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
