// Package javaio implements the native methods of java.io: streams over descriptors,
// the file system behind java.io.File, and the console.
//
// Invariant: the system never reads or writes a Java array, which could move during the
// call. Bytes pass through a pooled buffer.
package javaio

import (
	"sync"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

type natives struct {
	host    *host.Host
	buffers *sync.Pool
	layout  *layout
}

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	n := natives{host: h}
	switch class {
	case "java/io/FileDescriptor":
		return vm.Natives{
			"initIDs":   glue.Nothing,
			"getHandle": glue.Constant(vm.Long(-1)),
			"getAppend": isAppending,
			"sync0":     syncDescriptor,
			"close0":    n.closeDescriptor,
		}
	case "java/io/FileCleanable":
		return vm.Natives{"cleanupClose0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, posix.IOFailure(posix.Close(h, t, int(a.Int(0))))
		}}
	case "java/io/FileInputStream":
		return n.forStreams().inputStream()
	case "java/io/FileOutputStream":
		return n.forStreams().outputStream()
	case "java/io/RandomAccessFile":
		return n.forStreams().randomAccessFile()
	case "java/io/UnixFileSystem":
		return n.fileSystem()
	case "java/io/Console":
		return vm.Natives{"ttyStatus": terminalStatus}
	case "jdk/internal/io/JdkConsoleImpl":
		return vm.Natives{"echo": setEcho}
	}
	return nil
}

func isAppending(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	flags, err := unix.FcntlInt(uintptr(a.Int(0)), unix.F_GETFL, 0)
	return vm.Bool(err == nil && flags&unix.O_APPEND != 0), nil
}

func syncDescriptor(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd := posix.Descriptor(t, a.Ref(0))
	if posix.Do(t, func() error { return unix.Fsync(fd) }) != nil {
		return 0, vm.Errorf("java/io/SyncFailedException", "sync failed")
	}
	return 0, nil
}

func (n natives) closeDescriptor(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd := posix.Descriptor(t, a.Ref(0))
	posix.SetDescriptor(t, a.Ref(0), -1) // first, since the system may reuse the number at once
	return 0, posix.IOFailure(posix.Close(n.host, t, fd))
}
