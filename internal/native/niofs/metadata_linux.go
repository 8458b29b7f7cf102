package niofs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// metadata returns the calls that read and change what is known of a file.
func (n natives) metadata() vm.Natives {
	return vm.Natives{
		"stat0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Int(int(posix.Errno(n.stat(t, unix.AT_FDCWD, host.CString(a.Long(0)), 0, a.Ref(1))))), nil
		},
		"lstat0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, raise(t, n.stat(t, unix.AT_FDCWD, host.CString(a.Long(0)), unix.AT_SYMLINK_NOFOLLOW, a.Ref(1)))
		},
		"fstat0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, raise(t, n.stat(t, int(a.Int(0)), "", unix.AT_EMPTY_PATH, a.Ref(1)))
		},
		"fstatat0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, raise(t, n.stat(t, int(a.Int(0)), host.CString(a.Long(1)), int(a.Int(2)), a.Ref(3)))
		},
		"statvfs0": statFileStore,

		"chown0":     returningVoid(func(a arguments) error { return unix.Chown(a.text(0), a.int(1), a.int(2)) }),
		"lchown0":    returningVoid(func(a arguments) error { return unix.Lchown(a.text(0), a.int(1), a.int(2)) }),
		"fchown0":    returningVoid(func(a arguments) error { return unix.Fchown(a.int(0), a.int(1), a.int(2)) }),
		"chmod0":     returningVoid(func(a arguments) error { return unix.Chmod(a.text(0), a.mode(1)) }),
		"fchmod0":    returningVoid(func(a arguments) error { return unix.Fchmod(a.int(0), a.mode(1)) }),
		"fchmodat0":  returningVoid(func(a arguments) error { return unix.Fchmodat(a.int(0), a.text(1), a.mode(2), a.int(3)) }),
		"futimens0":  returningVoid(func(a arguments) error { return setTimes(a.int(0), 0, a[1].Long(), a[2].Long(), 0) }),
		"utimensat0": returningVoid(func(a arguments) error { return setTimes(a.int(0), a[1].Long(), a[2].Long(), a[3].Long(), a.int(4)) }),

		"fchmodatNoFollowSupported0": glue.Constant(vm.Bool(false)),

		"fgetxattr0":    returningInt(func(a arguments) (int, error) { return unix.Fgetxattr(a.int(0), a.text(1), a.buffer(2)) }),
		"flistxattr":    returningInt(func(a arguments) (int, error) { return unix.Flistxattr(a.int(0), a.buffer(1)) }),
		"fsetxattr0":    returningVoid(func(a arguments) error { return unix.Fsetxattr(a.int(0), a.text(1), a.buffer(2), 0) }),
		"fremovexattr0": returningVoid(func(a arguments) error { return unix.Fremovexattr(a.int(0), a.text(1)) }),
	}
}

// setTimes takes nanoseconds. With no path, it sets the times of fd itself.
func setTimes(fd int, path, accessed, modified int64, flags int) error {
	times := [2]unix.Timespec{unix.NsecToTimespec(accessed), unix.NsecToTimespec(modified)}
	_, err := posix.Result(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), uintptr(path), uintptr(unsafe.Pointer(&times)), uintptr(flags), 0, 0))
	return err
}

// stat fills in a UnixFileAttributes. Its error is the system's.
func (n natives) stat(t *vm.Thread, dir int, path string, flags int, into heap.Ref) error {
	held := t.Hold(into)
	s, err := posix.Call(t, func() (unix.Statx_t, error) { return n.statx(dir, path, flags) })
	if err != nil {
		return err
	}
	fields := t.ClassOf(held.Ref()).Fields()
	next := func(name string) unsafe.Pointer { // they are set in the order of their declarations, so one search finds all
		for fields[0].Name != name {
			fields = fields[1:]
		}
		return t.Pointer(held.Ref(), fields[0].Offset)
	}
	setInt := func(name string, value uint32) { *(*uint32)(next(name)) = value }
	setLong := func(name string, value uint64) { *(*uint64)(next(name)) = value }
	setTime := func(seconds, nanoseconds string, value unix.StatxTimestamp) {
		setLong(seconds, uint64(value.Sec))
		setLong(nanoseconds, uint64(value.Nsec))
	}
	setInt("st_mode", uint32(s.Mode))
	setLong("st_ino", s.Ino)
	setLong("st_dev", unix.Mkdev(s.Dev_major, s.Dev_minor))
	setLong("st_rdev", unix.Mkdev(s.Rdev_major, s.Rdev_minor))
	setInt("st_nlink", s.Nlink)
	setInt("st_uid", s.Uid)
	setInt("st_gid", s.Gid)
	setLong("st_size", s.Size)
	setTime("st_atime_sec", "st_atime_nsec", s.Atime)
	setTime("st_mtime_sec", "st_mtime_nsec", s.Mtime)
	setTime("st_ctime_sec", "st_ctime_nsec", s.Ctime)
	setTime("st_birthtime_sec", "st_birthtime_nsec", s.Btime)
	*(*bool)(next("birthtime_available")) = s.Mask&unix.STATX_BTIME != 0
	return nil
}

// statx falls back on fstatat, which has no birth time, under old kernels and some sandboxes.
func (n natives) statx(dir int, path string, flags int) (s unix.Statx_t, err error) {
	var old unix.Stat_t
	if n.host.IsMounted(path) {
		err = n.host.Stat(path, &old)
	} else if err = unix.Statx(dir, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s); err != unix.ENOSYS && err != unix.EPERM {
		return s, err
	} else {
		err = unix.Fstatat(dir, path, &old, flags)
	}
	stamp := func(t unix.Timespec) unix.StatxTimestamp {
		return unix.StatxTimestamp{Sec: t.Sec, Nsec: uint32(t.Nsec)}
	}
	return unix.Statx_t{
		Mode: uint16(old.Mode), Nlink: uint32(old.Nlink), Uid: old.Uid, Gid: old.Gid, Ino: old.Ino, Size: uint64(old.Size),
		Dev_major: unix.Major(old.Dev), Dev_minor: unix.Minor(old.Dev), Rdev_major: unix.Major(old.Rdev), Rdev_minor: unix.Minor(old.Rdev),
		Atime: stamp(old.Atim), Mtime: stamp(old.Mtim), Ctime: stamp(old.Ctim),
	}, err
}

func statFileStore(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var store unix.Statfs_t
	path := host.CString(a.Long(0))
	if err := posix.Do(t, func() error { return unix.Statfs(path, &store) }); err != nil {
		return 0, raise(t, err)
	}
	*vm.FieldOf[int64](t.VM, a.Ref(1), "f_frsize") = store.Frsize
	*vm.FieldOf[uint64](t.VM, a.Ref(1), "f_blocks") = store.Blocks
	*vm.FieldOf[uint64](t.VM, a.Ref(1), "f_bfree") = store.Bfree
	*vm.FieldOf[uint64](t.VM, a.Ref(1), "f_bavail") = store.Bavail
	return 0, nil
}
