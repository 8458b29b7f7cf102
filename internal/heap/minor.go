package heap

import (
	"math/bits"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/platform"
)

// A minor collection copies the live objects of eden and one survivor space to
// the other, or to the old generation. It works depth first, from a stack of
// slots that hold objects yet to be copied, so an object lands next to its first
// child and trees keep the order in which they were built.
//
// An object that has been copied has its new Ref in place of its class, and
// Forwarded as its lock word.

const (
	// copyStride is the step in which objects are copied. Most need one, and so
	// no branch on their size; the excess lands in free memory.
	copyStride = 32

	oldRootBatch = 16

	oldestAge = uint64(AgeMask >> AgeShift)

	// The lock word's fields, as parts of the whole header.
	lockBits        = LockOffset * 8
	headerForwarded = uint64(Forwarded) << lockBits
	headerAgeShift  = lockBits + AgeShift
)

// copier is the state of one minor collection.
type copier struct {
	Space
	heap   *Heap
	starts startTable
	// The objects being collected are the count Refs from first on.
	first, count Ref
	youngStart   uintptr
	tenureAge    uint64

	survivorTop, survivorEnd uintptr
	oldTop                   uintptr
	stackBottom, stackTop    unsafe.Pointer

	// survivedAgain counts the bytes copied out of the survivor space.
	survivedAgain uintptr
}

func (h *Heap) collectMinor(roots Roots) survival {
	from, to := region{h.youngStart, h.edenEnd}, h.edenEnd
	if h.survivors.start == h.edenEnd {
		from, to = region{h.edenStart, h.youngEnd}, h.youngStart
	}
	stack := unsafe.Add(h.base, h.tables.stack)
	c := &copier{
		Space: h.Space, heap: h, starts: h.startTable(),
		first: refAt(from.start), count: refAt(from.used()),
		youngStart: h.youngStart, tenureAge: h.policy.tenureAge(),
		survivorTop: to, survivorEnd: to + h.policy.edenSize/edenPerSurvivor,
		oldTop:      h.old.top,
		stackBottom: stack, stackTop: stack,
	}
	h.cleanCards(h.old, c.scanOld)
	c.drain()
	if h.old.top%cardSize != 0 && c.oldTop != h.old.top {
		// Promoted objects share this card, and may have dirtied it before it was cleaned.
		h.Dirty(0, h.old.top)
	}
	h.weakSlots = h.weakSlots[:0]
	h.cleanCards(h.pinnedRegion(), c.scanPinned)
	roots(true, c.keepAlive)
	h.references.process(c)
	c.updateWeakSlots()

	result := survival{
		eden: h.eden.used(), aged: h.survivors.used(), survivedAgain: c.survivedAgain,
		copied: c.survivorTop - to + c.oldTop - h.old.top, promoted: c.oldTop - h.old.top,
	}
	h.emptyYoung()
	h.survivors = region{to, c.survivorTop}
	h.old.top = c.oldTop
	h.oldTouched = max(h.oldTouched, c.oldTop+copyStride)
	return result
}

func (c *copier) collecting(obj Ref) bool { return obj-c.first < c.count }

// push stacks a slot if its object is being collected. No slot may be stacked twice.
func (c *copier) push(slot uintptr) {
	c.stackTop = c.stack(slot, *c.slot(slot), c.stackTop)
}

// copyTask is an entry of the stack. Holding the object as well as its slot
// takes a load off the chain that leads from each object to the next.
type copyTask struct {
	slot uintptr
	obj  Ref
}

const copyTaskSize = unsafe.Sizeof(copyTask{})

// stack puts a task at top if obj is being collected, and returns the new top.
func (c *copier) stack(slot uintptr, obj Ref, top unsafe.Pointer) unsafe.Pointer {
	if c.collecting(obj) {
		*(*copyTask)(top) = copyTask{slot, obj}
		top = unsafe.Add(top, copyTaskSize)
	}
	return top
}

// stackField stacks a field of the copy at an offset. It reads the original, as
// the stores to the copy are still in flight.
func (c *copier) stackField(at uintptr, original unsafe.Pointer, field uintptr, top unsafe.Pointer) unsafe.Pointer {
	return c.stack(at+field, *(*Ref)(unsafe.Add(original, field)), top)
}

// scanOld treats the old slots between two offsets as roots.
//
//go:norace
//go:nocheckptr
func (c *copier) scanOld(start, end uintptr) {
	pushWithin := func(slot uintptr) {
		if slot-start < end-start && c.collecting(*c.slot(slot)) {
			platform.Prefetch(c.Pointer(*c.slot(slot), 0), 2*copyStride)
			c.push(slot)
		}
	}
	for at := offsetOf(*c.starts.covering(start)); at < end; {
		obj := refAt(at)
		shape := c.ShapeOf(c.ClassOf(obj))
		switch {
		case shape.isPlain():
			for rest := shape.RefBits; rest != 0; rest &= rest - 1 {
				pushWithin(at + uintptr(bits.TrailingZeros64(rest))*RefSize)
			}
		case shape.Kind == RefArray:
			first, last := c.elementSlots(obj)
			for slot := min(last, end); slot > max(first, start); slot -= RefSize {
				c.push(slot - RefSize)
			}
		case shape.Kind != PrimitiveArray:
			// An old Reference may itself be dead, so only a full collection clears it.
			c.heap.eachSlot(obj, pushWithin)
		}
		at += c.sizeWith(shape, obj)
	}
	// Waiting for a few more gives the objects time to reach the cache.
	if uintptr(c.stackTop)-uintptr(c.stackBottom) >= oldRootBatch*copyTaskSize {
		c.drain()
	}
}

