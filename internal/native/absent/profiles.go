package absent

import (
	"encoding/binary"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Programs that write PDF or images read and embed ICC profiles, which takes no colour engine. A profile keeps its bytes
// in the field that would keep the engine's copy alive. The library has checked their table of tags.

const profileClass, profileBytes = "sun/java2d/cmm/lcms/LCMSProfile", "disposerReferent"

func loadProfile(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const someAddress = 1
	data, err := copyOf(t, heap.Elements[byte](t.Space, a.Ref(1)))
	if err != nil {
		return 0, err
	}
	return vm.Returning(t.Construct(profileClass, "(JLjava/lang/Object;)V", someAddress, data))
}

func copyOf(t *vm.Thread, data []byte) (vm.Value, error) {
	return vm.Returning(vm.NewArrayOf(t, classfile.Byte, slices.Clone(data))) // the original may move
}

func bytesOfProfile(t *vm.Thread, a vm.Args) []byte {
	return heap.Elements[byte](t.Space, t.VM.GetRef(a.Ref(0), profileBytes))
}

func profileData(t *vm.Thread, a vm.Args) (vm.Value, error) { return copyOf(t, bytesOfProfile(t, a)) }

// profileTag finds a tag in the table that follows the header (ICC.1, 7.3). The header itself goes by the name "head".
func profileTag(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const headerSize, entrySize, head = 128, 12, 'h'<<24 | 'e'<<16 | 'a'<<8 | 'd'
	data, wanted := bytesOfProfile(t, a), uint32(a.Int(1))
	if wanted == head {
		return copyOf(t, data[:headerSize])
	}
	word := func(at uint32) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	for i := range word(headerSize) {
		if entry := headerSize + 4 + i*entrySize; word(entry) == wanted {
			return copyOf(t, data[word(entry+4):][:word(entry+8)])
		}
	}
	return 0, vm.Errorf("java/awt/color/CMMException", "ICC Profile tag signature not found")
}
