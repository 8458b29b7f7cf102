package heap

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

// tree builds a complete binary tree, parents first, in a buffer that has room for it.
func (w *world) tree(depth int) Ref {
	node := w.buffer.Take(24)
	*(*ClassID)(w.Pointer(node, ClassOffset)) = w.node
	if depth > 0 {
		*(*Ref)(w.Pointer(node, leftField)) = w.tree(depth - 1)
		*(*Ref)(w.Pointer(node, rightField)) = w.tree(depth - 1)
	}
	return node
}

func treeNodes(depth int) int { return 2<<depth - 1 }

// youngTree builds a tree in memory claimed at once, so that no collection interrupts it.
func (w *world) youngTree(depth int) Ref {
	size := uintptr(treeNodes(depth)) * 24
	start := w.buffer.Take(size)
	if start == 0 {
		start = w.allocateSlowly(size)
	}
	saved := w.buffer
	w.buffer = Buffer{start, start + refAt(size)}
	root := w.tree(depth)
	w.buffer = saved
	return root
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		if err := must(New(Config{})).Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkAllocateGarbage(b *testing.B) {
	w := newWorld(b, Config{}, 0)
	for b.Loop() {
		w.allocate(w.node, 24)
	}
}

// BenchmarkCollect times collections that find only live objects.
func BenchmarkCollect(b *testing.B) {
	for _, full := range []bool{false, true} {
		for _, depth := range []int{13, 19} {
			b.Run(fmt.Sprintf("full=%v/nodes=%d", full, treeNodes(depth)), func(b *testing.B) {
				w := newWorld(b, Config{MaxSize: 1 << 30, YoungSize: 128 << 20}, 1)
				best := time.Hour
				for b.Loop() {
					w.roots[0] = w.youngTree(depth)
					best = min(best, w.collect(Request{Full: full}).Pause)
				}
				b.ReportMetric(float64(best)/float64(treeNodes(depth)), "best-ns/object")
			})
		}
	}
}

func BenchmarkEmptyMinorWithLargeOldGeneration(b *testing.B) {
	w := newWorld(b, Config{MaxSize: 4 << 30}, 1)
	w.roots[0] = w.newArray(w.byteArray, 1<<30)
	for b.Loop() {
		w.collect(Request{})
	}
}

// BenchmarkReplaceSubtrees keeps a forest alive and replaces its twigs among much garbage.
func BenchmarkReplaceSubtrees(b *testing.B) {
	w := newWorld(b, Config{MaxSize: 256 << 20}, 32)
	for i := range w.roots {
		w.roots[i] = w.youngTree(14)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		w.youngTree(9)
		twig, path := w.youngTree(5), random.Uint64()
		node := w.roots[path>>8%32]
		for level := range 8 {
			node = w.Load(node, leftField+uintptr(path>>level&1)*RefSize)
		}
		w.Store(node, leftField, twig)
	}
	b.ReportMetric(float64(w.policy.edenSize>>20), "eden-MB")
}
