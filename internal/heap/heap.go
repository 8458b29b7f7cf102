package heap

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
)

// The bounds of Config.MaxSize. The upper one leaves addresses for the young generation.
const (
	SmallestHeap = 2 << 20
	LargestHeap  = SpaceSize - OldStart - 128<<20
)

const (
	cardSize = 1 << CardShift
	hugePage = platform.HugePageSize
	// smallStart is how much of eden comes before its first huge page.
	smallStart = hugePage / 2
)

// Config sizes a heap, in bytes. A zero size picks the default.
type Config struct {
	// MaxSize bounds the total size of the objects that are not pinned. The
	// default is a quarter of the memory that the process may use, or up to half of a small one.
	MaxSize uint64
	// InitialSize is how far the heap grows without a full collection.
	InitialSize uint64
	// YoungSize fixes the size of eden, which otherwise adapts to the program.
	YoungSize uint64
	// MaxMetadata bounds the metadata and pinned objects that did not come with a saved heap. Zero is no bound.
	MaxMetadata uint64
	// Stress collects very often and poisons the memory that objects have left.
	Stress bool
	// Verify checks the heap around full collections, and panics if it is damaged.
	Verify bool
}

// region is a stretch of the space that fills from start to top, as byte offsets.
type region struct{ start, top uintptr }

func (r region) used() uintptr { return r.top - r.start }

func (r region) holds(obj Ref) bool { return offsetOf(obj)-r.start < r.used() }

// Heap allocates and collects the objects of one VM. Its movable objects lie in
//
//	| old ...      | survivor | eden ...     | survivor |
//
// so eden and the occupied survivor space always form one range of addresses.
// The old generation has addresses for the whole of MaxSize, and allocation
// keeps the sum of all regions within MaxSize. So promotion cannot fail.
type Heap struct {
	Space
	memory platform.Reservation
	tables sideTables
	stress bool
	verify bool

	youngStart, edenStart, edenEnd, youngEnd uintptr

	restored Extent
	// maxMetadata is that of the Config.
	maxMetadata uint64

	arenaMutex               sync.Mutex // guards every arena, and the rest of this group
	mortals                  mortals
	constants                arenaRecord
	freeMetadata, freePinned freeList

	warming sync.WaitGroup

	collections atomic.Uint64
	pending     atomic.Uint32 // the Ref at the head of the pending references

	mutex      sync.Mutex // guards all that follows
	old, eden  region
	survivors  region
	oldTouched uintptr // old memory above this offset is zero
	// Memory below these offsets has been asked for ahead of its use.
	oldWarm, edenWarm uintptr
	policy            policy
	references        referenceProcessor
	weakSlots         []uintptr // scratch for minor collections
}

// New reserves the address space of a VM.
func New(config Config) (*Heap, error) {
	sizing, err := newPolicy(config, time.Now())
	if err != nil {
		return nil, err
	}
	h := &Heap{policy: sizing, maxMetadata: config.MaxMetadata, stress: config.Stress, verify: config.Verify}
	// Each region that receives copies has room for them to overshoot.
	survivorExtent := AlignUp(sizing.largestEden/edenPerSurvivor+copyStride, hugePage)
	h.youngStart = OldStart + AlignUp(sizing.maxSize+copyStride, hugePage)
	h.edenStart = h.youngStart + survivorExtent + hugePage - smallStart
	h.edenEnd = AlignUp(h.edenStart+sizing.largestEden, hugePage)
	h.youngEnd = h.edenEnd + survivorExtent
	h.old = region{OldStart, OldStart}
	h.oldTouched = OldStart
	h.eden = region{h.edenStart, h.edenStart}
	h.survivors = region{h.youngStart, h.youngStart}
	if err := h.mapMemory(); err != nil {
		return nil, fmt.Errorf("cannot create the heap: %w", err)
	}
	h.references.Space = h.Space
	h.initDirectory()
	return h, nil
}

// baseOffset is where offset zero of the space lies in the reservation. The
// side tables follow the space.
const baseOffset = -CardTableStart

func (h *Heap) mapMemory() error {
	tablesSize := h.tables.layOut(h.youngEnd, h.policy.maxSize, h.youngEnd-h.youngStart)
	memory, err := platform.Reserve(baseOffset + SpaceSize + tablesSize)
	if err != nil {
		return err
	}
	if err := errors.Join(
		memory.Commit(0, baseOffset),
		memory.Commit(baseOffset+MetadataStart, CodeStart-MetadataStart),
		memory.Commit(baseOffset+OldStart, h.youngEnd-OldStart),
		memory.Commit(baseOffset+SpaceSize, tablesSize),
	); err != nil {
		return errors.Join(err, memory.Close())
	}
	// Many a program never fills a huge page of any region, so each starts with small ones.
	for _, r := range [...]region{{OldStart, h.youngStart}, {h.youngStart, h.edenStart}, {h.edenStart, h.edenEnd}, {h.edenEnd, h.youngEnd}} {
		if start := AlignUp(r.start+smallStart, hugePage); start < r.top {
			memory.PreferHugePages(baseOffset+start, r.top-start)
		}
	}
	h.memory, h.base = memory, memory.Pointer(baseOffset)
	return nil
}

// Close unmaps the address space. Nothing in it may be used afterwards.
func (h *Heap) Close() error {
	if h.base == nil {
		return nil
	}
	h.warming.Wait()
	h.base = nil
	return h.memory.Close()
}

// Collections returns the number of calls to Collect that have finished.
func (h *Heap) Collections() uint64 { return h.collections.Load() }

// Usage returns the bytes that are allocated, the size to which the heap has
// grown, and the size to which it may grow.
func (h *Heap) Usage() (used, committed, limit uint64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return uint64(h.used()), uint64(h.capacity()), uint64(h.policy.maxSize)
}

// IsYoung reports whether a minor collection may move obj.
func (h *Heap) IsYoung(obj Ref) bool { return offsetOf(obj) >= h.youngStart }

func (h *Heap) used() uintptr { return h.old.used() + h.survivors.used() + h.eden.used() }

// room returns how many more bytes the heap's limit allows.
func (h *Heap) room() uintptr { return max(h.policy.maxSize-h.used(), reserveSize) - reserveSize }

func (h *Heap) capacity() uintptr {
	planned := max(h.policy.oldLimit, h.old.used()) + h.survivors.used() + h.policy.edenSize
	return min(planned, h.policy.maxSize)
}

// occupied returns the regions that hold movable objects, the old one first.
func (h *Heap) occupied() [3]region { return [3]region{h.old, h.survivors, h.eden} }

func offsetOf(obj Ref) uintptr { return uintptr(obj) << RefShift }

func refAt(offset uintptr) Ref { return Ref(offset >> RefShift) }

// AlignUp rounds n up to a multiple of align, which is a power of two.
func AlignUp(n, align uintptr) uintptr { return (n + align - 1) &^ (align - 1) }

// slot returns the reference at a byte offset in the space.
func (s Space) slot(offset uintptr) *Ref { return (*Ref)(unsafe.Add(s.base, offset)) }

func (s Space) bytes(start, end uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(s.base, start)), end-start)
}
