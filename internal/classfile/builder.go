package classfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
)

// ErrTooLarge means that a string, the constant pool or a table does not fit the format's 16-bit counts.
var ErrTooLarge = errors.New("classfile: too large for the format")

// Builder writes a class file. It shares equal pool entries, and checks nothing but the format's size limits.
// All strings are modified UTF-8; see [FromGoString].
type Builder struct {
	Minor, Major uint16
	Access       AccessFlags

	pool     []byte
	poolSize int
	indices  []poolSlot // a hash table of the entries, at most half full
	seed     maphash.Seed

	this, super uint16
	interfaces  table
	fields      table
	methods     []*MethodBuilder
	attributes  table
	bootstraps  table
	err         error
}

type poolSlot struct {
	start       uint32
	hash, index uint16 // the index is zero if the slot is free
}

// Attribute is an attribute that is ready to be written.
type Attribute struct {
	Name string
	Body []byte
}

// table is a counted list that is being written.
type table struct {
	count   int
	entries []byte
}

func (t *table) add(entry []byte) {
	t.count++
	t.entries = append(t.entries, entry...)
}

// U2 encodes 16-bit values, which is all that most attribute bodies consist of.
func U2(values ...uint16) []byte {
	out := make([]byte, 0, 2*len(values))
	for _, v := range values {
		out = binary.BigEndian.AppendUint16(out, v)
	}
	return out
}

// NewBuilder starts a public class of the latest version. The superclass is "" only for java/lang/Object.
func NewBuilder(name, super string) *Builder {
	b := &Builder{Major: MaxMajor, Access: AccPublic | AccSuper, poolSize: 1, indices: make([]poolSlot, 128)}
	b.pool, b.seed = make([]byte, 0, 1024), maphash.MakeSeed()
	b.this = b.Class(name)
	if super != "" {
		b.super = b.Class(super)
	}
	return b
}

// fit returns n as a 16-bit count, and makes Bytes fail if it is too large for one.
func (b *Builder) fit(n int) uint16 {
	if n > math.MaxUint16 {
		b.err = cmp.Or(b.err, ErrTooLarge)
	}
	return uint16(n)
}

func (b *Builder) appendTable(out []byte, t table) []byte {
	return append(binary.BigEndian.AppendUint16(out, b.fit(t.count)), t.entries...)
}

func (b *Builder) entry(tag Tag, body []byte) uint16 {
	start := len(b.pool)
	b.pool = append(append(b.pool, byte(tag)), body...)
	return b.share(start)
}

// share keeps the entry that ends the pool from start on, unless an equal one is there already.
func (b *Builder) share(start int) uint16 {
	entry := b.pool[start:]
	hash := uint16(maphash.Bytes(b.seed, entry))
	slot := b.slotFor(hash, entry)
	if slot.index != 0 || b.poolSize > math.MaxUint16 {
		b.pool = b.pool[:start]
		return slot.index
	}
	index := uint16(b.poolSize)
	if *slot = (poolSlot{uint32(start), hash, index}); 2*b.poolSize > len(b.indices) {
		b.growIndices()
	}
	if b.poolSize++; Tag(entry[0]) == TagLong || Tag(entry[0]) == TagDouble {
		b.poolSize++
	}
	return index
}

// slotFor returns the slot of an entry, or else a free one. No entry is the start of another.
func (b *Builder) slotFor(hash uint16, entry []byte) *poolSlot {
	for i := 2 * int(hash); ; i++ {
		slot := &b.indices[i&(len(b.indices)-1)]
		if slot.index == 0 || slot.hash == hash && entry != nil && bytes.HasPrefix(b.pool[slot.start:], entry) {
			return slot
		}
	}
}

func (b *Builder) growIndices() {
	old := b.indices
	b.indices = make([]poolSlot, 4*len(old))
	for _, slot := range old {
		if slot.index != 0 {
			*b.slotFor(slot.hash, nil) = slot
		}
	}
}

// Utf8 returns the index of a Utf8 entry, adding the entry if it is new. So do the methods for the other tags.
func (b *Builder) Utf8(s string) uint16 {
	start := len(b.pool)
	b.pool = append(binary.BigEndian.AppendUint16(append(b.pool, byte(TagUtf8)), b.fit(len(s))), s...)
	return b.share(start)
}

// Class returns a Class entry.
func (b *Builder) Class(name string) uint16 { return b.entry(TagClass, U2(b.Utf8(name))) }

// Module returns a Module entry.
func (b *Builder) Module(name string) uint16 { return b.entry(TagModule, U2(b.Utf8(name))) }

// Package returns a Package entry.
func (b *Builder) Package(name string) uint16 { return b.entry(TagPackage, U2(b.Utf8(name))) }

// StringValue returns a String entry.
func (b *Builder) StringValue(s string) uint16 { return b.entry(TagString, U2(b.Utf8(s))) }