func (c *copier) scanPinned(start, end uintptr) {
	c.eachPinnedSlot(region{start, end}, strong, c.push)
	c.drain()
	c.eachPinnedSlot(region{start, end}, weak, func(slot uintptr) {
		if c.collecting(*c.slot(slot)) {
			c.heap.weakSlots = append(c.heap.weakSlots, slot)
		}
	})
}

func (c *copier) updateWeakSlots() {
	for _, slot := range c.heap.weakSlots {
		obj := c.reached(*c.slot(slot))
		*c.slot(slot) = obj
		if c.heap.IsYoung(obj) {
			c.Dirty(0, slot)
		}
	}
}

func (c *copier) reached(obj Ref) Ref {
	if !c.collecting(obj) {
		return obj
	}
	if header := *Field[uint64](c.Space, obj, 0); header&headerForwarded == headerForwarded {
		return Ref(header)
	}
	return 0
}

func (c *copier) keepAlive(root *Ref) {
	if c.collecting(*root) {
		*c.slot(rootSlotOffset) = *root
		c.push(rootSlotOffset)
		c.drain()
		*root = *c.slot(rootSlotOffset)
	}
}

// drain copies all that the stacked slots reach.
func (c *copier) drain() {
	for obj := c.copyPlain(); obj != 0; obj = c.copyPlain() {
		c.heap.eachStrongSlot(obj, c.push)
	}
}

// copyPlain works until the stack is empty, or it has copied an instance that
// is not plain; it returns that copy with its slots not yet stacked. It makes
// no calls, so that its state stays in registers.
//
//go:norace
//go:nocheckptr
func (c *copier) copyPlain() Ref {
	s, top := c.Space, c.stackTop
	for top != c.stackBottom {
		top = unsafe.Add(top, -int(copyTaskSize))
		slot, obj := (*copyTask)(top).slot, (*copyTask)(top).obj
		from := s.Pointer(obj, 0)
		header := *(*uint64)(from)
		if header&headerForwarded == headerForwarded {
			*s.slot(slot) = Ref(header)
			if slot < c.youngStart && offsetOf(Ref(header)) >= c.youngStart {
				s.Dirty(0, slot)
			}
			continue
		}

		shape := s.ShapeOf(ClassID(header))
		size := s.sizeWith(shape, obj)
		age := header >> headerAgeShift & oldestAge
		if age != 0 {
			c.survivedAgain += size
		}
		at := c.survivorTop
		if age < c.tenureAge && at+size <= c.survivorEnd {
			c.survivorTop = at + size
			header += 1 << headerAgeShift
			if slot < c.youngStart {
				s.Dirty(0, slot)
			}
		} else {
			at = c.oldTop
			c.oldTop = at + size
			c.starts.record(at, at+size)
		}
		*s.slot(slot) = refAt(at)

		to := unsafe.Add(s.base, at)
		copyStep(to, from)
		for done := uintptr(copyStride); done < size; done += copyStride {
			copyStep(unsafe.Add(to, done), unsafe.Add(from, done))
		}
		*(*uint64)(to) = header
		*(*uint64)(from) = headerForwarded | uint64(refAt(at))

		// The last slot is stacked first, so that the first is copied next.
		switch {
		case shape.isPlain():
			refBits := shape.RefBits
			for rest := refBits &^ (1<<(24/RefSize) - 1); rest != 0; {
				index := uintptr(bits.Len64(rest)-1) & 63
				rest &^= 1 << index
				top = c.stackField(at, from, index*RefSize, top)
			}
			// Constant offsets let the processor fetch the children before it
			// has the shape, which makes copying small objects a third faster.
			if refBits&(1<<(20/RefSize)) != 0 {
				top = c.stackField(at, from, 20, top)
			}
			if refBits&(1<<(16/RefSize)) != 0 {
				top = c.stackField(at, from, 16, top)
			}
			if refBits&(1<<(12/RefSize)) != 0 {
				top = c.stackField(at, from, 12, top)
			}
			if refBits&(1<<(8/RefSize)) != 0 {
				top = c.stackField(at, from, 8, top)
			}
		case shape.Kind == RefArray:
			length := uintptr(*(*uint32)(unsafe.Add(from, LengthOffset)))
			for field := ElementsOffset + length*RefSize - RefSize; field >= ElementsOffset; field -= RefSize {
				top = c.stackField(at, from, field, top)
			}
		case shape.Kind != PrimitiveArray:
			c.stackTop = top
			return refAt(at)
		}
	}
	c.stackTop = top
	return 0
}

// copyStep copies copyStride bytes, in the largest pieces that Go moves without a call.
func copyStep(to, from unsafe.Pointer) {
	(*[2][16]byte)(to)[0] = (*[2][16]byte)(from)[0]
	(*[2][16]byte)(to)[1] = (*[2][16]byte)(from)[1]
}
