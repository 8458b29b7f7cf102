package vm

import (
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/heap"
)

// imageLibrary has classes but no natives: enough for all that runs no Java.
type imageLibrary struct{ image *classpath.Image }

func (l imageLibrary) Image() []byte        { return l.image.Bytes() }
func (imageLibrary) Natives(string) Natives { return nil }

func (imageLibrary) PlanAdapter(*Thread, *Class, uint16) (*Adapter, error) { return nil, nil }

func (imageLibrary) Substitutes(string) Natives { return nil }
func (l imageLibrary) BootClass(module, name string) ([]byte, string, error) {
	data, err := l.image.Resource(module, name+".class")
	return data, module, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTestThread(t *testing.T) *Thread {
	image := must(classpath.OpenImage(must(classpath.FindJDK(os.Getenv)).ImagePath()))
	vm := must(New(Config{Heap: heap.Config{MaxSize: 64 << 20, Verify: true}}, imageLibrary{image}, nil))
	t.Cleanup(func() { _, _ = vm.Heap.Close(), image.Close() })
	thread := must(vm.NewThread(0))
	thread.BecomeRunning()
	if err := thread.loadKnownClasses(); err != nil {
		t.Fatal(err)
	}
	return thread
}

func TestViewsCanBeRebuiltFromRecords(t *testing.T) {
	thread := newTestThread(t)
	vm := thread.VM
	for _, name := range []string{"java/util/concurrent/ConcurrentHashMap", "[[Ljava/util/List;", "[J"} {
		must(thread.BootClass(name))
	}
	for _, old := range vm.Classes() {
		if old.File != nil { // as saving the VM does
			if err := old.outline.Set(vm, vm.root.arena, old.File.Outline()); err != nil {
				t.Fatal(err)
			}
		}
		vm.classes.slot(old.serial).Store(nil)
		clear(vm.recentClasses[:])
		clear(vm.recentMethods[:])
		c := vm.Class(old.ID)
		sameField := func(a, b Field) bool { return a.Name == b.Name && a.Offset == b.Offset }
		if c == old || c.Name != old.Name || c.Access != old.Access || len(c.Interfaces) != len(old.Interfaces) || !slices.EqualFunc(c.Fields(), old.Fields(), sameField) {
			t.Errorf("%s is rebuilt differently", old)
		}
		for m := range old.Methods() {
			if got := vm.Method(m.ID); got.String() != m.String() {
				t.Errorf("%s is rebuilt as %s", m, got)
			}
		}
	}
}

func TestSubtyping(t *testing.T) {
	thread := newTestThread(t)
	for _, c := range []struct {
		sub, super string
		want       bool
	}{
		{"java/util/ArrayList", "java/util/AbstractCollection", true},
		{"java/util/ArrayList", "java/lang/Iterable", true},
		{"java/util/ArrayList", "java/util/Set", false},
		{"java/util/List", "java/lang/Object", true},
		{"[I", "java/lang/Cloneable", true},
		{"[I", "[Ljava/lang/Object;", false},
		{"[I", "[J", false},
		{"[[I", "[Ljava/io/Serializable;", true},
		{"[Ljava/util/List;", "[Ljava/lang/Object;", true},
		{"[Ljava/lang/Object;", "[Ljava/lang/String;", false},
	} {
		sub, super := must(thread.BootClass(c.sub)), must(thread.BootClass(c.super))
		if first, cached := sub.IsSubtypeOf(super), sub.IsSubtypeOf(super); first != c.want || cached != c.want {
			t.Errorf("%s <: %s is %v and then %v", sub, super, first, cached)
		}
	}
}

func TestMalformedArrayNamesFindNothing(t *testing.T) {
	thread := newTestThread(t)
	for _, name := range []string{"", "[", "[V", "[II", "[L;", "[Ljava/lang/String", "[L[I;", strings.Repeat("[", 256) + "I"} {
		if c, err := thread.FindBootClass(name); c != nil || err != nil {
			t.Errorf("%q gives %v, %v", name, c, err)
		}
	}
}

func TestInternedStringsAreWeak(t *testing.T) {
	thread := newTestThread(t)
	kept := thread.Hold(must(thread.InternModified("kept \u20ac")))
	for i := range 50_000 {
		must(thread.InternModified(string(rune(0x100 + i%0xD000))))
		if i%500 == 0 {
			thread.Collect()
		}
	}
	if got := must(thread.InternModified("kept \u20ac")); got != kept.Ref() || thread.VM.GoString(got) != "kept \u20ac" {
		t.Errorf("a string that is held was interned again")
	}
	if capacity := thread.VM.root.strings.capacity; capacity > 8192 {
		t.Errorf("the table grew to %d for 500 live strings", capacity)
	}
}

func TestTextThatKeepsDyingTakesOneEntry(t *testing.T) {
	thread := newTestThread(t)
	before := thread.VM.root.strings.count
	for range 20 {
		held := thread.Hold(must(thread.InternModified("again")))
		if thread.Collect(); must(thread.InternModified("again")) != held.Ref() {
			t.Fatal("a string that is held was interned again")
		}
		held.Release()
		thread.Collect()
	}
	if added := thread.VM.root.strings.count - before; added != 1 {
		t.Errorf("it has %d entries", added)
	}
}

func TestFieldsAreAlignedAndApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		fields := make([]classfile.Member, random.IntN(12))
		for i := range fields {
			fields[i].Descriptor = []string{"Z", "C", "I", "J", "[I"}[random.IntN(5)]
		}
		offsets, start := make([]uint32, len(fields)), uintptr(8+random.IntN(8))
		end := packFields(fields, offsets, false, start)
		taken := make([]bool, end)
		for i, f := range fields {
			offset, size := int(offsets[i]), classfile.KindOf(f.Descriptor).Size()
			if offset < int(start) || offset%size != 0 || slices.Contains(taken[offset:offset+size], true) {
				t.Fatalf("%v from %d are placed at %v", fields, start, offsets)
			}
			copy(taken[offset:], slices.Repeat([]bool{true}, size))
		}
	}
}

// stoppingCompiler stops the world for each new class, as the real one does when the class makes code invalid.
type stoppingCompiler struct {
	Compiler
	before func()
}

func (stoppingCompiler) ArmPoll(*Thread) {}

func (c stoppingCompiler) ClassDefined(t *Thread, _ *Class, _ []*Method) {
	c.before()
	t.StopTheWorld(func([]*Thread) {})
}

func TestLoadingABootClassMovesNothing(t *testing.T) {
	thread := newTestThread(t)
	vm := thread.VM
	other, collected := must(vm.NewThread(0)), make(chan struct{})
	vm.Compiler = stoppingCompiler{before: sync.OnceFunc(func() {
		go func() {
			other.BecomeRunning()
			other.CollectYoung("test")
			other.BecomeSafe()
			close(collected)
		}()
		for thread.StopRequested.Load() == 0 {
			runtime.Gosched()
		}
	})}
	must(thread.BootClass("java/util/zip/Adler32"))
	during := vm.Heap.Collections()
	thread.Blocking(func() { <-collected })
	if after := vm.Heap.Collections(); during != 0 || after != 1 {
		t.Errorf("%d collections ran while the class was loaded and %d in all, want 0 and 1", during, after)
	}
}
