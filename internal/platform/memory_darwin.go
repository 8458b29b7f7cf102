package platform

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// discard maps fresh pages over the range, as madvise does not zero them here.
func (r Reservation) discard(offset, size uintptr) error {
	_, err := unix.MmapPtr(-1, 0, r.Pointer(offset), size, unix.PROT_READ|unix.PROT_WRITE, anonymousMemory|unix.MAP_FIXED)
	return err
}

// PreferHugePages does nothing: macOS has no transparent huge pages.
func (r Reservation) PreferHugePages(_, _ uintptr) {}

// Populate does nothing: macOS cannot be asked for pages ahead of their use.
func (r Reservation) Populate(_, _ uintptr) {}

// UsableMemory returns the machine's memory in bytes, or zero if it is unknown.
func UsableMemory() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return size
}

// UsableProcessors returns how many processors Go uses.
func UsableProcessors() int { return runtime.GOMAXPROCS(0) }

// FreeMemory returns how many bytes the machine has spare.
func FreeMemory() uint64 {
	pages, _ := unix.SysctlUint32("vm.page_free_count")
	return uint64(pages) * uint64(unix.Getpagesize())
}
