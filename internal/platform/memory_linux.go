package platform

import "golang.org/x/sys/unix"

func (r Reservation) discard(offset, size uintptr) error {
	return unix.Madvise(r.bytes(offset, size), unix.MADV_DONTNEED)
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

// machineMemory returns the machine's total and free memory in bytes, or zeros if they are unknown.
func machineMemory() (total, free uint64) {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0, 0
	}
	return info.Totalram * uint64(info.Unit), info.Freeram * uint64(info.Unit)
}
