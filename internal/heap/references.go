package heap

import (
	"math"
	"slices"
	"time"
)

// ReferenceLayout locates the fields of java.lang.ref that the collector uses.
// Referent and Discovered must be set before any Reference is allocated.
type ReferenceLayout struct {
	Referent, Discovered, SoftTimestamp uintptr
	// SoftClock is the static long SoftReference.clock, which the collector advances.
	SoftClock Addr
}

// SetReferenceLayout replaces the layout. Offsets that are not yet known are zero.
func (h *Heap) SetReferenceLayout(layout ReferenceLayout) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.references.layout = layout
}

// HasPendingReferences reports whether TakePendingReferences would return any.
func (h *Heap) HasPendingReferences() bool { return h.pending.Load() != 0 }

// TakePendingReferences returns the references that collections have found
// ready for their queues, chained through the discovered field, or null.
func (h *Heap) TakePendingReferences() Ref { return Ref(h.pending.Swap(0)) }

// tracer is a collection that has reached all strongly reachable objects.
type tracer interface {
	// reached returns where obj is now, or null if nothing has reached it.
	reached(obj Ref) Ref
	// keepAlive reaches the object in a root, and all that it refers to.
	keepAlive(root *Ref)
}

// referenceProcessor decides the fate of referents, for both kinds of collection.
type referenceProcessor struct {
	Space
	layout ReferenceLayout

	// The references that the running collection has found with a referent.
	weak, final, phantom []Ref
	// softCutoff is the latest timestamp at which a soft reference counts as weak.
	softCutoff int64
	// pending stands in for Heap.pending during a collection.
	pending Ref
	// finalizing holds the final references that were queued and still have a
	// referent. Those referents are roots, so none is queued twice.
	finalizing []Ref
}

// softMillisPerMegabyte is how long each free megabyte keeps an unused soft referent.
const softMillisPerMegabyte = 1000

func (p *referenceProcessor) begin(pending Ref, clearSoft bool, free uintptr) {
	p.pending = pending
	p.finalizing = slices.DeleteFunc(p.finalizing, func(ref Ref) bool { return p.referent(ref) == 0 })
	switch {
	case clearSoft:
		p.softCutoff = math.MaxInt64
	case p.layout.SoftClock == 0 || p.layout.SoftTimestamp == 0:
		p.softCutoff = math.MinInt64
	default:
		p.softCutoff = *At[int64](p.Space, p.layout.SoftClock) - int64(free>>20)*softMillisPerMegabyte - 1
	}
}

func (p *referenceProcessor) setClock(uptime time.Duration) {
	if p.layout.SoftClock != 0 {
		*At[int64](p.Space, p.layout.SoftClock) = uptime.Milliseconds()
	}
}

func (p *referenceProcessor) referent(ref Ref) Ref { return p.Load(ref, p.layout.Referent) }

// eachRoot visits the references that the processor itself holds.
func (p *referenceProcessor) eachRoot(visit func(*Ref)) {
	visit(&p.pending)
	for i := range p.finalizing {
		visit(&p.finalizing[i])
	}
}

// discover takes charge of the referent of ref, unless it is to be kept alive.
func (p *referenceProcessor) discover(ref Ref, kind ShapeKind) bool {
	switch {
	case p.referent(ref) == 0:
		return false
	case kind == SoftReference && *Field[int64](p.Space, ref, p.layout.SoftTimestamp) > p.softCutoff:
		return false
	case kind == FinalReference:
		p.final = append(p.final, ref)
	case kind == PhantomReference:
		p.phantom = append(p.phantom, ref)
	default:
		p.weak = append(p.weak, ref)
	}
	return true
}

// process finishes tracing, from the strongest kind of reference to the weakest.
func (p *referenceProcessor) process(t tracer) {
	p.eachRoot(t.keepAlive)
	p.keepReferents(t, p.finalizing)
	// Reviving objects for finalization can discover more references.
	for len(p.weak)+len(p.final) > 0 {
		p.clearDead(t, &p.weak)
		queued := len(p.finalizing)
		for _, ref := range p.final {
			if !p.updateReferent(t, ref) {
				p.enqueue(ref)
				p.finalizing = append(p.finalizing, ref)
			}
		}
		p.final = p.final[:0]
		p.keepReferents(t, p.finalizing[queued:])
	}
	p.clearDead(t, &p.phantom)
}

func (p *referenceProcessor) keepReferents(t tracer, refs []Ref) {
	for _, ref := range refs {
		referent := p.referent(ref)
		t.keepAlive(&referent)
		if referent != p.referent(ref) {
			p.Store(ref, p.layout.Referent, referent)
		}
	}
}

// clearDead empties a list, clearing and queueing the references whose referents died.
func (p *referenceProcessor) clearDead(t tracer, refs *[]Ref) {
	for _, ref := range *refs {
		if !p.updateReferent(t, ref) {
			p.Store(ref, p.layout.Referent, 0)
			p.enqueue(ref)
		}
	}
	*refs = (*refs)[:0]
}

// updateReferent follows a referent that was reached, and reports whether it was.
func (p *referenceProcessor) updateReferent(t tracer, ref Ref) bool {
	referent := t.reached(p.referent(ref))
	if referent != 0 {
		p.Store(ref, p.layout.Referent, referent)
	}
	return referent != 0
}

func (p *referenceProcessor) enqueue(ref Ref) {
	p.Store(ref, p.layout.Discovered, p.pending)
	p.pending = ref
}
