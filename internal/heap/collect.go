package heap

import (
	"time"
	"unsafe"
)

// Roots visits each slot outside the space that holds a Ref, once. A slot may
// be null or hold a pinned object. If minor is set, slots that cannot hold
// young objects may be left out. A collection may call it several times, and it
// must not allocate or ask for the heap's usage.
type Roots func(minor bool, visit func(*Ref))

// Anchors gives a full collection objects that must live, although no slot holds them.
type Anchors func(reach func(Ref))

// Request says why a collection is wanted.
type Request struct {
	// Full collects the old generation too. ClearSoft clears every soft
	// reference that it can, and is the last resort before running out of memory.
	Full, ClearSoft bool
	// Trim, with Full, gives back all the memory that is not in use.
	Trim bool
	// Need is the size of the allocation that failed. It fits afterwards if it can.
	Need uintptr
	// Stopping is how long it took to stop the threads, which a larger eden would spend less often too.
	Stopping time.Duration
	// Anchors may be nil.
	Anchors Anchors
}

// Report describes a finished collection. Sizes are in bytes.
type Report struct {
	Full                          bool
	Before, After, Capacity       uint64
	MetadataBefore, MetadataAfter uint64
	Pause                         time.Duration
	// DeadArenas counts those that now wait for FreeDeadArenas, and DeadConstants the constant cells that were cleared.
	DeadArenas, DeadConstants int
}

// Collect frees unreachable objects and moves the others. Every thread must be
// stopped, and must empty its Buffer before it allocates again.
func (h *Heap) Collect(request Request, roots Roots) Report {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	start, before := time.Now(), h.used()
	need := AlignUp(min(request.Need, LargestHeap+1), ObjectAlign)
	h.references.begin(h.TakePendingReferences(), request.ClearSoft, h.policy.maxSize-h.old.used())

	metadata, mortal := h.metadataUsed(), h.mortals.size
	_, manyClasses := h.metadataPressure()
	full := request.Full || manyClasses || h.policy.wantsFull(h.old.used(), need, start) ||
		h.stress && (h.collections.Load()+1)%stressFullInterval == 0
	if !full {
		result := h.collectMinor(roots)
		h.warm(h.old, min(h.old.top+warmCollections*result.promoted, OldStart+h.policy.oldLimit), &h.oldWarm)
		h.policy.afterMinor(result, start.Add(-request.Stopping), time.Now())
		full = !h.fits(need) || h.policy.isCramped(h.room())
	}
	deadConstants := 0
	if full {
		deadConstants = h.collectFull(roots, request.Anchors)
		h.policy.afterFull(h.old.used(), need, request.ClearSoft, start, time.Now())
	}
	if full && (request.Trim || need == 0 && h.spikeIsOver()) {
		h.trim()
	}
	// Eden often goes back and forth between two sizes, and pages cost much to get again.
	if full || h.edenWarm > h.edenStart+3*max(h.policy.edenSize, hugePage) {
		h.releaseSpareMemory()
	}

	end := time.Now()
	h.references.setClock(end.Sub(h.policy.created))
	h.pending.Store(uint32(h.references.pending))
	h.collections.Add(1)
	return Report{
		Full: full, Before: uint64(before), After: uint64(h.used()), Capacity: uint64(h.capacity()), Pause: end.Sub(start),
		MetadataBefore: uint64(metadata), MetadataAfter: uint64(metadata - mortal + h.mortals.size),
		DeadArenas: len(h.mortals.dead), DeadConstants: deadConstants,
	}
}

// emptyYoung forgets the contents of eden and the survivor space.
func (h *Heap) emptyYoung() {
	h.poison(h.eden)
	h.poison(h.survivors)
	h.survivors.top = h.survivors.start
	if h.stress {
		// Moving eden along keeps the poison in place for many collections.
		h.eden.start += h.policy.edenSize
		if h.eden.start+h.policy.edenSize > h.edenEnd {
			h.eden.start = h.edenStart
		}
	}
	h.eden.top = h.eden.start
}

// poisonWord lies in the unmapped start of the space, as a class and as a Ref.
const poisonWord = 0xBAD<<32 | 0xBAD

// poison makes any use of the objects that were in r fault, under Config.Stress.
func (h *Heap) poison(r region) {
	if !h.stress || r.used() == 0 {
		return
	}
	*(*uint64)(unsafe.Add(h.base, r.start)) = poisonWord
	memory := h.bytes(r.start, r.top)
	for done := ObjectAlign; done < len(memory); done *= 2 {
		copy(memory[done:], memory[:done])
	}
}
