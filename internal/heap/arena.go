package heap

import (
	"errors"
	"unsafe"
)

// ErrMetadataFull reports that the region for metadata, or the one for pinned
// objects and cells, is used up.
var ErrMetadataFull = errors.New("out of space for class metadata")

// Arena owns the metadata, pinned objects and cells of one class loader or
// hidden class. It is the Addr of its own record.
type Arena Addr

type arenaRecord struct {
	metadata, pinned chunkList
	freeCells        Cell // each free cell holds the next
}

// chunkList is the memory that an arena has taken from one region.
type chunkList struct {
	top, end Addr // the free part of the current chunk
	newest   Addr // a chunkHeader
	total    uint32
	apart    bool // its chunks share no granule with others
}

// chunkHeader starts every chunk, so that all of an arena's memory can be found.
type chunkHeader struct {
	previous Addr
	size     uint32
}

// chunkSource hands out the chunks of a region.
type chunkSource struct {
	top, end      Addr
	smallestChunk uint32
}

// directory is the first record of the metadata region.
type directory struct {
	metadata, pinned chunkSource
	weakCells        arenaRecord
	// rootSlot stands in for a root outside the space while its object is copied.
	rootSlot Ref
}

const (
	chunkAlign      = 64
	chunkHeaderSize = unsafe.Sizeof(chunkHeader{})
	largestChunk    = 64 << 10
	rootSlotOffset  = MetadataStart + unsafe.Offsetof(directory{}.rootSlot)
)

func (s Space) directory() *directory { return At[directory](s, MetadataStart) }

func (s Space) arena(a Arena) *arenaRecord { return At[arenaRecord](s, Addr(a)) }

func (s Space) initDirectory() {
	firstChunk := Addr(AlignUp(MetadataStart+unsafe.Sizeof(directory{}), chunkAlign))
	*s.directory() = directory{
		metadata: chunkSource{top: firstChunk, end: PinnedStart, smallestChunk: 1 << 10},
		pinned:   chunkSource{top: PinnedStart, end: slotMapStart, smallestChunk: 256},
	}
}

// NewArena returns an empty arena that lasts for ever.
func (h *Heap) NewArena() (Arena, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return h.newArena(immortal, false)
}

// NewArenaApart is NewArena for one that may later be given to MakeMortal.
func (h *Heap) NewArenaApart() (Arena, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return h.newArena(immortal, true)
}

func (h *Heap) newArena(whose owner, apart bool) (Arena, error) {
	record := arenaRecord{metadata: chunkList{apart: apart}, pinned: chunkList{apart: apart}}
	addr, err := h.carve(&record.metadata, &h.directory().metadata, whose, unsafe.Sizeof(record), unsafe.Alignof(record))
	if err != nil {
		return 0, err
	}
	*h.arena(Arena(addr)) = record
	return Arena(addr), nil
}

func (h *Heap) ownerOf(a Arena) owner { return *h.ownerTable().of(uintptr(a)) }

// AllocateMetadata returns size zeroed bytes that never move. The alignment is
// a power of two, up to 64.
func (h *Heap) AllocateMetadata(a Arena, size, align uintptr) (Addr, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return h.carve(&h.arena(a).metadata, &h.directory().metadata, h.ownerOf(a), size, align)
}

// carve allocates from list, adding a chunk if it must. Chunks grow with their
// arena, so small arenas stay small and big ones have few chunks.
func (h *Heap) carve(list *chunkList, source *chunkSource, whose owner, size, align uintptr) (Addr, error) {
	if size > uintptr(source.end) {
		return 0, ErrMetadataFull
	}
	size, align = max(size, 1), max(align, 1)
	if start := AlignUp(uintptr(list.top), align); start+size <= uintptr(list.end) {
		list.top = Addr(start + size)
		return Addr(start), nil
	}
	padding := AlignUp(chunkHeaderSize, align)
	usual := uintptr(min(max(list.total/2, source.smallestChunk), largestChunk))
	chunk, err := h.takeChunk(source, whose, list.apart, max(padding+size, usual))
	if err != nil {
		return 0, err
	}
	*At[chunkHeader](h.Space, Addr(chunk.start)) = chunkHeader{previous: list.newest, size: uint32(chunk.used())}
	list.newest = Addr(chunk.start)
	list.total += uint32(chunk.used())
	start := Addr(chunk.start + padding)
	if top, end := start+Addr(size), Addr(chunk.top); end-top > list.end-list.top {
		list.top, list.end = top, end
	}
	return start, nil
}

// takeChunk prefers memory that has been freed. Only immortal chunks share granules.
func (h *Heap) takeChunk(source *chunkSource, whose owner, apart bool, size uintptr) (chunk region, err error) {
	free, align := &h.freePinned, uintptr(granule)
	if source == &h.directory().metadata {
		free = &h.freeMetadata
	}
	if chunk.start = free.take(AlignUp(size, granule)); chunk.start == 0 {
		if whose == immortal && !apart {
			align = chunkAlign
		}
		chunk.start = AlignUp(uintptr(source.top), align)
	}
	if chunk.top = chunk.start + AlignUp(size, align); chunk.top > uintptr(source.end) {
		return region{}, ErrMetadataFull
	}
	source.top = max(source.top, Addr(chunk.top))
	if whose != immortal {
		h.ownerTable().assign(chunk, whose)
	}
	if whose != immortal && whose != constants {
		h.mortals.size += chunk.used()
	}
	return chunk, nil
}
