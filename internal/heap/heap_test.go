package heap

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestBadSizesAreRefused(t *testing.T) {
	for want, config := range map[string]Config{
		"32768 MB is too large: the limit is 31616 MB": {MaxSize: 32 << 30},
		"too small":               {MaxSize: 1000},
		"larger than the maximum": {MaxSize: 8 << 20, InitialSize: 9 << 20},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%+v) = %v, want %q", config, err, want)
		}
	}
}

func TestObjectsAgeAndArePromoted(t *testing.T) {
	w := newWorld(t, Config{}, 1)
	w.roots[0] = w.newInstance(w.node, 1)
	for age := range LockWord(3) {
		w.collect(Request{})
		expect(t, "young", w.IsYoung(w.roots[0]), true)
		expect(t, "lock word", LockWord(w.LockWordOf(w.roots[0]).Load()), (age+1)<<AgeShift)
	}
	w.collect(Request{})
	expect(t, "promoted object", w.roots[0], firstMovable)
	expect(t, "collections", w.Collections(), 4)
}

func TestStressPoisonsStaleObjects(t *testing.T) {
	w := newWorld(t, Config{Stress: true}, 0)
	stale := w.newInstance(w.node, 1)
	w.collect(Request{})
	w.newInstance(w.node, 2)
	expect(t, "stale header", *Field[uint64](w.Space, stale, 0), poisonWord)
	for range 99 {
		w.collect(Request{})
	}
	expect(t, "full collections in a hundred", w.fulls, 1)
}

func TestVerifierFindsDamage(t *testing.T) {
	for want, damage := range map[string]func(w *world, old Ref){
		"card is clean": func(w *world, old Ref) { *Field[Ref](w.Space, old, leftField) = w.newInstance(w.node, 0) },
		"no object":     func(w *world, old Ref) { w.Store(old, leftField, old+1) },
		"bad header":    func(w *world, old Ref) { *Field[ClassID](w.Space, old, ClassOffset) = 0 },
	} {
		w := newWorld(t, Config{}, 1)
		w.roots[0] = w.newInstance(w.node, 0)
		w.collect(Request{Full: true})
		damage(w, w.roots[0])
		if err := w.check(w.visitRoots); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("check = %v, want %q", err, want)
		}
	}
}

func TestHugeArraysAreScannedByCard(t *testing.T) {
	const length, stride = 5_000_000, 4999
	w := newWorld(t, Config{MaxSize: 64 << 20, Verify: true}, 1)
	w.newArray(w.byteArray, 3<<20) // garbage for the array to slide over
	w.roots[0] = w.newArray(w.refArray, length)
	expect(t, "young", w.IsYoung(w.roots[0]), false)
	for i := length - 1; i >= 0; i -= stride {
		obj := w.newInstance(w.node, int64(i))
		w.StoreElement(w.roots[0], i, obj)
	}
	for _, full := range []bool{false, false, true} {
		w.collect(Request{Full: full})
		for i := length - 1; i >= 0; i -= stride {
			expect(t, "element", w.value(Elements[Ref](w.Space, w.roots[0])[i]), int64(i))
		}
	}
	expect(t, "array", w.roots[0], firstMovable)
}

func TestHeapFillsAndRecovers(t *testing.T) {
	const limit = 16 << 20
	for name, grow := range map[string]func(w *world) bool{
		"small objects": func(w *world) bool { return w.prepend(0, w.newInstance(w.node, 0)) },
		"among garbage": func(w *world) bool {
			for range 20 {
				if w.newArray(w.byteArray, 1000) == 0 {
					return false
				}
			}
			return w.prepend(0, w.newInstance(w.wide, 0))
		},
		"blocks": func(w *world) bool {
			if !w.prepend(0, w.newInstance(w.node, 0)) {
				return false
			}
			block := w.newArray(w.byteArray, 50_000)
			w.Store(w.roots[0], rightField, block)
			return block != 0
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{MaxSize: limit}, 1)
			for range 2 {
				w.fulls = 0
				for grow(w) {
					if used := w.used(); used > limit {
						t.Fatalf("%d bytes used", used)
					}
				}
				if used, _, _ := w.Usage(); used < limit*98/100 || w.fulls > 25 {
					t.Fatalf("exhausted at %d bytes, after %d full collections", used, w.fulls)
				}
				w.roots[0] = 0
				w.roots[0] = w.newArray(w.byteArray, limit-reserveSize-100)
				expect(t, "a fresh array is zero", slices.Max(Elements[byte](w.Space, w.roots[0])), 0)
				expect(t, "the reserve is kept", w.used() <= limit-reserveSize, true)
				w.roots[0] = 0
			}
			for _, size := range []uintptr{limit + 8, 1 << 34, 1<<64 - 1} {
				expect(t, "oversized object", w.allocateSlowly(size), 0)
			}
		})
	}
}

func TestUrgentAllocationUsesTheReserve(t *testing.T) {
	const limit = 4 << 20
	w := newWorld(t, Config{MaxSize: limit}, 1)
	w.roots[0] = w.newArray(w.byteArray, limit-reserveSize-ElementsOffset)
	expect(t, "ordinary allocation", w.Allocate(new(Buffer), 8), 0)
	expect(t, "urgent allocation", w.AllocateUrgently(reserveSize) != 0, true)
	expect(t, "beyond the limit", w.AllocateUrgently(8), 0)
}

func TestMemoryReturnsAfterSpike(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 512 << 20}, 1)
	w.roots[0] = w.newArray(w.byteArray, 200<<20)
	last := &Elements[byte](w.Space, w.roots[0])[200<<20-1]
	*last = 1
	w.roots[0] = 0
	report := w.collect(Request{Full: true})
	expect(t, "released byte", *last, 0)
	if report.After != 0 || report.Capacity > 64<<20 {
		t.Errorf("report = %+v", report)
	}
}

func TestThreadsGetDisjointMemory(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20}, 0)
	objects := make([][]Ref, 4)
	var threads sync.WaitGroup
	for i := range objects {
		threads.Go(func() {
			var buffer Buffer
			for obj := w.Allocate(&buffer, 64); obj != 0; {
				objects[i] = append(objects[i], obj)
				if obj = buffer.Take(64); obj == 0 {
					obj = w.Allocate(&buffer, 64)
				}
			}
		})
	}
	threads.Wait()
	all := slices.Concat(objects...)
	slices.Sort(all)
	expect(t, "distinct objects", len(slices.Compact(all)), initialEden/64)
}

func TestArenasAreAlignedCompactAndBounded(t *testing.T) {
	w := newWorld(t, Config{}, 0)
	var end Addr
	for range 1000 {
		arena := must(w.NewArena())
		for _, align := range []uintptr{1, 64, 8, 16, 4, 32} {
			addr := must(w.AllocateMetadata(arena, 301, align))
			expect(t, "misalignment", uintptr(addr)%align, 0)
			record := SliceAt[byte](w.Space, addr, 301)
			expect(t, "fresh metadata", slices.Max(record), 0)
			copy(record, strings.Repeat("x", 301))
			end = max(end, addr)
		}
	}
	if end > MetadataStart+3200*1000 {
		t.Errorf("a thousand small arenas end at %d", end)
	}
	must(w.AllocateMetadata(w.arena, 400<<20, 8))
	for _, size := range []uintptr{200 << 20, 1 << 40} {
		_, err := w.AllocateMetadata(w.arena, size, 8)
		expect(t, "metadata is full", errors.Is(err, ErrMetadataFull), true)
	}
	must(w.AllocateMetadata(w.arena, 1<<20, 8))
}
