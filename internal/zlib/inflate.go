package zlib

import (
	"hash"
	"hash/adler32"
	"math/bits"
	"slices"
)

// Output is decoded into a buffer, behind the history that matches copy from,
// and then handed out:
//
//	| history | not yet delivered | free | slack |
//	0         delivered           end    bufferSize
//
// Matches may so be copied in whole words, and may overshoot the caller's space.
// Decoding stops after the first symbol that does overshoot, as zlib's does,
// which is what makes the counts of input agree.
const (
	bufferSize  = 3 * windowSize
	bufferSlack = maxMatch + 32
)

// Inflater expands one stream at a time.
type Inflater struct {
	inflateState
	raw      bool
	checksum hash.Hash32

	lengths   [fixedLiteralSize + 32]uint8
	literals  [literalTableSize]entry
	distances [distanceTableSize]entry // also the code of a block's header, while that is read
	hasFixed  bool                     // the tables hold the fixed codes
	buffer    [bufferSize + bufferSlack]byte
}

// inflateState is the part of an Inflater that Reset clears.
type inflateState struct {
	step inflateStep
	err  Error

	// src is the current call's unread input. Between steps, bits holds under a
	// byte, unless the input ran out in the middle of an item.
	src      []byte
	bits     uint64
	bitCount uint

	delivered, end int
	dictionaryID   uint32
	lastBlock      bool
	storedLeft     int

	literalCount, distanceCount, headerCount, lengthsRead int
}

// inflateStep names what comes next in the stream.
type inflateStep uint8

const (
	atWrapper inflateStep = iota
	atDictionaryID
	awaitingDictionary
	atBlock
	atStoredSize
	inStored
	atCodeCounts
	inHeaderCode
	inCodeLengths
	inSymbols
	atChecksum
	atEnd
	failed
)

// NewInflater returns an Inflater for raw streams, as in zip and gzip files, or
// for those with the zlib wrapper.
func NewInflater(raw bool) *Inflater {
	z := new(Inflater)
	z.Renew(raw)
	return z
}

// Renew makes any Inflater what NewInflater returns, in far less time.
func (z *Inflater) Renew(raw bool) {
	z.raw, z.checksum = raw, adler32.New()
	z.Reset()
}

// Reset prepares for a new stream.
func (z *Inflater) Reset() {
	z.inflateState = inflateState{}
	z.checksum.Reset()
	if z.raw {
		z.step = atBlock
	}
}

// Adler returns the Adler-32 of the output so far, or of the dictionary that is
// needed. A raw stream has none.
func (z *Inflater) Adler() uint32 {
	switch {
	case z.raw:
		return 0
	case z.step == awaitingDictionary:
		return z.dictionaryID
	}
	return z.checksum.Sum32()
}

// SetDictionary supplies text for matches to refer to. A wrapped stream takes it
// only when it has asked.
func (z *Inflater) SetDictionary(dictionary []byte) error {
	if !z.raw {
		if z.step != awaitingDictionary {
			return ErrDictionaryUnexpected
		}
		if adler32.Checksum(dictionary) != z.dictionaryID {
			return ErrDictionaryMismatch
		}
		z.step = atBlock
	}
	z.slide()
	dictionary = dictionary[max(len(dictionary)-windowSize, 0):]
	z.end = len(slices.Insert(z.buffer[:z.end], z.delivered, dictionary...))
	z.delivered += len(dictionary)
	return nil
}

// Inflate expands src into dst until one of them or the stream is at its end.
// The counts hold even with an error, which is then repeated until Reset.
func (z *Inflater) Inflate(dst, src []byte) (Progress, error) {
	z.src = src
	written := z.deliver(dst)
	for going := true; going && z.delivered == z.end; {
		room := len(dst) - written
		if z.end+room > bufferSize && z.end > bufferSize-windowSize/2 {
			z.slide()
		}
		going = z.advance(min(z.end+room, bufferSize))
		written += z.deliver(dst[written:])
	}
	p := Progress{Read: len(src) - len(z.src), Written: written, Finished: z.step == atEnd, NeedsDictionary: z.step == awaitingDictionary}
	z.src = nil
	if z.step == failed {
		return p, z.err
	}
	return p, nil
}

