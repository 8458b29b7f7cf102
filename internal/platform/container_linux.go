package platform

import (
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// container reads the limits of the process's control groups, of either version.
type container struct {
	membership string // as /proc/self/cgroup has it
	mount      string
}

func ownContainer() container {
	return container{readKernelFile("/proc/self/cgroup"), "/sys/fs/cgroup"}
}

// UsableMemory returns the bytes of the machine's memory or the container's, whichever is less, or zero if it is unknown.
func UsableMemory() uint64 {
	total, _ := machineMemory()
	return ownContainer().memory(total)
}

// FreeMemory returns how many bytes of UsableMemory are spare.
func FreeMemory() uint64 {
	_, free := machineMemory()
	return ownContainer().freeMemory(free)
}

// UsableProcessors returns how many processors Go uses, or the container's quota rounded up if that is less.
func UsableProcessors() int {
	const goMinimum = 2 // above this Go has heeded the quota, and starting need not wait for the files again
	count := runtime.GOMAXPROCS(0)
	if count != goMinimum {
		return count
	}
	return int(ownContainer().processors(goMinimum))
}

// groups returns the folder of each group that limits a controller, and whether it is of version 2. Ancestors count,
// which also covers a container that has its own group mounted at the root.
func (c container) groups(controller string) map[string]bool {
	folders := map[string]bool{}
	for line := range strings.Lines(c.membership) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		root, unified := c.mount, controllers == ""
		if slices.Contains(strings.Split(controllers, ","), controller) {
			root = path.Join(root, controller)
		} else if !unified {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			if folders[path.Join(root, group)] = unified; group == "/" {
				break
			}
		}
	}
	return folders
}

func memoryFiles(unified bool) (limit, usage string) {
	if unified {
		return "memory.max", "memory.current"
	}
	return "memory.limit_in_bytes", "memory.usage_in_bytes"
}

func (c container) memory(bytes uint64) uint64 {
	for group, unified := range c.groups("memory") {
		limitFile, _ := memoryFiles(unified)
		if limit := readNumbers(group, limitFile); len(limit) == 1 {
			bytes = min(bytes, limit[0])
		}
	}
	return bytes
}

func (c container) freeMemory(bytes uint64) uint64 {
	for group, unified := range c.groups("memory") {
		limitFile, usageFile := memoryFiles(unified)
		if n := readNumbers(group, limitFile, usageFile); len(n) == 2 {
			bytes = min(bytes, n[0]-min(n[0], n[1]))
		}
	}
	return bytes
}

func (c container) processors(count uint64) uint64 {
	for group, unified := range c.groups("cpu") {
		files := []string{"cpu.cfs_quota_us", "cpu.cfs_period_us"}
		if unified {
			files = []string{"cpu.max"}
		}
		if n := readNumbers(group, files...); len(n) == 2 && n[0] > 0 && n[1] > 0 {
			count = min(count, (n[0]+n[1]-1)/n[1])
		}
	}
	return count
}

// readNumbers returns the numbers in some files, up to the first word that is none, such as "max" or "-1".
func readNumbers(folder string, files ...string) (numbers []uint64) {
	for _, file := range files {
		for word := range strings.FieldsSeq(readKernelFile(path.Join(folder, file))) {
			n, err := strconv.ParseUint(word, 10, 64)
			if err != nil {
				return numbers
			}
			numbers = append(numbers, n)
		}
	}
	return numbers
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
