package heap

import (
	"unsafe"
)

// sideTables locates the collector's own memory, as offsets from the base of
// the space. Each table has addresses for its worst case, so none can overflow,
// and takes physical memory only where it is used.
type sideTables struct {
	owners       uintptr // per granule of metadata and pinned memory: whose it is
	starts       uintptr // per old card: the object that covers its first byte
	marks        uintptr // per card: a bit for each live word; zero between collections
	destinations uintptr // per card: where compaction puts its first live word
	stack        uintptr // the work list of the running collection
	end          uintptr
}

// layOut places the tables after the space and returns their total size.
func (t *sideTables) layOut(heapEnd, maxSize, youngSize uintptr) uintptr {
	cards := heapEnd>>CardShift + 1
	t.owners = SpaceSize
	t.starts = t.owners + AlignUp(ownerTableSize, hugePage)
	t.marks = t.starts + AlignUp(cards*RefSize, hugePage)
	t.destinations = t.marks + AlignUp(cards*8, hugePage)
	t.stack = t.destinations + AlignUp(cards*RefSize, hugePage)
	// Marking stacks each object once; copying stacks each young slot once.
	t.end = t.stack + AlignUp(max((maxSize+CodeStart-PinnedStart)/ObjectAlign*RefSize, youngSize/RefSize*copyTaskSize), hugePage)
	return t.end - SpaceSize
}

// startTable finds the first object of a dirty card without walking from afar.
type startTable struct{ base unsafe.Pointer }

func (h *Heap) startTable() startTable { return startTable{unsafe.Add(h.base, h.tables.starts)} }

// covering returns the old object that holds the first byte of the card at offset.
func (t startTable) covering(offset uintptr) *Ref {
	return (*Ref)(unsafe.Add(t.base, offset>>CardShift*RefSize))
}

// record notes an old object that lies between two offsets.
func (t startTable) record(start, end uintptr) {
	for card := AlignUp(start, cardSize); card < end; card += cardSize {
		*t.covering(card) = refAt(start)
	}
}
