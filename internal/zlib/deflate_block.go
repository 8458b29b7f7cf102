package zlib

import "encoding/binary"

const maxBlockTokens = 1<<14 - 1

// A token is a match, or with distance 0 the literal in value.
type token struct{ value, distance uint16 }

// blockWriter gathers a block's tokens, and encodes them in whichever of the
// three forms is smallest.
type blockWriter struct {
	bitWriter
	tokenCount     int
	tokens         [maxBlockTokens + 1]token
	literalCounts  [literalCodes]int32
	distanceCounts [distanceCodes]int32

	literals, distances, header code
	runs                        []run
	tree                        treeBuilder
}

// A run is a symbol of a dynamic block's header, and how many code lengths it stands for.
type run struct{ symbol, count uint8 }

func (b *blockWriter) reset() {
	b.bitWriter = bitWriter{pending: b.pending[:0]}
	b.openBlock()
}

func (b *blockWriter) openBlock() {
	b.tokenCount = 0
	clear(b.literalCounts[:])
	clear(b.distanceCounts[:])
	b.literalCounts[endOfBlock] = 1
}

func (b *blockWriter) isEmpty() bool { return b.tokenCount == 0 }
func (b *blockWriter) isFull() bool  { return b.tokenCount == maxBlockTokens }

func (b *blockWriter) addLiteral(literal byte) {
	b.tokens[b.tokenCount] = token{value: uint16(literal)}
	b.tokenCount++
	b.literalCounts[literal]++
}

func (b *blockWriter) addMatch(length, distance int) {
	b.tokens[b.tokenCount] = token{uint16(length), uint16(distance)}
	b.tokenCount++
	b.literalCounts[lengthSymbol(length)]++
	b.distanceCounts[distanceSymbol(distance)]++
}

// writeBlock encodes the tokens. text is what they stand for, or nil if that is gone.
func (b *blockWriter) writeBlock(text []byte, last bool) {
	literalCount := b.tree.build(&b.literals, b.literalCounts[:], maxCodeBits)
	distanceCount := b.tree.build(&b.distances, b.distanceCounts[:], maxCodeBits)
	headerCount, headerBits := b.planHeader(literalCount, distanceCount)
	fixedBits, dynamicBits := b.measureTokens()
	fixedSize, dynamicSize := (3+fixedBits+7)/8, (3+headerBits+dynamicBits+7)/8
	switch {
	case text != nil && len(text)+4 <= min(fixedSize, dynamicSize):
		b.writeStored(text, last)
	case fixedSize <= dynamicSize:
		b.writeBlockType(fixedBlock, last)
		b.useFixedCodes()
		b.writeTokens()
	default:
		b.writeBlockType(dynamicBlock, last)
		b.writeHeader(literalCount, distanceCount, headerCount)
		b.writeTokens()
	}
	if last {
		b.alignToByte()
	}
	b.openBlock()
}

func (b *blockWriter) measureTokens() (fixedBits, dynamicBits int) {
	for symbol, count := range b.literalCounts {
		extra := 0
		if symbol >= firstLengthCode {
			_, extra = lengthRange(symbol)
		}
		fixedBits += int(count) * (int(fixedLiteralBits(symbol)) + extra)
		dynamicBits += int(count) * (int(b.literals.lengths[symbol]) + extra)
	}
	for symbol, count := range b.distanceCounts {
		_, extra := distanceRange(symbol)
		fixedBits += int(count) * (fixedDistanceBits + extra)
		dynamicBits += int(count) * (int(b.distances.lengths[symbol]) + extra)
	}
	return fixedBits, dynamicBits
}

// planHeader builds the code of code lengths. It returns how many of that code's
// own lengths must be sent, and the size of the whole header in bits.
func (b *blockWriter) planHeader(literalCount, distanceCount int) (headerCount, size int) {
	b.runs = appendRuns(appendRuns(b.runs[:0], b.literals.lengths[:literalCount]), b.distances.lengths[:distanceCount])
	var counts [headerCodes]int32
	for _, r := range b.runs {
		counts[r.symbol]++
	}
	b.tree.build(&b.header, counts[:], maxHeaderBits)
	for symbol, count := range counts {
		_, extra := repeatRange(symbol)
		size += int(count) * (int(b.header.lengths[symbol]) + extra)
	}
	headerCount = headerCodes
	for headerCount > 4 && b.header.lengths[headerOrder[headerCount-1]] == 0 {
		headerCount--
	}
	return headerCount, size + 5 + 5 + 4 + 3*headerCount
}

