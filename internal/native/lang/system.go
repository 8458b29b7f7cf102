package lang

import (
	"syscall"
	"time"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

func systemNatives() vm.Natives {
	return vm.Natives{
		"registerNatives":  glue.Nothing,
		"arraycopy":        arraycopy,
		"identityHashCode": identityHash,
		"setIn0":           setStream("in"),
		"setOut0":          setStream("out"),
		"setErr0":          setStream("err"),
		"mapLibraryName":   mapLibraryName,
		"currentTimeMillis": func(*vm.Thread, vm.Args) (vm.Value, error) {
			var now syscall.Timeval // time.Now would read two clocks
			err := syscall.Gettimeofday(&now)
			return vm.Long(now.Nano() / int64(time.Millisecond)), err
		},
		"nanoTime": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Long(nanoTimeOrigin + time.Since(t.VM.Started)), nil
		},
	}
}

// nanoTimeOrigin keeps readings well above zero, which careless programs take for "long ago".
const nanoTimeOrigin = 24 * time.Hour

// setStream writes one of System's three final fields.
func setStream(name string) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		system := a.Method().Class
		t.Store(system.Mirror, system.DeclaredField(name).Offset, a.Ref(0))
		return 0, nil
	}
}

func mapLibraryName(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(0) == 0 {
		return 0, vm.NullPointer()
	}
	return vm.Returning(t.NewModifiedString("lib" + t.VM.ModifiedString(a.Ref(0)) + ".so"))
}

func runtimeNatives(processors int) vm.Natives {
	memory := func(pick func(used, committed, limit uint64) uint64) vm.NativeFunc {
		return func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Long(pick(t.VM.Heap.Usage())), nil }
	}
	return vm.Natives{
		"availableProcessors": glue.Constant(vm.Int(max(processors, 1))),
		"freeMemory":          memory(func(used, committed, _ uint64) uint64 { return committed - min(used, committed) }),
		"totalMemory":         memory(func(_, committed, _ uint64) uint64 { return committed }),
		"maxMemory":           memory(func(_, _, limit uint64) uint64 { return limit }),
		"gc": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			t.Collect()
			return 0, nil
		},
	}
}

func halt(t *vm.Thread, a vm.Args) (vm.Value, error) {
	t.Halt(int(a.Int(0)))
	return 0, nil
}
