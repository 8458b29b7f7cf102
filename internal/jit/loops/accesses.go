package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// This file decides which accesses a vector loop can make, and what must be checked before it does.

// addAccess reports whether an access is to the same primitive of an array each time, or to the next.
func (p *plan) addAccess(id ssa.ID, followsExit bool) bool {
	v, array, index := *p.Value(id), p.Arg(id, 0), p.Arg(id, 1)
	if v.Flags&(ssa.Volatile|ssa.RawIfNull) != 0 || v.Kind == classfile.Reference || 1<<v.Shift != v.Kind.Size() ||
		p.TypeOf(array) != ssa.Ref || !p.isInvariant(array) {
		return false
	}
	if followsExit || p.isAvoidable(v.Block) {
		if v.Flags&ssa.Element == 0 || v.Aux != heap.ElementsOffset {
			return false
		}
		p.unsure = append(p.unsure, id)
	}
	if v.Op == ssa.Store && p.isAvoidable(v.Block) {
		p.masks[id] = p.reaches(v.Block)
	}
	p.body = append(p.body, id)
	step, ok := p.constantStride(p.indexOf(id))
	switch {
	case !ok || p.TypeOf(index) == ssa.Long:
		return false
	case step == 0:
		p.fixed = append(p.fixed, id)
		return v.Op == ssa.Load && v.Flags&ssa.Element != 0
	case p.direction == 0:
		p.direction = step
	}
	p.accesses = append(p.accesses, id)
	return step == p.direction && step*step == 1
}

func (p *plan) indexOf(access ssa.ID) ssa.ID {
	if index := p.Arg(access, 1); index != ssa.None {
		return index
	}
	return p.Int(0)
}

// skipIfOutOfBounds leaves the detour unless every iteration could make every access.
func (p *plan) skipIfOutOfBounds(d *detour, iterations ssa.ID) {
	for _, id := range p.unsure {
		array, first := p.Arg(id, 0), p.initial(p.indexOf(id))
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
		v, array, index := *p.Value(id), p.Arg(id, 0), p.indexOf(id)
		common, n := p.splitConstant(index)
		key, ahead := stream{array, common, v.Shift}, n<<v.Shift+v.Aux
		first, known := streams[key]
		if !known {
			start := p.With(ssa.Add, p.With(ssa.Shl, p.unsigned(p.initial(index)), int64(v.Shift)), v.Aux)
			first = place{p.Binary(ssa.Add, p.addressOf(array), start), -ahead}
			streams[key] = first
		}
		places[id] = place{first.address, first.offset + ahead}
	}
	return places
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
			pair, shift := [2]place{places[later], places[earlier]}, p.Value(earlier).Shift
			if !p.mayConflict(earlier, later) || checked[pair] {
				continue
			}
			apart := ssa.If(p.lead(pair[0], pair[1], -1), ssa.AboveEq, p.Constant(ssa.Long, int64(lanes)<<shift-1))
			holds, known := p.Decide(apart)
			if known && !holds || shift != p.Value(later).Shift {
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
		return slices.ContainsFunc(p.accesses, func(store ssa.ID) bool { return p.mayConflict(load, store) && p.Arg(load, 0) == p.Arg(store, 0) })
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
			shift := p.Value(store).Shift
			if checks++; checks > maxOverlapChecks || shift != p.Value(load).Shift {
				return false
			}
			written := p.With(ssa.Shl, p.unsigned(iterations), int64(shift))
			p.skipUnless(d, ssa.If(p.lead(places[load], places[store], 0), ssa.AboveEq, written))
		}
	}
	return true
}
