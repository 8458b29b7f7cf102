package heap

import (
	"math/bits"
	"unsafe"
)

// A full collection marks, and then slides every live object, young ones too,
// to the bottom of the old generation in order. An object's destination is its
// card's destination plus the live words before it in the card. That needs no
// header, so one pass both updates references and moves objects, and dead
// objects are never read.

// compactor is the state of the sliding phase.
type compactor struct {
	Space
	heap         *Heap
	marks        markBitmap
	destinations unsafe.Pointer
	// firstGap ends the run of live objects that is already in place.
	firstGap Ref
}

func (h *Heap) collectFull(roots Roots, anchors Anchors) (deadConstants int) {
	if h.verify {
		h.mustBeSound("before", roots)
	}
	deadConstants = h.mark(roots, anchors)

	c := &compactor{Space: h.Space, heap: h, marks: h.markBitmap(), destinations: unsafe.Add(h.base, h.tables.destinations)}
	c.firstGap = c.marks.next(dead, firstMovable, refAt(h.old.top))
	top := c.plan()
	roots(false, c.update)
	h.references.eachRoot(c.update)
	h.eachPinnedSlot(h.pinnedRegion(), strong, c.updateSlot)
	h.eachPinnedSlot(h.pinnedRegion(), weak, c.updateSlot)
	to := firstMovable
	for _, r := range h.occupied() {
		to = c.slide(refAt(r.start), refAt(r.top), to)
	}

	h.clearMarks()
	clear(h.cards(h.old.start, h.old.top))
	clear(h.cards(PinnedStart, h.pinnedRegion().top))
	h.emptyYoung()
	if top < h.old.top {
		h.poison(region{top, h.old.top})
	}
	h.old.top = top
	h.oldTouched = max(h.oldTouched, top)
	if h.verify {
		h.mustBeSound("after", roots)
	}
	return deadConstants
}

// cardDestination returns where the first live word in obj's card goes.
func (c *compactor) cardDestination(obj Ref) *Ref {
	return (*Ref)(unsafe.Add(c.destinations, uintptr(obj/64)*RefSize))
}

// plan gives every card its destination, and returns the new top of the old generation.
func (c *compactor) plan() uintptr {
	to := firstMovable
	for _, r := range c.heap.occupied() {
		for card := refAt(r.start); card < refAt(r.top); card += 64 {
			if word := *c.marks.word(card); word != 0 {
				*c.cardDestination(card) = to
				to += Ref(bits.OnesCount64(word))
			}
		}
	}
	return offsetOf(to)
}

func (c *compactor) update(slot *Ref) {
	if obj := *slot; obj >= c.firstGap {
		*slot = *c.cardDestination(obj) + Ref(bits.OnesCount64(*c.marks.word(obj)&(1<<(obj%64)-1)))
	}
}

func (c *compactor) updateSlot(slot uintptr) { c.update(c.slot(slot)) }

// longestMove, in words, keeps objects in the cache between their update and their move.
const longestMove = 16 << 10 >> RefShift

// slide moves the live objects between two Refs down to a third, and returns their new end.
func (c *compactor) slide(from, end, to Ref) Ref {
	for from = c.marks.next(live, from, end); from < end; from = c.marks.next(live, from, end) {
		runEnd := c.updateRun(from, c.marks.next(dead, from, from+min(end-from, longestMove)), to)
		if to != from {
			copy(c.bytes(offsetOf(to), offsetOf(to+runEnd-from)), c.bytes(offsetOf(from), offsetOf(runEnd)))
		}
		to += runEnd - from
		from = runEnd
	}
	return to
}

// updateRun prepares the adjacent live objects that start between obj and limit
// for their move to a new place, and returns the end of the last.
//
//go:norace
//go:nocheckptr
func (c *compactor) updateRun(obj, limit, to Ref) Ref {
	s, starts := c.Space, c.heap.startTable()
	for obj < limit {
		shape := s.ShapeOf(s.ClassOf(obj))
		switch {
		case shape.isPlain():
			for rest := shape.RefBits; rest != 0; rest &= rest - 1 {
				c.update(s.slot(offsetOf(obj) + uintptr(bits.TrailingZeros64(rest))*RefSize))
			}
		case shape.Kind == RefArray:
			for slot, end := s.elementSlots(obj); slot < end; slot += RefSize {
				c.update(s.slot(slot))
			}
		case shape.Kind != PrimitiveArray:
			c.heap.eachSlot(obj, c.updateSlot)
		}
		size := s.sizeWith(shape, obj)
		starts.record(offsetOf(to), offsetOf(to)+size)
		obj += refAt(size)
		to += refAt(size)
	}
	return obj
}
