package nioch

import (
	"maps"
	"math"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) fileDispatcher() vm.Natives {
	table := vm.Natives{
		"pread0":     positioned(unix.Pread, true),
		"pwrite0":    positioned(unix.Pwrite, false),
		"seek0":      onFile(seek),
		"size0":      onFile(func(t *vm.Thread, fd int, _ vm.Args) (int64, error) { return posix.Size(t, fd) }),
		"truncate0":  onFile(truncate),
		"force0":     onFile(force),
		"available0": onFile(func(t *vm.Thread, fd int, _ vm.Args) (int, error) { return posix.Available(t, fd) }),
		"isOther0":   onFile(isOther),
		"lock0":      onFile(n.lock),
		"release0":   onFile(release),
		"setDirect0": onFile(setDirect),
		"closeIntFD": func(t *vm.Thread, a vm.Args) (vm.Value, error) { return n.close(t, int(a.Int(0))) },

		"allocationGranularity0": glue.Constant(vm.Long(unix.Getpagesize())),
		"map0":                   n.mapFile,
		"unmap0":                 n.unmapFile,
	}
	maps.Insert(table, maps.All(posix.Transfers(n.host, posix.Transferred)))
	return table
}

// onFile makes a native method of an operation on the FileDescriptor in argument 0.
func onFile[T int | int64](operation func(t *vm.Thread, fd int, a vm.Args) (T, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		result, err := operation(t, posix.Descriptor(t, a.Ref(0)), a)
		return vm.Long(result), posix.IOFailure(err)
	}
}

// positioned need not be interruptible: what can seek does not wait for another party.
func positioned(call func(fd int, data []byte, offset int64) (int, error), reading bool) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		fd, data, offset := posix.Descriptor(t, a.Ref(0)), posix.Buffer(a, 1), a.Long(3)
		n, err := posix.Call(t, func() (int, error) { return call(fd, data, offset) })
		return posix.Transferred(n, err, reading)
	}
}

// seek only tells the position if the offset is negative.
func seek(t *vm.Thread, fd int, a vm.Args) (int64, error) {
	if offset := a.Long(1); offset >= 0 {
		return posix.Seek(t, fd, offset, unix.SEEK_SET)
	}
	return posix.Seek(t, fd, 0, unix.SEEK_CUR)
}

func truncate(t *vm.Thread, fd int, a vm.Args) (int, error) {
	size := a.Long(1)
	return 0, posix.Do(t, func() error { return unix.Ftruncate(fd, size) })
}

func force(t *vm.Thread, fd int, a vm.Args) (int, error) {
	flush := unix.Fdatasync
	if withMetadata := a.Bool(1); withMetadata {
		flush = unix.Fsync
	}
	return 0, posix.Do(t, func() error { return flush(fd) })
}

// isOther is 1 for what is neither a regular file, a directory nor a link.
func isOther(t *vm.Thread, fd int, _ vm.Args) (int, error) {
	status, err := posix.Fstat(t, fd)
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG, unix.S_IFDIR, unix.S_IFLNK:
		return 0, err
	}
	return 1, err
}

func fileKey(t *vm.Thread, a vm.Args) (vm.Value, error) {
	status, err := posix.Fstat(t, posix.Descriptor(t, a.Ref(0)))
	copy(heap.Elements[uint64](t.Space, a.Ref(1)), []uint64{status.Dev, status.Ino})
	return 0, posix.IOFailure(err)
}

func region(kind int16, start, size int64) *unix.Flock_t {
	if size == math.MaxInt64 {
		size = 0 // to the end, however far the file grows
	}
	return &unix.Flock_t{Type: kind, Whence: unix.SEEK_SET, Start: start, Len: size}
}

func (n natives) lock(t *vm.Thread, fd int, a vm.Args) (int, error) {
	const refused, locked, interrupted = -1, 0, 2
	command, wanted := unix.F_SETLK, region(unix.F_WRLCK, a.Long(2), a.Long(3))
	if blocking := a.Bool(1); blocking {
		command = unix.F_SETLKW
	}
	if shared := a.Bool(4); shared {
		wanted.Type = unix.F_RDLCK
	}
	_, err := posix.Interruptible(n.host, t, func() (int, error) { return 0, unix.FcntlFlock(uintptr(fd), command, wanted) })
	switch {
	case err == unix.EINTR:
		return interrupted, nil
	case command == unix.F_SETLK && (err == unix.EAGAIN || err == unix.EACCES):
		return refused, nil
	}
	return locked, err
}

func release(t *vm.Thread, fd int, a vm.Args) (int, error) {
	held := region(unix.F_UNLCK, a.Long(1), a.Long(2))
	return 0, posix.Do(t, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, held) })
}
