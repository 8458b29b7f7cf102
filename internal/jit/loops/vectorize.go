package loops

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A vector loop does each operation of the body for several consecutive iterations before it goes on to the next. It
// has no guard and no poll: it is as short as its arrays, or else the original has already lost its poll.

const (
	minLanes = 4
	// tailRatio is how much smaller the vectors are that take over from the largest.
	tailRatio = 4
	// maxVectorizedSize bounds the operations of a body, and maxOverlapChecks the tests before it.
	maxVectorizedSize, maxOverlapChecks = 120, 12
)

// plan is what is known of a loop that may be vectorised.
type plan struct {
	*straight
	unit       ssa.VectorUnit
	accesses   []ssa.ID
	reductions map[ssa.ID]reduction
	// intLane is the lane that holds an int. It is narrower if only the low bits matter.
	intLane cf.Kind
}

// vectorize puts vector loops in front of the original, and reports whether it could.
func (s *straight) vectorize(unit ssa.VectorUnit) (done bool) {
	p, ok := s.newPlan(unit)
	if !ok {
		return false
	}
	for _, p.intLane = range [...]cf.Kind{cf.Byte, cf.Short, cf.Int} {
		widest, ok := p.widestLane()
		for lanes := unit.Size() / widest; ok && lanes >= minLanes; lanes /= tailRatio {
			if s.trips*2 < float32(lanes) {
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

func (s *straight) newPlan(unit ssa.VectorUnit) (*plan, bool) {
	if unit == nil || len(s.body) > maxVectorizedSize || s.trips < minLanes {
		return nil, false
	}
	p, polls := &plan{straight: s, unit: unit}, false
	for _, id := range s.body {
		switch op := s.Value(id).Op; {
		case op == ssa.Poll:
			polls = true
		case (op == ssa.Load || op == ssa.Store) && s.isConsecutive(id):
			p.accesses = append(p.accesses, id)
		case op < ssa.Add || op > ssa.Select:
			return nil, false
		}
	}
	var ok bool
	p.reductions, ok = s.findReductions()
	return p, ok && (len(p.accesses) > 0 || len(p.reductions) > 0 && !polls)
}

// isConsecutive reports whether each iteration accesses the next primitive of one array.
func (s *straight) isConsecutive(access ssa.ID) bool {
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

// build emits the loop, and returns what it makes of each phi of the original.
func (w *widener) build(places map[ssa.ID]place, iterations ssa.ID) []ssa.ID {
	body, count := &w.inside, w.unsigned(iterations)
	done := w.newPhi(w.Constant(ssa.Long, 0))
	gathered := map[ssa.ID]*accumulator{}
	for _, phi := range w.Phis(w.header) {
		if r, ok := w.reductions[phi]; ok {
			gathered[phi] = w.startReduction(phi, r)
		}
	}
	for _, id := range w.accesses {
		w.access(id, places[id], done)
	}
	for _, phi := range w.Phis(w.header) {
		if a := gathered[phi]; a != nil {
			w.accumulate(a, w.next(phi))
		}
	}
	for _, advance := range w.advances {
		advance()
	}
	next := body.With(ssa.Add, done, int64(w.lanes))
	w.AddArg(done, next)

	w.Goto(body.Current)
	w.Current = body.Current
	w.repeatWhile(ssa.If(next, ssa.Ne, count), w.trips/float32(w.lanes))
	body.Current = w.Current
	results := w.eachPhi(func(phi ssa.ID) ssa.ID {
		if a := gathered[phi]; a != nil {
			return w.finishReduction(a)
		}
		return w.advanced(phi, iterations)
	})
	w.Emit(ssa.Value{Op: ssa.EndVectors})
	return results
}

func (w *widener) access(id ssa.ID, at place, done ssa.ID) {
	v := *w.Value(id)
	v.Aux = at.offset
	if v.Op == ssa.Load {
		v.Type = w.typeFor(v.Kind)
		w.vectors[id] = w.convert(w.emit(v, at.address, done), v.Kind, w.laneOf(id))
		return
	}
	data := w.Arg(id, 2)
	for w.Value(data).Op == ssa.Narrow && w.Value(data).Kind.Size() >= v.Kind.Size() && !w.isInvariant(data) {
		data = w.Arg(data, 0)
	}
	if w.isInvariant(data) {
		w.inside.Emit(v, at.address, done, w.broadcast(data, v.Kind))
	} else {
		w.inside.Emit(v, at.address, done, w.convert(w.widen(data), w.laneOf(data), v.Kind))
	}
}

// accumulator holds a reduction's partial results, one to a lane.
type accumulator struct {
	reduction
	lane cf.Kind
	// vector is a phi, until the body is complete. scalar is the share of the value that the loop started with.
	vector, scalar ssa.ID
}

func (w *widener) startReduction(phi ssa.ID, r reduction) *accumulator {
	a := &accumulator{reduction: r, lane: w.laneOf(phi), scalar: w.initial(phi)}
	start := a.scalar // which may be taken any number of times, except by these
	if r.op == ssa.Add || r.op == ssa.Xor {
		start = w.Constant(w.TypeOf(phi), 0)
	}
	a.vector = w.newPhi(w.broadcast(start, a.lane))
	if w.vectors[phi] = a.vector; r.factor != 1 {
		w.vectors[phi], a.scalar = w.broadcast(start, a.lane), w.newPhi(a.scalar)
	}
	return a
}

func (w *widener) accumulate(a *accumulator, next ssa.ID) {
	vector := w.widen(next)
	if a.factor != 1 { // next is then only what the iteration adds
		factor := w.Constant(w.TypeOf(next), ssa.Power(a.factor, w.lanes))
		vector = w.combine(ssa.Add, a.lane, w.combine(ssa.Mul, a.lane, a.vector, w.broadcast(factor, a.lane)), vector)
		scalar := w.inside.Binary(ssa.Mul, a.scalar, factor)
		w.AddArg(a.scalar, scalar)
		a.scalar = scalar
	}
	w.AddArg(a.vector, vector)
	a.vector = vector
}

func (w *widener) finishReduction(a *accumulator) ssa.ID {
	x := a.vector
	if a.factor != 1 {
		x = w.combine(ssa.Mul, a.lane, x, w.emit(ssa.Value{Op: ssa.LanePowers, Type: w.TypeOf(x), Kind: a.lane, Aux: a.factor}))
	}
	for size := w.lanes * a.lane.Size() / 2; size >= a.lane.Size(); size /= 2 {
		lower := ssa.Value{Op: ssa.Half, Type: ssa.VectorOf(size)}
		upper := lower
		upper.Aux = 1
		x = w.combine(a.op, a.lane, w.emit(lower, x), w.emit(upper, x))
	}
	x = w.Emit(ssa.Value{Op: ssa.FirstLane, Type: w.TypeOf(a.scalar)}, x)
	if a.op == ssa.Add || a.op == ssa.Xor {
		return w.Binary(a.op, x, a.scalar)
	}
	return x
}