func appendRuns(runs []run, lengths []uint8) []run {
	for len(lengths) > 0 {
		length, count := lengths[0], 1
		for count < len(lengths) && lengths[count] == length {
			count++
		}
		lengths = lengths[count:]
		if length != 0 {
			runs, count = append(runs, run{length, 1}), count-1
		}
		for count > 0 {
			r := run{repeatZeroLong, uint8(min(count, 138))}
			switch {
			case count < 3:
				r = run{length, 1}
			case length != 0:
				r = run{repeatPrevious, uint8(min(count, 6))}
			case count <= 10:
				r.symbol = repeatZero
			}
			runs, count = append(runs, r), count-int(r.count)
		}
	}
	return runs
}

func (b *blockWriter) writeHeader(literalCount, distanceCount, headerCount int) {
	b.writeBits(literalCount-firstLengthCode, 5)
	b.writeBits(distanceCount-1, 5)
	b.writeBits(headerCount-4, 4)
	for i := range headerCount {
		b.writeBits(int(b.header.lengths[headerOrder[i]]), 3)
	}
	for _, r := range b.runs {
		base, extra := repeatRange(int(r.symbol))
		b.writeSymbol(&b.header, int(r.symbol), int(r.count)-base, extra)
	}
}

func (b *blockWriter) useFixedCodes() {
	for symbol := range fixedLiteralSize {
		b.literals.lengths[symbol] = fixedLiteralBits(symbol)
	}
	for symbol := range distanceCodes {
		b.distances.lengths[symbol] = fixedDistanceBits
	}
	b.literals.assignBits(fixedLiteralSize)
	b.distances.assignBits(distanceCodes)
}

func (b *blockWriter) writeTokens() {
	for _, t := range b.tokens[:b.tokenCount] {
		if t.distance == 0 {
			b.writeBits(int(b.literals.bits[uint8(t.value)]), int(b.literals.lengths[uint8(t.value)]))
			continue
		}
		symbol := lengthSymbol(int(t.value))
		base, extra := lengthRange(symbol)
		b.writeSymbol(&b.literals, symbol, int(t.value)-base, extra)
		symbol = distanceSymbol(int(t.distance))
		base, extra = distanceRange(symbol)
		b.writeSymbol(&b.distances, symbol, int(t.distance)-base, extra)
	}
	b.writeSymbol(&b.literals, endOfBlock, 0, 0)
}

func (b *blockWriter) writeSymbol(c *code, symbol, extra, extraBits int) {
	length := int(c.lengths[symbol])
	b.writeBits(int(c.bits[symbol])|extra<<(length&maxCodeBits), length+extraBits)
}

func (b *blockWriter) writeBlockType(kind blockType, last bool) {
	header := int(kind) << 1
	if last {
		header |= 1
	}
	b.writeBits(header, 3)
}

func (b *blockWriter) writeStored(text []byte, last bool) {
	b.writeStoredHeader(len(text), last)
	b.writeBytes(text)
}

func (b *blockWriter) writeStoredHeader(size int, last bool) {
	b.writeBlockType(storedBlock, last)
	b.alignToByte()
	b.writeBits(size, 16)
	b.writeBits(size^0xffff, 16)
}

// storedHeaderSize is how many bytes writeStoredHeader would complete.
func (b *blockWriter) storedHeaderSize() int { return (b.bitCount+3+7)/8 + 4 }

// bitWriter packs bits, lowest first, into bytes that wait to be drained.
type bitWriter struct {
	pending  []byte
	drained  int
	bits     uint64
	bitCount int // under 32
}

// writeBits writes up to 31 bits.
func (w *bitWriter) writeBits(value, count int) {
	w.bits |= uint64(value) << (w.bitCount & 31)
	if w.bitCount += count; w.bitCount >= 32 {
		w.pending = binary.LittleEndian.AppendUint32(w.pending, uint32(w.bits))
		w.bits >>= 32
		w.bitCount -= 32
	}
}

func (w *bitWriter) releaseWholeBytes() {
	for ; w.bitCount >= 8; w.bitCount -= 8 {
		w.pending = append(w.pending, byte(w.bits))
		w.bits >>= 8
	}
}

func (w *bitWriter) alignToByte() { w.writeBits(0, -w.bitCount&7) }

// writeBytes needs the stream to be at a byte boundary.
func (w *bitWriter) writeBytes(data []byte) {
	w.releaseWholeBytes()
	w.pending = append(w.pending, data...)
}

func (w *bitWriter) hasPending() bool { return len(w.pending) > 0 }

func (w *bitWriter) drainTo(dst []byte) int {
	w.releaseWholeBytes()
	n := copy(dst, w.pending[w.drained:])
	if w.drained += n; w.drained == len(w.pending) {
		w.pending, w.drained = w.pending[:0], 0
	}
	return n
}
