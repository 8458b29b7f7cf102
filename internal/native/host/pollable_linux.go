package host

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Events returns what poll says of a descriptor now: d if it is ready, and whether it has failed or hung up.
func Events(fd int, d Direction) int16 {
	watched, now := unix.PollFd{Fd: int32(fd), Events: int16(d)}, unix.Timespec{}
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&watched)), 1, uintptr(unsafe.Pointer(&now)), 0, 0, 0)
	}
	return watched.Revents
}

func duplicateAs(fd, source int) error { return unix.Dup3(source, fd, unix.O_CLOEXEC) }
