package loops

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A vector loop does each operation of the body for several consecutive iterations before it goes on to the next. It
// has no guard: it stops short of the iterations among which one would leave. Nor has it a poll: it is as short as its
// arrays, or else the original has lost its poll already.

const (
	minLanes = 4
	// tailRatio is how much smaller the vectors are that take over from the largest.
	tailRatio = 4
	// maxVectorizedSize bounds the operations of a body, and maxOverlapChecks the tests before it.
	maxVectorizedSize, maxOverlapChecks = 120, 12
)

// plan is what is known of a loop that may be vectorised.
type plan struct {
	counted
	unit     ssa.VectorUnit
	accesses []ssa.ID
	// unsure holds the accesses that the original might not make, and so might be out of bounds.
	unsure []ssa.ID
	masks  map[ssa.ID]ssa.ID    // of the stores that only some iterations make
	exits  ssa.ID               // the mask of the iterations that leave, if any can
	merges map[ssa.ID]ssa.Value // the phis that pose as selects

	reductions map[ssa.ID]reduction
	// intLane is the lane that holds an int. It is narrower if only the low bits matter.
	intLane cf.Kind
}

// vectorize puts vector loops in front of the original, and reports whether it could.
func (s *counted) vectorize(unit ssa.VectorUnit) (done bool) {
	if unit == nil || len(s.body) > maxVectorizedSize || s.trips < minLanes {
		return false
	}
	p := &plan{counted: counted{loop: s.loop, counter: s.counter}, unit: unit, masks: map[ssa.ID]ssa.ID{}, merges: map[ssa.ID]ssa.Value{}}
	defer p.restoreMerges()
	if !p.survey(s.body) {
		return false
	}
	for _, p.intLane = range [...]cf.Kind{cf.Byte, cf.Short, cf.Int} {
		widest, ok := p.widestLane()
		for lanes := unit.Size() / widest; ok && lanes >= minLanes; lanes /= tailRatio {
			if s.trips*2 < float32(lanes) || p.exits != ssa.None && s.trips < float32(lanes) && !done {
				continue
			}
			if ok = p.addLoop(lanes); ok {
				s.expectTrips(float32(lanes) / 2)
				s.trips, done = float32(lanes)/2, true
			}
		}
		if done {
			break
		}
	}
	return done
}

// survey fills in the plan from the body of the original, and reports whether that can be vectorised.
func (p *plan) survey(body []ssa.ID) (ok bool) {
	var polls, stores, leaves bool
	branches := 0
	for _, id := range body {
		switch v := *p.Value(id); {
		case v.Op.IsConditional() && v.Cond.IsTypeTest():
			return false
		case v.Op == ssa.Poll:
			polls = true
		case v.Op == ssa.Branch || v.Op == ssa.Guard:
			// A store cannot be taken back once it turns out that an iteration leaves, and an invariant test may be what
			// says that something is an array.
			if branches++; branches > maxBranches || stores && p.mayLeave(id) || p.hasInvariantArgs(id) {
				return false
			}
			leaves = leaves || p.mayLeave(id)
		case v.Op == ssa.Phi && p.replaceMerge(id):
		case (v.Op == ssa.Load || v.Op == ssa.Store) && p.addAccess(id, leaves):
			stores = stores || v.Op == ssa.Store
		case v.Op >= ssa.Add && v.Op <= ssa.Select:
			p.body = append(p.body, id)
		default:
			return false
		}
	}
	if leaves {
		p.exits = p.leaves()
	}
	p.reductions, ok = p.findReductions()
	return ok && (len(p.accesses) > 0 || len(p.reductions) > 0 && !polls)
}

func (p *plan) addAccess(id ssa.ID, followsExit bool) bool {
	v := *p.Value(id)
	if followsExit || p.isAvoidable(v.Block) {
		if v.Flags&ssa.Element == 0 || v.Aux != heap.ElementsOffset {
			return false
		}
		p.unsure = append(p.unsure, id)
	}
	if v.Op == ssa.Store && p.isAvoidable(v.Block) {
		p.masks[id] = p.reaches(v.Block)
	}
	p.accesses, p.body = append(p.accesses, id), append(p.body, id)
	return p.isConsecutive(id)
}

// skipIfOutOfBounds leaves the detour unless every iteration could make every access.
func (p *plan) skipIfOutOfBounds(d *detour, iterations ssa.ID) {
	for _, id := range p.unsure {
		array, first := p.Arg(id, 0), p.initial(p.Arg(id, 1))
		p.skipUnless(d, ssa.If(array, ssa.Ne, p.Null()))
		length := p.lengthOf(array)
		p.skipUnless(d, ssa.If(first, ssa.Below, length))
		p.skipUnless(d, ssa.If(p.unsigned(iterations), ssa.BelowEq, p.unsigned(p.Binary(ssa.Sub, length, first))))
	}
}

