package misc

import (
	"maps"
	"math"
	"time"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/lang"
	"github.com/bromo-vm/bromo/internal/native/reflect"
	"github.com/bromo-vm/bromo/internal/vm"
)

func unsafeNatives(h *host.Host) vm.Natives {
	natives := vm.Natives{
		"registerNatives": glue.Nothing,

		"objectFieldOffset0": fieldOffset(false),
		"staticFieldOffset0": fieldOffset(true),
		"objectFieldOffset1": namedFieldOffset,
		"staticFieldBase0":   staticFieldBase,
		"arrayBaseOffset0":   ofArrayClass(func(*vm.Class) int { return heap.ElementsOffset }),
		"arrayIndexScale0":   ofArrayClass(func(c *vm.Class) int { return 1 << c.ElementShift }),

		"shouldBeInitialized0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Bool(!a.Class(1).IsInitialized()), nil
		},
		"ensureClassInitialized0": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, t.Initialize(a.Class(1)) },
		"allocateInstance":        allocateInstance,
		"defineClass0":            defineClass,
		"throwException":          throwException,
		"park":                    park,
		"unpark":                  unpark,
		"getLoadAverage0":         loadAverage,

		"allocateMemory0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return allocated(h.Allocate(a.Long(1))) },
		"reallocateMemory0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return allocated(h.Reallocate(a.Long(1), a.Long(2)))
		},
		"freeMemory0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			h.Free(a.Long(1))
			return 0, nil
		},

		"getUncompressedObject": glue.Unsupported("references outside the heap"),
		"writeback0":            glue.Unsupported("writing back cache lines"),
		"writebackPreSync0":     glue.Unsupported("writing back cache lines"),
		"writebackPostSync0":    glue.Unsupported("writing back cache lines"),
	}
	maps.Copy(natives, vm.Shield(accessNatives()))
	return natives
}

// allocated reports failure as zero, which the library turns into an OutOfMemoryError.
func allocated(address int64, ok bool) (vm.Value, error) {
	if !ok {
		return 0, nil
	}
	return vm.Long(address), nil
}

func reflectedField(t *vm.Thread, a vm.Args, static bool) (*vm.Field, error) {
	f := reflect.FieldOf(t, a.Ref(1))
	if f.IsStatic() != static {
		return nil, &vm.Exception{Class: vm.IllegalArgumentException}
	}
	return f, nil
}

func fieldOffset(static bool) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		f, err := reflectedField(t, a, static)
		if err != nil {
			return 0, err
		}
		return vm.Long(f.Offset), nil
	}
}

func staticFieldBase(t *vm.Thread, a vm.Args) (vm.Value, error) {
	f, err := reflectedField(t, a, true)
	if err != nil {
		return 0, err
	}
	return vm.Object(f.Class.Mirror), nil
}

func namedFieldOffset(t *vm.Thread, a vm.Args) (vm.Value, error) {
	f := a.Class(1).DeclaredField(t.VM.ModifiedString(a.Ref(2)))
	if f == nil {
		return 0, &vm.Exception{Class: vm.InternalError}
	}
	return vm.Long(f.Offset), nil
}

func ofArrayClass(get func(*vm.Class) int) vm.NativeFunc {
	return func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
		if c := a.Class(1); c.IsArray() {
			return vm.Int(get(c)), nil
		}
		return 0, vm.Errorf(vm.NoClassDefFoundError, "java/lang/InvalidClassException") // what HotSpot's attempt to throw comes to
	}
}

func allocateInstance(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(1) == 0 {
		return 0, vm.NullPointer()
	}
	return vm.Returning(reflect.Instantiate(t, a.Class(1)))
}

func defineClass(t *vm.Thread, a vm.Args) (vm.Value, error) {
	d, err := lang.NewDefinition(t, a.Ref(5), a.Ref(1), a.Ref(6), a.Ref(2), a.Int(3), a.Int(4))
	if err != nil {
		return 0, err
	}
	return glue.Mirror(t.DefineClass(d))
}

func throwException(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if a.Ref(1) == 0 {
		return 0, vm.NullPointer()
	}
	return 0, t.Throw(a.Ref(1))
}

// park takes a deadline in milliseconds of the epoch, or a timeout in nanoseconds.
func park(t *vm.Thread, a vm.Args) (vm.Value, error) {
	timeout := time.Duration(a.Long(2))
	if absolute := a.Bool(1); absolute {
		const farFuture = math.MaxInt64 / int64(time.Millisecond)
		if timeout = time.Until(time.UnixMilli(min(max(a.Long(2), 0), farFuture))); timeout == 0 {
			timeout = -1
		}
	}
	return 0, t.Park(timeout)
}

func unpark(t *vm.Thread, a vm.Args) (vm.Value, error) {
	if t.VM.Known.Thread.IsInstance(a.Ref(1)) {
		if target := t.VM.ThreadOf(a.Ref(1)); target != nil {
			target.Unpark()
		}
	}
	return 0, nil
}
