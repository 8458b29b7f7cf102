package heap

import (
	"iter"
	"slices"
	"unsafe"
)

// A mortal arena lives and dies as a whole. A full collection reaches it by an instance of one of its classes or by one
// of its pinned objects, and only then are its pinned slots roots. To a minor collection every arena is alive.
// A saved heap does not say which arenas were mortal, so none of a restored one's starts so.

// granule is the unit in which metadata and pinned memory have an owner.
const granule = slotGroupSize

// owner says whose a granule is: one of these, or else a mortal Arena.
type owner uint32

const (
	immortal owner = 0
	// unreached is set in an Arena until a full collection reaches it, and so afterwards in those that have died.
	unreached owner = 1
	// constants owns the cells of generated code.
	constants owner = 2
)

// ownerTable has an owner for each granule below CodeStart.
type ownerTable struct{ base unsafe.Pointer }

const ownerTableSize = CodeStart / granule * unsafe.Sizeof(owner(0))

func (h *Heap) ownerTable() ownerTable { return ownerTable{unsafe.Add(h.base, h.tables.owners)} }

func (t ownerTable) of(offset uintptr) *owner {
	return (*owner)(unsafe.Add(t.base, offset/granule*unsafe.Sizeof(owner(0))))
}

func (t ownerTable) isUnreached(offset uintptr) bool { return *t.of(offset)&unreached != 0 }

func (t ownerTable) assign(r region, to owner) {
	for at := r.start; at < r.top; at += granule {
		*t.of(at) = to
	}
}

// mortals is the state of the mortal arenas. Heap.arenaMutex guards it, or else the world is stopped.
type mortals struct {
	living, dead []Arena
	// size is the bytes that they hold, and survived what the last full collection left of that.
	size, survived uintptr
	peak           uintptr // of all arenas, before the deaths so far
}

// NewMortalArena returns an empty arena that lasts only until the next full collection, unless that reaches it.
func (h *Heap) NewMortalArena() (Arena, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	a, err := h.newArena(unreached, true)
	if err == nil {
		h.assign(a, owner(a))
		h.mortals.living = append(h.mortals.living, a)
	}
	return a, err
}

// MakeMortal has an arena from NewArenaApart last only while full collections reach it.
func (h *Heap) MakeMortal(a Arena) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	h.assign(a, owner(a))
	size := uintptr(h.arena(a).metadata.total + h.arena(a).pinned.total)
	h.mortals.living, h.mortals.size, h.mortals.survived = append(h.mortals.living, a), h.mortals.size+size, h.mortals.survived+size
}

// IsMortal reports whether a record or cell is in a mortal arena.
func (h *Heap) IsMortal(addr Addr) bool { return *h.ownerTable().of(uintptr(addr)) > constants }

// HasDied reports whether a record or cell is in an arena that has died, and is yet to be freed.
func (h *Heap) HasDied(addr Addr) bool { return h.ownerTable().isUnreached(uintptr(addr)) }

// NewConstantCell returns a cell for generated code, which must not keep alive what the program has dropped. Minor
// collections keep its object, and a full one clears it if nothing else does.
func (h *Heap) NewConstantCell(value Ref) (Cell, error) {
	return h.newCell(&h.constants, constants, strong, value)
}

// FreeConstantCell gives back a cell from NewConstantCell.
func (h *Heap) FreeConstantCell(cell Cell) { h.freeCell(&h.constants, strong, cell) }

func (s Space) chunks(list chunkList) iter.Seq[region] {
	return func(yield func(region) bool) {
		for at := list.newest; at != 0; {
			header := *At[chunkHeader](s, at)
			if !yield(region{uintptr(at), uintptr(at) + uintptr(header.size)}) {
				return
			}
			at = header.previous
		}
	}
}

func (h *Heap) assign(a Arena, to owner) {
	for _, list := range [...]chunkList{h.arena(a).metadata, h.arena(a).pinned} {
		for chunk := range h.chunks(list) {
			h.ownerTable().assign(chunk, to)
		}
	}
}

// markPinned stacks the pinned slots that are roots whatever else lives, and leaves every mortal arena to be reached.
func (m *marker) markPinned() {
	h := m.heap
	for _, a := range h.mortals.living {
		h.assign(a, owner(a)|unreached)
	}
	for r := h.pinnedRegion(); r.start < r.top; r.start += granule {
		if *m.owners.of(r.start) == immortal {
			h.eachPinnedSlot(region{r.start, r.start + granule}, strong, m.push)
		}
	}
}

// reachArena stacks the pinned slots of the arena that holds an offset, the first time.
func (m *marker) reachArena(offset uintptr) {
	if !m.owners.isUnreached(offset) {
		return
	}
	a := Arena(*m.owners.of(offset) &^ unreached)
	m.heap.assign(a, owner(a))
	for chunk := range m.chunks(m.arena(a).pinned) {
		m.eachPinnedSlot(chunk, strong, m.push)
	}
}

// buryUnreached ends the marking: no slot of an arena that it has not reached is looked at again.
func (h *Heap) buryUnreached() {
	state := &h.mortals
	state.peak = max(state.peak, h.metadataUsed())
	state.living = slices.DeleteFunc(state.living, func(a Arena) bool {
		if !h.HasDied(Addr(a)) {
			return false
		}
		for chunk := range h.chunks(h.arena(a).pinned) {
			h.undeclareSlots(chunk)
		}
		state.dead = append(state.dead, a)
		state.size -= uintptr(h.arena(a).metadata.total + h.arena(a).pinned.total)
		return true
	})
	state.survived = state.size
}

// FreeDeadArenas follows a collection that reports DeadArenas, before any thread goes on. By then nothing may lead into them.
func (h *Heap) FreeDeadArenas() {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	var metadata, pinned []region
	for _, a := range h.mortals.dead {
		if h.IsRestored(Addr(a)) { // saved code has its addresses, so they must never mean anything else
			h.assign(a, immortal)
			continue
		}
		metadata = slices.AppendSeq(metadata, h.chunks(h.arena(a).metadata))
		pinned = slices.AppendSeq(pinned, h.chunks(h.arena(a).pinned))
	}
	h.mortals.dead = nil
	h.recycle(&h.freeMetadata, metadata)
	h.recycle(&h.freePinned, pinned)
}
