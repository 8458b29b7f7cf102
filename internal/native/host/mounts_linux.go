package host

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// newMemoryFile returns an empty file that is on no disk, and goes when it is closed.
func newMemoryFile() (int, error) { return unix.MemfdCreate("bromo", unix.MFD_CLOEXEC) }

// reopen is like dup, but the new descriptor has a position of its own. It fails where there is no /proc.
func reopen(fd, flags int) (int, error) {
	return unix.Open("/proc/self/fd/"+strconv.Itoa(fd), flags&^unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
}
