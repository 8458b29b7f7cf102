package heap

import "sync/atomic"

// The layout of an object, in bytes:
//
//	instance   | class | lock word | fields ...
//	array      | class | lock word | length | unused | elements ...
//	           0       4           8        12       16
const (
	ClassOffset    = 0
	LockOffset     = 4
	HeaderSize     = 8
	LengthOffset   = 8
	ElementsOffset = 16
	RefSize        = 4
	ObjectAlign    = 1 << RefShift
)

// LockWord is the second half of an object's header:
//
//	 31                    10 9     4 3   2 1   0
//	| identity hash, or zero         | age | 0 0 |  unlocked
//	| owner's thread id      | depth | age | 0 1 |  thin: held depth+1 times
//	| Addr of the monitor record     | age | 1 0 |  inflated
//	|                                |     | 1 1 |  forwarded, within a collection
//
// An object that is both hashed and locked is inflated, and its monitor keeps
// the hash. A thin word is written only by its owner, or while the owner is
// suspended, so unlocking needs no atomic update.
type LockWord uint32

// The states and fields of a LockWord.
const (
	Unlocked  LockWord = 0
	Thin      LockWord = 1
	Inflated  LockWord = 2
	Forwarded LockWord = 3
	StateMask LockWord = 3

	AgeShift            = 2
	AgeMask    LockWord = 3 << AgeShift
	HashShift           = 4
	DepthUnit  LockWord = 1 << 4
	DepthMask  LockWord = 63 * DepthUnit
	OwnerShift          = 10

	// PayloadMask selects the hash, the owner and depth, or the monitor.
	PayloadMask = ^(StateMask | AgeMask)
)

// State returns Unlocked, Thin, Inflated or Forwarded.
func (w LockWord) State() LockWord { return w & StateMask }

// LockWordOf returns the lock word of obj.
func (s Space) LockWordOf(obj Ref) *atomic.Uint32 { return Field[atomic.Uint32](s, obj, LockOffset) }

// ShapeKind says how the collector finds the size and references of an object.
type ShapeKind uint8

// The kinds of object. The last four are the subclasses of
// java.lang.ref.Reference; their RefBits leave out the referent and the link.
const (
	Instance ShapeKind = iota
	PrimitiveArray
	RefArray
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
)

// Shape is what the collector knows of a class. Every class record starts with one.
type Shape struct {
	// RefBits has bit i set if a reference lies at offset i*RefSize.
	RefBits uint64
	// Size is the size of an instance in bytes, a multiple of ObjectAlign.
	Size uint32
	// FarRefs lists, as uint32 offsets, the references that RefBits cannot reach.
	FarRefs     Addr
	FarRefCount uint32
	Kind        ShapeKind
	// ElementShift is log2 of the size of an array's element.
	ElementShift uint8
	_            uint16
}

// IsArray reports whether objects of this shape have a length and elements.
func (s *Shape) IsArray() bool { return s.Kind == PrimitiveArray || s.Kind == RefArray }

// ArraySize returns the size in bytes of an array of this shape.
func (s *Shape) ArraySize(length int) uintptr {
	return (ElementsOffset + uintptr(length)<<(s.ElementShift&3) + ObjectAlign - 1) &^ (ObjectAlign - 1)
}

// SizeOf returns the size in bytes of an object that is not pinned.
func (s Space) SizeOf(obj Ref) uintptr { return s.sizeWith(s.ShapeOf(s.ClassOf(obj)), obj) }

func (s Space) sizeWith(shape *Shape, obj Ref) uintptr {
	if shape.IsArray() {
		return shape.ArraySize(s.Length(obj))
	}
	return uintptr(shape.Size)
}

// Buffer is a thread's private stretch of zeroed young memory. The next object
// is Top itself, so generated code allocates with an add and a compare.
type Buffer struct{ Top, End Ref }

// Take returns size bytes from the buffer, or null if they do not fit.
func (b *Buffer) Take(size uintptr) Ref {
	obj, units := b.Top, size>>RefShift
	if units > uintptr(b.End-obj) {
		return 0
	}
	b.Top += Ref(units)
	return obj
}
