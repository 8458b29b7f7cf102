package nioch

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func opened(fd int, err error) (vm.Value, error) { return vm.Int(fd), posix.IOFailure(err) }

func (n natives) epoll() vm.Natives {
	var event unix.EpollEvent
	return vm.Natives{
		"eventSize":    posix.Constant(vm.Long(unsafe.Sizeof(event))),
		"eventsOffset": posix.Constant(vm.Long(unsafe.Offsetof(event.Events))),
		"dataOffset":   posix.Constant(vm.Long(unsafe.Offsetof(event.Fd))),
		"create": func(*vm.Thread, vm.Args) (vm.Value, error) {
			return opened(n.host.Adopt(unix.EpollCreate1(unix.EPOLL_CLOEXEC)))
		},
		"ctl": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			interest := unix.EpollEvent{Events: uint32(a.Int(3)), Fd: a.Int(2)}
			return vm.Int(int(posix.Errno(unix.EpollCtl(int(a.Int(0)), int(a.Int(1)), int(a.Int(2)), &interest)))), nil
		},
		"wait": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			fd, events, timeout := int(a.Int(0)), unsafe.Slice((*unix.EpollEvent)(host.Pointer(a.Long(1))), a.Int(2)), int(a.Int(3))
			return await(t, func() (int, error) { return unix.EpollWait(fd, events, timeout) })
		},
	}
}

func poll(t *vm.Thread, a vm.Args) (vm.Value, error) {
	watched, timeout := unsafe.Slice((*unix.PollFd)(host.Pointer(a.Long(0))), a.Int(1)), int(a.Int(2))
	return await(t, func() (int, error) { return unix.Poll(watched, timeout) })
}

// await calls wait only once: after a signal, the library works out how much time is left.
func await(t *vm.Thread, wait func() (int, error)) (vm.Value, error) {
	var ready int
	var err error
	t.Blocking(func() { ready, err = wait() })
	return posix.Status(ready, err)
}

func (n natives) eventFD() vm.Natives {
	return vm.Natives{
		"eventfd0": func(*vm.Thread, vm.Args) (vm.Value, error) {
			return opened(n.host.Adopt(unix.Eventfd(0, unix.EFD_CLOEXEC)))
		},
		"set0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			var one [8]byte
			binary.NativeEndian.PutUint64(one[:], 1)
			return posix.Status(unix.Write(int(a.Int(0)), one[:]))
		},
	}
}
