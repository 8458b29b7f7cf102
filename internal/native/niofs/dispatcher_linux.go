package niofs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) linux() vm.Natives {
	return vm.Natives{
		"init":       glue.Nothing,
		"setmntent0": returningInt(n.openMountTable),
		"getmntent0": n.readMountEntry,
		"endmntent": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			n.host.Drop(a.Long(0))
			return 0, nil
		},
		"posix_fadvise": returningErrno(func(a arguments) error { return unix.Fadvise(a.int(0), a[1].Long(), a[2].Long(), a.int(3)) }),
		"directCopy0":   returningInt(func(a arguments) (int, error) { return copyInKernel(a.int(0), a.int(1), a[2].Long()) }),
	}
}

// copyInKernel returns zero, or the status that makes the library copy through a buffer.
func copyInKernel(dst, src int, cancel int64) (int, error) {
	count := 1 << 30
	if cancel != 0 {
		count = 1 << 20
	}
	err := copyInSteps(cancel, func() (int, error) { return unix.CopyFileRange(src, nil, dst, nil, count, 0) })
	if posix.CannotCopyRange(err) {
		err = copyInSteps(cancel, func() (int, error) { return unix.Sendfile(dst, src, nil, count) })
	}
	switch err {
	case unix.EAGAIN:
		return posix.Unavailable, nil
	case unix.EINVAL, unix.ENOSYS:
		return posix.UnsupportedCase, nil
	}
	return 0, err
}

func (n natives) watchService() vm.Natives {
	var event unix.InotifyEvent
	return vm.Natives{
		"eventSize": glue.Constant(unix.SizeofInotifyEvent),
		"eventOffsets": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			return vm.Returning(vm.NewArrayOf(t, classfile.Int, []int32{
				int32(unsafe.Offsetof(event.Wd)), int32(unsafe.Offsetof(event.Mask)), int32(unsafe.Offsetof(event.Cookie)),
				int32(unsafe.Offsetof(event.Len)), unix.SizeofInotifyEvent,
			}))
		},
		"inotifyInit":       returningInt(func(arguments) (int, error) { return n.host.Adopt(unix.InotifyInit1(unix.IN_CLOEXEC)) }),
		"inotifyAddWatch":   returningInt(func(a arguments) (int, error) { return unix.InotifyAddWatch(a.int(0), a.text(1), a.mode(2)) }),
		"inotifyRmWatch":    returningInt(func(a arguments) (int, error) { return unix.InotifyRmWatch(a.int(0), a.mode(1)) }),
		"configureBlocking": returningVoid(func(a arguments) error { return unix.SetNonblock(a.int(0), !a[1].Bool()) }),
		"poll": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			watched := []unix.PollFd{{Fd: a.Int(0), Events: unix.POLLIN}, {Fd: a.Int(1), Events: unix.POLLIN}}
			for {
				if ready, err := posix.Interruptible(n.host, t, func() (int, error) { return unix.Poll(watched, -1) }); err != unix.EINTR {
					return vm.Int(ready), raise(t, err)
				}
			}
		},
		"socketpair": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
			for i, end := range ends {
				fd, _ := n.host.Adopt(end, err)
				heap.Elements[int32](t.Space, a.Ref(0))[i] = int32(fd)
			}
			return 0, raise(t, err)
		},
	}
}
