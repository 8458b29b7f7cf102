package heap

import "errors"

// SavedAlign divides the place and the size of each part of a saved heap. Every page size divides it.
const SavedAlign = 64 << 10

// Extent says how much of each region a saved heap fills, in bytes.
type Extent struct{ Metadata, Pinned, Old, Code uint32 }

// Save returns the memory that makes up the heap, which must have just had a full
// collection that left no reference waiting. The slices alias the address space.
func (h *Heap) Save(codeSize uint32) (Extent, [][]byte, error) {
	if h.used() != h.old.used() || h.HasPendingReferences() || len(h.references.finalizing) != 0 {
		return Extent{}, nil, errors.New("the heap is not at rest")
	}
	clear(h.bytes(h.old.top, AlignUp(h.old.top, SavedAlign))) // dead objects may be left there
	extent := Extent{
		Metadata: uint32(h.directory().metadata.top - MetadataStart),
		Pinned:   uint32(h.pinnedRegion().used()),
		Old:      uint32(h.old.used()),
		Code:     codeSize,
	}
	return extent, h.parts(extent), nil
}

// Restore makes a heap that holds no objects as large as a saved one, whose limit may have
// been another. The caller fills the slices with what Save returned, or maps it over them:
// the heap never gives their pages back, which would have to leave zeros.
func (h *Heap) Restore(extent Extent) ([][]byte, error) {
	if extent.Metadata > PinnedStart-MetadataStart || extent.Pinned > slotMapStart-PinnedStart || extent.Code > (OldStart-CodeStart)/2 ||
		uintptr(extent.Old) > h.policy.oldLimit/2 {
		return nil, errors.New("the saved heap does not fit")
	}
	h.old.top, h.restored = OldStart+uintptr(extent.Old), extent
	h.oldTouched = h.old.top
	return h.parts(extent), nil
}

// IsRestored reports whether a record came with a saved heap.
func (h *Heap) IsRestored(record Addr) bool { return record < MetadataStart+Addr(h.restored.Metadata) }

// parts leaves out the card table: with no young objects, every card may be clean.
func (h *Heap) parts(extent Extent) [][]byte {
	span := func(start, size uintptr) []byte { return h.bytes(start, start+AlignUp(size, SavedAlign)) }
	pinned, old := uintptr(extent.Pinned), uintptr(extent.Old)
	parts := [][]byte{
		span(MetadataStart, uintptr(extent.Metadata)),
		span(PinnedStart, pinned),
		span(slotMapStart, AlignUp(pinned, slotGroupSize)/slotGroupSize*slotMapEntry),
		span(OldStart, old),
		span(h.tables.starts+OldStart>>CardShift*RefSize, AlignUp(old, cardSize)>>CardShift*RefSize),
	}
	if extent.Code != 0 {
		parts = append(parts, span(CodeStart, uintptr(extent.Code)))
	}
	return parts
}

// ReferenceLayout returns what SetReferenceLayout was given.
func (h *Heap) ReferenceLayout() ReferenceLayout { return h.references.layout }
