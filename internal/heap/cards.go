package heap

import (
	"encoding/binary"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
)

// cards returns the cards that cover the bytes between two offsets.
func (s Space) cards(start, end uintptr) []byte {
	first := start >> CardShift
	count := AlignUp(end, cardSize)>>CardShift - first
	return unsafe.Slice((*byte)(unsafe.Add(s.base, int(first)+CardTableStart)), count)
}

// longestDirtyRun keeps the slots of one run of cards in the cache until they are updated.
const longestDirtyRun = 16

// cardLookahead is how many dirty cards are being fetched while one is scanned.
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
