// Package misc implements the native methods of jdk.internal.misc, jdk.internal.vm and
// jdk.internal.perf: Unsafe, and what the library asks about the VM that runs it.
package misc

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/reflect"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil. vmArgs are the VM's options.
func Natives(h *host.Host, vmArgs []string, class string) vm.Natives {
	switch class {
	case "jdk/internal/misc/Unsafe":
		return unsafeNatives(h)
	case "jdk/internal/misc/ScopedMemoryAccess":
		return vm.Natives{"registerNatives": glue.Nothing, "closeScope0": closeScope}
	case "jdk/internal/misc/VM":
		return machineNatives(vmArgs)
	case "jdk/internal/misc/CDS":
		// There is no HotSpot archive to use or to write, which the library learns from the zero status.
		return vm.Natives{
			"getCDSConfigStatus": glue.Nothing, "initializeFromArchive": glue.Nothing,
			// Unless this is zero it fixes the order of Set.of and Map.of, which runs that are to repeat need.
			"getRandomSeedForDumping": func(*vm.Thread, vm.Args) (vm.Value, error) { return vm.Bool(slices.Contains(vmArgs, "-Xbatch")), nil },
			"logLambdaFormInvoker":    glue.Nothing, "defineArchivedModules": glue.Nothing, "needsClassInitBarrier0": glue.Nothing,
			"dumpClassList": glue.Unsupported("class data sharing"), "dumpDynamicArchive": glue.Unsupported("class data sharing"),
		}
	case "jdk/internal/misc/PreviewFeatures":
		return vm.Natives{"isPreviewEnabled": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Bool(t.VM.Config.EnablePreview), nil
		}}
	case "jdk/internal/vm/ContinuationSupport", "jdk/internal/vm/ForeignLinkerSupport":
		return vm.Natives{"isSupported0": glue.Constant(vm.Bool(false))}
	case "jdk/internal/vm/Continuation":
		return vm.Natives{"registerNatives": glue.Nothing, "pin": glue.Nothing, "unpin": glue.Nothing}
	case "jdk/internal/vm/VMSupport":
		return vm.Natives{
			"getVMTemporaryDirectory": glue.Text("/tmp"),
			"initAgentProperties":     func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return a.Value(0), nil },
		}
	case "jdk/internal/vm/vector/VectorSupport":
		// With no lanes in hardware, the Vector API picks its smallest shape and runs as plain Java.
		return vm.Natives{"registerNatives": glue.Nothing, "getMaxLaneCount": glue.Constant(vm.Int(-1)), "getCPUFeatures": glue.Text("")}
	case "jdk/internal/perf/Perf":
		return perfNatives()
	case "sun/rmi/transport/GC":
		return vm.Natives{"maxObjectInspectionAge": sinceFullCollection}
	}
	return nil
}

func machineNatives(vmArgs []string) vm.Natives {
	identity := func(get func() int) vm.NativeFunc {
		return func(*vm.Thread, vm.Args) (vm.Value, error) { return vm.Long(get()), nil }
	}
	return vm.Natives{
		"initialize":               glue.Nothing,
		"latestUserDefinedLoader0": latestUserLoader,
		"getNanoTimeAdjustment":    nanosSince,
		"getuid":                   identity(os.Getuid),
		"geteuid":                  identity(os.Geteuid),
		"getgid":                   identity(os.Getgid),
		"getegid":                  identity(os.Getegid),
		"getRuntimeArguments": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Returning(t.NewStringArray(vmArgs))
		},
	}
}

// sinceFullCollection returns milliseconds. RMI asks for a collection when they are too many.
func sinceFullCollection(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	return vm.Long(time.Since(cmp.Or(t.VM.Statistics().Full.Last, t.VM.Started)).Milliseconds()), nil
}

// latestUserLoader returns the loader of the innermost frame that is not the JDK's own.
func latestUserLoader(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	for frame := range t.Frames() {
		loader := t.VM.LoaderObject(frame.Method.Class.Loader)
		if loader != 0 && !reflect.IsCallMachinery(frame.Method) && t.ClassOf(loader).Name != "jdk/internal/loader/ClassLoaders$PlatformClassLoader" {
			return vm.Object(loader), nil
		}
	}
	return 0, nil
}

// nanosSince returns the time since a second of the epoch, or -1 if that is too far off to say.
func nanosSince(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	now := time.Now()
	seconds := now.Unix() - a.Long(0)
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return vm.Long(-1), nil
	}
	return vm.Long(seconds*int64(time.Second) + int64(now.Nanosecond())), nil
}
