package sockets

import (
	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) unixDomain() vm.Natives {
	return vm.Natives{
		"init":          glue.Constant(vm.Bool(true)),
		"accept0":       n.accepting(address.newPath),
		"localAddress0": describing(localAddress, pathOf),
		"socket0":       func(*vm.Thread, vm.Args) (vm.Value, error) { return status(n.socket(unix.AF_UNIX, unix.SOCK_STREAM)) },
		"bind0": withPath(func(t *vm.Thread, fd int, path address) (vm.Value, error) {
			return 0, failure(posix.Do(t, func() error { return path.bind(fd) }))
		}),
		"connect0": withPath(n.connect),
	}
}

// withPath makes a native method whose arguments are a FileDescriptor and a path.
func withPath(operation func(t *vm.Thread, fd int, path address) (vm.Value, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		path, err := pathAddress(t, a.Ref(1))
		if err != nil {
			return 0, err
		}
		return operation(t, posix.Descriptor(t, a.Ref(0)), path)
	}
}
