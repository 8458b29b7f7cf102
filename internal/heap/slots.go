package heap

import "math/bits"

// isPlain reports whether RefBits lists all the references of an instance.
// The collector's inner loops handle those and arrays, and leave the rest to
// the iterators here.
func (s *Shape) isPlain() bool { return s.Kind == Instance && s.FarRefCount == 0 }

func (s *Shape) isReference() bool { return s.Kind >= SoftReference }

// elementSlots returns the offsets between which the elements of an array of references lie.
func (s Space) elementSlots(array Ref) (start, end uintptr) {
	start = offsetOf(array) + ElementsOffset
	return start, start + uintptr(s.Length(array))*RefSize
}

// eachField visits the offset of every slot that the Shape of an instance lists.
func (s Space) eachField(obj Ref, visit func(slot uintptr)) {
	shape := s.ShapeOf(s.ClassOf(obj))
	for rest := shape.RefBits; rest != 0; rest &= rest - 1 {
		visit(offsetOf(obj) + uintptr(bits.TrailingZeros64(rest))*RefSize)
	}
	for _, field := range SliceAt[uint32](s, shape.FarRefs, int(shape.FarRefCount)) {
		visit(offsetOf(obj) + uintptr(field))
	}
}

// eachSlot visits the offset of every slot of obj, a referent included.
func (h *Heap) eachSlot(obj Ref, visit func(slot uintptr)) {
	shape := h.ShapeOf(h.ClassOf(obj))
	switch {
	case shape.Kind == RefArray:
		for slot, end := h.elementSlots(obj); slot < end; slot += RefSize {
			visit(slot)
		}
	case shape.Kind != PrimitiveArray:
		h.eachField(obj, visit)
		if shape.isReference() {
			visit(offsetOf(obj) + h.references.layout.Discovered)
			visit(offsetOf(obj) + h.references.layout.Referent)
		}
	}
}

// eachStrongSlot visits the slots that keep objects alive, for an instance that
// a collection has just reached. A referent that may be cleared is left for later.
func (h *Heap) eachStrongSlot(obj Ref, visit func(slot uintptr)) {
	h.eachField(obj, visit)
	if shape := h.ShapeOf(h.ClassOf(obj)); shape.isReference() {
		visit(offsetOf(obj) + h.references.layout.Discovered)
		if !h.references.discover(obj, shape.Kind) {
			visit(offsetOf(obj) + h.references.layout.Referent)
		}
	}
}
