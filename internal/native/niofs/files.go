package niofs

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The capabilities that UnixNativeDispatcher.init reports.
const (
	hasOpenAt             = 1 << 1
	hasExtendedAttributes = 1 << 3
	hasBirthTime          = 1 << 16
)

// files returns the calls on names, descriptors and directories.
func (n natives) files() vm.Natives {
	h := n.host
	return vm.Natives{
		"init":     glue.Constant(hasOpenAt | hasExtendedAttributes | hasBirthTime),
		"strerror": returningBytes(func(a arguments) (string, error) { return posix.Strerror(unix.Errno(a.int(0))), nil }),

		"open0": returningInt(func(a arguments) (int, error) {
			return h.Open(unix.AT_FDCWD, a.text(0), openFlags(a.int(1)), a.mode(2))
		}),
		"openat0": returningInt(func(a arguments) (int, error) { return h.Open(a.int(0), a.text(1), openFlags(a.int(2)), a.mode(3)) }),
		"dup":     returningInt(func(a arguments) (int, error) { return posix.Dup(h, a.int(0)) }),
		"close0":  returningVoid(func(a arguments) error { return h.CloseDescriptor(a.int(0)) }),
		"read0":   returningInt(func(a arguments) (int, error) { return unix.Read(a.int(0), a.buffer(1)) }),
		"write0":  returningInt(func(a arguments) (int, error) { return unix.Write(a.int(0), a.buffer(1)) }),

		"getcwd":    returningBytes(func(arguments) (string, error) { return h.Getwd() }),
		"readlink0": returningBytes(func(a arguments) (string, error) { return posix.Readlink(h, a.text(0)) }),
		"realpath0": returningBytes(func(a arguments) (string, error) { return posix.Realpath(h, a.text(0)) }),
		"access0":   returningErrno(func(a arguments) error { return h.Access(a.text(0), a.mode(1)) }),

		"link0":     returningVoid(func(a arguments) error { return unix.Link(a.text(0), a.text(1)) }),
		"symlink0":  returningVoid(func(a arguments) error { return unix.Symlink(a.text(0), a.text(1)) }),
		"unlink0":   returningVoid(func(a arguments) error { return unix.Unlink(a.text(0)) }),
		"unlinkat0": returningVoid(func(a arguments) error { return unix.Unlinkat(a.int(0), a.text(1), a.int(2)) }),
		"rename0":   returningVoid(func(a arguments) error { return unix.Rename(a.text(0), a.text(1)) }),
		"renameat0": returningVoid(func(a arguments) error { return unix.Renameat(a.int(0), a.text(1), a.int(2), a.text(3)) }),
		"mknod0":    returningVoid(func(a arguments) error { return unix.Mknod(a.text(0), a.mode(1), int(a[2].Long())) }),
		"mkdir0":    returningVoid(func(a arguments) error { return unix.Mkdir(a.text(0), a.mode(1)) }),
		"rmdir0":    returningVoid(func(a arguments) error { return unix.Rmdir(a.text(0)) }),

		"opendir0": returningInt(func(a arguments) (int, error) {
			return n.keepDirectory(h.Open(unix.AT_FDCWD, a.text(0), unix.O_RDONLY|unix.O_DIRECTORY, 0))
		}),
		"fdopendir": returningInt(func(a arguments) (int, error) { return n.keepDirectory(a.int(0), requireDirectory(a.int(0))) }),
		"readdir0":  returningBytes(func(a arguments) (string, error) { return withKept(h, a, (*posix.Directory).Next) }),
		"closedir": returningInt(func(a arguments) (int, error) {
			defer h.Drop(a[0].Long())
			return withKept(h, a, func(d *posix.Directory) (int, error) { return 0, h.CloseDescriptor(d.FD) })
		}),

		// The only streams that the library reads are mount tables.
		"getlinelen": returningInt(func(a arguments) (int, error) { return withKept(h, a, (*mountTable).skipLine) }),
		"rewind":     returningInt(func(a arguments) (int, error) { return withKept(h, a, (*mountTable).rewind) }),
	}
}

func requireDirectory(fd int) error {
	var status unix.Stat_t
	err := unix.Fstat(fd, &status)
	if err == nil && status.Mode&unix.S_IFMT != unix.S_IFDIR && !host.IsListing(&status) {
		return unix.ENOTDIR
	}
	return err
}

func (n natives) keepDirectory(fd int, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return int(n.host.Keep(&posix.Directory{FD: fd})), nil
}

// copyInSteps repeats step until it copies nothing, or the int at cancel, if there is one, is set.
func copyInSteps(cancel int64, step func() (int, error)) error {
	for {
		n, err := step()
		switch {
		case err != nil && err != unix.EINTR:
			return err
		case cancel != 0 && (*atomic.Int32)(host.Pointer(cancel)).Load() != 0:
			return unix.ECANCELED
		case n == 0:
			return nil
		}
	}
}

func bufferedCopy(t *vm.Thread, a vm.Args) (vm.Value, error) {
	dst, src, buffer, cancel := int(a.Int(0)), int(a.Int(1)), posix.Buffer(a, 2), a.Long(4)
	var unwritten []byte
	return 0, raise(t, posix.Do(t, func() error {
		return copyInSteps(cancel, func() (int, error) {
			if len(unwritten) == 0 {
				n, err := unix.Read(src, buffer)
				if n <= 0 {
					return n, err
				}
				unwritten = buffer[:n]
			}
			n, err := unix.Write(dst, unwritten)
			unwritten = unwritten[max(n, 0):]
			return n, err
		})
	}))
}
