package misc

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Every access takes the Unsafe, an object and an offset, and then its operands. The natives
// are spelled out for each width, because they are hot and Go does not specialise closures.

// place returns the address that arguments i and i+1 name. With no object, the offset is the address.
func place(t *vm.Thread, a vm.Args, i int) unsafe.Pointer {
	if obj := a.Ref(i); obj != 0 {
		return t.Pointer(obj, uintptr(a.Long(i+1)))
	}
	return host.Pointer(a.Long(i + 1))
}

func at[T any](t *vm.Thread, a vm.Args) *T { return (*T)(place(t, a, 1)) }

func accessNatives() vm.Natives {
	natives := vm.Natives{"setMemory0": setMemory, "copyMemory0": copyMemory, "copySwapMemory0": copySwapMemory}
	add := func(name string, get, put, getVolatile, putVolatile vm.NativeFunc) {
		natives["get"+name], natives["put"+name] = get, put
		natives["get"+name+"Volatile"], natives["put"+name+"Volatile"] = getVolatile, putVolatile
	}
	add("Boolean", asBoolean(get[int8]), put[int8], asBoolean(getNarrowVolatile[int8]), putNarrowVolatile[int8])
	add("Byte", get[int8], put[int8], getNarrowVolatile[int8], putNarrowVolatile[int8])
	add("Short", get[int16], put[int16], getNarrowVolatile[int16], putNarrowVolatile[int16])
	add("Char", get[uint16], put[uint16], getNarrowVolatile[uint16], putNarrowVolatile[uint16])
	add("Int", get[uint32], put[uint32], getVolatile32, putVolatile32)
	add("Float", get[uint32], put[uint32], getVolatile32, putVolatile32)
	add("Long", get[uint64], put[uint64], getVolatile64, putVolatile64)
	add("Double", get[uint64], put[uint64], getVolatile64, putVolatile64)
	add("Reference", get[uint32], withBarrier(publish), getVolatile32, withBarrier(putVolatile32))

	natives["compareAndSetInt"], natives["compareAndExchangeInt"] = compareAndSet32, compareAndExchange32
	natives["compareAndSetLong"], natives["compareAndExchangeLong"] = compareAndSet64, compareAndExchange64
	natives["compareAndSetReference"], natives["compareAndExchangeReference"] = withBarrier(compareAndSet32), withBarrier(compareAndExchange32)
	natives["fullFence"] = fullFence
	return natives
}

type narrow interface{ int8 | int16 | uint16 }

func get[T narrow | uint32 | uint64](t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Value(*at[T](t, a)), nil
}

func put[T narrow | uint32 | uint64](t *vm.Thread, a vm.Args) (vm.Value, error) {
	*at[T](t, a) = T(a.Value(3))
	return 0, nil
}

func publish(t *vm.Thread, a vm.Args) (vm.Value, error) {
	platform.Publish(at[uint32](t, a), uint32(a.Ref(3)))
	return 0, nil
}

func asBoolean(get vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		value, err := get(t, a)
		return vm.Bool(value.Bool()), err
	}
}

// withBarrier turns a write of 32 bits into a write of a reference.
func withBarrier(write vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		if a.Ref(1) == 0 {
			return 0, vm.NullPointer() // the collector could not find a reference outside the heap
		}
		t.Dirty(a.Ref(1), uintptr(a.Long(2)))
		return write(t, a)
	}
}

// enclosingWord returns the aligned word around a narrow value, for which Go has no atomic
// operations, and the value's position there in bits.
func enclosingWord(t *vm.Thread, a vm.Args) (*atomic.Uint32, uintptr) {
	p := place(t, a, 1)
	skew := uintptr(p) & 3
	return (*atomic.Uint32)(unsafe.Add(p, -int(skew))), 8 * skew
}

func getNarrowVolatile[T narrow](t *vm.Thread, a vm.Args) (vm.Value, error) {
	word, shift := enclosingWord(t, a)
	return vm.Value(T(word.Load() >> shift)), nil
}

func putNarrowVolatile[T narrow](t *vm.Thread, a vm.Args) (vm.Value, error) {
	word, shift := enclosingWord(t, a)
	mask := (uint32(1)<<(8*unsafe.Sizeof(T(0))) - 1) << shift
	for {
		if old := word.Load(); word.CompareAndSwap(old, old&^mask|uint32(a.Int(3))<<shift&mask) {
			return 0, nil
		}
	}
}

func getVolatile32(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Value(at[atomic.Uint32](t, a).Load()), nil
}

func getVolatile64(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Value(at[atomic.Uint64](t, a).Load()), nil
}

// putVolatile32 and putVolatile64 swap, since qemu lets an atomic load pass an atomic store.
func putVolatile32(t *vm.Thread, a vm.Args) (vm.Value, error) {
	at[atomic.Int32](t, a).Swap(a.Int(3))
	return 0, nil
}

func putVolatile64(t *vm.Thread, a vm.Args) (vm.Value, error) {
	at[atomic.Int64](t, a).Swap(a.Long(3))
	return 0, nil
}

func compareAndSet32(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Bool(at[atomic.Int32](t, a).CompareAndSwap(a.Int(3), a.Int(4))), nil
}

func compareAndSet64(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Bool(at[atomic.Int64](t, a).CompareAndSwap(a.Long(3), a.Long(4))), nil
}

func compareAndExchange32(t *vm.Thread, a vm.Args) (vm.Value, error) {
	for word := at[atomic.Int32](t, a); ; {
		if old := word.Load(); old != a.Int(3) || word.CompareAndSwap(old, a.Int(4)) {
			return vm.Int(old), nil
		}
	}
}

func compareAndExchange64(t *vm.Thread, a vm.Args) (vm.Value, error) {
	for word := at[atomic.Int64](t, a); ; {
		if old := word.Load(); old != a.Long(3) || word.CompareAndSwap(old, a.Long(4)) {
			return vm.Long(old), nil
		}
	}
}

func fullFence(*vm.Thread, vm.Args) (vm.Value, error) {
	platform.FullFence()
	return 0, nil
}

// region returns size bytes from the place that arguments i and i+1 name.
func region(t *vm.Thread, a vm.Args, i int, size int64) []byte {
	return unsafe.Slice((*byte)(place(t, a, i)), size)
}

func setMemory(t *vm.Thread, a vm.Args) (vm.Value, error) {
	bytes, value := region(t, a, 1, a.Long(3)), byte(a.Int(4))
	if value == 0 || len(bytes) == 0 {
		clear(bytes)
		return 0, nil
	}
	bytes[0] = value
	for done := 1; done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
	return 0, nil
}

func copyMemory(t *vm.Thread, a vm.Args) (vm.Value, error) {
	copy(region(t, a, 3, a.Long(5)), region(t, a, 1, a.Long(5)))
	return 0, nil
}

func copySwapMemory(t *vm.Thread, a vm.Args) (vm.Value, error) {
	to := region(t, a, 3, a.Long(5))
	copy(to, region(t, a, 1, a.Long(5)))
	for element := range slices.Chunk(to, int(a.Long(6))) {
		slices.Reverse(element)
	}
	return 0, nil
}
