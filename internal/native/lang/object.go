package lang

import (
	"math"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

func objectNatives() vm.Natives {
	return vm.Natives{
		"getClass": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Object(t.ClassOf(a.Ref(0)).Mirror), nil
		},
		"hashCode":  identityHash,
		"clone":     clone,
		"notify":    func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, t.Notify(a.Ref(0), false) },
		"notifyAll": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, t.Notify(a.Ref(0), true) },
		"wait0":     wait,
	}
}

func identityHash(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 {
		return 0, nil
	}
	hash, err := t.IdentityHash(a.Ref(0))
	return vm.Int(hash), err
}

func clone(t *vm.Thread, a vm.Args) (vm.Value, error) {
	// A copy of a Reference would escape the collector's bookkeeping.
	if c := t.ClassOf(a.Ref(0)); !c.IsArray() && (c.Kind != heap.Instance || !c.IsSubtypeOf(t.VM.Known.Cloneable)) {
		return 0, vm.Errorf("java/lang/CloneNotSupportedException", "%s", c)
	}
	return vm.Returning(t.Clone(a.Ref(0)))
}

func wait(t *vm.Thread, a vm.Args) (vm.Value, error) {
	millis := a.Long(1)
	if millis < 0 {
		return 0, vm.Errorf(vm.IllegalArgumentException, "timeout value is negative")
	}
	return 0, t.Wait(a.Ref(0), time.Duration(min(millis, math.MaxInt64/int64(time.Millisecond)))*time.Millisecond)
}
