package misc

import (
	"encoding/binary"
	"time"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/vm"
)

// perfNatives keeps the library's counters in the Java heap, because no other process reads them.
func perfNatives() vm.Natives {
	return vm.Natives{
		"registerNatives":  glue.Nothing,
		"attach0":          glue.Unsupported("attaching to the counters of a VM"),
		"detach":           glue.Nothing,
		"highResFrequency": glue.Constant(vm.Long(time.Second)),
		"highResCounter": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Long(time.Since(t.VM.Started)), nil
		},
		"createLong": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return newCounter(t, binary.NativeEndian.AppendUint64(nil, uint64(a.Long(4))))
		},
		"createByteArray": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if a.Ref(4) == 0 {
				return 0, vm.NullPointer()
			}
			content := make([]byte, max(a.Int(5), 0))
			copy(content, heap.Elements[byte](t.Space, a.Ref(4)))
			return newCounter(t, content)
		},
	}
}

func newCounter(t *vm.Thread, content []byte) (vm.Value, error) {
	array, err := vm.NewArrayOf(t, classfile.Byte, content)
	if err != nil {
		return 0, err
	}
	return t.CallStatic("java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", vm.Object(array))
}
