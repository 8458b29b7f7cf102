package posix

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Descriptor returns the number in a FileDescriptor: -1 if that is closed or null.
func Descriptor(t *vm.Thread, descriptor heap.Ref) int {
	if descriptor == 0 {
		return -1
	}
	return int(*heap.Field[int32](t.Space, descriptor, t.VM.Offsets.DescriptorNumber))
}

// SetDescriptor stores the number of a FileDescriptor.
func SetDescriptor(t *vm.Thread, descriptor heap.Ref, fd int) {
	*heap.Field[int32](t.Space, descriptor, t.VM.Offsets.DescriptorNumber) = int32(fd)
}

// Close closes a descriptor of the VM, unless it is -1.
func Close(h *host.Host, t *vm.Thread, fd int) error {
	if fd == -1 {
		return nil
	}
	return Do(t, func() error { return h.CloseDescriptor(fd) })
}

// Buffer returns the native memory that arguments i and i+1 name: an address and a length.
func Buffer(a vm.Args, i int) []byte { return host.Bytes(a.Long(i), int(a.Int(i+1))) }

// BytesOf returns a copy of a byte array. Null gives "".
func BytesOf(t *vm.Thread, array heap.Ref) string {
	if array == 0 {
		return ""
	}
	return string(heap.Elements[byte](t.Space, array))
}

// NewBytes makes a byte array.
func NewBytes(t *vm.Thread, content string) (heap.Ref, error) {
	return vm.NewArrayOf(t, classfile.Byte, []byte(content))
}

// SetField stores a new object in a field of owner, which is read only after the object is made.
func SetField(t *vm.Thread, owner vm.Handle, field string) func(heap.Ref, error) error {
	return func(value heap.Ref, err error) error {
		if err == nil {
			t.VM.SetRef(owner.Ref(), field, value)
		}
		return err
	}
}

// Encode returns a String as the system spells it, in sun.jnu.encoding. Objects may move.
func Encode(t *vm.Thread, s heap.Ref) (string, error) {
	if s == 0 {
		return "", vm.NullPointer()
	}
	if text := t.VM.ModifiedString(s); classfile.IsASCII(text) {
		return text, nil
	}
	text := t.Hold(s)
	defer text.Release()
	charset, err := systemCharset(t)
	if err != nil {
		return "", err
	}
	encoded, err := t.CallVirtual("getBytes", "(Ljava/lang/String;)[B", text.Value(), charset)
	if err != nil {
		return "", err
	}
	return BytesOf(t, encoded.Ref()), nil
}

// Decode makes a String of text from the system.
func Decode(t *vm.Thread, text string) (heap.Ref, error) {
	if classfile.IsASCII(text) {
		return t.NewString(text)
	}
	encoded, err := t.Holding(NewBytes(t, text))
	defer encoded.Release()
	if err != nil {
		return 0, err
	}
	charset, err := systemCharset(t)
	if err != nil {
		return 0, err
	}
	return t.Construct("java/lang/String", "([BLjava/lang/String;)V", encoded.Value(), charset)
}

// DecodeAll makes a String[] of texts from the system.
func DecodeAll(t *vm.Thread, texts []string) (heap.Ref, error) {
	return t.NewRefArray(t.VM.Known.String, len(texts), func(i int) (heap.Ref, error) { return Decode(t, texts[i]) })
}

func systemCharset(t *vm.Thread) (vm.Value, error) {
	return t.CallStatic("jdk/internal/util/StaticProperty", "jnuEncoding", "()Ljava/lang/String;")
}
