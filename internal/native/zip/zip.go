// Package zip implements the native methods of java.util.zip: checksums, Inflater and Deflater.
//
// Invariant: no method here blocks or allocates an object while it holds a slice, so they
// all work on Java arrays in place.
package zip

import (
	"hash/adler32"
	"hash/crc32"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives { return vm.Shield(unshielded(h, class)) }

func unshielded(h *host.Host, class string) vm.Natives {
	switch class {
	case "java/util/zip/CRC32":
		return vm.Natives{
			"update":            crcOfByte,
			"updateBytes0":      checksumOfArray(updateCRC),
			"updateByteBuffer0": checksumOfBuffer(updateCRC),
		}
	case "java/util/zip/Adler32":
		return vm.Natives{
			"update":           adlerOfByte,
			"updateBytes":      checksumOfArray(updateAdler),
			"updateByteBuffer": checksumOfBuffer(updateAdler),
		}
	case "java/util/zip/Inflater":
		return inflater(h)
	case "java/util/zip/Deflater":
		return deflater(h)
	}
	return nil
}

// Substitutes returns what replaces methods of a class, or nil.
func Substitutes(class string) vm.Natives {
	if class != "java/util/zip/CRC32C" {
		return nil
	}
	table := crc32.MakeTable(crc32.Castagnoli)
	update := func(a vm.Args, data []byte) (vm.Value, error) { // the library keeps its sum inverted
		return vm.Int(^crc32.Update(^uint32(a.Int(0)), table, data)), nil
	}
	return vm.Shield(vm.Natives{
		"updateBytes": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return update(a, heap.Elements[byte](t.Space, a.Ref(1))[a.Int(2):a.Int(3)])
		},
		"updateDirectByteBuffer": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return update(a, host.Bytes(a.Long(1)+int64(a.Int(2)), int(a.Int(3)-a.Int(2))))
		},
	})
}

func updateCRC(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

func crcOfByte(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	sum := ^uint32(a.Int(0))
	return vm.Int(^(crc32.IEEETable[byte(sum)^byte(a.Int(1))] ^ sum>>8)), nil
}

// adlerModulus is that of both halves of an Adler-32 checksum (RFC 1950, 8.2).
const adlerModulus = 65521

// updateAdler joins sum to the checksum of data alone, since hash/adler32 cannot start from a sum.
func updateAdler(sum uint32, data []byte) uint32 {
	tail, carried := uint64(adler32.Checksum(data)), uint64(sum&0xFFFF)+adlerModulus-1
	low := (carried + tail&0xFFFF) % adlerModulus
	high := (uint64(sum>>16) + tail>>16 + carried*uint64(len(data))) % adlerModulus
	return uint32(high<<16 | low)
}

func adlerOfByte(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	return vm.Int(updateAdler(uint32(a.Int(0)), []byte{byte(a.Int(1))})), nil
}

func checksumOfArray(update func(uint32, []byte) uint32) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		data, err := glue.Range(t, a, 1)
		return vm.Int(update(uint32(a.Int(0)), data)), err
	}
}

func checksumOfBuffer(update func(uint32, []byte) uint32) vm.NativeFunc {
	return func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
		return vm.Int(update(uint32(a.Int(0)), host.Bytes(a.Long(1)+int64(a.Int(2)), int(a.Int(3))))), nil
	}
}
