package code

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
)

// The details of a site are a string of varints, since most are never read:
//
//	operands    count, location...
//	references  count, frame offset in words...
//	state       for each scope from the innermost: stack depth, count, (slot, location)...

// Storage says what kind of place a value is in.
type Storage uint8

// The kinds of place.
const (
	InRegister Storage = iota // Index numbers the register
	InFrame                   // Index is an offset from the stack pointer, in words
	InCell                    // Index is the cell's address
	Immediate                 // Index is the value
	Eliminated                // Index is the Name of an Object

	storageBits = 3
)

// Location is where a value is.
type Location struct {
	Storage Storage
	Index   int64
}

// Held is a live slot of an interpreter frame.
type Held struct {
	Slot Slot
	In   Location
}

// Frame tells how to rebuild one interpreter frame.
type Frame struct {
	Method     heap.Addr
	BCI        int
	StackDepth int
	Values     []Held
	// Objects, in the innermost frame, describes those that any of the frames have done without.
	Objects []Object
}

// Recorder collects the sites of a method. Call Site, then Operands, then References, and then Frame and Held for its
// state.
type Recorder struct {
	sites   []Site
	details []byte
}

// Reset forgets all sites, keeping their memory.
func (r *Recorder) Reset() { r.sites, r.details = r.sites[:0], r.details[:0] }

// Site starts the next site.
func (r *Recorder) Site(s Site) {
	s.details = uint32(len(r.details))
	r.sites = append(r.sites, s)
}

// Sites returns the sites so far, so that their handlers can be filled in.
func (r *Recorder) Sites() []Site { return r.sites }

// Operands records the locations of a site's result, if it has one, and then of its operands.
func (r *Recorder) Operands(operands []Location) {
	r.number(len(operands))
	for _, l := range operands {
		r.location(l)
	}
}

// References records the offsets, in words, of the references in the frame.
func (r *Recorder) References(offsets []int32) {
	r.number(len(offsets))
	for _, offset := range offsets {
		r.number(int(offset))
	}
}

// Frame starts the state of the next scope outwards, which has count live slots.
func (r *Recorder) Frame(stackDepth, count int) {
	r.number(stackDepth)
	r.number(count)
}

// Held records a live slot of the current frame.
func (r *Recorder) Held(slot Slot, in Location) {
	r.number(int(slot))
	r.location(in)
}

// Finish returns a description that shares no memory with the recorder or with scopes.
func (r *Recorder) Finish(frameSize uint32, scopes []Scope) *Method {
	m := &Method{FrameSize: frameSize, Scopes: slices.Clone(scopes), Sites: slices.Clone(r.sites), details: slices.Clone(r.details)}
	if n := len(r.sites); n > 0 {
		m.firstSites = make([]uint32, 0, r.sites[n-1].Return/stretchSize+1)
	}
	for i, site := range r.sites {
		for len(m.firstSites) <= int(site.Return/stretchSize) {
			m.firstSites = append(m.firstSites, uint32(i))
		}
	}
	return m
}

func (r *Recorder) number(n int) { r.details = binary.AppendUvarint(r.details, uint64(n)) }

func (r *Recorder) location(l Location) {
	if l.Storage == Immediate {
		r.details = binary.AppendVarint(append(r.details, byte(Immediate)), l.Index)
		return
	}
	r.number(int(l.Index)<<storageBits | int(l.Storage))
}

type reader []byte

func (r *reader) number() int {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int(n)
}

func (r *reader) location() Location {
	n := r.number()
	if storage := Storage(n % (1 << storageBits)); storage != Immediate {
		return Location{storage, int64(n >> storageBits)}
	}
	value, size := binary.Varint(*r)
	*r = (*r)[size:]
	return Location{Immediate, value}
}

// MaxOperands bounds the operands of a site, counting its result.
const MaxOperands = 3

func (r *reader) operands() (operands [MaxOperands]Location) {
	for i := range r.number() {
		operands[i] = r.location()
	}
	return operands
}

// Operands returns the locations of a site's result, if it has one, and then of its operands.
func (m *Method) Operands(s *Site) [MaxOperands]Location {
	r := reader(m.details[s.details:])
	return r.operands()
}

// References yields the offset in bytes from the stack pointer of each reference in the frame.
func (m *Method) References(s *Site) iter.Seq[uintptr] {
	return func(yield func(uintptr) bool) {
		r := reader(m.details[s.details:])
		r.operands()
		for n := r.number(); n > 0 && yield(uintptr(r.number())*WordSize); n-- {
		}
	}
}

// Frames returns the interpreter frames that a site with a state stands for, outermost first.
func (m *Method) Frames(s *Site) []Frame {
	r := reader(m.details[s.details:])
	r.operands()
	for range r.number() {
		r.number()
	}
	var frames []Frame
	for method, bci := range m.Positions(s.At) {
		frame := Frame{Method: method, BCI: bci, StackDepth: r.number(), Values: make([]Held, r.number())}
		for i := range frame.Values {
			frame.Values[i] = Held{Slot(r.number()), r.location()}
		}
		frame.Values, frame.Objects = splitObjects(frame.Values)
		frames = append(frames, frame)
	}
	slices.Reverse(frames)
	return frames
}
