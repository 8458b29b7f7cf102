package platform

import (
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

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

// PhysicalMemory returns the machine's memory in bytes, or zero if it is unknown.
func PhysicalMemory() uint64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	return info.Totalram * uint64(info.Unit)
}

// UsableMemory returns PhysicalMemory, or the container's limit if that is lower.
func UsableMemory() uint64 {
	return cgroupMemoryLimit(readKernelFile("/proc/self/cgroup"), "/sys/fs/cgroup", PhysicalMemory())
}

// cgroupMemoryLimit lowers limit to that of every group in membership, and of
// their ancestors. Ancestors also cover a container that has its own group
// mounted at the root.
func cgroupMemoryLimit(membership, mount string, limit uint64) uint64 {
	for line := range strings.Lines(membership) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		root, file := mount, "memory.max"
		if strings.Contains(controllers, "memory") {
			root, file = mount+"/memory", "memory.limit_in_bytes"
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text := strings.TrimSpace(readKernelFile(path.Join(root, group, file)))
			if bytes, err := strconv.ParseUint(text, 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// readKernelFile returns the start of a file, or nothing. It avoids package os,
// whose first open starts Go's poller.
func readKernelFile(name string) string {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	var buffer [4096]byte
	n, _ := unix.Read(fd, buffer[:])
	_ = unix.Close(fd)
	return string(buffer[:max(n, 0)])
}
