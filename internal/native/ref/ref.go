// Package ref implements the native methods of java.lang.ref. The collector decides what
// becomes of referents; the library's Reference Handler thread collects the results here.
package ref

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(class string) vm.Natives {
	switch class {
	case "java/lang/ref/Reference":
		return vm.Natives{
			"refersTo0": refersTo,
			"clear0":    clearReferent,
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
		return vm.Natives{"refersTo0": refersTo, "clear0": clearReferent}
	case "java/lang/ref/Finalizer":
		return vm.Natives{"isFinalizationEnabled": glue.Constant(vm.Bool(true)), "reportComplete": glue.Nothing}
	}
	return nil
}

// referentOffset looks in the native method's own class, because a subclass may have a field of the same name.
func referentOffset(a vm.Args) uintptr {
	c := a.Method().Class
	if c.Kind == heap.PhantomReference {
		c = c.Super
	}
	return c.DeclaredField("referent").Offset
}

func refersTo(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Bool(t.Load(a.Ref(0), referentOffset(a)) == a.Ref(1)), nil
}

func clearReferent(t *vm.Thread, a vm.Args) (vm.Value, error) {
	t.Store(a.Ref(0), referentOffset(a), 0)
	return 0, nil
}
