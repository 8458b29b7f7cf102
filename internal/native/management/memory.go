package management

import (
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The generations have no fixed sizes, so the heap is one pool, and metadata another. Each kind of collection is a collector.
const (
	heapPoolName       = "Heap"
	metadataPoolName   = "Metaspace"
	minorCollectorName = "Minor Collections"
	fullCollectorName  = "Full Collections"

	poolBean    = "java/lang/management/MemoryPoolMXBean"
	managerBean = "java/lang/management/MemoryManagerMXBean"
)

func memoryNatives() vm.Natives {
	return vm.Natives{
		"getMemoryPools0":    newBeans(poolBean, newPool, heapPoolName, metadataPoolName),
		"getMemoryManagers0": newBeans(managerBean, newCollector, minorCollectorName, fullCollectorName),
		"setVerboseGC":       refuseLogging,
		"getMemoryUsage0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if ofHeap := a.Bool(1); !ofHeap {
				return currentMetadata(t)
			}
			return currentUsage(t)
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
		vm.Object(name), vm.Bool(t.VM.GoString(name) == heapPoolName), vm.Long(noThresholds), vm.Long(noThresholds))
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

func currentUsage(t *vm.Thread) (vm.Value, error) {
	used, _, _ := t.VM.Heap.Usage()
	return heapUsage(t, used)
}

// metadataUsage is heapUsage for metadata.
func metadataUsage(t *vm.Thread, used uint64) (vm.Value, error) {
	_, _, limit := t.VM.Heap.MetadataUsage()
	return newUsage(t, used, used, int64(max(limit, used)))
}

func currentMetadata(t *vm.Thread) (vm.Value, error) {
	used, _, _ := t.VM.Heap.MetadataUsage()
	return metadataUsage(t, used)
}

// byPool makes a native method of a pool.
func byPool(ofHeap, ofMetadata func(*vm.Thread) (vm.Value, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		if *vm.FieldOf[bool](t.VM, a.Ref(0), "isHeap") {
			return ofHeap(t)
		}
		return ofMetadata(t)
	}
}

func poolNatives() vm.Natives {
	return vm.Natives{
		"getMemoryManagers0": cachedBeans("getMemoryManagers", managerBean),
		"getUsage0":          byPool(currentUsage, currentMetadata),
		"getPeakUsage0": byPool(func(t *vm.Thread) (vm.Value, error) {
			used, _, _ := t.VM.Heap.Usage()
			return heapUsage(t, max(used, t.VM.Statistics().PeakHeap))
		}, func(t *vm.Thread) (vm.Value, error) {
			_, peak, _ := t.VM.Heap.MetadataUsage()
			return metadataUsage(t, peak)
		}),
		"getCollectionUsage0": byPool(
			func(t *vm.Thread) (vm.Value, error) { return heapUsage(t, t.VM.Statistics().Survived) },
			func(*vm.Thread) (vm.Value, error) { return 0, nil }, // not kept, as in HotSpot
		),
		"resetPeakUsage0": byPool(
			func(t *vm.Thread) (vm.Value, error) { t.VM.ResetPeakHeap(); return 0, nil },
			func(t *vm.Thread) (vm.Value, error) { t.VM.Heap.ResetPeakMetadata(); return 0, nil },
		),
	}
}

func totalsOf(t *vm.Thread, collector heap.Ref) vm.CollectionTotals {
	if t.VM.GoString(t.VM.GetRef(collector, "name")) == fullCollectorName {
		return t.VM.Statistics().Full
	}
	return t.VM.Statistics().Minor
}

func collectorNatives() vm.Natives {
	return vm.Natives{
		"getCollectionCount": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Long(totalsOf(t, a.Ref(0)).Count), nil },
		"getCollectionTime": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Long(totalsOf(t, a.Ref(0)).Pause.Milliseconds()), nil
		},
	}
}

// describeThreadCount declares the one extra attribute that HotSpot's collectors have too.
func describeThreadCount(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const names, types, descriptions = 3, 4, 5
	heap.Elements[uint16](t.Space, a.Ref(types))[0] = 'I'
	for array, text := range map[int]string{names: "GcThreadCount", descriptions: "Number of GC threads"} {
		s, err := t.NewString(text)
		if err != nil {
			return 0, err
		}
		t.StoreElement(a.Ref(array), 0, s)
	}
	return 0, nil
}

// lastCollection is GcInfoBuilder.getLastGcInfo0. It fills the caller's arrays, which have an element for each pool.
func lastCollection(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const builder, collector, extras, before, after = 0, 1, 3, 5, 6
	totals := totalsOf(t, a.Ref(collector))
	if totals.Count == 0 {
		return 0, nil
	}
	report := totals.LastReport
	for i, used := range [...][2]uint64{{report.Before, report.MetadataBefore}, {report.After, report.MetadataAfter}} {
		for pool, describe := range [...]func(*vm.Thread, uint64) (vm.Value, error){heapUsage, metadataUsage} {
			usage, err := describe(t, used[pool])
			if err != nil {
				return 0, err
			}
			t.StoreElement(a.Ref(before+i), pool, usage.Ref())
		}
	}
	threadCount, err := t.CallStatic("java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", vm.Int(1))
	if err != nil {
		return 0, err
	}
	t.StoreElement(a.Ref(extras), 0, threadCount.Ref())
	const usages = "[Ljava/lang/management/MemoryUsage;"
	end := totals.Last.Sub(t.VM.Started)
	return vm.Returning(t.Construct("com/sun/management/GcInfo", "(Lcom/sun/management/internal/GcInfoBuilder;JJJ"+usages+usages+"[Ljava/lang/Object;)V",
		a.Value(builder), vm.Long(totals.Count), vm.Long((end - report.Pause).Milliseconds()), vm.Long(end.Milliseconds()),
		a.Value(before), a.Value(after), a.Value(extras)))
}
