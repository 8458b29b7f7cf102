// Package management implements the native methods of java.management and jdk.management.
// A figure that bromo does not keep is reported as unsupported or as -1, never made up.
// Goroutines share the system's threads, so there is no processor time for each thread.
package management

import (
	"os"
	"time"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives builds the native methods of a class, or returns nil.
func Natives(processors int, class string) vm.Natives {
	switch class {
	case "sun/management/VMManagementImpl":
		return runtimeNatives(processors)
	case "sun/management/ClassLoadingImpl":
		return vm.Natives{"setVerboseClass": refuseLogging}
	case "sun/management/ThreadImpl":
		return threadNatives()
	case SnapshotClass:
		return vm.Natives{"create": createSnapshot}
	case "sun/management/MemoryImpl":
		return memoryNatives()
	case "sun/management/MemoryPoolImpl":
		return poolNatives()
	case "sun/management/MemoryManagerImpl":
		return vm.Natives{"getMemoryPools0": cachedBeans("getMemoryPools", poolBean)}
	case "sun/management/GarbageCollectorImpl":
		return collectorNatives()
	case "com/sun/management/internal/GarbageCollectorExtImpl":
		return vm.Natives{"setNotificationEnabled": glue.Nothing}
	case "com/sun/management/internal/GcInfoBuilder":
		return vm.Natives{"getNumGcExtAttributes": glue.Constant(vm.Int(1)), "fillGcAttributeInfo": describeThreadCount, "getLastGcInfo0": lastCollection}
	case "com/sun/management/internal/OperatingSystemImpl":
		return systemNatives()
	case "com/sun/management/internal/Flag":
		// HotSpot's flags do not exist here, which the library reports for each one asked about.
		return vm.Natives{
			"initialize": glue.Nothing, "getInternalFlagCount": glue.Nothing, "getFlags": glue.Nothing,
			"getAllFlagNames": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Returning(t.NewStringArray(nil)) },
		}
	case "com/sun/management/internal/HotSpotDiagnostic":
		return vm.Natives{"dumpHeap0": glue.Unsupported("heap dumps")}
	case "jdk/internal/platform/CgroupMetrics":
		return vm.Natives{"isUseContainerSupport": glue.Constant(vm.Bool(false))}
	}
	return nil
}

// figure makes a native method that returns an int or a long.
func figure[T ~int | ~int64 | ~uint64](get func(t *vm.Thread) T) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Long(get(t)), nil }
}

var unknown = glue.Constant(vm.Long(-1))

func refuseLogging(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if last := int(a.Method().ArgCount) - 1; a.Bool(last) {
		return glue.Unsupported("turning logs on while it runs")(t, a)
	}
	return 0, nil
}

func runtimeNatives(processors int) vm.Natives {
	natives := vm.Natives{
		"getVersion0":               glue.Text("4.0"),
		"endAOTRecording":           glue.Constant(vm.Bool(false)), // there is none to end
		"initOptionalSupportFields": declareSupport,
		"getVmArguments0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return t.CallStatic("jdk/internal/misc/VM", "getRuntimeArguments", "()[Ljava/lang/String;")
		},
		"getAvailableProcessors": glue.Constant(vm.Int(max(processors, 1))),
		"getProcessId":           figure(func(*vm.Thread) int { return os.Getpid() }),
		"getStartupTime":         figure(func(t *vm.Thread) int64 { return t.VM.Started.UnixMilli() }),
		"getUptime0":             figure(func(t *vm.Thread) int64 { return time.Since(t.VM.Started).Milliseconds() }),

		"getTotalClassCount":       figure(func(t *vm.Thread) int { return t.VM.Statistics().ClassesLoaded }),
		"getInitializedClassCount": figure(countInitialized),
		"getUnloadedClassCount":    figure(func(t *vm.Thread) int { return t.VM.Statistics().ClassesUnloaded }),
		"getVerboseClass":          logging(event.ClassLoading),
		"getVerboseGC":             logging(event.Collections),

		"getTotalThreadCount":  figure(func(t *vm.Thread) int { return t.VM.Statistics().ThreadsStarted }),
		"getPeakThreadCount":   figure(func(t *vm.Thread) int { return t.VM.Statistics().PeakThreads }),
		"getLiveThreadCount":   figure(func(t *vm.Thread) int { return len(lang.PlatformThreads(t)) }),
		"getDaemonThreadCount": figure(countDaemons),

		"isThreadContentionMonitoringEnabled": func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Bool(t.VM.TimesWaits()), nil },
		"isThreadCpuTimeEnabled":              glue.Constant(vm.Bool(true)),
		"isThreadAllocatedMemoryEnabled":      glue.Constant(vm.Bool(false)),
	}
	for _, name := range [...]string{"TotalCompileTime", "SafepointCount", "TotalSafepointTime", "SafepointSyncTime",
		"TotalApplicationNonStoppedTime", "LoadedClassSize", "UnloadedClassSize", "ClassLoadingTime", "MethodDataSize",
		"ClassInitializationTime", "ClassVerificationTime"} {
		natives["get"+name] = unknown
	}
	return natives
}

// declareSupport leaves the other optional features off.
func declareSupport(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	for _, feature := range [...]string{"objectMonitorUsageSupport", "synchronizerUsageSupport", "threadContentionMonitoringSupport",
		"currentThreadCpuTimeSupport"} {
		*vm.StaticField[bool](a.Method().Class, feature) = true
	}
	return 0, nil
}

func logging(topic event.Topic) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Bool(t.VM.Events.Wants(topic)), nil }
}

func countInitialized(t *vm.Thread) (n int) {
	for _, c := range t.VM.Classes() {
		if c.File != nil && c.IsInitialized() {
			n++
		}
	}
	return n
}

func countDaemons(t *vm.Thread) (n int) {
	for _, thread := range lang.PlatformThreads(t) {
		if holder := t.VM.GetRef(thread.Ref(), "holder"); holder != 0 && *vm.FieldOf[bool](t.VM, holder, "daemon") {
			n++
		}
	}
	return n
}

func held(h vm.Handle) (heap.Ref, error) { return h.Ref(), nil }
