package management

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The generations have no fixed sizes, so the heap is one pool. Each kind of collection is a collector.
const (
	poolName           = "Heap"
	minorCollectorName = "Minor Collections"
	fullCollectorName  = "Full Collections"

	poolBean    = "java/lang/management/MemoryPoolMXBean"
	managerBean = "java/lang/management/MemoryManagerMXBean"
)

func memoryNatives() vm.Natives {
	return vm.Natives{
		"getMemoryPools0":    newBeans(poolBean, newPool, poolName),
		"getMemoryManagers0": newBeans(managerBean, newCollector, minorCollectorName, fullCollectorName),
		"setVerboseGC":       refuseLogging,
		"getMemoryUsage0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if ofHeap := a.Bool(1); !ofHeap { // the sum of no pools
				return newUsage(t, 0, 0, -1)
			}
			return currentUsage(t, a)
		},
	}
}

func newBeans(class string, build func(t *vm.Thread, name heap.Ref) (heap.Ref, error), names ...string) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
		return vm.Returning(glue.NewArray(t, class, names, func(text string) (heap.Ref, error) {
			name, err := t.NewString(text)
			if err != nil {
				return 0, err
			}
			return build(t, name)
		}))
	}
}

// cachedBeans returns all the pools or all the collectors, which the library makes once.
func cachedBeans(getter, class string) vm.NativeFunc {
	return func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
		return t.CallStatic("sun/management/MemoryImpl", getter, "()[L"+class+";")
	}
}

func newPool(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	const noThresholds = -1
	return t.Construct("sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V",
		vm.Object(name), vm.Bool(true), vm.Long(noThresholds), vm.Long(noThresholds))
}

// newCollector prefers the richer bean of jdk.management, if that module is present.
func newCollector(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	class := "com/sun/management/internal/GarbageCollectorExtImpl"
	if c, err := t.FindBootClass(class); err != nil {
		return 0, err
	} else if c == nil {
		class = "sun/management/GarbageCollectorImpl"
	}
	return t.Construct(class, "(Ljava/lang/String;)V", vm.Object(name))
}

func newUsage(t *vm.Thread, used, committed uint64, limit int64) (vm.Value, error) {
	const unknownInitial = -1
	return vm.Returning(t.Construct("java/lang/management/MemoryUsage", "(JJJJ)V",
		vm.Long(unknownInitial), vm.Long(used), vm.Long(committed), vm.Long(limit)))
}

// heapUsage describes the heap as it would be with this many bytes in use.
func heapUsage(t *vm.Thread, used uint64) (vm.Value, error) {
	_, committed, limit := t.VM.Heap.Usage()
	committed = max(committed, used)
	return newUsage(t, used, committed, int64(max(limit, committed)))
}

func currentUsage(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	used, _, _ := t.VM.Heap.Usage()
	return heapUsage(t, used)
}

func poolNatives() vm.Natives {
	return vm.Natives{
		"getMemoryManagers0": cachedBeans("getMemoryManagers", managerBean),
		"getUsage0":          currentUsage,
		"getPeakUsage0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			used, _, _ := t.VM.Heap.Usage()
			return heapUsage(t, max(used, t.VM.Statistics().PeakHeap))
		},
		"getCollectionUsage0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return heapUsage(t, t.VM.Statistics().Survived)
		},
		"resetPeakUsage0": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			t.VM.ResetPeakHeap()
			return 0, nil
		},
	}
}

func collectorNatives() vm.Natives {
	totals := func(t *vm.Thread, a vm.Args) vm.CollectionTotals {
		if t.VM.GoString(t.VM.GetRef(a.Ref(0), "name")) == fullCollectorName {
			return t.VM.Statistics().Full
		}
		return t.VM.Statistics().Minor
	}
	return vm.Natives{
		"getCollectionCount": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Long(totals(t, a).Count), nil },
		"getCollectionTime": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Long(totals(t, a).Pause.Milliseconds()), nil
		},
	}
}
