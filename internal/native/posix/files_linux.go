package posix

import (
	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
)

func deviceSize(fd int) (int64, error) {
	size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	return int64(size), err
}

// Queued returns how many bytes wait to be read from a pipe, socket or terminal.
func Queued(fd int) (int, error) {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int(n), err
}

// Pipe returns the two ends of a new pipe of the VM.
func Pipe(h *host.Host) (read, write int, err error) {
	var ends [2]int
	err = unix.Pipe2(ends[:], unix.O_NONBLOCK|unix.O_CLOEXEC)
	read, _ = h.AdoptPollable(ends[0], err)
	write, _ = h.AdoptPollable(ends[1], err)
	return read, write, err
}

// Dup returns a new descriptor of the VM for the same open file.
func Dup(h *host.Host, fd int) (int, error) {
	return h.Adopt(unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0))
}

// Result turns the results of unix.Syscall into the usual ones.
func Result(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

// CannotCopyRange reports whether copy_file_range failed because it does not serve such files.
func CannotCopyRange(err error) bool {
	switch err {
	case unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP, unix.EPERM, unix.EBADF:
		return true
	}
	return false
}
