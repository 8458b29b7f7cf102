package classfile

import "encoding/binary"

// reader is a big-endian cursor. Reading past the end gives zeros and sets truncated, so callers test once, at the end.
type reader struct {
	data      []byte
	pos       int
	truncated bool
}

func (r *reader) remaining() int { return len(r.data) - r.pos }

// skip advances by n bytes, and reports whether they were there.
func (r *reader) skip(n int) bool {
	if uint(n) > uint(r.remaining()) {
		r.pos, r.truncated = len(r.data), true
		return false
	}
	r.pos += n
	return true
}

func (r *reader) bytes(n int) []byte {
	if !r.skip(n) {
		return nil
	}
	return r.data[r.pos-n : r.pos : r.pos]
}

func (r *reader) u1() uint8 {
	if !r.skip(1) {
		return 0
	}
	return r.data[r.pos-1]
}

func (r *reader) u2() uint16 {
	if !r.skip(2) {
		return 0
	}
	return binary.BigEndian.Uint16(r.data[r.pos-2:])
}

func (r *reader) u4() uint32 {
	if !r.skip(4) {
		return 0
	}
	return binary.BigEndian.Uint32(r.data[r.pos-4:])
}

// count reads a 16-bit count of entries that take at least entrySize bytes each. A count that cannot be met reads as
// zero, so a damaged file never causes a large allocation.
func (r *reader) count(entrySize int) int {
	n := int(r.u2())
	if n*entrySize > r.remaining() {
		r.skip(n * entrySize)
		return 0
	}
	return n
}

// attributes steps over a counted attribute table and returns a view of it.
func (r *reader) attributes() Attributes {
	n := r.count(attributeHeaderSize)
	start := r.pos
	for range n {
		r.skip(2)
		r.skip(int(r.u4()))
	}
	return Attributes(r.data[start:r.pos:r.pos])
}

// readTable reads a counted table. An empty table is nil.
func readTable[T any](r *reader, entrySize int, entry func() T) []T {
	n := r.count(entrySize)
	if n == 0 {
		return nil
	}
	table := make([]T, n)
	for i := range table {
		table[i] = entry()
	}
	return table
}

// indices reads a counted list of constant pool indices.
func (r *reader) indices() []uint16 { return readTable(r, 2, r.u2) }
