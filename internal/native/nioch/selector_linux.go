package nioch

import (
	"encoding/binary"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func opened(fd int, err error) (vm.Value, error) { return vm.Int(fd), posix.IOFailure(err) }

func (n natives) epoll() vm.Natives {
	var event unix.EpollEvent
	return vm.Natives{
		"eventSize":    glue.Constant(vm.Long(unsafe.Sizeof(event))),
		"eventsOffset": glue.Constant(vm.Long(unsafe.Offsetof(event.Events))),
		"dataOffset":   glue.Constant(vm.Long(unsafe.Offsetof(event.Fd))),
		"create":       n.newSelector,
		"ctl": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			interest := unix.EpollEvent{Events: uint32(a.Int(3)), Fd: a.Int(2)}
			return vm.Int(int(posix.Errno(unix.EpollCtl(int(a.Int(0)), int(a.Int(1)), int(a.Int(2)), &interest)))), nil
		},
		"wait": n.awaitEvents,
	}
}

// newSelector makes an epoll instance. It is readable while it has events, so Go's own can watch it.
func (n natives) newSelector(*vm.Thread, vm.Args) (vm.Value, error) {
	fd, err := n.host.AdoptPollable(unix.EpollCreate1(unix.EPOLL_CLOEXEC))
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	return opened(fd, err)
}

func (n natives) awaitEvents(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, events, room, timeout := int(a.Int(0)), a.Long(1), a.Int(2), time.Duration(a.Int(3))*time.Millisecond
	take := func() (int, error) {
		return posix.Result(unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(fd), uintptr(events), uintptr(room), 0, 0, 0))
	}
	if ready, err := take(); ready != 0 || timeout == 0 {
		return posix.Status(ready, err)
	}
	switch err := posix.Await(n.host, t, fd, host.Reading, timeout); err {
	case nil:
	case unix.EAGAIN:
		return 0, nil
	default:
		return posix.Status(0, err)
	}
	ready, err := take()
	if ready == 0 { // another thread has used up what was ready; the library works out how much time is left
		err = unix.EINTR
	}
	return posix.Status(ready, err)
}

// poll serves the selector that only a system property chooses. It holds a system thread.
func (n natives) poll(t *vm.Thread, a vm.Args) (vm.Value, error) {
	watched, timeout := unsafe.Slice((*unix.PollFd)(host.Pointer(a.Long(0))), a.Int(1)), int(a.Int(2))
	return posix.Status(posix.Interruptible(n.host, t, func() (int, error) { return unix.Poll(watched, timeout) }))
}

func (n natives) eventFD() vm.Natives {
	return vm.Natives{
		"eventfd0": func(*vm.Thread, vm.Args) (vm.Value, error) {
			return opened(n.host.AdoptPollable(unix.Eventfd(0, unix.EFD_NONBLOCK|unix.EFD_CLOEXEC)))
		},
		"set0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			var one [8]byte
			binary.NativeEndian.PutUint64(one[:], 1)
			return posix.Status(unix.Write(int(a.Int(0)), one[:]))
		},
	}
}
