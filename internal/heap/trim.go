package heap

// This file gives pages back to the system.

const (
	// WorthTrimming is the least memory for which it pays to give up pages that may be wanted again.
	WorthTrimming = 64 << 20
	// spikeRatio is how many times the heap must shrink for a spike to count as over.
	spikeRatio = 4
)

// Footprint returns about how much of the system's memory the generations hold, beyond the initial size.
func (h *Heap) Footprint() uint64 {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	held := h.oldTouched - OldStart + max(h.eden.used(), max(h.edenWarm, h.edenStart)-h.edenStart)
	return uint64(held - min(held, h.policy.initialSize))
}

// spikeIsOver reports whether a full collection has found most of a large heap dead.
func (h *Heap) spikeIsOver() bool {
	return h.oldTouched-OldStart > max(spikeRatio*h.old.used(), WorthTrimming)
}

// trim follows a full collection. It gives back every page that holds no object, down to the initial size.
func (h *Heap) trim() {
	if h.stress {
		return
	}
	h.warming.Wait()
	h.policy.resizeEden(0)
	h.releaseOld(max(h.old.used(), h.policy.initialSize, smallestHeadroom)) // which covers what Restore has mapped
	h.release(h.youngStart, h.youngEnd)
	h.edenWarm = 0
	h.release(h.tables.marks, h.tables.end)
}

// releaseOld gives back the old generation's pages beyond a size, and those that describe them.
func (h *Heap) releaseOld(size uintptr) {
	if keep := AlignUp(OldStart+size, hugePage); keep < max(h.oldTouched, h.oldWarm) {
		h.release(keep, max(AlignUp(h.oldTouched, hugePage), h.oldWarm))
		h.oldTouched, h.oldWarm = min(h.oldTouched, keep), min(h.oldWarm, keep)
		h.release(h.tables.starts+keep>>CardShift*RefSize, h.tables.stack)
	}
}

// releaseSpareMemory gives back the pages that the heap does not plan to use
// before its next full collection.
func (h *Heap) releaseSpareMemory() {
	if h.stress {
		return
	}
	h.releaseOld(max(h.policy.oldLimit+h.policy.edenSize/edenPerSurvivor, h.old.used()))
	eden := min(h.policy.edenSize, h.room())
	survivor := max(eden/edenPerSurvivor, h.survivors.used())
	h.release(h.youngStart+survivor, h.edenStart)
	h.release(h.edenStart+eden, h.edenEnd)
	h.edenWarm = min(h.edenWarm, AlignUp(h.edenStart+eden, hugePage))
	h.release(h.edenEnd+survivor, h.youngEnd)
	h.release(h.tables.stack+hugePage, h.tables.end)
}

// release zeroes the whole huge pages between two offsets and returns them to the system.
func (h *Heap) release(start, end uintptr) {
	start, end = AlignUp(start, hugePage), end&^(hugePage-1)
	if start < end {
		h.memory.Release(baseOffset+start, end-start)
	}
}
