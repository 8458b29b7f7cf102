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
	for _, r := range h.occupied() {
		clear(unsafe.Slice(h.markBitmap().word(refAt(r.start)), alignUp(r.used(), cardSize)>>CardShift))
	}
}

// marker sets the bit of every word of every live object. An object's first bit
// is set when it is stacked, and the others when it is scanned.
type marker struct {
	Space
	heap                  *Heap
	marks                 markBitmap
	stackBottom, stackTop uintptr
}

func (h *Heap) mark(roots Roots) {
	m := &marker{Space: h.Space, heap: h, marks: h.markBitmap(), stackBottom: h.tables.stack, stackTop: h.tables.stack}
	roots(false, m.keepAlive)
	h.eachPinnedSlot(h.pinnedRegion(), strong, m.push)
	m.drain()
	h.references.process(m)
	h.eachPinnedSlot(h.pinnedRegion(), weak, func(slot uintptr) { *h.slot(slot) = m.reached(*h.slot(slot)) })
}

func (m *marker) reached(obj Ref) Ref {
	if obj < firstMovable || m.marks.has(obj) {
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
	if obj >= firstMovable && m.marks.add(obj) {
		*(*Ref)(unsafe.Add(m.base, top)) = obj
		top += RefSize
	}
	return top
}

func (m *marker) drain() {
	for obj := m.markPlain(); obj != 0; obj = m.markPlain() {
		m.heap.eachStrongSlot(obj, m.push)
	}
}

// markPlain works until the stack is empty, or it has marked an instance that
// is not plain; it returns that instance unscanned.
//
//go:norace
//go:nocheckptr
func (m *marker) markPlain() Ref {
	s, top := m.Space, m.stackTop
	for top != m.stackBottom {
		top -= RefSize
		obj := *s.slot(top)
		shape := s.ShapeOf(s.ClassOf(obj))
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