func (z *Inflater) deliver(dst []byte) int {
	n := copy(dst, z.buffer[z.delivered:z.end])
	z.delivered += n
	if !z.raw {
		_, _ = z.checksum.Write(dst[:n])
	}
	return n
}

// slide drops the history that no match can reach.
func (z *Inflater) slide() {
	if drop := z.delivered - windowSize; drop > 0 {
		z.end = copy(z.buffer[:], z.buffer[drop:z.end])
		z.delivered = windowSize
	}
}

// advance takes one step, which fills the buffer no further than the first
// symbol that passes limit. It reports false when it is stuck.
func (z *Inflater) advance(limit int) bool {
	switch z.step {
	case atWrapper:
		return z.readWrapper()
	case atDictionaryID:
		if z.need(32) {
			z.dictionaryID, z.step = bits.ReverseBytes32(uint32(z.take(32))), awaitingDictionary
		}
	case atBlock:
		return z.readBlockType()
	case atStoredSize:
		return z.readStoredSize()
	case inStored:
		return z.copyStored(limit)
	case atCodeCounts:
		return z.readCodeCounts()
	case inHeaderCode:
		return z.readHeaderCode()
	case inCodeLengths:
		return z.readCodeLengths()
	case inSymbols:
		return z.readSymbols(limit)
	case atChecksum:
		if z.need(32) {
			if bits.ReverseBytes32(uint32(z.take(32))) != z.checksum.Sum32() {
				return z.fail("incorrect data check")
			}
			z.step = atEnd
		}
	}
	return false
}

func (z *Inflater) fail(err Error) bool {
	z.step, z.err = failed, err
	return false
}

// need pulls in as few bytes as will make count bits available, if it can.
func (z *Inflater) need(count uint) bool {
	for z.bitCount < count {
		if len(z.src) == 0 {
			return false
		}
		z.bits |= uint64(z.src[0]) << (z.bitCount & 63)
		z.bitCount += 8
		z.src = z.src[1:]
	}
	return true
}

func (z *Inflater) take(count uint) uint64 {
	value := z.bits & (1<<(count&63) - 1)
	z.bits >>= count & 63
	z.bitCount -= count
	return value
}

// peek decodes the code that starts skip bits ahead, and makes its extra bits
// available. It takes nothing, so it can be repeated once there is more input.
func (z *Inflater) peek(table []entry, tableBits, skip uint) (e entry, ok bool) {
	for {
		// Missing bits read as zeros, so an entry counts only if it needs none of them.
		e = lookUp(table, tableBits, z.bits>>(skip&63))
		if skip+e.totalBits() <= z.bitCount {
			return e, true
		}
		if !z.need(z.bitCount + 1) {
			return 0, false
		}
	}
}

func (z *Inflater) readWrapper() bool {
	if !z.need(16) {
		return false
	}
	switch header := bits.ReverseBytes16(uint16(z.take(16))); {
	case header%headerModulus != 0:
		return z.fail("incorrect header check")
	case header>>8&15 != methodDeflate:
		return z.fail("unknown compression method")
	case header>>12 > maxWindowField:
		return z.fail("invalid window size")
	case header&hasDictionary != 0:
		z.step = atDictionaryID
	default:
		z.step = atBlock
	}
	return true
}

func (z *Inflater) readBlockType() bool {
	if z.lastBlock {
		z.take(z.bitCount)
		if z.step = atChecksum; z.raw {
			z.step = atEnd
		}
		return true
	}
	if !z.need(3) {
		return false
	}
	z.lastBlock = z.take(1) == 1
	switch blockType(z.take(2)) {
	case storedBlock:
		z.take(z.bitCount)
		z.step = atStoredSize
	case fixedBlock:
		z.useFixedCodes()
		z.step = inSymbols
	case dynamicBlock:
		z.step = atCodeCounts
	default:
		return z.fail("invalid block type")
	}
	return true
}

