// Package sockets implements the native methods behind TCP, UDP and Unix-domain sockets,
// which java.net and the socket channels share.
//
// Invariant: a call that can wait for the peer does so on Go's poller, and is interruptible. It is not
// repeated then, but tells the library, which looks whether its socket is still open.
package sockets

import (
	"maps"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

type natives struct{ host *host.Host }

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(h *host.Host, class string) vm.Natives {
	n := natives{h}
	switch class {
	case "sun/nio/ch/Net":
		table := n.net()
		maps.Insert(table, maps.All(options()))
		return table
	case "sun/nio/ch/SocketDispatcher":
		return posix.Transfers(h, streamResult)
	case "sun/nio/ch/DatagramDispatcher":
		return n.datagramDispatcher()
	case "sun/nio/ch/DatagramChannelImpl":
		return vm.Natives{"disconnect0": disconnect, "receive0": n.receive, "send0": n.send}
	case "sun/nio/ch/NativeSocketAddress":
		return addressLayout()
	case "sun/nio/ch/UnixDomainSockets":
		return n.unixDomain()
	case "sun/nio/ch/UnixAsynchronousSocketChannelImpl":
		return vm.Natives{"checkConnect": func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return 0, failure(pendingError(int(a.Int(0)))) }}
	case "sun/nio/ch/InheritedChannel":
		return n.inheritedChannel()
	case "jdk/net/LinuxSocketOptions":
		return extendedOptions()
	}
	return nil
}

// failure describes the exception that stands for a system error. It is nil if err is.
func failure(err error) error {
	class := posix.SocketException
	switch err {
	case unix.EPROTO:
		class = "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		class = "java/net/ConnectException"
	case unix.EHOSTUNREACH:
		class = "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		class = "java/net/BindException"
	}
	return posix.Failure(class, err)
}

// status makes a count, an IOStatus code or an exception out of a system call's results.
func status(n int, err error) (vm.Value, error) {
	switch err {
	case unix.EAGAIN, unix.EINPROGRESS:
		return vm.Int(posix.Unavailable), nil
	case unix.EINTR:
		return vm.Int(posix.Interrupted), nil
	}
	return vm.Int(n), failure(err)
}

func streamResult(n int, err error, reading bool) (vm.Value, error) {
	if reading && err == unix.ECONNRESET {
		return 0, vm.Errorf("sun/net/ConnectionResetException", "Connection reset")
	}
	return posix.Transferred(n, err, reading)
}

// onSocket makes a native method of an operation on the FileDescriptor in argument i. The
// operation does not block, and its errors are the system's.
func onSocket(i int, operation func(fd int, a vm.Args) (int, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		result, err := operation(posix.Descriptor(t, a.Ref(i)), a)
		return vm.Int(result), failure(err)
	}
}

func (n natives) socket(family, kind int) (int, error) {
	return n.host.AdoptPollable(unix.Socket(family, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0))
}

// connect leaves a connection that is in progress to the library, which awaits it even on a blocking socket.
func (n natives) connect(t *vm.Thread, fd int, to address) (vm.Value, error) {
	attempt := func() (int, error) { return 1, to.connect(fd) }
	result, err := posix.Interruptible(n.host, t, attempt)
	if p := n.host.Use(fd); p != nil {
		defer p.Release()
		// A Unix-domain listener's queue is full. Nothing but a blocking connect learns when it has room.
		if err == unix.EAGAIN && p.Blocking() && n.host.Detach(fd) == nil {
			result, err = posix.Interruptible(n.host, t, attempt)
		}
	}
	return status(result, err)
}

// accepting makes a native method whose arguments are a listening FileDescriptor, one to
// fill in, and an array for what describe makes of the peer's address.
func (n natives) accepting(describe func(address, *vm.Thread) (heap.Ref, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		var peer address
		listener := posix.Descriptor(t, a.Ref(0))
		fd, err := n.host.AdoptPollable(posix.Awaiting(n.host, t, listener, host.Reading, func() (int, error) { return peer.accept(listener) }))
		if err != nil {
			return posix.Status(0, err)
		}
		posix.SetDescriptor(t, a.Ref(1), fd)
		described, err := describe(peer, t)
		t.StoreElement(a.Ref(2), 0, described)
		return vm.Int(1), err
	}
}

// pendingError returns how a connection attempt ended.
func pendingError(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if errno != 0 && err == nil {
		return unix.Errno(errno)
	}
	return err
}
