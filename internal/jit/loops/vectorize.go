package loops

import (
	"math/bits"
	"slices"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A vector loop does each operation of the body for several consecutive iterations before it goes on to the next. It
// has no guard: it stops short of the iterations among which one would leave. Nor has it a poll; strips.go
// adds one where the original still needs its own.

const (
	minLanes, minVectorizedTrips = 4, 8
	// tailRatio is how much smaller the vectors are that take over from the largest.
	tailRatio = 4
	// minAlignedVectors is how many vectors a loop must get through for aligning them to pay.
	minAlignedVectors = 32
	// maxVectorizedSize bounds the operations of a body, and maxOverlapChecks the tests before it.
	maxVectorizedSize, maxOverlapChecks = 120, 12
)

// plan is what is known of a loop that may be vectorised.
type plan struct {
	counted
	unit ssa.VectorUnit
	// accesses each move by one element, all in one direction: 1 or -1. fixed holds the loads that do not move.
	accesses, fixed []ssa.ID
	direction       int64
	// deferred holds the stores to fields, of which only the last matters.
	deferred []ssa.ID
	// widened holds the ints that addresses are linear in.
	widened []ssa.ID
	// unsure holds the accesses that the original might not make, and so might be out of bounds.
	unsure []ssa.ID
	masks  map[ssa.ID]ssa.ID    // of the stores that only some iterations make
	exits  ssa.ID               // the mask of the iterations that leave, if any can
	merges map[ssa.ID]ssa.Value // the phis that pose as selects
	poll   ssa.ID               // the original's, if it has one

	reductions map[ssa.ID]reduction
	// intLane is the lane that holds an int. It is narrower if only the low bits matter.
	intLane cf.Kind
}

// vectorize puts vector loops in front of the original, if it can.
func (s *counted) vectorize(unit ssa.VectorUnit) {
	if unit == nil || len(s.body) > maxVectorizedSize || s.trips < minVectorizedTrips {
		return
	}
	p := &plan{counted: counted{loop: s.loop, counter: s.counter}, unit: unit}
	p.masks, p.merges = map[ssa.ID]ssa.ID{}, map[ssa.ID]ssa.Value{}
	defer p.restoreMerges()
	if !p.survey(s.body) {
		return
	}
	for _, p.intLane = range [...]cf.Kind{cf.Byte, cf.Short, cf.Int} {
		widest, ok := p.widestLane()
		lanes := min(unit.Size()/widest, 1<<(bits.Len(uint(s.trips))-1))
		if ok {
			p.align(s, lanes)
		}
		if !ok || !p.addLoop(lanes) {
			continue
		}
		if p.readsOwnArray() {
			return // the original may well be left with everything
		}
		s.expectTrips(float32(lanes / 2))
		for lanes /= tailRatio; lanes >= minLanes && p.addLoop(lanes); lanes /= tailRatio {
			s.expectTrips(float32(lanes / 2))
		}
		return
	}
}

// survey fills in the plan from the body of the original, and reports whether that can be vectorised.
func (p *plan) survey(body []ssa.ID) (ok bool) {
	var stores, leaves bool
	branches := 0
	for _, id := range body {
		switch v := *p.Value(id); {
		case v.Op.IsConditional() && v.Cond.IsTypeTest():
			return false
		case v.Op == ssa.Poll:
			p.poll = id
		case v.Op == ssa.Branch || v.Op == ssa.Guard:
			// A store cannot be taken back once it turns out that an iteration leaves, and an invariant test may be what
			// says that something is an array.
			if branches++; branches > maxBranches || stores && p.mayLeave(id) || p.hasInvariantArgs(id) {
				return false
			}
			leaves = leaves || p.mayLeave(id)
		case v.Op == ssa.Phi && p.replaceMerge(id), v.Op == ssa.KeepAlive && p.hasInvariantArgs(id):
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
	if len(p.deferred) > 0 && slices.ContainsFunc(p.accesses, func(id ssa.ID) bool { return !p.isElement(id) }) {
		return false // that access may be to the field
	}
	p.reductions, ok = p.findReductions()
	for _, r := range p.reductions {
		ok = ok && (r.factor == 1 || p.direction >= 0)
	}
	return ok && len(p.accesses)+len(p.reductions) > 0 && p.canResume()
}

// widestLane returns the size of the largest lane that the loop needs, and whether intLane is large enough.
func (p *plan) widestLane() (size int, ok bool) {
	// Where longs count or say what to access, the linear ones are unlikely to be wanted in vectors.
	countsInLongs := p.TypeOf(p.counter.X) == ssa.Long || len(p.widened) > 0
	size = p.intLane.Size()
	for _, id := range p.accesses {
		size = max(size, p.Value(id).Kind.Size())
	}
	for _, id := range p.body {
		if p.TypeOf(id).IsWide() && (!countsInLongs || !p.isLinearIf(id, maxDepth, new([]ssa.ID))) {
			size = cf.Long.Size()
		}
	}
	return size, p.intLane == cf.Int || size == p.intLane.Size() && len(p.reductions) == 0
}

// align has a copy of the original do the iterations up to where the vectors of one access, a store if there is any,
// stop straddling cache lines.
func (p *plan) align(original *counted, lanes int) {
	if p.trips < float32(minAlignedVectors*lanes) || p.direction <= 0 || len(p.merges) > 0 || !original.isCopyable() {
		return
	}
	if _, ok := p.draftLoop(lanes); !ok {
		return
	}
	access := p.accesses[max(0, slices.IndexFunc(p.accesses, func(id ssa.ID) bool { return p.Value(id).Op == ssa.Store }))]
	var d detour
	p.enterRounds(&d, int64(minAlignedVectors*lanes))
	start := p.locate()[access]
	gap := p.Unary(ssa.Neg, p.With(ssa.Add, start.address, start.offset))
	iterations := p.With(ssa.And, p.With(ssa.ShrUnsigned, gap, int64(p.sizeShift(access))), int64(lanes-1))
	p.skipUnless(&d, ssa.If(iterations, ssa.Ne, p.Constant(ssa.Long, 0)))
	original.addRounds(&d, 1, iterations, float32(lanes/2))
}

// draft is a vector loop that is not yet part of the graph.
type draft struct {
	detour
	start, end ssa.BlockID
	results    []ssa.ID
	// iterations is how many it has carried out, at its end.
	iterations ssa.ID
}

// draftLoop builds a vector loop, and reports whether there is code for all of it.
func (p *plan) draftLoop(lanes int) (d draft, ok bool) {
	before := p.Current
	d.start = p.NewBlock()
	p.Current = d.start
	iterations := p.limitToStrip(p.enterRounds(&d.detour, int64(lanes)))
	p.skipIfOutOfBounds(&d.detour, iterations)
	p.skipIfWrapping(&d.detour, iterations)
	places, w := p.locate(), newWidener(p, lanes)
	w.failed = !p.skipIfOverlapping(&d.detour, places, lanes) || !p.skipIfOverwritten(&d.detour, places, iterations)
	d.results, d.iterations = w.build(places, iterations)
	d.end, p.Current = p.Current, before
	p.forget()
	return d, !w.failed
}

func (p *plan) addLoop(lanes int) bool {
	d, ok := p.draftLoop(lanes)
	switch {
	case !ok:
		return false
	case p.poll == ssa.None:
		p.Goto(d.start)
		p.Current = d.end
	default:
		d = p.addStrips(lanes)
	}
	p.rejoin(&d.detour, d.results)
	return true
}
