package heap

import (
	"slices"
	"testing"
)

// refer puts a reference to the object in one root into another root.
func (w *world) refer(root int, kind ShapeKind, target int) {
	ref := w.newInstance(w.reference[kind], 0)
	w.Store(ref, referentField, w.roots[target])
	w.roots[root] = ref
}

func (w *world) referentOf(root int) Ref { return w.Load(w.roots[root], referentField) }

// expectPending takes the pending references and checks that they are those in the given roots.
func (w *world) expectPending(roots ...int) {
	w.t.Helper()
	expect(w.t, "HasPendingReferences", w.HasPendingReferences(), len(roots) > 0)
	var got []int
	for ref := w.TakePendingReferences(); ref != 0; {
		got = append(got, slices.Index(w.roots, ref))
		next := w.Load(ref, discoveredField)
		w.Store(ref, discoveredField, 0)
		ref = next
	}
	if slices.Sort(got); !slices.Equal(got, roots) {
		w.t.Fatalf("pending roots = %v, want %v", got, roots)
	}
}

func TestWeakAndPhantomReferencesFollowThenClear(t *testing.T) {
	eachCollection(t, func(t *testing.T, w *world, request Request) {
		w.roots[0] = w.newInstance(w.node, 7)
		w.refer(1, WeakReference, 0)
		w.refer(2, PhantomReference, 0)
		w.refer(3, WeakReference, 0)
		w.collect(request)
		expect(t, "weak referent", w.referentOf(1), w.roots[0])
		expect(t, "phantom referent", w.referentOf(2), w.roots[0])
		w.expectPending()

		w.roots[0], w.roots[3] = 0, 0
		w.collect(request)
		w.collect(request) // the pending chain moves too
		expect(t, "referents", w.referentOf(1)|w.referentOf(2), 0)
		w.expectPending(1, 2)
	})
}

func TestFinalReferenceRevivesItsReferentOnce(t *testing.T) {
	eachCollection(t, func(t *testing.T, w *world, request Request) {
		w.prepend(0, w.newInstance(w.node, 8))
		cell := must(w.NewWeakCell(w.roots[0]))
		w.prepend(0, w.newInstance(w.node, 9))
		w.refer(1, FinalReference, 0)
		w.refer(2, WeakReference, 0)
		w.refer(3, PhantomReference, 0)
		w.roots[0] = 0
		w.collect(request)
		w.expectPending(1, 2)
		w.collect(request)
		w.expectPending()
		expect(t, "revived value", w.value(w.referentOf(1)), 9)
		expect(t, "phantom referent", w.referentOf(3), w.referentOf(1))
		expect(t, "weak cell", w.Get(cell), w.Load(w.referentOf(1), leftField))
		expect(t, "value behind it", w.value(w.Get(cell)), 8)

		w.Store(w.roots[1], referentField, 0)
		w.collect(request)
		w.expectPending(3)
		expect(t, "weak cell", w.Get(cell), 0)
	})
}

func TestSoftReferencesGoLeastRecentlyUsedFirst(t *testing.T) {
	eachCollection(t, func(t *testing.T, w *world, request Request) {
		const now = 100_000 // the heap has 64 MB free, which is worth 64 seconds
		for root, lastUse := range map[int]int64{1: now - 70_000, 2: now - 60_000} {
			w.roots[0] = w.newInstance(w.node, 5)
			w.refer(root, SoftReference, 0)
			*Field[int64](w.Space, w.roots[root], timestampField) = lastUse
		}
		w.roots[0] = 0
		*At[int64](w.Space, w.references.layout.SoftClock) = now
		w.collect(request)
		w.expectPending(1)
		expect(t, "recently used referent", w.value(w.referentOf(2)), 5)
		w.collect(Request{Full: true, ClearSoft: true})
		w.expectPending(2)
		expect(t, "referents", w.referentOf(1)|w.referentOf(2), 0)
	})
}

func TestOldReferenceKeepsYoungReferentUntilFullCollection(t *testing.T) {
	w := newWorld(t, Config{Stress: true, Verify: true}, 2)
	w.refer(1, WeakReference, 0)
	w.collect(Request{Full: true})
	referent := w.newInstance(w.node, 3)
	w.Store(w.roots[1], referentField, referent)
	w.collect(Request{})
	expect(t, "referent", w.value(w.referentOf(1)), 3)
	w.collect(Request{Full: true})
	w.expectPending(1)
}

func TestWeakCellsClearWithTheirObjects(t *testing.T) {
	eachCollection(t, func(t *testing.T, w *world, request Request) {
		w.roots[0] = w.newArray(w.refArray, 3000)
		cells := make([]Cell, 3000)
		for i := range cells {
			obj := w.newInstance(w.node, int64(i))
			cells[i] = must(w.NewWeakCell(obj))
			if i%3 == 0 {
				w.StoreElement(w.roots[0], i, obj)
			}
		}
		for range 5 {
			w.collect(request)
			for i, kept := range Elements[Ref](w.Space, w.roots[0]) {
				expect(t, "cell", w.Get(cells[i]), kept)
			}
		}
		expect(t, "dirty cards once all is old", slices.Contains(w.cards(PinnedStart, w.pinnedRegion().top), DirtyCard), false)
		w.FreeWeakCell(cells[3])
		w.FreeWeakCell(cells[6])
		w.collect(Request{Full: true})
		expect(t, "reused cell", must(w.NewWeakCell(0)), cells[6])
		expect(t, "reused cell", must(w.NewWeakCell(0)), cells[3])
	})
}
