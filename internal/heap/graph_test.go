package heap

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

// twin models one object in Go's own heap.
type twin struct {
	class   ClassID
	lock    LockWord
	offsets []uintptr
	targets []*twin
	data    []byte
}

// graph mutates a heap and its model in step.
type graph struct {
	*world
	random *rand.Rand
	twins  []*twin // parallel to roots; the first is a pinned object
	cells  map[Cell]*twin
}

func newGraph(w *world, seed uint64) *graph {
	g := &graph{world: w, random: rand.New(rand.NewPCG(seed, 0)), twins: make([]*twin, len(w.roots)), cells: map[Cell]*twin{}}
	const statics = 200
	w.roots[0] = must(w.AllocatePinned(w.arena, w.node, 24+statics*RefSize, 24, statics))
	offsets := []uintptr{leftField, rightField}
	for i := range uintptr(statics) {
		offsets = append(offsets, 24+i*RefSize)
	}
	g.twins[0] = &twin{class: w.node, offsets: offsets, targets: make([]*twin, len(offsets))}
	return g
}

func (g *graph) create() (Ref, *twin) {
	length := g.random.IntN(40)
	if g.random.IntN(300) == 0 {
		length = g.random.IntN(50_000)
	}
	var obj Ref
	model := &twin{lock: LockWord(g.random.Uint32())&PayloadMask | LockWord(g.random.IntN(3))}
	switch g.random.IntN(12) {
	case 0:
		obj, model.offsets = g.newInstance(g.wide, 0), []uintptr{leftField, farField}
	case 1:
		// A soft reference that was used recently is as strong as any field.
		obj, model.offsets = g.newInstance(g.reference[SoftReference], 0), []uintptr{referentField, rightField}
		*Field[int64](g.Space, obj, timestampField) = 1 << 40
	case 2, 3:
		obj = g.newArray(g.refArray, length)
		for i := range uintptr(length) {
			model.offsets = append(model.offsets, ElementsOffset+i*RefSize)
		}
	case 4, 5:
		obj, model.data = g.newArray(g.byteArray, length*4), make([]byte, length*4)
		expect(g.t, "a fresh array is zero", bytes.Equal(Elements[byte](g.Space, obj), model.data), true)
		for i := 0; i < len(model.data); i += 3 {
			model.data[i] = byte(g.random.Uint32())
		}
		copy(Elements[byte](g.Space, obj), model.data)
	default:
		obj, model.offsets = g.newInstance(g.node, 0), []uintptr{leftField, rightField}
	}
	g.LockWordOf(obj).Store(uint32(model.lock))
	model.class, model.targets = g.ClassOf(obj), make([]*twin, len(model.offsets))
	return obj, model
}

func (g *graph) step() {
	from, to := g.random.IntN(len(g.roots)), 1+g.random.IntN(len(g.roots)-1)
	source, choice := g.twins[from], g.random.IntN(1000)
	switch {
	case choice == 0:
		for cell := range g.cells {
			if g.Get(cell) == g.roots[from] {
				g.FreeCell(g.arena, cell)
				delete(g.cells, cell)
			}
		}
		g.cells[must(g.NewCell(g.arena, g.roots[to]))] = g.twins[to]
	case choice < 300 || source == nil || len(source.offsets) == 0:
		g.roots[to], g.twins[to] = g.create()
	case choice < 850:
		i := g.random.IntN(len(source.offsets))
		g.Store(g.roots[from], source.offsets[i], g.roots[to])
		source.targets[i] = g.twins[to]
	default:
		i := g.random.IntN(len(source.offsets))
		g.roots[to], g.twins[to] = g.Load(g.roots[from], source.offsets[i]), source.targets[i]
	}
}

// compare checks that heap and model are the same graph, and returns the size of its movable objects.
func (g *graph) compare() (size uint64) {
	places := map[*twin]Ref{nil: 0}
	var walk func(Ref, *twin)
	walk = func(obj Ref, model *twin) {
		if place, seen := places[model]; seen {
			if place != obj {
				g.t.Fatalf("one object is at both %#x and %#x", place, obj)
			}
			return
		}
		places[model] = obj
		if obj == 0 || g.ClassOf(obj) != model.class || LockWord(g.LockWordOf(obj).Load())&^AgeMask != model.lock ||
			model.class == g.byteArray && !bytes.Equal(Elements[byte](g.Space, obj), model.data) {
			g.t.Fatalf("object %#x differs from its model", obj)
		}
		if obj >= firstMovable {
			size += uint64(g.SizeOf(obj))
		}
		for i, offset := range model.offsets {
			if target := g.Load(obj, offset); target != 0 || model.targets[i] != nil {
				walk(target, model.targets[i])
			}
		}
	}
	for i, root := range g.roots {
		walk(root, g.twins[i])
	}
	for cell, model := range g.cells {
		walk(g.Get(cell), model)
	}
	return size
}

func TestRandomGraphsMatchTheirModel(t *testing.T) {
	for seed, config := range []Config{
		{MaxSize: 32 << 20, Stress: true, Verify: true},
		{MaxSize: 32 << 20, YoungSize: 64 << 10, Verify: true},
		{MaxSize: 6 << 20, Verify: true},
		{MaxSize: LargestHeap, YoungSize: 1 << 20},
		{},
	} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGraph(newWorld(t, config, 300), uint64(seed))
			for round := range 24 {
				for range 8000 {
					g.step()
				}
				g.verify()
				report := g.collect(Request{Full: round%8 == 7})
				if size := g.compare(); report.Full {
					expect(t, "bytes after a full collection", report.After, size)
				}
			}
		})
	}
}
