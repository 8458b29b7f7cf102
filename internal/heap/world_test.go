package heap

import "testing"

// The fields of the test classes.
const (
	leftField, rightField, valueField = 8, 12, 16 // node
	farField, wideSize                = 1000, 1200
	// A reference has a strong field at rightField and a value too.
	referentField, discoveredField, timestampField = 8, 24, 32
)

// world is a minimal single-threaded VM.
type world struct {
	*Heap
	t      testing.TB
	arena  Arena
	buffer Buffer
	roots  []Ref
	fulls  int

	node, wide, refArray, byteArray ClassID
	reference                       map[ShapeKind]ClassID
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t testing.TB, config Config, roots int) *world {
	t.Helper()
	w := &world{Heap: must(New(config)), t: t, roots: make([]Ref, roots), reference: map[ShapeKind]ClassID{}}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	w.arena = must(w.NewArena())
	const left, right = 1 << (leftField / RefSize), 1 << (rightField / RefSize)
	far := must(w.AllocateMetadata(w.arena, 4, 4))
	*At[uint32](w.Space, far) = farField
	w.node = w.define(Shape{RefBits: left | right, Size: 24})
	w.wide = w.define(Shape{RefBits: left, Size: wideSize, FarRefs: far, FarRefCount: 1})
	w.refArray = w.define(Shape{Kind: RefArray, ElementShift: 2})
	w.byteArray = w.define(Shape{Kind: PrimitiveArray})
	for kind := SoftReference; kind <= PhantomReference; kind++ {
		w.reference[kind] = w.define(Shape{Kind: kind, RefBits: right, Size: 40})
	}
	w.SetReferenceLayout(ReferenceLayout{
		Referent: referentField, Discovered: discoveredField, SoftTimestamp: timestampField,
		SoftClock: must(w.AllocateMetadata(w.arena, 8, 8)),
	})
	return w
}

func (w *world) define(shape Shape) ClassID {
	class := ClassID(must(w.AllocateMetadata(w.arena, 64, 16)))
	*w.ShapeOf(class) = shape
	return class
}

func (w *world) visitRoots(_ bool, visit func(*Ref)) {
	for i := range w.roots {
		visit(&w.roots[i])
	}
}

func (w *world) collect(request Request) Report {
	w.buffer = Buffer{}
	report := w.Collect(request, w.visitRoots)
	if report.Full {
		w.fulls++
	}
	return report
}

// allocate returns null when the heap is exhausted.
func (w *world) allocate(class ClassID, size uintptr) Ref {
	obj := w.buffer.Take(size)
	if obj == 0 {
		if obj = w.allocateSlowly(size); obj == 0 {
			return 0
		}
	}
	*Field[ClassID](w.Space, obj, ClassOffset) = class
	return obj
}

func (w *world) allocateSlowly(size uintptr) Ref {
	for _, request := range []Request{{Need: size}, {Full: true, ClearSoft: true, Need: size}} {
		if obj := w.Allocate(&w.buffer, size); obj != 0 {
			return obj
		}
		w.collect(request)
	}
	return w.Allocate(&w.buffer, size)
}

func (w *world) newInstance(class ClassID, value int64) Ref {
	obj := w.allocate(class, uintptr(w.ShapeOf(class).Size))
	if obj != 0 {
		*Field[int64](w.Space, obj, valueField) = value
	}
	return obj
}

func (w *world) value(obj Ref) int64 { return *Field[int64](w.Space, obj, valueField) }

func (w *world) newArray(class ClassID, length int) Ref {
	array := w.allocate(class, w.ShapeOf(class).ArraySize(length))
	if array != 0 {
		*Field[int32](w.Space, array, LengthOffset) = int32(length)
	}
	return array
}

// prepend adds obj to the list in a root, and reports whether it was allocated.
func (w *world) prepend(root int, obj Ref) bool {
	if obj != 0 {
		w.Store(obj, leftField, w.roots[root])
		w.roots[root] = obj
	}
	return obj != 0
}

func (w *world) verify() {
	w.t.Helper()
	if err := w.check(w.visitRoots); err != nil {
		w.t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// eachCollection runs a test with minor collections and with full ones.
func eachCollection(t *testing.T, test func(t *testing.T, w *world, request Request)) {
	t.Helper()
	for name, full := range map[string]bool{"minor": false, "full": true} {
		t.Run(name, func(t *testing.T) {
			test(t, newWorld(t, Config{MaxSize: 64 << 20, Stress: true, Verify: true}, 4), Request{Full: full})
		})
	}
}
