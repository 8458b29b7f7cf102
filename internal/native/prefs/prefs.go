// Package prefs implements the file locks with which java.util.prefs keeps processes apart.
// Its methods return error numbers, and throw nothing of their own.
package prefs

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	if class != "java/util/prefs/FileSystemPreferences" {
		return nil
	}
	return vm.Natives{
		"chmod":     chmod,
		"lockFile0": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return lockFile(h, t, a) },
		"unlockFile0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return errno(posix.Close(h, t, int(a.Int(0)))), nil // closing releases the lock
		},
	}
}

func errno(err error) vm.Value { return vm.Int(int(posix.Errno(err))) }

func chmod(t *vm.Thread, a vm.Args) (vm.Value, error) {
	path, err := posix.Encode(t, a.Ref(0))
	if err != nil {
		return 0, err
	}
	mode := uint32(a.Int(1))
	return errno(posix.Do(t, func() error { return unix.Chmod(path, mode) })), nil
}

// lockFile returns a descriptor, or zero, and an error number.
func lockFile(h *host.Host, t *vm.Thread, a vm.Args) (vm.Value, error) {
	path, err := posix.Encode(t, a.Ref(0))
	if err != nil {
		return 0, err
	}
	flags, lock, mode := unix.O_WRONLY|unix.O_CREAT, unix.Flock_t{Type: unix.F_WRLCK}, uint32(a.Int(1))
	if shared := a.Bool(2); shared {
		flags, lock.Type = unix.O_RDONLY, unix.F_RDLCK
	}
	fd, err := posix.Open(h, t, unix.AT_FDCWD, path, flags, mode)
	if err == nil && flags&unix.O_CREAT != 0 {
		// Other users must be able to lock it, whatever the umask. If it is theirs, it is right already.
		_ = unix.Fchmod(fd, mode)
	}
	if err == nil {
		err = posix.Do(t, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &lock) })
	}
	if err != nil {
		fd, err = 0, errors.Join(err, posix.Close(h, t, fd))
	}
	return vm.Returning(vm.NewArrayOf(t, classfile.Int, []int32{int32(fd), errno(err).Int()}))
}
