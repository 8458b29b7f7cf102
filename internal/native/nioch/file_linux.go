package nioch

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// setDirect bypasses the page cache, and returns the alignment that this demands.
func setDirect(t *vm.Thread, fd int, _ vm.Args) (int64, error) {
	var store unix.Statfs_t
	err := posix.Do(t, func() error {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if err == nil {
			_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
		}
		return cmp.Or(err, unix.Fstatfs(fd, &store))
	})
	return store.Frsize, err
}

func (n natives) transferTo(t *vm.Thread, a vm.Args) (vm.Value, error) {
	src, offset, count, dst := posix.Descriptor(t, a.Ref(0)), a.Long(1), int(a.Long(2)), posix.Descriptor(t, a.Ref(3))
	if appending := a.Bool(4); appending { // the kernel refuses
		return vm.Long(posix.UnsupportedCase), nil
	}
	out := posix.Output{Size: count}
	_, err := posix.Awaiting(n.host, t, dst, host.Writing, func() (int, error) {
		n, err := unix.CopyFileRange(src, &offset, dst, nil, count-out.Sent, 0)
		if posix.CannotCopyRange(err) {
			n, err = unix.Sendfile(dst, src, &offset, count-out.Sent)
		}
		return n, out.Add(n, err)
	})
	return copied(out.Result(err))
}

func (n natives) transferFrom(t *vm.Thread, a vm.Args) (vm.Value, error) {
	src, dst, offset, count := posix.Descriptor(t, a.Ref(0)), posix.Descriptor(t, a.Ref(1)), a.Long(2), int(a.Long(3))
	return copied(posix.Interruptible(n.host, t, func() (int, error) { return unix.CopyFileRange(src, nil, dst, &offset, count, 0) }))
}

func copied(n int, err error) (vm.Value, error) {
	if posix.CannotCopyRange(err) {
		return vm.Long(posix.UnsupportedCase), nil
	}
	return posix.Status(n, err)
}
