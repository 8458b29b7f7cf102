// Package heap owns a VM's address space: the layout of objects, their
// allocation and their collection. It knows nothing of class files or threads,
// so it can be tested without Java.
//
// One reservation holds all the state of a VM, and nothing in it is an absolute
// address, so it can be saved and mapped elsewhere:
//
//	-64 MB  card table: a byte for every 512 bytes of what follows
//	     0  never mapped, so that no object or record has offset zero
//	 64 KB  metadata: class, method and monitor records; never moves
//	512 MB  pinned objects (class mirrors) and cells; never move
//	768 MB  generated code
//	  1 GB  the old generation, growing upwards
//	   ...  the young generation, above every old object
//
// Invariants:
//   - A Ref to an object that is not pinned is valid only until the next
//     collection. So is every pointer and slice that this package derives from it.
//   - Every store of a reference dirties the card of the slot it wrote.
//   - Go code publishes every reference that it stores, so a thread that races to read one finds the object's
//     header and its final fields written (JLS 17.5).
//   - Fresh memory is zero.
package heap

import (
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
)

// The fixed regions of the address space, as byte offsets from its base.
const (
	CardTableStart = -(SpaceSize >> CardShift)
	MetadataStart  = 64 << 10
	PinnedStart    = 512 << 20
	CodeStart      = 768 << 20
	OldStart       = 1 << 30
	SpaceSize      = 32 << 30
)

const (
	// RefShift turns a Ref into a byte offset.
	RefShift = 3
	// CardShift turns a byte offset into an index in the card table.
	CardShift = 9
	// DirtyCard marks a card whose slots may refer to young objects.
	DirtyCard = 1
)

// Ref names an object by its offset in units of eight bytes. Zero is null.
type Ref uint32

// Addr is the byte offset of something that never moves: a metadata record, a
// static field, a cell or code. Zero is none.
type Addr uint32

// Cell is a slot that holds one Ref and never moves.
type Cell Addr

// ClassID is the Addr of a class record, which starts with a Shape.
type ClassID Addr

// Space gives access to the memory of one VM. It is one word: pass it by value.
type Space struct{ base unsafe.Pointer }

// Base returns the address of offset zero.
func (s Space) Base() unsafe.Pointer { return s.base }

// Pointer returns the address of the byte at offset in obj.
func (s Space) Pointer(obj Ref, offset uintptr) unsafe.Pointer {
	return unsafe.Add(s.base, uintptr(obj)<<RefShift+offset)
}

// At returns the record of type T at addr. T must hold no Go pointers.
func At[T any](s Space, addr Addr) *T { return (*T)(unsafe.Add(s.base, addr)) }

// SliceAt returns n records of type T that start at addr.
func SliceAt[T any](s Space, addr Addr, n int) []T { return unsafe.Slice(At[T](s, addr), n) }

// Field returns the field of type T at offset in obj. Write references with Store.
func Field[T any](s Space, obj Ref, offset uintptr) *T { return (*T)(s.Pointer(obj, offset)) }

// Elements returns the elements of an array. Write references with Store.
func Elements[T any](s Space, array Ref) []T {
	return unsafe.Slice((*T)(s.Pointer(array, ElementsOffset)), s.Length(array))
}

// ClassOf returns the class of obj.
func (s Space) ClassOf(obj Ref) ClassID { return *(*ClassID)(s.Pointer(obj, ClassOffset)) }

// ShapeOf returns the shape of the instances of class.
func (s Space) ShapeOf(class ClassID) *Shape { return (*Shape)(unsafe.Add(s.base, class)) }

// Length returns the number of elements in an array.
func (s Space) Length(array Ref) int { return int(*(*int32)(s.Pointer(array, LengthOffset))) }

// Load reads the reference at offset in obj.
func (s Space) Load(obj Ref, offset uintptr) Ref { return *Field[Ref](s, obj, offset) }

// Store writes the reference at offset in obj.
func (s Space) Store(obj Ref, offset uintptr, value Ref) {
	platform.Publish(Field[uint32](s, obj, offset), uint32(value))
	s.Dirty(obj, offset)
}

// StoreElement writes an element of an array of references, unchecked.
func (s Space) StoreElement(array Ref, index int, value Ref) {
	s.Store(array, ElementsOffset+uintptr(index)*RefSize, value)
}

// Dirty is the write barrier for a reference stored at offset in obj.
func (s Space) Dirty(obj Ref, offset uintptr) {
	card := (uintptr(obj)<<RefShift + offset) >> CardShift
	*(*byte)(unsafe.Add(s.base, int(card)+CardTableStart)) = DirtyCard
}

// DirtyRange is the write barrier for size bytes of references from offset in obj.
func (s Space) DirtyRange(obj Ref, offset, size uintptr) {
	if size == 0 {
		return
	}
	for at := offset; at < offset+size; at += 1 << CardShift {
		s.Dirty(obj, at)
	}
	s.Dirty(obj, offset+size-1)
}

// Get reads a cell.
func (s Space) Get(cell Cell) Ref { return Ref(atomic.LoadUint32(At[uint32](s, Addr(cell)))) }

// Set writes a cell.
func (s Space) Set(cell Cell, value Ref) {
	atomic.StoreUint32(At[uint32](s, Addr(cell)), uint32(value))
	s.Dirty(0, uintptr(cell))
}
