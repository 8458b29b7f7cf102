// Package invoke implements the native methods of java.lang.invoke, which resolve a
// MemberName to a field or a method. The VM itself links call sites and runs the linkers.
//
// A resolved MemberName holds, in fields that the VM injects, the MethodID of a method
// (vmtarget) or the offset of a field (vmindex).
package invoke

import (
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(class string) vm.Natives {
	switch class {
	case "java/lang/invoke/MethodHandleNatives":
		return vm.Natives{
			"registerNatives":           glue.Nothing,
			"init":                      initMember,
			"expand":                    expandMember,
			"resolve":                   resolveMember,
			"objectFieldOffset":         fieldOffset,
			"staticFieldOffset":         fieldOffset,
			"staticFieldBase":           func(t *vm.Thread, a vm.Args) (vm.Value, error) { return glue.Mirror(member{t, a}.class(), nil) },
			"getMemberVMInfo":           memberInfo,
			"setCallSiteTargetNormal":   setCallSiteTarget,
			"setCallSiteTargetVolatile": setCallSiteTarget,
			// The VM has no constants for the library to compare with its own.
			"getNamedCon": glue.Nothing,
			// Bootstrap methods always get their arguments resolved, so none has to fetch them.
			"copyOutBootstrapArguments": glue.Unsupported("fetching bootstrap arguments lazily"),
		}
	case "java/lang/invoke/MethodHandle":
		return vm.Natives{"invoke": refuseReflection, "invokeExact": refuseReflection}
	case "java/lang/invoke/LambdaProxyClassArchive":
		return vm.Natives{"addToArchive": glue.Nothing, "findFromArchive": glue.Nothing}
	}
	return nil
}

// refuseReflection is reached only by reflection, because calls in bytecode are linked to adapters.
func refuseReflection(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	return 0, vm.Errorf(glue.UnsupportedOperation, "MethodHandle.%s cannot be invoked reflectively", a.Method().Name)
}

func setCallSiteTarget(t *vm.Thread, a vm.Args) (vm.Value, error) {
	site := a.Ref(0)
	offset := t.VM.OffsetOf(site, "target")
	heap.Field[atomic.Uint32](t.Space, site, offset).Store(uint32(a.Ref(1)))
	t.Dirty(site, offset)
	return 0, nil
}

func fieldOffset(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Long(int64(*member{t, a}.int("vmindex"))), nil
}

// memberInfo serves the library's assertions: it returns vmindex, and a field's class or else the member.
func memberInfo(t *vm.Thread, a vm.Args) (vm.Value, error) {
	n := member{t, a}
	return vm.Returning(t.NewRefArray(t.VM.Known.Object, 2, func(i int) (heap.Ref, error) {
		switch {
		case i == 0:
			return t.Box(classfile.Long, vm.Long(int64(*n.int("vmindex"))))
		case *n.int("flags")&isField != 0:
			return n.ref("clazz"), nil
		}
		return a.Ref(0), nil
	}))
}
