package loops

import (
	"cmp"
	"math"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// This file decides which accesses a vector loop can make, and what must be checked before it does.

// addAccess reports whether an access is to the same primitive each time, or to the next.
func (p *plan) addAccess(id ssa.ID, followsExit bool) bool {
	v := *p.Value(id)
	array, index := p.operands(id)
	if v.Flags&ssa.Volatile != 0 || v.Kind == classfile.Reference || !p.isInvariant(array) ||
		array != ssa.None && p.TypeOf(array) != ssa.Ref {
		return false
	}
	if v.Op == ssa.Store && v.Flags == 0 && p.Arg(id, 1) == ssa.None && array != ssa.None {
		p.deferred = append(p.deferred, id)
		return !followsExit && !p.isAvoidable(v.Block) && p.phiBecoming(p.Arg(id, 2)) >= 0
	}
	if followsExit || p.isAvoidable(v.Block) {
		if v.Flags&ssa.Element == 0 || v.Aux != heap.ElementsOffset || p.TypeOf(index) != ssa.Int {
			return false
		}
		p.unsure = append(p.unsure, id)
	}
	if v.Op == ssa.Store && p.isAvoidable(v.Block) {
		p.masks[id] = p.reaches(v.Block)
	}
	if p.body = append(p.body, id); !p.isLinearIf(index, maxDepth, &p.widened) {
		return false
	}
	step, ok := p.smallConstant(p.stride(index))
	if ok && step == 0 {
		p.fixed = append(p.fixed, id)
		return v.Op == ssa.Load && v.Flags&ssa.Element != 0
	}
	if p.direction == 0 {
		p.direction = int64(cmp.Compare(step, 0))
	}
	p.accesses = append(p.accesses, id)
	return ok && step<<v.Shift == p.direction<<p.sizeShift(id)
}

// operands returns the object that an access is to, or None if its index is an absolute address, and the index.
func (p *plan) operands(access ssa.ID) (array, index ssa.ID) {
	array, index = p.Arg(access, 0), p.Arg(access, 1)
	switch {
	case index != ssa.None:
		return array, index
	case p.TypeOf(array) == ssa.Long && p.Value(access).Shift == 0:
		return ssa.None, array
	}
	return array, p.Int(0)
}

func (p *plan) sizeShift(access ssa.ID) uint8 {
	return p.Value(access).Kind.SizeShift()
}

func (p *plan) isElement(access ssa.ID) bool { return p.Value(access).Flags&ssa.Element != 0 }

// skipIfWrapping leaves the detour unless the ints in the addresses stay clear of being negative.
func (p *plan) skipIfWrapping(d *detour, iterations ssa.ID) {
	const maxIterations = 1 << 32 // with which the products cannot overflow
	for _, x := range p.widened {
		count, first := p.unsigned(iterations), p.initial(x)
		if p.TypeOf(iterations) == ssa.Long {
			p.skipUnless(d, ssa.If(count, ssa.Below, p.Constant(ssa.Long, maxIterations)))
		}
		last := p.Binary(ssa.Add, p.unsigned(first), p.Binary(ssa.Mul, p.With(ssa.Add, count, -1), p.Convert(ssa.Long, p.stride(x))))
		p.skipUnless(d, ssa.If(p.Binary(ssa.Or, p.unsigned(first), last), ssa.BelowEq, p.Constant(ssa.Long, math.MaxInt32)))
	}
}

// skipIfOutOfBounds leaves the detour unless every iteration could make every access.
func (p *plan) skipIfOutOfBounds(d *detour, iterations ssa.ID) {
	for _, id := range p.unsure {
		array, index := p.operands(id)
		first := p.initial(index)
		p.skipUnless(d, ssa.If(array, ssa.Ne, p.Null()))
		length := p.lengthOf(array)
		p.skipUnless(d, ssa.If(first, ssa.Below, length))
		if slices.Contains(p.fixed, id) {
			continue
		}
		room := p.With(ssa.Add, first, 1)
		if p.direction > 0 {
			room = p.Binary(ssa.Sub, length, first)
		}
		p.skipUnless(d, ssa.If(p.unsigned(iterations), ssa.BelowEq, p.unsigned(room)))
	}
}

// place is what an access touches in the first iteration: an offset from an absolute address.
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
	for _, id := range slices.Concat(p.accesses, p.fixed) {
		v := *p.Value(id)
		array, index := p.operands(id)
		common, n := p.splitConstant(index)
		key, ahead := stream{array, common, v.Shift}, n<<v.Shift+v.Aux
		first, known := streams[key]
		if !known {
			start := p.With(ssa.Add, p.With(ssa.Shl, p.unsigned(p.initial(index)), int64(v.Shift)), v.Aux)
			first = place{p.Binary(ssa.Add, p.origin(array, v.Flags), start), -ahead}
			streams[key] = first
		}
		places[id] = place{first.address, first.offset + ahead}
	}
	return places
}

