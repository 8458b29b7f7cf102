// Package ref implements the native methods of java.lang.ref. The collector decides what
// becomes of referents; the library's Reference Handler thread collects the results here.
package ref

import (
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(class string) vm.Natives {
	switch field := new(referent); class {
	case "java/lang/ref/Reference":
		return vm.Natives{
			"get0":      field.get,
			"refersTo0": field.is,
			"clear0":    field.clear,
			"hasReferencePendingList": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				return vm.Bool(t.VM.Heap.HasPendingReferences()), nil
			},
			"getAndClearReferencePendingList": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				return vm.Object(t.VM.Heap.TakePendingReferences()), nil
			},
			"waitForReferencePendingList": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
				t.AwaitPendingReferences()
				return 0, nil
			},
		}
	case "java/lang/ref/PhantomReference":
		return vm.Natives{"refersTo0": field.is, "clear0": field.clear}
	case "java/lang/ref/Finalizer":
		return vm.Natives{"isFinalizationEnabled": glue.Constant(vm.Bool(true)), "reportComplete": glue.Nothing}
	}
	return nil
}

// referent implements the natives that use the field of that name. Every ThreadLocal.get calls one.
type referent struct{ found atomic.Uintptr }

// offset looks in the native method's own class, because a subclass may have a field of the same name.
func (r *referent) offset(a vm.Args) uintptr {
	if r.found.Load() == 0 {
		c := a.Method().Class
		if c.Kind == heap.PhantomReference {
			c = c.Super
		}
		r.found.Store(c.DeclaredField("referent").Offset)
	}
	return r.found.Load()
}

func (r *referent) get(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Object(t.Load(a.Ref(0), r.offset(a))), nil
}

func (r *referent) is(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Bool(t.Load(a.Ref(0), r.offset(a)) == a.Ref(1)), nil
}

func (r *referent) clear(t *vm.Thread, a vm.Args) (vm.Value, error) {
	t.Store(a.Ref(0), r.offset(a), 0)
	return 0, nil
}