// Int returns an Integer entry.
func (b *Builder) Int(v int32) uint16 {
	return b.entry(TagInteger, binary.BigEndian.AppendUint32(nil, uint32(v)))
}

// Float returns a Float entry.
func (b *Builder) Float(v float32) uint16 {
	return b.entry(TagFloat, binary.BigEndian.AppendUint32(nil, math.Float32bits(v)))
}

// Long returns a Long entry.
func (b *Builder) Long(v int64) uint16 {
	return b.entry(TagLong, binary.BigEndian.AppendUint64(nil, uint64(v)))
}

// Double returns a Double entry.
func (b *Builder) Double(v float64) uint16 {
	return b.entry(TagDouble, binary.BigEndian.AppendUint64(nil, math.Float64bits(v)))
}

// NameAndType returns a NameAndType entry.
func (b *Builder) NameAndType(name, descriptor string) uint16 {
	return b.entry(TagNameAndType, U2(b.Utf8(name), b.Utf8(descriptor)))
}

// Ref returns a Fieldref, Methodref or InterfaceMethodref entry.
func (b *Builder) Ref(tag Tag, class, name, descriptor string) uint16 {
	return b.entry(tag, U2(b.Class(class), b.NameAndType(name, descriptor)))
}

// MethodHandle returns a MethodHandle entry.
func (b *Builder) MethodHandle(kind RefKind, ref uint16) uint16 {
	return b.entry(TagMethodHandle, append([]byte{byte(kind)}, U2(ref)...))
}

// MethodType returns a MethodType entry.
func (b *Builder) MethodType(descriptor string) uint16 {
	return b.entry(TagMethodType, U2(b.Utf8(descriptor)))
}

// Dynamic returns a Dynamic or InvokeDynamic entry, given the result of [Builder.AddBootstrap].
func (b *Builder) Dynamic(tag Tag, bootstrap uint16, name, descriptor string) uint16 {
	return b.entry(tag, U2(bootstrap, b.NameAndType(name, descriptor)))
}

// AddBootstrap appends to the BootstrapMethods attribute, and returns the new entry's index there.
func (b *Builder) AddBootstrap(methodHandle uint16, arguments ...uint16) uint16 {
	b.bootstraps.add(append(U2(methodHandle, b.fit(len(arguments))), U2(arguments...)...))
	return uint16(b.bootstraps.count - 1)
}

// AddInterface adds a direct superinterface.
func (b *Builder) AddInterface(name string) { b.interfaces.add(U2(b.Class(name))) }

// AddAttribute adds an attribute of the class.
func (b *Builder) AddAttribute(name string, body []byte) { b.attributes.add(b.attribute(name, body)) }

// AddField adds a field.
func (b *Builder) AddField(access AccessFlags, name, descriptor string, attributes ...Attribute) {
	b.fields.add(b.member(access, name, descriptor, attributes))
}

func (b *Builder) attribute(name string, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(U2(b.Utf8(name)), uint32(len(body))), body...)
}

func (b *Builder) appendAttributes(out []byte, attributes []Attribute) []byte {
	size := 2
	for _, a := range attributes {
		size += attributeHeaderSize + len(a.Body)
	}
	out = binary.BigEndian.AppendUint16(slices.Grow(out, size), b.fit(len(attributes)))
	for _, a := range attributes {
		out = binary.BigEndian.AppendUint16(out, b.Utf8(a.Name))
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(a.Body))), a.Body...)
	}
	return out
}

func (b *Builder) member(access AccessFlags, name, descriptor string, attributes []Attribute) []byte {
	return b.appendAttributes(U2(uint16(access), b.Utf8(name), b.Utf8(descriptor)), attributes)
}

// Bytes returns the class file.
func (b *Builder) Bytes() ([]byte, error) {
	// Writing the body adds names to the pool, so it goes first.
	methods, size := make([][]byte, len(b.methods)), 0
	for i, m := range b.methods {
		var err error
		if methods[i], err = m.encode(); err != nil {
			return nil, fmt.Errorf("method %s%s: %w", m.name, m.descriptor, err)
		}
		size += len(methods[i])
	}
	attributes := b.attributes
	if b.bootstraps.count > 0 {
		attributes.add(b.attribute(AttrBootstrapMethods, b.appendTable(nil, b.bootstraps)))
	}

	const fixedSize = 24
	out := make([]byte, 0, fixedSize+len(b.pool)+len(b.interfaces.entries)+len(b.fields.entries)+size+len(attributes.entries))
	out = append(binary.BigEndian.AppendUint32(out, Magic), U2(b.Minor, b.Major)...)
	out = b.appendTable(out, table{b.poolSize, b.pool})
	out = append(out, U2(uint16(b.Access), b.this, b.super)...)
	out = b.appendTable(b.appendTable(b.appendTable(out, b.interfaces), b.fields), table{count: len(methods)})
	for _, method := range methods {
		out = append(out, method...)
	}
	out = b.appendTable(out, attributes)
	if b.err != nil {
		return nil, b.err
	}
	return out, nil
}
