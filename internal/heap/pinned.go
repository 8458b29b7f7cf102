package heap

import "math/bits"

// The pinned region ends with a map that says which of its slots hold
// references. So the collector treats mirrors, statics and cells alike, and
// never needs to parse the region.
const (
	slotMapStart  = CodeStart - 16<<20
	slotGroupSize = 64 * RefSize
	slotMapEntry  = 16
)

// strength says whether a pinned slot keeps its object alive.
type strength uint8

const (
	strong strength = iota
	weak
)

// slotBits returns the word of the slot map that covers offset, and offset's bit in it.
func (s Space) slotBits(offset uintptr, kind strength) (word *uint64, bit uint64) {
	entry := At[[2]uint64](s, Addr(slotMapStart+(offset-PinnedStart)/slotGroupSize*slotMapEntry))
	return &entry[kind], 1 << (offset / RefSize % 64)
}

func (s Space) declareSlot(offset uintptr, kind strength) {
	word, bit := s.slotBits(offset, kind)
	*word |= bit
}

// undeclareSlots makes whole groups hold no references.
func (s Space) undeclareSlots(r region) {
	for group := r.start; group < r.top; group += slotGroupSize {
		word, _ := s.slotBits(group, strong)
		*word = 0
	}
}

func (s Space) pinnedRegion() region { return region{PinnedStart, uintptr(s.directory().pinned.top)} }

// eachPinnedSlot visits the slots of one strength in r, which starts at a group.
func (s Space) eachPinnedSlot(r region, kind strength, visit func(slot uintptr)) {
	for group := r.start; group < r.top; group += slotGroupSize {
		word, _ := s.slotBits(group, kind)
		for rest := *word; rest != 0; rest &= rest - 1 {
			visit(group + uintptr(bits.TrailingZeros64(rest))*RefSize)
		}
	}
}

// AllocatePinned returns an object of size bytes that never moves, and lasts as long
// as its arena, with its class set. Its references are those that the class's Shape lists now,
// and extraRefs more from extraRefsOffset on.
func (h *Heap) AllocatePinned(a Arena, class ClassID, size, extraRefsOffset uintptr, extraRefs int) (Ref, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	addr, err := h.carve(&h.arena(a).pinned, &h.directory().pinned, h.ownerOf(a), AlignUp(size, ObjectAlign), ObjectAlign)
	if err != nil {
		return 0, err
	}
	obj := refAt(uintptr(addr))
	*Field[ClassID](h.Space, obj, ClassOffset) = class
	h.eachField(obj, func(slot uintptr) { h.declareSlot(slot, strong) })
	for i := range uintptr(extraRefs) {
		h.declareSlot(uintptr(addr)+extraRefsOffset+i*RefSize, strong)
	}
	return obj, nil
}

// NewCell returns a cell that keeps its object alive.
func (h *Heap) NewCell(a Arena, value Ref) (Cell, error) {
	return h.newCell(h.arena(a), h.ownerOf(a), strong, value)
}

// FreeCell gives a cell back to the arena that it came from.
func (h *Heap) FreeCell(a Arena, cell Cell) { h.freeCell(h.arena(a), strong, cell) }

// NewWeakCell returns a cell that is cleared once its object is dead and
// finalization can no longer revive it.
func (h *Heap) NewWeakCell(value Ref) (Cell, error) {
	return h.newCell(&h.directory().weakCells, immortal, weak, value)
}

// FreeWeakCell gives back a cell from NewWeakCell.
func (h *Heap) FreeWeakCell(cell Cell) { h.freeCell(&h.directory().weakCells, weak, cell) }

func (h *Heap) newCell(arena *arenaRecord, whose owner, kind strength, value Ref) (Cell, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	cell := arena.freeCells
	if cell != 0 {
		arena.freeCells = *At[Cell](h.Space, Addr(cell))
	} else {
		addr, err := h.carve(&arena.pinned, &h.directory().pinned, whose, RefSize, RefSize)
		if err != nil {
			return 0, err
		}
		cell = Cell(addr)
	}
	h.Set(cell, value)
	h.declareSlot(uintptr(cell), kind)
	return cell, nil
}

func (h *Heap) freeCell(arena *arenaRecord, kind strength, cell Cell) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	word, bit := h.slotBits(uintptr(cell), kind)
	*word &^= bit
	*At[Cell](h.Space, Addr(cell)) = arena.freeCells
	arena.freeCells = cell
}
