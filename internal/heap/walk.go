package heap

import "iter"

// Objects yields every object that is not pinned, dead ones too. Every thread must be stopped.
func (h *Heap) Objects() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for _, r := range h.occupied() {
			for obj := refAt(r.start); r.holds(obj); {
				if h.ClassOf(obj) == 0 { // the unused end of a Buffer
					obj++
					continue
				}
				if !yield(obj) {
					return
				}
				obj += refAt(h.SizeOf(obj))
			}
		}
	}
}
