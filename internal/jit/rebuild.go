package jit

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// rebuilt maps the names of a frame's eliminated objects to the objects that now stand for them.
type rebuilt map[int64]heap.Ref

// valueIn returns a value of a frame that is being deoptimised.
func (x *thread) valueIn(f frame, l code.Location, objects rebuilt) vm.Value {
	if l.Storage == code.Eliminated {
		return vm.Object(objects[l.Index])
	}
	return x.c.read(f, l)
}

// rebuild allocates, fills and locks the objects that a frame has done without. It never collects, since a trap does
// not say where the frame's references are. So it fails if the heap's reserve is spent.
func (x *thread) rebuild(f frame, described []code.Object) (objects rebuilt, ok bool) {
	if len(described) == 0 {
		return nil, true
	}
	objects = make(rebuilt, len(described))
	fresh := described[:0]
	for _, object := range described {
		ref := x.cachedBox(f, object)
		if ref == 0 {
			ref = x.NewWithoutCollecting(x.VM.Class(vm.ClassID(object.Class)), int(object.Length))
			fresh = append(fresh, object)
		}
		if objects[object.Name] = ref; ref == 0 {
			return nil, false
		}
	}
	for _, object := range fresh {
		ref := objects[object.Name]
		for _, field := range object.Fields {
			x.VM.StoreValue(ref, field.Offset, field.Kind, x.valueIn(f, field.In, objects))
		}
		if object.Locks > 0 {
			x.LockWordOf(ref).Store(uint32(x.LockID + heap.LockWord(object.Locks-1)*heap.DepthUnit))
		}
	}
	return objects, true
}

// cachedBox returns the shared box that valueOf would have returned, or null.
func (x *thread) cachedBox(f frame, object code.Object) heap.Ref {
	if object.Cache == nil {
		return 0
	}
	field := object.Fields[0]
	value := x.c.read(f, field.In)
	n := int64(value.Int())
	if field.Kind == classfile.Long {
		n = value.Long()
	}
	cache := heap.Elements[heap.Ref](x.Space, x.c.read(f, *object.Cache).Ref())
	if index := uint64(n - code.LowestCached(field.Kind)); index < uint64(len(cache)) {
		return cache[index]
	}
	return 0
}

// abandon drops the innermost frame when its objects cannot be rebuilt. As in HotSpot, its handlers do not run.
func (x *thread) abandon(top frame, states []vm.FrameState) heap.Addr {
	for i, state := range states {
		if state.Lock != 0 && (i > 0 || top.method.Entry == build.WholeMethod) {
			_ = x.Unlock(state.Lock) // the error on its way takes precedence
		}
	}
	top.run.Extent = top.callerExtent()
	return x.throw(vm.Errorf(vm.OutOfMemoryError, "Java heap space: failed reallocation of scalar replaced objects"))
}
