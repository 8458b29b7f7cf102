package sockets

import (
	"errors"
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/inet"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (n natives) net() vm.Natives {
	yes, no := glue.Constant(vm.Bool(true)), glue.Constant(vm.Bool(false))
	return vm.Natives{
		"initIDs":                                glue.Nothing,
		"isIPv6Available0":                       inet.IsIPv6Available,
		"isReusePortAvailable0":                  yes,
		"isExclusiveBindAvailable":               glue.Constant(vm.Int(-1)),
		"shouldShutdownWriteBeforeClose0":        no,
		"shouldSetBothIPv4AndIPv6Options0":       yes,
		"canIPv6SocketJoinIPv4Group0":            yes,
		"canJoin6WithIPv4Group0":                 no,
		"canUseIPv6OptionsWithIPv4LocalAddress0": yes,

		"pollinValue":   glue.Constant(unix.POLLIN),
		"polloutValue":  glue.Constant(unix.POLLOUT),
		"pollerrValue":  glue.Constant(unix.POLLERR),
		"pollhupValue":  glue.Constant(unix.POLLHUP),
		"pollnvalValue": glue.Constant(unix.POLLNVAL),
		"pollconnValue": glue.Constant(unix.POLLOUT),

		"socket0":     n.internetSocket,
		"bind0":       bindInternet,
		"listen":      onSocket(0, func(fd int, a vm.Args) (int, error) { return 0, unix.Listen(fd, int(a.Int(1))) }),
		"connect0":    n.connectInternet,
		"accept":      n.accepting(address.newInetSocketAddress),
		"shutdown":    onSocket(0, shutdown),
		"available":   onSocket(0, func(fd int, _ vm.Args) (int, error) { return posix.Queued(fd) }),
		"poll":        n.pollEvents,
		"pollConnect": n.pollConnect,
		"sendOOB":     n.sendUrgent,
		"discardOOB":  discardUrgent,

		"localPort":         describing(localAddress, portOf),
		"remotePort":        describing(peerAddress, portOf),
		"localInetAddress":  describing(localAddress, inetAddressOf),
		"remoteInetAddress": describing(peerAddress, inetAddressOf),
	}
}

func portOf(_ *vm.Thread, a address) (vm.Value, error) { return vm.Int(a.port()), nil }
func inetAddressOf(t *vm.Thread, a address) (vm.Value, error) {
	return vm.Returning(a.newInetAddress(t))
}
func pathOf(t *vm.Thread, a address) (vm.Value, error) { return vm.Returning(a.newPath(t)) }

// describing makes a native method that tells of one end of the FileDescriptor in argument 0.
func describing(end func(fd int) (address, error), describe func(*vm.Thread, address) (vm.Value, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		found, err := end(posix.Descriptor(t, a.Ref(0)))
		if err != nil {
			return 0, failure(err)
		}
		return describe(t, found)
	}
}

func (n natives) internetSocket(t *vm.Thread, a vm.Args) (vm.Value, error) {
	ipv6, stream, reuse := a.Bool(0), a.Bool(1), a.Bool(2)
	family, kind := unix.AF_INET, unix.SOCK_DGRAM
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := n.socket(family, kind)
	if err != nil {
		return 0, failure(err)
	}
	for _, option := range []struct {
		applies            bool
		level, name, value int
	}{
		{ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0},
		{reuse, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1},
		// A socket hears only the groups that it has joined itself.
		{!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1},
	} {
		if !option.applies {
			continue
		}
		if err := unix.SetsockoptInt(fd, option.level, option.name, option.value); err != nil && err != unix.ENOPROTOOPT {
			return 0, failure(errors.Join(err, posix.Close(n.host, t, fd)))
		}
	}
	return vm.Int(fd), nil
}

func bindInternet(t *vm.Thread, a vm.Args) (vm.Value, error) {
	local, err := internetAddress(t, a.Ref(3), a.Int(4), a.Bool(1))
	if err != nil {
		return 0, err
	}
	return 0, failure(local.bind(posix.Descriptor(t, a.Ref(0))))
}

func (n natives) connectInternet(t *vm.Thread, a vm.Args) (vm.Value, error) {
	remote, err := internetAddress(t, a.Ref(2), a.Int(3), a.Bool(0))
	if err != nil {
		return 0, err
	}
	return n.connect(t, posix.Descriptor(t, a.Ref(1)), remote)
}

func shutdown(fd int, a vm.Args) (int, error) {
	// The library numbers the directions as the system does.
	if err := unix.Shutdown(fd, int(a.Int(1))); err != unix.ENOTCONN {
		return 0, err
	}
	return 0, nil
}

// poll returns the events that occurred: none if time ran out or the library broke the wait.
func (n natives) poll(t *vm.Thread, fd int, d host.Direction, milliseconds int64) (int16, error) {
	if milliseconds != 0 {
		timeout := time.Duration(min(milliseconds, math.MaxInt32)) * time.Millisecond
		if err := posix.Await(n.host, t, fd, d, timeout); err != nil && err != unix.EAGAIN && err != unix.EINTR {
			return 0, failure(err)
		}
	}
	return host.Events(fd, d), nil
}

func (n natives) pollEvents(t *vm.Thread, a vm.Args) (vm.Value, error) {
	events, err := n.poll(t, posix.Descriptor(t, a.Ref(0)), host.Direction(a.Int(1)), a.Long(2))
	return vm.Int(events), err
}

func (n natives) pollConnect(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd := posix.Descriptor(t, a.Ref(0))
	events, err := n.poll(t, fd, host.Writing, a.Long(1))
	if events == 0 {
		return vm.Bool(false), err
	}
	if err = pendingError(fd); err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return vm.Bool(true), failure(err)
}

func (n natives) sendUrgent(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, data := posix.Descriptor(t, a.Ref(0)), []byte{byte(a.Int(1))}
	return posix.Status(posix.Awaiting(n.host, t, fd, host.Writing, func() (int, error) { return 1, unix.Send(fd, data, unix.MSG_OOB) }))
}

// discardUrgent reports whether there was urgent data.
func discardUrgent(t *vm.Thread, a vm.Args) (vm.Value, error) {
	var data [1]byte // the system holds no more
	n, _, err := unix.Recvfrom(posix.Descriptor(t, a.Ref(0)), data[:], unix.MSG_OOB|unix.MSG_DONTWAIT)
	if err == unix.EAGAIN {
		return vm.Bool(false), nil
	}
	return vm.Bool(n > 0), posix.IOFailure(err)
}