// origin computes the address that an access's index counts from.
func (p *plan) origin(array ssa.ID, flags ssa.Flags) ssa.ID {
	switch zero := p.Constant(ssa.Long, 0); {
	case array == ssa.None:
		return zero
	case flags&ssa.RawIfNull != 0:
		return p.Choose(ssa.If(array, ssa.Eq, p.Null()), zero, p.addressOf(array))
	}
	return p.addressOf(array)
}

// lead computes by how many bytes one place is ahead of another, in the direction of the loop, and adds a constant.
func (p *plan) lead(of, over place, extra int64) ssa.ID {
	if p.direction < 0 {
		of, over = over, of
	}
	if extra += of.offset - over.offset; of.address == over.address {
		return p.Constant(ssa.Long, extra)
	}
	return p.With(ssa.Add, p.Binary(ssa.Sub, of.address, over.address), extra)
}

// mayConflict reports whether one of two accesses may write what the other touches.
func (p *plan) mayConflict(a, b ssa.ID) bool {
	x, y := p.Value(a), p.Value(b)
	return (x.Op == ssa.Store || y.Op == ssa.Store) && (x.Kind == y.Kind || x.Flags&y.Flags&ssa.Element == 0)
}

// skipIfOverlapping leaves the detour if an access would overtake a later one of an earlier iteration: that is, if the
// later one is ahead of it by less than a vector. It reports false if that is certain, or too costly to rule out.
func (p *plan) skipIfOverlapping(d *detour, places map[ssa.ID]place, lanes int) bool {
	checked := map[[2]place]bool{}
	for i, earlier := range p.accesses {
		for _, later := range p.accesses[i+1:] {
			pair, shift := [2]place{places[later], places[earlier]}, p.sizeShift(earlier)
			if !p.mayConflict(earlier, later) || checked[pair] {
				continue
			}
			apart := ssa.If(p.lead(pair[0], pair[1], -1), ssa.AboveEq, p.Constant(ssa.Long, int64(lanes)<<shift-1))
			holds, known := p.Decide(apart)
			if known && !holds || shift != p.sizeShift(later) {
				return false
			}
			if !known {
				checked[pair] = true
				p.skipUnless(d, apart)
			}
		}
	}
	return len(checked) <= maxOverlapChecks
}

// readsOwnArray reports whether a fixed load is known to be from an array that the loop writes.
func (p *plan) readsOwnArray() bool {
	return slices.ContainsFunc(p.fixed, func(load ssa.ID) bool {
		writesIt := func(store ssa.ID) bool { return p.mayConflict(load, store) && p.Arg(load, 0) == p.Arg(store, 0) }
		return slices.ContainsFunc(p.accesses, writesIt)
	})
}

// skipIfOverwritten leaves the detour if any iteration would store to what a fixed load reads.
func (p *plan) skipIfOverwritten(d *detour, places map[ssa.ID]place, iterations ssa.ID) bool {
	checks := 0
	for _, load := range p.fixed {
		for _, store := range p.accesses {
			if !p.mayConflict(load, store) {
				continue
			}
			shift := p.sizeShift(store)
			if checks++; checks > maxOverlapChecks || !p.isElement(store) {
				return false
			}
			written := p.With(ssa.Shl, p.unsigned(iterations), int64(shift))
			p.skipUnless(d, ssa.If(p.lead(places[load], places[store], 0), ssa.AboveEq, written))
		}
	}
	return true
}
