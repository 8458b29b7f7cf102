package platform

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CodeMemory is executable memory, with a view through which it is written.
type CodeMemory struct {
	Writable []byte
	separate bool
}

// MapCode makes size reserved bytes at start executable. They are written through a second mapping, so that no page
// is both writable and executable, unless the system forbids executing a memory file or the memory must be anonymous:
// perf looks up symbols for no other kind.
func MapCode(start unsafe.Pointer, size int, anonymous bool) (CodeMemory, error) {
	if !anonymous {
		if writable, err := mapTwice(start, size); err == nil {
			return CodeMemory{writable, true}, nil
		}
	}
	const everything = unix.PROT_READ | unix.PROT_WRITE | unix.PROT_EXEC
	_, err := unix.MmapPtr(-1, 0, start, uintptr(size), everything, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED|unix.MAP_NORESERVE)
	return CodeMemory{Writable: unsafe.Slice((*byte)(start), size)}, err
}

func mapTwice(start unsafe.Pointer, size int) (writable []byte, err error) {
	fd, err := unix.MemfdCreate("bromo-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, unix.Close(fd)) }()
	if err := unix.Ftruncate(fd, int64(size)); err != nil {
		return nil, err
	}
	if _, err := unix.MmapPtr(fd, 0, start, uintptr(size), unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_FIXED); err != nil {
		return nil, err
	}
	return unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

// Close unmaps the writable view. The executable one goes with its reservation.
func (m CodeMemory) Close() error {
	if !m.separate {
		return nil
	}
	return unix.Munmap(m.Writable)
}
