package host

import "golang.org/x/sys/unix"

// newMemoryFile returns an empty file that is on no disk, and goes when it is closed.
func newMemoryFile() (int, error) { return unix.MemfdCreate("bromo", unix.MFD_CLOEXEC) }
