package heap

import (
	"cmp"
	"math/bits"
	"slices"
)

// freeList is the memory that dead arenas have left in one region: zeroed runs of whole granules.
type freeList struct {
	runs [32][]region // by the length in bits of their size
	size uintptr
}

func (l *freeList) add(r region) {
	if r.used() != 0 {
		class := bits.Len(uint(r.used()))
		l.runs[class], l.size = append(l.runs[class], r), l.size+r.used()
	}
}

// take returns the start of size bytes, or zero.
func (l *freeList) take(size uintptr) uintptr {
	for class := bits.Len(uint(size)); class < len(l.runs); class++ {
		if last := len(l.runs[class]) - 1; last >= 0 && l.runs[class][last].used() >= size {
			r := l.runs[class][last]
			l.runs[class], l.size = l.runs[class][:last], l.size-r.used()
			l.add(region{r.start + size, r.top})
			return r.start
		}
	}
	return 0
}

// recycle adds chunks to a list, joins the runs that touch, and gives the pages within them back to the system.
func (h *Heap) recycle(l *freeList, chunks []region) {
	for _, chunk := range chunks {
		clear(h.bytes(chunk.start, chunk.top))
		h.ownerTable().assign(chunk, immortal)
	}
	runs := append(slices.Concat(l.runs[:]...), chunks...)
	slices.SortFunc(runs, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	*l = freeList{}
	for len(runs) > 0 {
		joined := runs[0]
		for runs = runs[1:]; len(runs) > 0 && runs[0].start == joined.top; runs = runs[1:] {
			joined.top = runs[0].top
		}
		l.add(joined)
		if start, end := AlignUp(joined.start, SavedAlign), joined.top&^(SavedAlign-1); start < end {
			h.memory.Release(baseOffset+start, end-start)
		}
	}
}
