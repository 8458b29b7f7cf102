package image

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// guard is the class library of a VM that is being dumped. It lets through the native methods that stay
// within the VM, stands in for the few whose results refresh replaces, and objects to all others.
type guard struct {
	vm.Library
	stage     stage
	unstarted []heap.Cell // the threads that the library has asked to start
	objection string      // the first reason why the VM must not be saved
}

func newGuard(library vm.Library) *guard {
	g := &guard{Library: library}
	g.stage.guard = g
	return g
}

// Natives implements vm.Library.
func (g *guard) Natives(class string) vm.Natives {
	natives := vm.Natives{}
	for key, real := range g.Library.Natives(class) {
		name, _, _ := strings.Cut(key, "(")
		if standIn := g.standIn(class + "." + name); standIn != nil {
			natives[key] = standIn
		} else if class == "jdk/internal/util/SystemProps$Raw" {
			natives[key] = thenRenewBuffer(real)
		} else if staysWithinVM(class, name) {
			natives[key] = real
		} else {
			natives[key] = g.refuse
		}
	}
	return natives
}

// thenRenewBuffer is for the methods that list the process's properties. Placeholders override those,
// but their lengths would still decide where allocation buffers end, and so the order of later objects.
func thenRenewBuffer(f vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		defer func() { t.Buffer = heap.Buffer{} }()
		return f(t, a)
	}
}

func staysWithinVM(class, method string) bool {
	switch vm.PackageName(class) {
	case "java/lang/invoke", "java/lang/ref", "java/lang/reflect", "jdk/internal/reflect":
		return true
	}
	switch class {
	case "java/lang/Class", "java/lang/Module", "java/lang/String", "java/lang/Float", "java/lang/Double", "java/lang/Throwable",
		"jdk/internal/misc/CDS", "jdk/internal/misc/PreviewFeatures", "jdk/internal/vm/ContinuationSupport":
		return true
	case "java/lang/Object":
		return method != "wait0"
	case "java/lang/ClassLoader":
		return method != "retrieveDirectives"
	case "jdk/internal/misc/Unsafe":
		return !strings.Contains(method, "allocateMemory") && method != "park" && method != "getLoadAverage0"
	}
	switch method {
	case "registerNatives", "initIDs", "initialize", "arraycopy", "identityHashCode", "setIn0", "setOut0", "setErr0",
		"currentThread", "currentCarrierThread", "holdsLock", "setPriority0", "ensureMaterializedForStackWalk",
		"getHandle", "findSignal0", "setBootLoaderUnnamedModule0":
		return true
	}
	return false
}

// standIn returns what a dump runs in place of a native method, or nil. Each serves only the
// caller whose copy of the result is refreshed.
func (g *guard) standIn(method string) vm.NativeFunc {
	switch method {
	case "jdk/internal/misc/CDS.getRandomSeedForDumping":
		return g.onlyFor("java/util/ImmutableCollections", glue.Constant(vm.Long(1)))
	case "java/lang/Runtime.availableProcessors":
		return g.onlyFor("java/util/concurrent/ConcurrentHashMap", glue.Constant(vm.Int(1)))
	case "java/lang/Runtime.maxMemory":
		return g.onlyFor("jdk/internal/misc/VM", glue.Nothing)
	case "java/lang/Thread.getNextThreadIdOffset":
		return g.onlyFor(threadIdentifiers, func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Long(nextThreadID(t)), nil })
	case "java/io/FileDescriptor.getAppend", "jdk/internal/misc/Signal.handle0":
		return glue.Nothing
	case "java/io/FileOutputStream.writeBytes":
		return func(*vm.Thread, vm.Args) (vm.Value, error) { return 0, g.object("it prints a warning or an error") }
	case "java/lang/Thread.start0":
		return g.postponeStart
	}
	return g.stage.standIn(method)
}

func (g *guard) onlyFor(caller string, f vm.NativeFunc) vm.NativeFunc {
	return g.onlyIf(f, func(t *vm.Thread, _ vm.Args) bool { return callerOf(t).Name == caller })
}

func (g *guard) onlyIf(f vm.NativeFunc, expected func(*vm.Thread, vm.Args) bool) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		if !expected(t, a) {
			return g.refuse(t, a)
		}
		return f(t, a)
	}
}

// postponeStart takes only the threads that every program has.
func (g *guard) postponeStart(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if name := t.VM.GoString(t.VM.GetRef(a.Ref(0), "name")); name != "Reference Handler" && name != "Finalizer" && name != "Common-Cleaner" {
		return g.refuse(t, a)
	}
	cell, err := t.VM.NewCell(t.VM.Known.Thread.Arena, a.Ref(0))
	g.unstarted = append(g.unstarted, cell)
	return 0, err
}

func (g *guard) refuse(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return 0, g.object(fmt.Sprintf("%s calls %s.%s", callerOf(t), a.Method().Class, a.Method().Name))
}

// object records a reason, since the library may catch the error that it returns.
func (g *guard) object(reason string) error {
	if g.objection == "" {
		g.objection = reason
	}
	return vm.Errorf(vm.InternalError, "%s", reason)
}

// callerOf returns the class whose bytecode called the running native method, or else that method's own.
func callerOf(t *vm.Thread) (c *vm.Class) {
	for frame := range t.Frames() {
		if c = frame.Method.Class; frame.Method.HasBytecode() {
			break
		}
	}
	return c
}
