package emit

import (
	"encoding/binary"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Label names a place in the code. Zero is none.
type Label int32

// Fixup is an instruction, or a field of one, that is waiting for the distance to a label.
type Fixup struct {
	Offset int32
	Target Label
}

// distanceSize is that of an entry of a switch's table.
const distanceSize = 4

// Buffer holds code as it is written, with what is yet to be filled in.
type Buffer struct {
	Code   []byte
	Fixups []Fixup
	// Far asks for jumps that reach any label, on a processor that has shorter ones.
	Far bool
	// Joined is the latest offset that a jump may lead to.
	Joined int

	places      []int32 // by label: offsets, or -1 until bound
	relocations []code.Relocation
}

// Reset empties the buffer, keeping its memory.
func (b *Buffer) Reset() {
	b.Code, b.places, b.Fixups, b.relocations = b.Code[:0], append(b.places[:0], -1), b.Fixups[:0], b.relocations[:0]
	b.Joined = 0
}

// Offset returns where the next byte goes.
func (b *Buffer) Offset() uint32 { return uint32(len(b.Code)) }

// Bytes appends some.
func (b *Buffer) Bytes(data ...byte) { b.Code = append(b.Code, data...) }

// Int32 appends four bytes.
func (b *Buffer) Int32(n int32) { b.Code = binary.LittleEndian.AppendUint32(b.Code, uint32(n)) }

// Int64 appends eight bytes.
func (b *Buffer) Int64(n int64) { b.Code = binary.LittleEndian.AppendUint64(b.Code, uint64(n)) }

// NewLabel returns a label that is yet to be bound.
func (b *Buffer) NewLabel() Label {
	b.places = append(b.places, -1)
	return Label(len(b.places) - 1)
}

// Bind puts a label before the next byte.
func (b *Buffer) Bind(l Label) { b.places[l], b.Joined = int32(len(b.Code)), len(b.Code) }

// Here returns a new label that is bound.
func (b *Buffer) Here() Label {
	l := b.NewLabel()
	b.Bind(l)
	return l
}

// Place returns the offset of a label, or -1 if it is not bound.
func (b *Buffer) Place(l Label) int32 { return b.places[l] }

// Refer says that what comes next needs the distance to a label.
func (b *Buffer) Refer(l Label) { b.Fixups = append(b.Fixups, Fixup{int32(len(b.Code)), l}) }

// Relocate says that what comes next needs the distance to a fixed address.
func (b *Buffer) Relocate(target heap.Addr) {
	b.relocations = append(b.relocations, code.Relocation{Offset: b.Offset(), Target: target})
}

// Relocations returns those that have been asked for.
func (b *Buffer) Relocations() []code.Relocation { return b.relocations }
