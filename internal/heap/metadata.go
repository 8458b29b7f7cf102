package heap

import "cmp"

// This file accounts for the memory that arenas hold: how much more classes may have, and when to look for dead ones.

const (
	// Mortal arenas may double between full collections, or grow by smallestMortalHeadroom, or by this share of the
	// old generation, whose size is the cost of the collection.
	smallestMortalHeadroom = 4 << 20
	oldPerMortalHeadroom   = 16
	// scarceMetadata is the room below which soft references no longer keep classes.
	scarceMetadata = 32 << 20
	// libraryReserve is kept for the boot loader's classes, so that running out can be reported.
	libraryReserve = 8 << 20
)

// MetadataPressure reports whether mortal arenas have grown enough to call for a collection, and which.
func (h *Heap) MetadataPressure() (request Request, due bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.metadataPressure()
}

func (h *Heap) metadataPressure() (request Request, due bool) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	state, room := &h.mortals, h.metadataRoom()
	// Never more than the room that is left, so that collections come at halving intervals as it runs out.
	headroom := min(max(state.survived, smallestMortalHeadroom, h.old.used()/oldPerMortalHeadroom), max(room, largestChunk))
	return Request{Full: true, ClearSoft: room < min(scarceMetadata, h.metadataLimit()/4)}, state.size-state.survived > headroom
}

// MetadataRoom returns the bytes that are left for a program's classes. Allocation itself fails only once a region is full.
func (h *Heap) MetadataRoom() uintptr {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return h.metadataRoom()
}

func (h *Heap) metadataRoom() uintptr {
	metadata, pinned := h.directory().metadata, h.directory().pinned
	free := min(uintptr(metadata.end-metadata.top)+h.freeMetadata.size, uintptr(pinned.end-pinned.top)+h.freePinned.size)
	return min(max(free, libraryReserve)-libraryReserve, h.metadataLimit()-min(h.metadataUsed(), h.metadataLimit()))
}

func (h *Heap) metadataLimit() uintptr {
	const regions = slotMapStart - MetadataStart
	return uintptr(min(cmp.Or(h.maxMetadata, regions), regions))
}

// MetadataUsage returns the bytes that arenas hold, the most that they have held, and their limit, which the boot loader
// may pass.
func (h *Heap) MetadataUsage() (used, peak, limit uint64) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return uint64(h.metadataUsed()), uint64(max(h.mortals.peak, h.metadataUsed())), uint64(h.metadataLimit())
}

// ResetPeakMetadata forgets how much the arenas have held.
func (h *Heap) ResetPeakMetadata() {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	h.mortals.peak = 0
}

// metadataUsed leaves out what was restored, as HotSpot leaves out its shared archive.
func (h *Heap) metadataUsed() uintptr {
	taken := uintptr(h.directory().metadata.top-MetadataStart) + h.pinnedRegion().used()
	return taken - uintptr(h.restored.Metadata+h.restored.Pinned) - h.freeMetadata.size - h.freePinned.size
}
