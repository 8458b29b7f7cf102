package platform

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CodeMemory is executable memory, with a view through which it is written.
type CodeMemory struct {
	Writable   []byte
	executable []byte
	separate   bool
}

// MapCode makes a reserved region executable, but for the pages that it skips at the start. It is written through a
// second mapping, so that no page is both writable and executable, unless the system forbids executing a memory file or
// the memory must be anonymous: perf looks up symbols for no other kind.
func MapCode(region []byte, skipped int, anonymous bool) (CodeMemory, error) {
	if !anonymous {
		if writable, err := mapTwice(region, skipped); err == nil {
			return CodeMemory{writable, region, true}, nil
		}
	}
	const everything = unix.PROT_READ | unix.PROT_WRITE | unix.PROT_EXEC
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&region[skipped]), uintptr(len(region)-skipped), everything, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED|unix.MAP_NORESERVE)
	return CodeMemory{Writable: region, executable: region}, err
}

func mapTwice(region []byte, skipped int) (writable []byte, err error) {
	size := len(region)
	fd, err := unix.MemfdCreate("bromo-code", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, unix.Close(fd)) }()
	if err := unix.Ftruncate(fd, int64(size)); err != nil {
		return nil, err
	}
	if _, err := unix.MmapPtr(fd, int64(skipped), unsafe.Pointer(&region[skipped]), uintptr(size-skipped), unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_FIXED); err != nil {
		return nil, err
	}
	return unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

// Write puts code at an offset where none has run, or none since Expire. This thread may run it at once, and
// those that are already in generated code after SyncProcessors.
func (m CodeMemory) Write(offset int, text []byte) {
	copy(m.Writable[offset:], text)
	if m.executable != nil {
		syncCode(m.executable[offset:][:len(text)])
	}
}

// Change lets change write code that may have run. No thread may be running any.
func (m CodeMemory) Change(offset, size int, change func([]byte)) {
	change(m.Writable[offset:][:size])
	syncCode(m.executable[offset:][:size])
	m.Expire(offset, size)
}

// Expire says that some code will not run again as it is. Only an emulator needs this: qemu before 8.1 ignores cache
// maintenance, and keeps its translation of a page until it sees that being made writable. The code can run whether or
// not the system allows that.
func (m CodeMemory) Expire(offset, size int) {
	if runtime.GOARCH == "arm64" && m.separate {
		pages := pagesOf(m.executable[offset:][:size])
		_ = unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC)
		_ = unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC)
	}
}

// MakeExecutable has whole pages, which are mapped from a file, hold code. It copies them if the file is on a noexec mount.
func MakeExecutable(pages []byte) error {
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); !errors.Is(err, unix.EACCES) {
		return err
	}
	text := slices.Clone(pages)
	if _, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED); err != nil {
		return err
	}
	copy(pages, text)
	syncCode(pages)
	return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC)
}

// ChangeCode lets change write code from MakeExecutable, which no thread may be running near. The file stays as it is.
func ChangeCode(text []byte, change func([]byte)) error {
	pages := pagesOf(text)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	change(text)
	syncCode(text)
	return MakeExecutable(pages)
}

// pagesOf extends some memory back to the start of its first page.
func pagesOf(text []byte) []byte {
	start := unsafe.Pointer(unsafe.SliceData(text))
	before := int(uintptr(start) % uintptr(unix.Getpagesize()))
	return unsafe.Slice((*byte)(unsafe.Add(start, -before)), before+len(text))
}

// Close unmaps the writable view. The executable one goes with its reservation.
func (m CodeMemory) Close() error {
	if !m.separate {
		return nil
	}
	return unix.Munmap(m.Writable)
}
