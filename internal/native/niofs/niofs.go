// Package niofs implements the native methods of sun.nio.fs, which are little more than
// system calls. Paths arrive as C strings in native memory, and errors leave as a
// UnixException with an error number, which the library words.
package niofs

import (
	"maps"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

type natives struct{ host *host.Host }

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	n := natives{h}
	switch class {
	case "sun/nio/fs/UnixNativeDispatcher":
		table := n.files()
		maps.Insert(table, maps.All(n.metadata()))
		maps.Insert(table, maps.All(accounts()))
		return table
	case "sun/nio/fs/UnixFileSystem":
		return vm.Natives{"bufferedCopy0": bufferedCopy}
	case "sun/nio/fs/LinuxNativeDispatcher":
		return n.linux()
	case "sun/nio/fs/LinuxWatchService":
		return n.watchService()
	}
	return nil
}

// raise throws a UnixException, unless err is nil.
func raise(t *vm.Thread, err error) error {
	if err == nil {
		return nil
	}
	exception, err := t.Construct("sun/nio/fs/UnixException", "(I)V", vm.Int(int(posix.Errno(err))))
	if err != nil {
		return err
	}
	return t.Throw(exception)
}

// arguments is a copy of a static method's primitive arguments, which a safe thread may read.
type arguments [5]vm.Value

func copyArguments(a vm.Args) (copied arguments) {
	for i := range int(a.Method().ArgCount) {
		copied[i] = a.Value(i)
	}
	return copied
}

func (a arguments) int(i int) int       { return int(a[i].Int()) }
func (a arguments) mode(i int) uint32   { return uint32(a[i].Int()) }
func (a arguments) text(i int) string   { return host.CString(a[i].Long()) }
func (a arguments) buffer(i int) []byte { return host.Bytes(a[i].Long(), a.int(i+1)) }

// returningInt makes a native method of a system call. See posix.Attempts for why it is not inlined.
//
//go:noinline
func returningInt(call func(arguments) (int, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		copied := copyArguments(a)
		result, err := posix.Call(t, func() (int, error) { return call(copied) })
		return vm.Long(result), raise(t, err)
	}
}

func returningVoid(call func(arguments) error) vm.NativeFunc {
	return returningInt(func(a arguments) (int, error) { return 0, call(a) })
}

// returningErrno is for the calls that fail too often to throw.
func returningErrno(call func(arguments) error) vm.NativeFunc {
	return returningInt(func(a arguments) (int, error) { return int(posix.Errno(call(a))), nil })
}

// returningBytes returns null for "".
func returningBytes(call func(arguments) (string, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		copied := copyArguments(a)
		text, err := posix.Call(t, func() (string, error) { return call(copied) })
		if err != nil || text == "" {
			return 0, raise(t, err)
		}
		return vm.Returning(posix.NewBytes(t, text))
	}
}

// withKept calls use on the value whose number is the first argument.
func withKept[K, T any](h *host.Host, a arguments, use func(K) (T, error)) (none T, err error) {
	if kept, ok := host.Kept[K](h, a[0].Long()); ok {
		return use(kept)
	}
	return none, unix.EBADF
}