func (z *Inflater) readStoredSize() bool {
	if !z.need(32) {
		return false
	}
	size, complement := uint16(z.take(16)), uint16(z.take(16))
	if size != ^complement {
		return z.fail("invalid stored block lengths")
	}
	z.storedLeft, z.step = int(size), inStored
	return true
}

func (z *Inflater) copyStored(limit int) bool {
	n := copy(z.buffer[z.end:limit], z.src[:min(z.storedLeft, len(z.src))])
	z.src, z.end, z.storedLeft = z.src[n:], z.end+n, z.storedLeft-n
	if z.storedLeft == 0 {
		z.step = atBlock
		return true
	}
	return n > 0
}

func (z *Inflater) useFixedCodes() {
	if z.hasFixed {
		return
	}
	literals, distances := z.lengths[:fixedLiteralSize], z.lengths[fixedLiteralSize:]
	for symbol := range literals {
		literals[symbol] = fixedLiteralBits(symbol)
	}
	for symbol := range distances {
		distances[symbol] = fixedDistanceBits
	}
	buildTable(z.literals[:], literalTableBits, literals, literalAlphabet)
	buildTable(z.distances[:], distanceTableBits, distances, distanceAlphabet)
	z.hasFixed = true
}

func (z *Inflater) readCodeCounts() bool {
	if !z.need(14) {
		return false
	}
	z.literalCount = firstLengthCode + int(z.take(5))
	z.distanceCount = 1 + int(z.take(5))
	z.headerCount = 4 + int(z.take(4))
	if z.literalCount > literalCodes || z.distanceCount > distanceCodes {
		return z.fail("too many length or distance symbols")
	}
	clear(z.lengths[:headerCodes])
	z.lengthsRead, z.hasFixed, z.step = 0, false, inHeaderCode
	return true
}

func (z *Inflater) readHeaderCode() bool {
	for ; z.lengthsRead < z.headerCount; z.lengthsRead++ {
		if !z.need(3) {
			return false
		}
		z.lengths[headerOrder[z.lengthsRead]] = uint8(z.take(3))
	}
	if !buildTable(z.distances[:], maxHeaderBits, z.lengths[:headerCodes], headerAlphabet) {
		return z.fail("invalid code lengths set")
	}
	z.lengthsRead, z.step = 0, inCodeLengths
	return true
}

func (z *Inflater) readCodeLengths() bool {
	lengths := z.lengths[:z.literalCount+z.distanceCount]
	for z.lengthsRead < len(lengths) {
		e, ok := z.peek(z.distances[:], maxHeaderBits, 0)
		if !ok {
			return false
		}
		symbol := e.value()
		extra := int(z.take(e.totalBits()) >> e.codeBits())
		if symbol < repeatPrevious {
			lengths[z.lengthsRead] = uint8(symbol)
			z.lengthsRead++
			continue
		}
		run, _ := repeatRange(symbol)
		run += extra
		if z.lengthsRead+run > len(lengths) || symbol == repeatPrevious && z.lengthsRead == 0 {
			return z.fail("invalid bit length repeat")
		}
		var length uint8
		if symbol == repeatPrevious {
			length = lengths[z.lengthsRead-1]
		}
		for range run {
			lengths[z.lengthsRead] = length
			z.lengthsRead++
		}
	}
	switch {
	case lengths[endOfBlock] == 0:
		return z.fail("invalid code -- missing end-of-block")
	case !buildTable(z.literals[:], literalTableBits, lengths[:z.literalCount], literalAlphabet):
		return z.fail("invalid literal/lengths set")
	case !buildTable(z.distances[:], distanceTableBits, lengths[z.literalCount:], distanceAlphabet):
		return z.fail("invalid distances set")
	}
	z.step = inSymbols
	return true
}
