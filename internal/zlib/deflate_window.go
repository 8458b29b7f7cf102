package zlib

import (
	"encoding/binary"
	"math/bits"
)

const (
	hashSize = 1 << 15
	// minAhead is the input that must be in view for a search to find its best.
	minAhead    = maxMatch + minMatch + 1
	maxDistance = windowSize - minAhead
	noMatch     = minMatch - 1
)

// window holds recent and coming input, with chains that link the positions
// whose first three bytes hash alike. Position 0 stands for none.
//
//	| history | the open block | ahead | free |
//	0         blockStart       pos            2*windowSize
type window struct {
	pos, ahead int
	blockStart int // negative once the start of the open block has slid out
	unindexed  int // positions just before pos that are not in the chains yet
	// missedSlides counts how often text slid without the chains, as at level 0.
	missedSlides int

	// The search's state: the latest match, the length that it had to beat, and
	// whether the byte before pos still waits to be a literal or start a match.
	matchStart, matchLength, lengthToBeat int
	deferred                              bool

	text     [2*windowSize + minAhead + 8]byte // searches read past the input
	newest   [hashSize]uint16
	previous [windowSize]uint16
}

func (w *window) empty() {
	w.forget()
	w.ahead, w.missedSlides = 0, 0
	w.dropMatch()
}

// forget discards the history. Nothing may be ahead.
func (w *window) forget() {
	clear(w.newest[:])
	w.pos, w.blockStart, w.unindexed = 0, 0, 0
}

func (w *window) dropMatch() { w.matchLength, w.lengthToBeat, w.deferred = noMatch, noMatch, false }

// index adds a position to its chain, and returns the one that was newest.
func (w *window) index(pos int) int {
	t := w.text[uint16(pos):]
	hash := (uint(t[0])<<10 ^ uint(t[1])<<5 ^ uint(t[2])) % hashSize
	older := w.newest[hash]
	w.previous[uint(pos)%windowSize], w.newest[hash] = older, uint16(pos)
	return int(older)
}

// slideText drops the older half of the text.
func (w *window) slideText() {
	copy(w.text[:], w.text[windowSize:w.pos+w.ahead])
	w.pos -= windowSize
	w.blockStart -= windowSize
	w.matchStart -= windowSize
	w.unindexed = min(w.unindexed, w.pos)
}

func (w *window) slideIndex() {
	for _, table := range [...][]uint16{w.newest[:], w.previous[:]} {
		for i, pos := range table {
			table[i] = max(pos, windowSize) - windowSize
		}
	}
}

// catchUpIndex makes the chains valid again after level 0.
func (w *window) catchUpIndex() {
	if w.missedSlides == 1 {
		w.slideIndex()
	} else if w.missedSlides > 1 {
		clear(w.newest[:])
	}
	w.missedSlides = 0
}

// fill takes input until enough is ahead, and returns how much it took.
func (w *window) fill(src []byte) (taken int) {
	for {
		if w.pos >= windowSize+maxDistance {
			w.slideText()
			w.slideIndex()
		}
		if taken == len(src) {
			return taken
		}
		n := copy(w.text[w.pos+w.ahead:2*windowSize], src[taken:])
		taken, w.ahead = taken+n, w.ahead+n
		for ; w.unindexed > 0 && w.unindexed+w.ahead >= minMatch; w.unindexed-- {
			w.index(w.pos - w.unindexed)
		}
		if w.ahead >= minAhead || taken == len(src) {
			return taken
		}
	}
}

// preload makes a dictionary part of the history.
func (w *window) preload(dictionary []byte) {
	for {
		dictionary = dictionary[w.fill(dictionary):]
		if w.ahead < minMatch {
			break
		}
		for ; w.ahead >= minMatch; w.advance(1) {
			w.index(w.pos)
		}
	}
	w.unindexed = w.ahead
	w.advance(w.ahead)
	w.blockStart = w.pos
	w.dropMatch()
}

func (w *window) advance(n int) { w.pos, w.ahead = w.pos+n, w.ahead-n }

// candidate indexes pos, and returns where a search from it should start, or 0.
func (w *window) candidate() int {
	if w.ahead < minMatch {
		return 0
	}
	if older := w.index(w.pos); w.pos-older <= maxDistance {
		return older
	}
	return 0
}

// search follows a chain for the nearest of the longest matches at pos. If that
// beats lengthToBeat it sets matchStart; it returns the greater of the lengths.
func (w *window) search(candidate int, e *effort) int {
	pos, best := w.pos, w.lengthToBeat
	tries, nice, oldest := e.chain, min(e.nice, w.ahead), max(pos-maxDistance, 0)
	if best >= e.good {
		tries /= 4
	}
	// A better match must agree at the start, and where the best so far ends.
	start, end := w.pair(pos), w.pair(pos+best-1)
	for {
		if w.pair(candidate+best-1) == end && w.pair(candidate) == start {
			if length := w.commonLength(candidate, pos); length > best {
				w.matchStart, best = candidate, length
				if length >= nice {
					break
				}
				end = w.pair(pos + best - 1)
			}
		}
		candidate = int(w.previous[uint(candidate)%windowSize])
		if tries--; candidate <= oldest || tries == 0 {
			break
		}
	}
	return min(best, w.ahead)
}

func (w *window) pair(pos int) uint16 { return binary.LittleEndian.Uint16(w.text[uint16(pos):]) }

// commonLength measures a match whose first two bytes are known to agree.
func (w *window) commonLength(a, b int) int {
	x, y := (*[maxMatch]byte)(w.text[uint16(a):]), (*[maxMatch]byte)(w.text[uint16(b):])
	for n := 2; n <= maxMatch-8; n += 8 {
		if differ := binary.LittleEndian.Uint64(x[n:]) ^ binary.LittleEndian.Uint64(y[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	return maxMatch
}
