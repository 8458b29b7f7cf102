package zlib

import "encoding/binary"

// readSymbols decodes the body of a compressed block. The fast loop does the
// bulk, and leaves every odd case to readSymbol.
func (z *Inflater) readSymbols(limit int) bool {
	for z.step == inSymbols && z.end <= limit {
		if z.bitCount < 8 {
			z.readSymbolsFast(limit)
		}
		if z.end <= limit && !z.readSymbol(z.end < limit) {
			return false
		}
	}
	return true
}

// readSymbol decodes one literal or one whole match, or else takes nothing.
func (z *Inflater) readSymbol(hasRoom bool) bool {
	first, ok := z.peek(z.literals[:], literalTableBits, 0)
	switch {
	case !ok:
		return false
	case first&isInvalid != 0:
		return z.fail("invalid literal/length code")
	case first&isEnd != 0:
		z.take(first.totalBits())
		z.step = atBlock
		return true
	case first&isLiteral != 0:
		z.take(first.totalBits())
		z.buffer[z.end] = byte(first.value())
		z.end++
		return true
	}
	second, ok := z.peek(z.distances[:], distanceTableBits, first.totalBits())
	if !ok {
		return false
	}
	if second&isInvalid != 0 {
		return z.fail("invalid distance code")
	}
	length, distance := first.operand(z.bits), second.operand(z.bits>>first.totalBits())
	if distance > z.end && !hasRoom {
		return false // zlib notices only once it has somewhere to copy to
	}
	z.take(first.totalBits() + second.totalBits())
	if distance > z.end {
		return z.fail("invalid distance too far back")
	}
	z.copyMatch(z.end, distance, length)
	z.end += length
	return true
}

// copyMatch allows for a match that overlaps itself: each pass doubles what there is to copy.
func (z *Inflater) copyMatch(to, distance, length int) {
	for from, end := to-distance, to+length; to < end; {
		to += copy(z.buffer[to:end], z.buffer[from:to])
	}
}

// readSymbolsFast decodes literals and valid matches while a whole word of input
// is left. One refill leaves 64 good bits: enough for three literals or a match
// (48 at most), and then for looking up the next code while the refill is under way.
func (z *Inflater) readSymbolsFast(limit int) {
	const (
		literalMask  = 1<<literalTableBits - 1
		distanceMask = 1<<distanceTableBits - 1
	)
	src, in, out := z.src, 0, z.end
	if len(src) < 8 {
		return
	}
	count := z.bitCount
	bits := z.bits | binary.LittleEndian.Uint64(src)<<(count&63)
	e := z.literals[bits&literalMask]
	for in+8 <= len(src) && out+2 <= limit {
		bits |= binary.LittleEndian.Uint64(src[in:in+8]) << (count & 63)
		in += int(63-count) >> 3
		count |= 56

		if e&isLiteral != 0 {
			next := (*[3]byte)(z.buffer[out : out+3])
			next[0] = byte(e.value())
			out, bits, count = out+1, bits>>e.totalBits(), count-e.totalBits()
			if e = z.literals[bits&literalMask]; e&isLiteral == 0 {
				continue
			}
			next[1] = byte(e.value())
			out, bits, count = out+1, bits>>e.totalBits(), count-e.totalBits()
			if e = z.literals[bits&literalMask]; e&isLiteral == 0 {
				continue
			}
			next[2] = byte(e.value())
			out, bits, count = out+1, bits>>e.totalBits(), count-e.totalBits()
			e = z.literals[bits&literalMask]
			continue
		}
		if e&(isSubtable|isEnd|isInvalid) != 0 {
			if e&isSubtable == 0 {
				break
			}
			e = z.literals[e.subtableIndex(bits>>literalTableBits)%literalTableSize]
			continue
		}

		length := e.operand(bits)
		rest := bits >> e.totalBits()
		d := z.distances[rest&distanceMask]
		if d&isSubtable != 0 {
			d = z.distances[d.subtableIndex(rest>>distanceTableBits)%distanceTableSize]
		}
		distance := d.operand(rest)
		if d&isInvalid != 0 || distance > out {
			break
		}
		bits, count = rest>>d.totalBits(), count-e.totalBits()-d.totalBits()
		e = z.literals[bits&literalMask]

		end := out + length
		switch {
		case distance >= 16:
			for ; out < end; out += 16 {
				*(*[16]byte)(z.buffer[out : out+16]) = [16]byte(z.buffer[out-distance : out-distance+16])
			}
		case distance == 1:
			for run := uint64(z.buffer[out-1]) * 0x0101010101010101; out < end; out += 8 {
				binary.LittleEndian.PutUint64(z.buffer[out:out+8], run)
			}
		default:
			// Each word is right for its first distance bytes; the next overwrites the rest.
			for step := min(distance, 8); out < end; out += step {
				*(*[8]byte)(z.buffer[out : out+8]) = [8]byte(z.buffer[out-distance : out-distance+8])
			}
		}
		out = end
	}
	// Hand back the whole bytes that were read ahead.
	z.src, z.end = src[in-int(count>>3):], out
	z.bitCount = count & 7
	z.bits = bits & (1<<z.bitCount - 1)
}
