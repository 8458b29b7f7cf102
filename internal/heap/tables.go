package heap

import (
	"encoding/binary"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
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
	t.starts = t.owners + alignUp(ownerTableSize, hugePage)
	t.marks = t.starts + alignUp(cards*RefSize, hugePage)
	t.destinations = t.marks + alignUp(cards*8, hugePage)
	t.stack = t.destinations + alignUp(cards*RefSize, hugePage)
	// Marking stacks each object once; copying stacks each young slot once.
	t.end = t.stack + alignUp(max((maxSize+CodeStart-PinnedStart)/ObjectAlign*RefSize, youngSize/RefSize*copyTaskSize), hugePage)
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
	for card := alignUp(start, cardSize); card < end; card += cardSize {
		*t.covering(card) = refAt(start)
	}
}

// cards returns the cards that cover the bytes between two offsets.
func (s Space) cards(start, end uintptr) []byte {
	first := start >> CardShift
	count := alignUp(end, cardSize)>>CardShift - first
	return unsafe.Slice((*byte)(unsafe.Add(s.base, int(first)+CardTableStart)), count)
}

// longestDirtyRun keeps the slots of one run of cards in the cache until they are updated.
const longestDirtyRun = 16

const cardLookahead = 4

// cleanCards cleans each run of dirty cards in r and then passes its bounds to
// scan, which may dirty them again.
func (h *Heap) cleanCards(r region, scan func(start, end uintptr)) {
	cards := h.cards(r.start, r.top)
	// Dirty cards are scattered, so each is fetched while a few before it are scanned.
	var found [cardLookahead]int
	for n, ahead, scanned := 0, 0, 0; ; n++ {
		i := found[n%cardLookahead]
		if n >= cardLookahead && i == len(cards) {
			return
		}
		ahead = nextDirty(cards, ahead)
		found[n%cardLookahead] = ahead
		if card := r.start + uintptr(ahead)<<CardShift; ahead < len(cards) {
			platform.Prefetch(unsafe.Add(h.base, card), cardSize)
			platform.Prefetch(unsafe.Pointer(h.startTable().covering(card)), RefSize)
			ahead++
		}
		if n < cardLookahead || i < scanned {
			continue
		}
		first := i
		for ; i < len(cards) && i-first < longestDirtyRun && cards[i] != 0; i++ {
			cards[i] = 0
		}
		scanned = i
		scan(r.start+uintptr(first)<<CardShift, min(r.start+uintptr(i)<<CardShift, r.top))
	}
}

// nextDirty returns the index of the first dirty card from i on, or len(cards).
//
//go:norace
func nextDirty(cards []byte, i int) int {
	rest := cards[i:]
	for len(rest) >= 32 && cardWord(rest)|cardWord(rest[8:])|cardWord(rest[16:])|cardWord(rest[24:]) == 0 {
		rest = rest[32:]
	}
	for len(rest) >= 8 && cardWord(rest) == 0 {
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] == 0 {
		rest = rest[1:]
	}
	return len(cards) - len(rest)
}

func cardWord(cards []byte) uint64 { return binary.LittleEndian.Uint64(cards) }
