package heap

const (
	// bufferSize fits the first-level cache, where zeroing a buffer leaves it.
	bufferSize = 32 << 10
	// firstBufferSize keeps threads that allocate little from using up eden.
	firstBufferSize = 2 << 10
	// largestBuffered bounds the space wasted by giving up a buffer.
	largestBuffered = bufferSize / 8
	// reserveSize is the part of the heap's limit that only AllocateUrgently may use.
	reserveSize = 16 << 10
)

// Allocate returns size zeroed bytes after buf.Take has failed, or null if a
// collection is needed first. It refills buf, or places a big object by itself,
// perhaps in the old generation. The caller must write the header, and an
// array's length, before the next collection.
func (h *Heap) Allocate(buf *Buffer, size uintptr) Ref {
	if size > LargestHeap {
		return 0
	}
	size = AlignUp(size, ObjectAlign)
	wanted := size
	if size <= largestBuffered {
		wanted = bufferSize
		if buf.End == 0 {
			wanted = size + firstBufferSize
		}
	}
	claimed, dirtyEnd := h.claim(size, wanted)
	if claimed.used() == 0 {
		return 0
	}
	clear(h.bytes(claimed.start, dirtyEnd))
	if claimed.used() > size {
		*buf = Buffer{Top: refAt(claimed.start + size), End: refAt(claimed.top)}
	}
	return refAt(claimed.start)
}

// AllocateUrgently is Allocate for a caller that cannot wait for a collection. It returns null only at the heap's limit.
func (h *Heap) AllocateUrgently(size uintptr) Ref {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if size > h.policy.maxSize-h.used() {
		return 0
	}
	claimed, dirtyEnd := h.claimOld(size)
	clear(h.bytes(claimed.start, dirtyEnd))
	return refAt(claimed.start)
}

// claim takes from size to wanted bytes, or none. Those below dirtyEnd need zeroing.
func (h *Heap) claim(size, wanted uintptr) (claimed region, dirtyEnd uintptr) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.policy.takeRefusal() || !h.fits(size) {
		return region{}, 0
	}
	if !h.policy.isLarge(size) {
		claimed = region{h.eden.top, h.eden.top + min(wanted, h.edenRoom())}
		h.eden.top = claimed.top
		h.warm(h.eden, claimed.top+h.edenRoom(), &h.edenWarm)
		return claimed, claimed.top
	}
	return h.claimOld(size)
}

func (h *Heap) claimOld(size uintptr) (claimed region, dirtyEnd uintptr) {
	claimed = region{h.old.top, h.old.top + size}
	dirtyEnd = min(claimed.top, h.oldTouched)
	h.old.top = claimed.top
	h.oldTouched = max(h.oldTouched, claimed.top)
	h.startTable().record(claimed.start, claimed.top)
	return claimed, dirtyEnd
}

// fits reports whether an object can be allocated without a collection.
func (h *Heap) fits(size uintptr) bool {
	if h.policy.isLarge(size) {
		return size <= h.room() && h.old.used()+size <= h.policy.oldLimit
	}
	return size <= h.edenRoom()
}

func (h *Heap) edenRoom() uintptr { return min(h.policy.edenSize-h.eden.used(), h.room()) }