// isConsecutive reports whether each iteration accesses the next primitive of one array.
func (s *counted) isConsecutive(access ssa.ID) bool {
	v, array, index := *s.Value(access), s.Arg(access, 0), s.Arg(access, 1)
	if v.Flags&(ssa.Volatile|ssa.RawIfNull) != 0 || v.Kind == cf.Reference || 1<<v.Shift != v.Kind.Size() ||
		s.TypeOf(array) != ssa.Ref || !s.isInvariant(array) || s.TypeOf(index) != ssa.Int {
		return false
	}
	step, ok := s.constantStride(index)
	return ok && step == 1
}

// widestLane returns the size of the largest lane that the loop needs, and whether intLane is large enough.
func (p *plan) widestLane() (size int, ok bool) {
	size = p.intLane.Size()
	for _, id := range p.accesses {
		size = max(size, p.Value(id).Kind.Size())
	}
	for _, id := range p.body {
		if p.TypeOf(id).IsWide() && !(p.isLinear(id) && p.TypeOf(p.counter.X) == ssa.Long) {
			size = cf.Long.Size()
		}
	}
	return size, p.intLane == cf.Int || size == p.intLane.Size() && len(p.reductions) == 0
}

// place is where an access starts in the first iteration: at an offset from an absolute address.
type place struct {
	address ssa.ID
	offset  int64
}

// locate computes the place of each access. Those whose indices differ by constants share an address.
func (p *plan) locate() map[ssa.ID]place {
	type stream struct {
		array, index ssa.ID
		shift        uint8
	}
	places, streams := map[ssa.ID]place{}, map[stream]place{}
	for _, id := range p.accesses {
		v, array, index := *p.Value(id), p.Arg(id, 0), p.Arg(id, 1)
		key, ahead := stream{array, index, v.Shift}, int64(0)
		if p.Value(index).Op == ssa.Add {
			if n, ok := p.ConstantBits(p.Arg(index, 1)); ok && -maxStep < n && n < maxStep {
				key.index, ahead = p.Arg(index, 0), n<<v.Shift
			}
		}
		first, known := streams[key]
		if !known {
			start := p.With(ssa.Add, p.With(ssa.Shl, p.unsigned(p.initial(index)), int64(v.Shift)), v.Aux)
			first = place{p.Binary(ssa.Add, p.addressOf(array), start), -ahead - v.Aux}
			streams[key] = first
		}
		places[id] = place{first.address, first.offset + ahead + v.Aux}
	}
	return places
}

// skipIfOverlapping leaves the detour if an access would overtake a later one of an earlier iteration: that is, if the
// later one is ahead of it by less than a vector. It reports false if that is certain, or too costly to rule out.
func (p *plan) skipIfOverlapping(d *detour, places map[ssa.ID]place, lanes int) bool {
	checked := map[[2]place]bool{}
	for i, earlier := range p.accesses {
		for _, later := range p.accesses[i+1:] {
			x, y := *p.Value(earlier), *p.Value(later)
			from, to, span := places[earlier], places[later], int64(lanes)<<x.Shift
			switch gap := to.offset - from.offset; {
			case x.Op == ssa.Load && y.Op == ssa.Load, x.Kind != y.Kind && x.Flags&y.Flags&ssa.Element != 0:
			case x.Shift != y.Shift, from.address == to.address && 0 < gap && gap < span:
				return false
			case from.address != to.address && !checked[[2]place{from, to}]:
				checked[[2]place{from, to}] = true
				ahead := p.With(ssa.Add, p.Binary(ssa.Sub, to.address, from.address), gap-1)
				p.skipUnless(d, ssa.If(ahead, ssa.AboveEq, p.Constant(ssa.Long, span-1)))
			}
		}
	}
	return len(checked) <= maxOverlapChecks
}

// addLoop builds a vector loop apart from the graph, and links it in if there is code for all of it.
func (p *plan) addLoop(lanes int) bool {
	before, start := p.Current, p.NewBlock()
	p.Current = start
	var d detour
	iterations := p.enterRounds(&d, int64(lanes))
	p.skipIfOutOfBounds(&d, iterations)
	places := p.locate()
	w := newWidener(p, lanes)
	w.failed = !p.skipIfOverlapping(&d, places, lanes)
	results := w.build(places, iterations)
	end := p.Current
	if p.Current = before; w.failed {
		p.rejoin(&detour{}, nil)
		return false
	}
	p.Goto(start)
	p.Current = end
	p.rejoin(&d, results)
	return true
}
