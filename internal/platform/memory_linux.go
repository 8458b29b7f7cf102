package platform

import "golang.org/x/sys/unix"

func (r Reservation) discard(offset, size uintptr) error {
	return unix.Madvise(r.bytes(offset, size), unix.MADV_DONTNEED)
}

// PreferHugePages asks that a range be backed by huge pages where possible.
func (r Reservation) PreferHugePages(offset, size uintptr) {
	_ = unix.Madvise(r.bytes(offset, size), unix.MADV_HUGEPAGE) // only a hint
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
