// Package nioch implements the native methods behind file channels, mapped buffers, pipes
// and selectors. Those of sockets are in package sockets.
//
// Invariant: a call that can wait for another party is interruptible. It is not repeated
// after a signal, but tells the library, which looks whether its channel is still open.
package nioch

import (
	"errors"
	"math"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

type natives struct{ host *host.Host }

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	n := natives{h}
	switch class {
	case "sun/nio/ch/IOUtil":
		return n.utilities()
	case "sun/nio/ch/NativeThread":
		return vm.Natives{
			"init":                   glue.Nothing,
			"supportPendingSignals0": glue.Constant(vm.Bool(false)),
			"current0":               func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Value(posix.Waiter(t)), nil },
			"signal0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
				h.Wake(uint32(a.Long(0)))
				return 0, nil
			},
		}
	case "sun/nio/ch/UnixDispatcher":
		return vm.Natives{
			"init":      glue.Nothing,
			"close0":    func(t *vm.Thread, a vm.Args) (vm.Value, error) { return n.close(t, posix.Descriptor(t, a.Ref(0))) },
			"preClose0": n.preClose,
		}
	case "sun/nio/ch/UnixFileDispatcherImpl":
		return n.fileDispatcher()
	case "sun/nio/ch/FileDispatcherImpl":
		return vm.Natives{"init0": glue.Nothing, "transferTo0": n.transferTo, "transferFrom0": n.transferFrom}
	case "sun/nio/ch/FileKey":
		return vm.Natives{"init": fileKey}
	case "java/nio/MappedMemoryUtils":
		return mappedMemory()
	case "sun/nio/ch/EPoll":
		return n.epoll()
	case "sun/nio/ch/EventFD":
		return n.eventFD()
	case "sun/nio/ch/PollSelectorImpl":
		return vm.Natives{"poll": n.poll}
	}
	return nil
}

func (n natives) close(t *vm.Thread, fd int) (vm.Value, error) {
	return 0, posix.IOFailure(posix.Close(n.host, t, fd))
}

// preClose puts a dead socket in a descriptor's place. Threads that are about to use the
// number then cannot block, and cannot reach a file that is opened later.
func (n natives) preClose(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd := posix.Descriptor(t, a.Ref(0))
	return 0, posix.IOFailure(posix.Do(t, func() error {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return err
		}
		return errors.Join(unix.Close(ends[1]), n.host.Replace(fd, ends[0]), unix.Close(ends[0]))
	}))
}

// maxVectors is how many buffers readv and writev take.
const maxVectors = 1024

func (n natives) utilities() vm.Natives {
	return vm.Natives{
		"initIDs":   glue.Nothing,
		"iovMax":    glue.Constant(maxVectors),
		"writevMax": glue.Constant(math.MaxInt32),
		"fdLimit":   descriptorLimit,
		"makePipe":  n.makePipe,
		"write1":    n.writeOne,
		"drain":     drain,
		"drain1":    drainOne,
		"fdVal":     func(t *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Int(posix.Descriptor(t, a.Ref(0))), nil },
		"setfdVal": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			posix.SetDescriptor(t, a.Ref(0), int(a.Int(1)))
			return 0, nil
		},
		"configureBlocking": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, posix.IOFailure(n.host.SetBlocking(posix.Descriptor(t, a.Ref(0)), a.Bool(1)))
		},
	}
}

func descriptorLimit(*vm.Thread, vm.Args) (vm.Value, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return vm.Long(min(limit.Max, math.MaxInt32)), posix.IOFailure(err)
}

// makePipe returns the reading end in the upper half.
func (n natives) makePipe(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	read, write, err := posix.Pipe(n.host)
	if err == nil {
		err = errors.Join(n.host.SetBlocking(read, a.Bool(0)), n.host.SetBlocking(write, a.Bool(0)))
	}
	return vm.Int(read)<<32 | vm.Int(write), posix.IOFailure(err)
}

func (n natives) writeOne(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, b := int(a.Int(0)), []byte{byte(a.Int(1))}
	return posix.Status(posix.Awaiting(n.host, t, fd, host.Writing, func() (int, error) { return unix.Write(fd, b) }))
}

// discard reads and drops up to limit bytes that are waiting, and returns how many there were.
func discard(t *vm.Thread, fd, limit int) (int, error) {
	var buffer [128]byte
	n, err := posix.Call(t, func() (int, error) { return unix.Read(fd, buffer[:min(limit, len(buffer))]) })
	if err == unix.EAGAIN {
		return 0, nil
	}
	return n, posix.IOFailure(err)
}

func drainOne(t *vm.Thread, a vm.Args) (vm.Value, error) {
	n, err := discard(t, int(a.Int(0)), 1)
	return vm.Int(n), err
}

// drain empties a descriptor that does not block, and reports whether it held anything.
func drain(t *vm.Thread, a vm.Args) (vm.Value, error) {
	const step = 128
	for drained := false; ; drained = true {
		if n, err := discard(t, int(a.Int(0)), step); n < step {
			return vm.Bool(drained || n > 0), err
		}
	}
}
