package heap

import (
	"math/bits"
	"unsafe"
)

// firstMovable is the lowest Ref that is neither null nor pinned.
const firstMovable Ref = OldStart >> RefShift

// markBitmap has a bit for every Ref, and so a word for every card.
type markBitmap struct{ base unsafe.Pointer }

func (h *Heap) markBitmap() markBitmap { return markBitmap{unsafe.Add(h.base, h.tables.marks)} }

func (b markBitmap) word(obj Ref) *uint64 { return (*uint64)(unsafe.Add(b.base, uintptr(obj/64)*8)) }

func (b markBitmap) has(obj Ref) bool { return *b.word(obj)&(1<<(obj%64)) != 0 }

// add sets the bit of obj and reports whether it was clear.
func (b markBitmap) add(obj Ref) bool {
	word := b.word(obj)
	before := *word
	*word = before | 1<<(obj%64)
	return before&(1<<(obj%64)) == 0
}

// fill sets the bits from first to last, inclusive.
func (b markBitmap) fill(first, last Ref) {
	mask := ^uint64(0) << (first % 64)
	for ; first/64 != last/64; first += 64 {
		*b.word(first) |= mask
		mask = ^uint64(0)
	}
	*b.word(last) |= mask & (^uint64(0) >> (^last % 64))
}

// What markBitmap.next looks for.
const (
	live uint64 = 0
	dead uint64 = 1<<64 - 1
)

// next returns the first live or dead word from at on, or end if that comes sooner.
func (b markBitmap) next(state uint64, at, end Ref) Ref {
	for ; at < end; at = at&^63 + 64 {
		if rest := (*b.word(at) ^ state) >> (at % 64); rest != 0 {
			return min(at+Ref(bits.TrailingZeros64(rest)), end)
		}
	}
	return end
}

func (h *Heap) clearMarks() {
	occupied := h.occupied()
	for _, r := range append(occupied[:], h.pinnedRegion()) {
		clear(unsafe.Slice(h.markBitmap().word(refAt(r.start)), AlignUp(r.used(), cardSize)>>CardShift))
	}
}

// marker sets the bit of every word of every live object. An object's first bit
// is set when it is stacked, and the others when it is scanned.
type marker struct {
	Space
	heap                  *Heap
	marks                 markBitmap
	owners                ownerTable
	stackBottom, stackTop uintptr
}

// mark returns how many constant cells it has cleared.
func (h *Heap) mark(roots Roots, anchors Anchors) (deadConstants int) {
	m := &marker{Space: h.Space, heap: h, marks: h.markBitmap(), owners: h.ownerTable(), stackBottom: h.tables.stack, stackTop: h.tables.stack}
	m.markPinned()
	roots(false, m.keepAlive)
	if anchors != nil {
		anchors(func(obj Ref) { m.stackTop = m.stack(obj, m.stackTop) })
	}
	m.drain()
	h.references.process(m)
	h.eachPinnedSlot(h.pinnedRegion(), weak, func(slot uintptr) { *h.slot(slot) = m.reached(*h.slot(slot)) })
	for chunk := range h.chunks(h.constants.pinned) {
		h.eachPinnedSlot(chunk, strong, func(slot uintptr) {
			if *h.slot(slot) = m.reached(*h.slot(slot)); *h.slot(slot) == 0 {
				deadConstants++
			}
		})
	}
	h.buryUnreached()
	return deadConstants
}

func (m *marker) reached(obj Ref) Ref {
	if m.marks.has(obj) || obj < firstMovable && !m.owners.isUnreached(offsetOf(obj)) {
		return obj
	}
	return 0
}

func (m *marker) keepAlive(root *Ref) {
	m.stackTop = m.stack(*root, m.stackTop)
	m.drain()
}

func (m *marker) push(slot uintptr) { m.stackTop = m.stack(*m.slot(slot), m.stackTop) }

// stack puts obj at top if it is newly reached, and returns the new top.
func (m *marker) stack(obj Ref, top uintptr) uintptr {
	if obj != 0 && m.marks.add(obj) {
		*(*Ref)(unsafe.Add(m.base, top)) = obj
		top += RefSize
	}
	return top
}

func (m *marker) drain() {
	for obj := m.markPlain(); obj != 0; obj = m.markPlain() {
		switch class := uintptr(m.ClassOf(obj)); {
		case obj < firstMovable:
			m.reachArena(offsetOf(obj))
		case m.owners.isUnreached(class):
			m.stackTop += RefSize // obj is still there, for another try
			m.reachArena(class)
		default:
			m.heap.eachStrongSlot(obj, m.push)
		}
	}
}

// markPlain works until the stack is empty, or it has marked an instance that
// is not plain; it returns that instance unscanned. It returns a pinned object,
// and the first instance that it meets from a mortal arena, unmarked too.
//
//go:norace
//go:nocheckptr
func (m *marker) markPlain() Ref {
	s, top := m.Space, m.stackTop
	for top != m.stackBottom {
		top -= RefSize
		obj := *s.slot(top)
		class := s.ClassOf(obj)
		if obj < firstMovable || m.owners.isUnreached(uintptr(class)) {
			m.stackTop = top
			return obj
		}
		shape := s.ShapeOf(class)
		m.marks.fill(obj, obj+refAt(s.sizeWith(shape, obj))-1)
		// Stacking the last slot first visits objects in the order they were copied.
		switch {
		case shape.isPlain():
			for rest := shape.RefBits; rest != 0; {
				index := uintptr(bits.Len64(rest)-1) & 63
				rest &^= 1 << index
				top = m.stack(*s.slot(offsetOf(obj) + index*RefSize), top)
			}
		case shape.Kind == RefArray:
			for first, slot := s.elementSlots(obj); slot > first; slot -= RefSize {
				top = m.stack(*s.slot(slot - RefSize), top)
			}
		case shape.Kind != PrimitiveArray:
			m.stackTop = top
			return obj
		}
	}
	m.stackTop = top
	return 0
}
