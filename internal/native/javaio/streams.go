package javaio

import (
	"errors"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A chunk is the most that one system call transfers. It stays in the processor's cache.
type chunk [128 << 10]byte

func (n natives) forStreams() natives {
	n.layout, n.buffers = new(layout), &sync.Pool{New: func() any { return new(chunk) }}
	return n
}

func (n natives) inputStream() vm.Natives {
	return vm.Natives{
		"initIDs":    glue.Nothing,
		"open0":      func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, n.open(t, a, unix.O_RDONLY) },
		"read0":      n.whileOpen(n.readByte),
		"readBytes":  n.readBytes(),
		"length0":    n.whileOpen(length),
		"position0":  n.whileOpen(position),
		"skip0":      n.whileOpen(skip),
		"available0": n.whileOpen(available),
		"isRegularFile0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Bool(isRegular(t, posix.Descriptor(t, a.Ref(1)))), nil
		},
	}
}

func (n natives) outputStream() vm.Natives {
	return vm.Natives{
		"initIDs": glue.Nothing,
		"open0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if a.Bool(2) {
				return 0, n.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
			}
			return 0, n.open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
		},
		"write":      n.whileOpen(n.writeByte),
		"writeBytes": n.writeBytes(),
	}
}

func (n natives) randomAccessFile() vm.Natives {
	return vm.Natives{
		"initIDs":        glue.Nothing,
		"open0":          func(t *vm.Thread, a vm.Args) (vm.Value, error) { return 0, n.open(t, a, openFlags(a.Int(2))) },
		"read0":          n.whileOpen(n.readByte),
		"readBytes0":     n.readBytes(),
		"write0":         n.whileOpen(n.writeByte),
		"writeBytes0":    n.writeBytes(),
		"getFilePointer": n.whileOpen(position),
		"seek0":          n.whileOpen(seek),
		"length0":        n.whileOpen(length),
		"setLength0":     n.whileOpen(setLength),
	}
}

// openFlags translates the mode of a RandomAccessFile.
func openFlags(mode int32) int {
	const readOnly, syncAll, syncData = 1, 4, 8
	switch {
	case mode&readOnly != 0:
		return unix.O_RDONLY
	case mode&syncAll != 0:
		return unix.O_RDWR | unix.O_CREAT | unix.O_SYNC
	case mode&syncData != 0:
		return unix.O_RDWR | unix.O_CREAT | unix.O_DSYNC
	}
	return unix.O_RDWR | unix.O_CREAT
}

func (n natives) open(t *vm.Thread, a vm.Args, flags int) error {
	path, err := posix.Encode(t, a.Ref(1))
	if err != nil {
		return err
	}
	fd, err := posix.Open(n.host, t, unix.AT_FDCWD, path, flags, 0o666)
	if err == nil && fileType(t, fd) == unix.S_IFDIR {
		err = errors.Join(unix.EISDIR, posix.Close(n.host, t, fd))
	}
	if err != nil {
		return vm.Errorf("java/io/FileNotFoundException", "%s (%s)", a.String(1), posix.Strerror(err))
	}
	descriptor := t.VM.GetRef(a.Ref(0), "fd")
	posix.SetDescriptor(t, descriptor, fd)
	*vm.FieldOf[bool](t.VM, descriptor, "append") = flags&unix.O_APPEND != 0
	return nil
}

// fileType returns the S_IFMT bits of an open file, or zero if they cannot be had.
func fileType(t *vm.Thread, fd int) uint32 {
	status, _ := posix.Fstat(t, fd)
	if host.IsListing(&status) {
		return unix.S_IFDIR
	}
	return status.Mode & unix.S_IFMT
}

func isRegular(t *vm.Thread, fd int) bool { return fileType(t, fd) == unix.S_IFREG }

// layout says where one class of stream has its FileDescriptor.
type layout struct {
	found      sync.Once
	descriptor uintptr
}

// descriptorOf returns the descriptor of the receiver, which must be open.
func (l *layout) descriptorOf(t *vm.Thread, a vm.Args) (int, error) {
	stream := a.Ref(0)
	l.found.Do(func() { l.descriptor = t.VM.OffsetOf(stream, "fd") })
	if fd := posix.Descriptor(t, t.Load(stream, l.descriptor)); fd != -1 {
		return fd, nil
	}
	return -1, vm.Errorf(posix.IOException, "Stream Closed")
}

