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
	firstChunk := Addr(alignUp(MetadataStart+unsafe.Sizeof(directory{}), chunkAlign))
	*s.directory() = directory{
		metadata: chunkSource{top: firstChunk, end: PinnedStart, smallestChunk: 1 << 10},
		pinned:   chunkSource{top: PinnedStart, end: slotMapStart, smallestChunk: 256},
	}
}

// NewArena returns an empty arena.
func (h *Heap) NewArena() (Arena, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	var record arenaRecord
	addr, err := h.carve(&record.metadata, &h.directory().metadata, unsafe.Sizeof(record), unsafe.Alignof(record))
	if err != nil {
		return 0, err
	}
	*h.arena(Arena(addr)) = record
	return Arena(addr), nil
}

// AllocateMetadata returns size zeroed bytes that never move. The alignment is
// a power of two, up to 64.
func (h *Heap) AllocateMetadata(a Arena, size, align uintptr) (Addr, error) {
	h.arenaMutex.Lock()
	defer h.arenaMutex.Unlock()
	return h.carve(&h.arena(a).metadata, &h.directory().metadata, size, align)
}

// carve allocates from list, adding a chunk if it must. Chunks grow with their
// arena, so small arenas stay small and big ones have few chunks.
func (s Space) carve(list *chunkList, source *chunkSource, size, align uintptr) (Addr, error) {
	if size > uintptr(source.end) {
		return 0, ErrMetadataFull
	}
	size, align = max(size, 1), max(align, 1)
	if start := alignUp(uintptr(list.top), align); start+size <= uintptr(list.end) {
		list.top = Addr(start + size)
		return Addr(start), nil
	}
	padding := alignUp(chunkHeaderSize, align)
	usual := uintptr(min(max(list.total/2, source.smallestChunk), largestChunk))
	chunkSize := alignUp(max(padding+size, usual), chunkAlign)
	if chunkSize > uintptr(source.end-source.top) {
		return 0, ErrMetadataFull
	}
	chunk := source.top
	source.top += Addr(chunkSize)
	*At[chunkHeader](s, chunk) = chunkHeader{previous: list.newest, size: uint32(chunkSize)}
	list.newest = chunk
	list.total += uint32(chunkSize)
	start := chunk + Addr(padding)
	if top := start + Addr(size); source.top-top > list.end-list.top {
		list.top, list.end = top, source.top
	}
	return start, nil
}
