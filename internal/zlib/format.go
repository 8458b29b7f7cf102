// Package zlib compresses and expands DEFLATE streams (RFC 1951), raw or in the
// zlib wrapper (RFC 1950), for java.util.zip's Deflater and Inflater.
//
// Go's compress/flate cannot serve them. They push input and pull output in
// pieces of any size and must learn exactly how much was used, and programs
// expect the very bytes that zlib writes. So what a caller can observe here,
// from output and counts to error messages, is what zlib 1.3 would give.
//
// No call keeps a reference to its arguments, so they may be Java arrays that
// move between calls, and none writes past the count that it reports. An
// Inflater or Deflater is for one goroutine at a time.
package zlib

import "math/bits"

// Progress reports what one call did.
type Progress struct {
	Read, Written int
	// Finished means that the whole stream has been read or written.
	Finished bool
	// NeedsDictionary means that inflating is stalled until SetDictionary is
	// called with the dictionary whose checksum Adler now returns.
	NeedsDictionary bool
}

// Error is the type of this package's errors. For damaged data its text is
// zlib's, which Java programs see as a DataFormatException's message.
type Error string

func (e Error) Error() string { return string(e) }

// The errors of SetDictionary.
const (
	ErrDictionaryUnexpected Error = "a dictionary cannot be set at this point of the stream"
	ErrDictionaryMismatch   Error = "not the dictionary that the stream was compressed with"
)

const (
	windowSize = 1 << 15
	minMatch   = 3
	maxMatch   = 258

	endOfBlock        = 256
	firstLengthCode   = 257
	literalCodes      = 286 // literals, the end of the block, and lengths
	fixedLiteralSize  = 288 // the fixed code has two that no stream may use
	distanceCodes     = 30
	maxCodeBits       = 15
	fixedDistanceBits = 5

	// The header of a dynamic block is in a third code, of code lengths.
	headerCodes    = 19
	maxHeaderBits  = 7
	repeatPrevious = 16
	repeatZero     = 17
	repeatZeroLong = 18
	headerOrder    = "\x10\x11\x12\x00\x08\x07\x09\x06\x0a\x05\x0b\x04\x0c\x03\x0d\x02\x0e\x01\x0f"

	// The zlib wrapper's header, read as a big-endian number.
	methodDeflate  = 8
	maxWindowField = 7
	hasDictionary  = 0x20
	headerModulus  = 31
)

type blockType uint8

const (
	storedBlock blockType = iota
	fixedBlock
	dynamicBlock
)

// lengthRange returns the shortest match of a length symbol, and its count of extra bits.
func lengthRange(symbol int) (base, extra int) {
	switch n := symbol - firstLengthCode; {
	case n < 8:
		return minMatch + n, 0
	case symbol == literalCodes-1:
		return maxMatch, 0
	default:
		extra = n/4 - 1
		return minMatch + (4+n%4)<<extra, extra
	}
}

func lengthSymbol(length int) int {
	switch n := length - minMatch; {
	case n < 8:
		return firstLengthCode + n
	case length == maxMatch:
		return literalCodes - 1
	default:
		extra := bits.Len(uint(n)) - 3
		return firstLengthCode + 4*extra + n>>extra
	}
}

// distanceRange returns the least distance of a distance symbol, and its count of extra bits.
func distanceRange(symbol int) (base, extra int) {
	if symbol < 4 {
		return 1 + symbol, 0
	}
	extra = symbol/2 - 1
	return 1 + (2+symbol%2)<<extra, extra
}

func distanceSymbol(distance int) int {
	n := distance - 1
	if n < 4 {
		return n
	}
	extra := bits.Len(uint(n)) - 2
	return 2*extra + n>>extra
}

// repeatRange returns the shortest run of a header symbol, and its count of extra bits.
func repeatRange(symbol int) (base, extra int) {
	switch symbol {
	case repeatPrevious:
		return 3, 2
	case repeatZero:
		return 3, 3
	case repeatZeroLong:
		return 11, 7
	}
	return 1, 0
}

// fixedLiteralBits returns a symbol's length in the fixed code (RFC 1951, 3.2.6).
func fixedLiteralBits(symbol int) uint8 {
	switch {
	case symbol < 144 || symbol >= 280:
		return 8
	case symbol < endOfBlock:
		return 9
	}
	return 7
}

// reversed turns a code around: streams are read from the lowest bit, but a
// code from its highest.
func reversed(code, length int) int { return int(bits.Reverse16(uint16(code)) >> (16 - length)) }
