package loops

import (
	"math"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// maxFlattenedTrips and maxFlattenedSize bound the loops that are replaced by copies of their bodies.
	maxFlattenedTrips, maxFlattenedSize = 16, 200
	// A loop that averages a whole number of trips, within tripsTolerance, is taken to make that many every time. Once
	// is too common an average of loops that sometimes do more.
	minGuessedTrips, maxGuessedTrips, tripsTolerance = 2, 8, 0.01
	// The counts of an inner loop are less exact, as the interpreter runs parts of it while the outer ones wait for code.
	innerTolerance = 0.08
)

// Flatten replaces the loops that repeat a small, fixed number of times by copies of their bodies.
func Flatten(f *ssa.Func) (changed bool) {
	limit := len(f.Values) + maxGrowth
	for l := range hotLoops(f, inward) {
		s, ok := l.asCounted()
		if !ok || !s.isClosed || len(f.Values) > limit || l.Value(s.counter.id).Op != ssa.Branch {
			continue
		}
		trips, isConstant := s.constantTrips()
		if !isConstant {
			trips, ok = s.usualTrips()
		}
		if !ok || trips*len(s.body) > maxFlattenedSize {
			continue
		}
		if !isConstant {
			s.guessTrips(trips)
		}
		c := s.newCopier(l.eachPhi(l.initial))
		for range trips {
			l.rejoin(&detour{}, c.iterate(false))
		}
		if l.marker != ssa.None {
			l.Value(l.marker).Op = ssa.Invalid
		}
		// What is left of the loop runs up to the counter once more, and leaves.
		b := l.Value(s.counter.id).Block
		f.KeepOnlySucc(b, slices.IndexFunc(f.Block(b).Succs, func(succ ssa.BlockID) bool { return !l.contains(succ) }))
		changed = true
	}
	return changed
}

func (s *counted) constantTrips() (int, bool) {
	test := s.isEntered(s.counter)
	for trips := 0; trips <= maxFlattenedTrips && s.IsConstant(test.X) && s.IsConstant(test.Y); trips++ {
		if stays, _ := s.Decide(test); !stays {
			return trips, true
		}
		test.X = s.With(ssa.Add, test.X, s.counter.step)
	}
	return 0, false
}

// usualTrips returns how often the profile suggests that the loop always repeats, as one over a small matrix does.
func (s *counted) usualTrips() (int, bool) {
	isProfiled := s.Block(s.Block(s.Value(s.counter.id).Block).Succs[0]).Weight != 0
	average := float64(s.trips - 1) // the header runs once more
	trips, tolerance := math.Round(average), tripsTolerance
	if s.Loops[s.id].Parent != 0 {
		tolerance = innerTolerance
	}
	// A bound that an outer loop moves makes for a whole average too.
	from, _ := s.splitConstant(s.initial(s.counter.X))
	to, _ := s.splitConstant(s.counter.Y)
	isTriangular := from != to && (s.Value(from).Op == ssa.Phi || s.Value(to).Op == ssa.Phi)
	return int(trips), isProfiled && !isTriangular && s.mayGuess(code.LoopTrips) &&
		math.Abs(average-trips) < tolerance && minGuessedTrips <= trips && trips <= maxGuessedTrips
}

func (s *counted) guessTrips(trips int) {
	last, offset := s.splitConstant(s.lastIteration(s.counter))
	s.guess(ssa.If(last, ssa.Eq, s.Constant(s.TypeOf(last), int64(trips)-1-offset)), code.LoopTrips)
	s.guess(s.isEntered(s.counter), code.LoopTrips)
	s.guessNoWrap(s.counter, code.LoopTrips)
}
