package heap

import "testing"

// family is a mortal arena with a class, a mirror and a static field.
type family struct {
	class  ClassID
	mirror Ref
	static Cell
}

func (w *world) newFamily(metadata uintptr) family {
	arena := must(w.NewMortalArena())
	f := family{class: ClassID(must(w.AllocateMetadata(arena, metadata, 16)))}
	*w.ShapeOf(f.class) = *w.ShapeOf(w.node)
	f.mirror = must(w.AllocatePinned(arena, w.node, 24, 0, 0))
	f.static = must(w.NewCell(arena, w.newInstance(w.node, 7)))
	return f
}

func (w *world) unload() int {
	report := w.collect(Request{Full: true})
	w.FreeDeadArenas()
	return report.DeadArenas
}

func TestMortalArenasLiveWhileReached(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20, Verify: true}, 1)
	first, second, third := w.newFamily(64), w.newFamily(64), w.newFamily(64)
	w.roots[0] = w.newInstance(first.class, 1)
	w.Store(first.mirror, leftField, second.mirror)
	w.Store(third.mirror, leftField, w.newInstance(third.class, 3))
	weakSecond, weakThird := must(w.NewWeakCell(second.mirror)), must(w.NewWeakCell(third.mirror))

	expect(t, "deaths in a minor collection", w.collect(Request{}).DeadArenas, 0)
	expect(t, "deaths", w.unload(), 1)
	expect(t, "a live mirror", w.Get(weakSecond), second.mirror)
	expect(t, "a dead mirror", w.Get(weakThird), 0)
	expect(t, "a static field", w.value(w.Get(second.static)), 7)

	w.roots[0] = 0
	anchored := w.collect(Request{Full: true, Anchors: func(reach func(Ref)) { reach(first.mirror) }})
	expect(t, "deaths with an anchor", anchored.DeadArenas, 0)
	expect(t, "deaths without", w.unload(), 2)
}

func TestConstantCellsAreWeakInFullCollections(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20, Verify: true}, 1)
	w.roots[0] = w.newInstance(w.node, 1)
	kept, dropped := must(w.NewConstantCell(w.roots[0])), must(w.NewConstantCell(w.newInstance(w.node, 2)))
	w.collect(Request{})
	expect(t, "the constant after a minor collection", w.value(w.Get(dropped)), 2)
	expect(t, "cleared cells", w.collect(Request{Full: true}).DeadConstants, 1)
	expect(t, "the kept constant", w.Get(kept), w.roots[0])
	expect(t, "the dropped constant", w.Get(dropped), 0)
}

func TestMetadataStaysLevel(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20}, 1)
	for i := range uintptr(20_000) {
		if _, due := w.MetadataPressure(); due {
			w.unload()
		}
		f := w.newFamily(64 + i*37%9000)
		expect(t, "a field of a new mirror", w.value(f.mirror), 0)
		*Field[int64](w.Space, f.mirror, valueField) = -1
		if i%1000 == 0 {
			w.prepend(0, w.newInstance(f.class, 0))
		}
	}
	w.verify()
	if top := w.directory().metadata.top; top > 2*smallestMortalHeadroom {
		t.Errorf("metadata has reached %d MB", top>>20)
	}
}
