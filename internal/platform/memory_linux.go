package platform

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

const anonymousMemory = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE

// Reservation is a range of addresses outside Go's heap. Offsets and sizes
// passed to its methods are multiples of the page size.
type Reservation struct {
	start   unsafe.Pointer
	mapping unsafe.Pointer
	mapped  uintptr
}

// Reserve sets aside size inaccessible bytes, aligned to HugePageSize.
func Reserve(size uintptr) (Reservation, error) {
	mapped := size + HugePageSize
	mapping, err := unix.MmapPtr(-1, 0, nil, mapped, unix.PROT_NONE, anonymousMemory)
	if err != nil {
		return Reservation{}, fmt.Errorf("reserve %d MB of address space: %w", size>>20, err)
	}
	return Reservation{unsafe.Add(mapping, -uintptr(mapping)%HugePageSize), mapping, mapped}, nil
}

// Pointer returns the address of the byte at offset.
func (r Reservation) Pointer(offset uintptr) unsafe.Pointer { return unsafe.Add(r.start, offset) }

func (r Reservation) bytes(offset, size uintptr) []byte {
	return unsafe.Slice((*byte)(r.Pointer(offset)), size)
}

// Commit makes a range readable and writable. Its pages are zero, and take
// physical memory only once touched.
func (r Reservation) Commit(offset, size uintptr) error {
	if err := unix.Mprotect(r.bytes(offset, size), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return fmt.Errorf("commit %d MB of memory: %w", size>>20, err)
	}
	return nil
}

// Release zeroes a committed range by giving its pages back to the system.
// The range stays usable.
func (r Reservation) Release(offset, size uintptr) {
	if size != 0 && unix.Madvise(r.bytes(offset, size), unix.MADV_DONTNEED) != nil {
		clear(r.bytes(offset, size)) // locked pages cannot be discarded
	}
}

// PreferHugePages asks that a range be backed by huge pages, if they have HugePageSize. Where a page has 16 or 64 KB
// they have 32 or 512 MB, all of which one touch would take.
func (r Reservation) PreferHugePages(offset, size uintptr) {
	if unix.Getpagesize() == 4<<10 {
		_ = unix.Madvise(r.bytes(offset, size), unix.MADV_HUGEPAGE) // only a hint
	}
}

// Populate asks that a range be given its pages now, without changing what it holds.
func (r Reservation) Populate(offset, size uintptr) {
	_ = unix.Madvise(r.bytes(offset, size), unix.MADV_POPULATE_WRITE) // only a hint
}

// Close gives up the whole range.
func (r Reservation) Close() error { return unix.MunmapPtr(r.mapping, r.mapped) }

// IsMapped reports whether there is a mapping at an address, whether or not it can be read.
func IsMapped(address uintptr) bool {
	page := address &^ uintptr(unix.Getpagesize()-1)
	return page != 0 && unix.Msync(unsafe.Slice((*byte)(unsafe.Add(nil, page)), 1), unix.MS_ASYNC) == nil
}

// machineMemory returns the machine's total and free memory in bytes, or zeros if they are unknown.
func machineMemory() (total, free uint64) {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0, 0
	}
	return info.Totalram * uint64(info.Unit), info.Freeram * uint64(info.Unit)
}
