package zlib

// An entry says how to decode the code that a run of input bits starts with:
//
//	31      16  15      14    13        12       11   8  7   0
//	 value     literal  end  subtable  invalid   code    total
//
// code is the length of the code, and total adds its extra bits. value is a
// literal, or the base that the extra bits are added to. A subtable entry stands
// for all codes too long for the main table that share its bits: value is where
// their table starts, and code is how many further bits index it.
type entry uint32

const (
	isInvalid entry = 1 << (12 + iota)
	isSubtable
	isEnd
	isLiteral
)

// The main tables are small because, for a class file, filling them costs as
// much as using them. The sizes leave room for the worst case of subtables.
const (
	literalTableBits  = 10
	literalTableSize  = 2048
	distanceTableBits = 8
	distanceTableSize = 512
)

func (e entry) totalBits() uint { return uint(e & 63) }
func (e entry) codeBits() uint  { return uint(e >> 8 & 15) }
func (e entry) value() int      { return int(e >> 16) }

// operand returns the value plus the extra bits, given the input from the code on.
func (e entry) operand(input uint64) int {
	return e.value() + int(input&(1<<e.totalBits()-1)>>e.codeBits())
}

// subtableIndex is where a subtable entry leads, given the input after the main table's bits.
func (e entry) subtableIndex(input uint64) int { return e.value() + int(input&(1<<e.codeBits()-1)) }

func lookUp(table []entry, tableBits uint, input uint64) entry {
	e := table[input&(1<<tableBits-1)]
	if e&isSubtable != 0 {
		return table[e.subtableIndex(input>>tableBits)]
	}
	return e
}

type alphabet uint8

const (
	literalAlphabet alphabet = iota
	distanceAlphabet
	headerAlphabet
)

func (a alphabet) entry(symbol, length int) entry {
	var kind entry
	base, extra := symbol, 0
	switch {
	case a == literalAlphabet && symbol < endOfBlock:
		kind = isLiteral
	case a == headerAlphabet:
		_, extra = repeatRange(symbol)
	case a == distanceAlphabet && symbol < distanceCodes:
		base, extra = distanceRange(symbol)
	case a == distanceAlphabet || symbol >= literalCodes:
		kind = isInvalid
	case symbol == endOfBlock:
		kind = isEnd
	default:
		base, extra = lengthRange(symbol)
	}
	return kind | entry(base<<16|length<<8|(length+extra))
}

// buildTable fills a table for the canonical code with the given lengths, and
// reports whether there is such a code.
func buildTable(table []entry, tableBits int, lengths []uint8, a alphabet) bool {
	var counts, next [maxCodeBits + 1]int
	for _, length := range lengths {
		counts[length&maxCodeBits]++
	}
	used, free := 0, 1
	for length := 1; length <= maxCodeBits; length++ {
		next[length] = used
		used += counts[length]
		if free = 2*free - counts[length]; free < 0 {
			return false
		}
	}
	// Only an empty code, or a lone one-bit code for data, may leave gaps.
	if free > 0 && used > 0 && (used > 1 || counts[1] == 0 || a == headerAlphabet) {
		return false
	}
	var sorted [fixedLiteralSize]uint16
	for symbol, length := range lengths {
		if length != 0 {
			sorted[next[length&maxCodeBits]] = uint16(symbol)
			next[length&maxCodeBits]++
		}
	}

	// The table for codes of up to n bits, repeated, is most of that for n+1.
	const gap = isInvalid | 1<<8 | 1
	table[0] = gap
	symbols, code := sorted[:used], 0
	for length := 1; length <= tableBits; length++ {
		half := 1 << (length - 1)
		copy(table[half:2*half], table)
		code *= 2
		for _, symbol := range symbols[:counts[length]] {
			table[reversed(code, length)] = a.entry(int(symbol), length)
			code++
		}
		symbols = symbols[counts[length]:]
	}

	prefix, start, width, end := -1, 0, 0, 1<<tableBits
	for length := tableBits + 1; length <= maxCodeBits; length++ {
		code *= 2
		for ; counts[length] > 0; counts[length]-- {
			input := reversed(code, length)
			if p := input & (1<<tableBits - 1); p != prefix {
				prefix, start, width = p, end, subtableBits(&counts, length, tableBits)
				end += 1 << width
				table[prefix] = isSubtable | entry(start<<16|width<<8)
			}
			e := a.entry(int(symbols[0]), length)
			for i := start + input>>tableBits; i < end; i += 1 << (length - tableBits) {
				table[i] = e
			}
			symbols, code = symbols[1:], code+1
		}
	}
	return true
}

// subtableBits returns the width of a subtable whose shortest code has the given
// length: it grows until the codes still to be placed fill it.
func subtableBits(remaining *[maxCodeBits + 1]int, length, tableBits int) int {
	for free := 1<<(length-tableBits) - remaining[length]; free > 0; free = 2*free - remaining[length] {
		length++
	}
	return length - tableBits
}
