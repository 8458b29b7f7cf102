package loops

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// build emits the loop, and returns what it makes of each phi of the original, and how many iterations it has done.
func (w *widener) build(places map[ssa.ID]place, iterations ssa.ID) ([]ssa.ID, ssa.ID) {
	for _, id := range w.fixed {
		v := *w.Value(id)
		v.Aux = places[id].offset
		w.vectors[id] = w.broadcast(w.Emit(v, places[id].address, ssa.None), w.laneOf(id))
	}
	// done is the number of iterations so far, which serves every access as its index, and so has the loop's direction.
	body, end := &w.inside, w.directed(w.unsigned(iterations))
	done := w.newPhi(w.Constant(ssa.Long, 0))
	gathered := map[ssa.ID]*accumulator{}
	for _, phi := range w.Phis(w.header) {
		if r, ok := w.reductions[phi]; ok {
			gathered[phi] = w.startReduction(phi, r)
		}
	}
	for _, id := range w.accesses {
		if w.Value(id).Op == ssa.Store {
			w.stopIfAnyLeaves()
			w.store(id, places[id], done)
		} else {
			w.load(id, places[id], done)
		}
	}
	w.stopIfAnyLeaves()
	for _, phi := range w.Phis(w.header) {
		if a := gathered[phi]; a != nil {
			w.accumulate(a, w.next(phi))
		}
	}
	for _, advance := range w.advances {
		advance()
	}
	next := body.With(ssa.Add, done, int64(w.lanes)*w.sign())
	w.AddArg(done, next)

	w.Goto(w.top)
	w.Current = body.Current
	w.repeatWhile(w.top, ssa.If(next, ssa.Ne, end), w.trips/float32(w.lanes))
	if w.stop != 0 {
		w.meet(w.Current, w.stop)
	}
	for _, phi := range w.Phis(w.header) {
		if a := gathered[phi]; a != nil {
			a.vector, a.scalar = w.finalValue(a.vector), w.finalValue(a.scalar)
		}
	}
	if body.Current = w.Current; w.stop != 0 {
		iterations = w.directed(w.finalValue(done))
	}
	results := w.eachPhi(func(phi ssa.ID) ssa.ID {
		if a := gathered[phi]; a != nil {
			return w.finishReduction(a)
		}
		return w.advanced(phi, iterations)
	})
	w.Emit(ssa.Value{Op: ssa.EndVectors})
	for _, id := range w.deferred {
		w.Emit(*w.Value(id), w.Arg(id, 0), ssa.None, results[w.phiBecoming(w.Arg(id, 2))])
	}
	return results, iterations
}

func (w *widener) sign() int64 { return w.direction | 1 }

func (w *widener) directed(x ssa.ID) ssa.ID {
	if w.direction < 0 {
		return w.Unary(ssa.Neg, x)
	}
	return x
}

// firstLaneDelay is how many iterations after the earliest of a vector the one in its first lane is. Lanes are in the
// order of memory.
func (w *widener) firstLaneDelay() int64 {
	if w.direction < 0 {
		return int64(w.lanes - 1)
	}
	return 0
}

// accessAt returns an access as one to a vector, indexed by the iterations so far.
func (w *widener) accessAt(id ssa.ID, at place) ssa.Value {
	v, shift := w.Value(id), w.sizeShift(id)
	return ssa.Value{Op: v.Op, Kind: v.Kind, Shift: shift, Aux: at.offset - w.firstLaneDelay()<<shift}
}

func (w *widener) newPhi(initial ssa.ID) ssa.ID {
	return w.InsertPhi(w.top, w.TypeOf(initial), initial)
}

// finalValue returns what a phi of the vector loop holds at the end. Any other value stays as it is.
func (w *widener) finalValue(id ssa.ID) ssa.ID {
	switch {
	case w.Value(id).Block != w.top:
		return id
	case w.stop == 0:
		return w.Arg(id, 1)
	}
	return w.Emit(ssa.Value{Op: ssa.Phi, Type: w.TypeOf(id)}, w.Arg(id, 1), id)
}

// stopIfAnyLeaves leaves the current iterations to the loops that follow, if the original would not complete them all.
func (w *widener) stopIfAnyLeaves() {
	if w.exits == ssa.None || w.stop != 0 {
		return
	}
	w.require(w.intLane == cf.Int)
	leaving := w.inside.Emit(ssa.Value{Op: ssa.AnyLane, Type: ssa.Int}, w.widen(w.exits))
	w.inside.Current, w.stop = w.inside.Fork(ssa.Value{Op: ssa.Branch, Cond: ssa.Eq}, leaving, w.Int(0))
	w.Block(w.inside.Current).Weight, w.Block(w.stop).Weight = w.trips, 1
}

func (w *widener) load(id ssa.ID, at place, done ssa.ID) {
	v := w.accessAt(id, at)
	v.Type = w.typeFor(v.Kind)
	w.vectors[id] = w.convert(w.emit(v, at.address, done), v.Kind, w.laneOf(id))
}

func (w *widener) store(id ssa.ID, at place, done ssa.ID) {
	v, data := w.accessAt(id, at), w.Arg(id, 2)
	for w.Value(data).Op == ssa.Narrow && w.Value(data).Kind.Size() >= v.Kind.Size() {
		data = w.Arg(data, 0)
	}
	if w.isInvariant(data) {
		data = w.broadcast(data, v.Kind)
	} else {
		data = w.convert(w.widen(data), w.laneOf(data), v.Kind)
	}
	mask := w.masks[id]
	if mask == ssa.None {
		w.inside.Emit(v, at.address, done, data)
		return
	}
	if mask = w.widen(mask); v.Kind.Size() == cf.Long.Size() {
		mask = w.convert(mask, cf.Int, cf.Long)
	}
	w.emit(v, at.address, done, data, mask)
}

// accumulator holds a reduction's partial results, one to a lane.
type accumulator struct {
	reduction
	lane cf.Kind
	// scalar is the share of the value that the loop started with.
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
		w.AddArg(a.scalar, w.inside.Binary(ssa.Mul, a.scalar, factor))
	}
	w.AddArg(a.vector, vector)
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