// whileOpen makes a native method of an operation on the receiver's descriptor, whose errors are the system's.
func (n natives) whileOpen(operation func(t *vm.Thread, fd int, a vm.Args) (int64, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		fd, err := n.layout.descriptorOf(t, a)
		if err != nil {
			return 0, err
		}
		result, err := operation(t, fd, a)
		return vm.Long(result), posix.IOFailure(err)
	}
}

func (n natives) readByte(t *vm.Thread, fd int, _ vm.Args) (_ int64, err error) {
	b, count := make([]byte, 1), 0
	for attempts := posix.Persisting(n.host, t, fd, host.Reading); attempts.Again(&err); {
		count, err = unix.Read(fd, b)
	}
	if count <= 0 {
		return posix.EOF, err
	}
	return int64(b[0]), nil
}

func (n natives) writeByte(t *vm.Thread, fd int, a vm.Args) (_ int64, err error) {
	b := []byte{byte(a.Int(1))}
	for attempts := posix.Persisting(n.host, t, fd, host.Writing); attempts.Again(&err); {
		_, err = unix.Write(fd, b)
	}
	return 0, err
}

// readBytes fills the whole range from a regular file that is long enough, as one read would: programs rely on it. From
// anything else, a second read could block. Like writeBytes, it makes the system call itself: see posix.Attempts.
//
//go:noinline
func (n natives) readBytes() vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		into, err := glue.Range(t, a, 1)
		if len(into) == 0 {
			return 0, err
		}
		buffer := n.buffers.Get().(*chunk)
		defer n.buffers.Put(buffer)
		for total, count := 0, 0; ; {
			fd, err := n.layout.descriptorOf(t, a) // each time: once it is closed, the number may be another file's
			if err != nil {
				return 0, err
			}
			for attempts := posix.Persisting(n.host, t, fd, host.Reading); attempts.Again(&err); {
				count, err = posix.Result(syscall.Syscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(buffer)), uintptr(min(len(into)-total, len(buffer)))))
			}
			if count <= 0 && total == 0 {
				return vm.Int(posix.EOF), posix.IOFailure(err)
			}
			total += copy(heap.Elements[byte](t.Space, a.Ref(1))[int(a.Int(2))+total:], buffer[:max(count, 0)])
			if count < len(buffer) || total == len(into) || total == count && !isRegular(t, fd) {
				return vm.Int(total), nil
			}
		}
	}
}

//go:noinline
func (n natives) writeBytes() vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		from, err := glue.Range(t, a, 1)
		buffer := n.buffers.Get().(*chunk)
		defer n.buffers.Put(buffer)
		for total, count := 0, 0; total < len(from); total += count {
			fd, err := n.layout.descriptorOf(t, a)
			if err != nil {
				return 0, err
			}
			size := copy(buffer[:], heap.Elements[byte](t.Space, a.Ref(1))[a.Int(2):][total:len(from)])
			for attempts := posix.Persisting(n.host, t, fd, host.Writing); attempts.Again(&err); {
				count, err = posix.Result(syscall.Syscall(unix.SYS_WRITE, uintptr(fd), uintptr(unsafe.Pointer(buffer)), uintptr(size)))
			}
			if err != nil {
				return 0, posix.IOFailure(err)
			}
		}
		return 0, err
	}
}

func length(t *vm.Thread, fd int, _ vm.Args) (int64, error) { return posix.Size(t, fd) }

func position(t *vm.Thread, fd int, _ vm.Args) (int64, error) {
	return posix.Seek(t, fd, 0, unix.SEEK_CUR)
}

func seek(t *vm.Thread, fd int, a vm.Args) (int64, error) {
	return posix.Seek(t, fd, a.Long(1), unix.SEEK_SET)
}

func skip(t *vm.Thread, fd int, a vm.Args) (int64, error) {
	_, err := posix.Seek(t, fd, a.Long(1), unix.SEEK_CUR)
	return a.Long(1), err
}

func available(t *vm.Thread, fd int, _ vm.Args) (int64, error) {
	n, err := posix.Available(t, fd)
	return int64(n), err
}

func setLength(t *vm.Thread, fd int, a vm.Args) (int64, error) {
	size := a.Long(1)
	at, err := position(t, fd, a)
	if err == nil {
		err = posix.Do(t, func() error { return unix.Ftruncate(fd, size) })
	}
	if err == nil && at > size {
		return seek(t, fd, a)
	}
	return 0, err
}
