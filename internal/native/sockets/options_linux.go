package sockets

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/inet"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// options returns the methods of sun.nio.ch.Net for socket options and multicast groups.
func options() vm.Natives {
	return vm.Natives{
		"getIntOption0": onSocket(0, getOption),
		"setIntOption0": onSocket(0, setOption),

		"joinOrDrop4":     membership(ipv4Group(unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP)),
		"blockOrUnblock4": membership(ipv4Group(unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE)),
		"joinOrDrop6":     membership(ipv6Group(unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP)),
		"blockOrUnblock6": membership(ipv6Group(unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE)),

		"setInterface4": onSocket(0, func(fd int, a vm.Args) (int, error) {
			return 0, unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, inet.IPv4Bytes(a.Int(1)))
		}),
		"getInterface4": onSocket(0, func(fd int, _ vm.Args) (int, error) {
			ip, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
			return int(binary.BigEndian.Uint32(ip[:])), err
		}),
		"setInterface6": onSocket(0, func(fd int, a vm.Args) (int, error) {
			return 0, unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(a.Int(1)))
		}),
		"getInterface6": onSocket(0, func(fd int, _ vm.Args) (int, error) {
			return unix.GetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
		}),
	}
}

type option struct{ level, name int }

func (o option) get(fd int) (int, error) { return unix.GetsockoptInt(fd, o.level, o.name) }
func (o option) set(fd, value int) error { return unix.SetsockoptInt(fd, o.level, o.name, value) }

func getOption(fd int, a vm.Args) (int, error) {
	o, convert := option{int(a.Int(2)), int(a.Int(3))}, a.Bool(1)
	if o == (option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		linger, err := unix.GetsockoptLinger(fd, o.level, o.name)
		if err != nil || linger.Onoff == 0 {
			return -1, err
		}
		return int(linger.Linger), nil
	}
	value, err := o.get(fd)
	if convert && o.level == unix.SOL_SOCKET && (o.name == unix.SO_SNDBUF || o.name == unix.SO_RCVBUF) {
		value /= 2 // the kernel doubles what it is given, for its own records
	}
	return value, err
}

func setOption(fd int, a vm.Args) (int, error) {
	const smallestBuffer, reservedServiceBit = 1024, 1
	o, value, convert := option{int(a.Int(2)), int(a.Int(3))}, int(a.Int(4)), a.Bool(1)
	switch {
	case o == option{unix.SOL_SOCKET, unix.SO_LINGER}:
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: int32(value)}
		}
		return 0, unix.SetsockoptLinger(fd, o.level, o.name, &linger)
	case convert && o == option{unix.SOL_SOCKET, unix.SO_RCVBUF}:
		value = max(value, smallestBuffer)
	case convert && o == option{unix.IPPROTO_IP, unix.IP_TOS}:
		value = int(byte(value)) &^ reservedServiceBit
	}
	return 0, o.set(fd, value)
}

// groupRequest makes the option and its value from a method's arguments: whether to begin
// or to end, the socket, the group, the interface, and the source if there is one.
type groupRequest func(t *vm.Thread, a vm.Args) (option, []byte)

func membership(request groupRequest) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		o, value := request(t, a)
		err := unix.SetsockoptString(posix.Descriptor(t, a.Ref(1)), o.level, o.name, string(value))
		if a.Bool(0) && (err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP) {
			return vm.Int(posix.Unavailable), nil
		}
		return 0, failure(err)
	}
}

func beginOrEnd(a vm.Args, level, begin, end int) option {
	if a.Bool(0) {
		return option{level, begin}
	}
	return option{level, end}
}

// ipv4Group takes the options that apply when there is a source.
func ipv4Group(begin, end int) groupRequest {
	return func(_ *vm.Thread, a vm.Args) (option, []byte) {
		group, link, source := inet.IPv4Bytes(a.Int(2)), inet.IPv4Bytes(a.Int(3)), inet.IPv4Bytes(a.Int(4))
		if a.Int(4) == 0 {
			return beginOrEnd(a, unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP), slices.Concat(group[:], link[:])
		}
		return beginOrEnd(a, unix.IPPROTO_IP, begin, end), slices.Concat(group[:], link[:], source[:])
	}
}

// ipv6Group takes the options that apply when there is a source.
func ipv6Group(begin, end int) groupRequest {
	return func(t *vm.Thread, a vm.Args) (option, []byte) {
		ip := func(i int) (ip [16]byte) {
			copy(ip[:], posix.BytesOf(t, a.Ref(i)))
			return ip
		}
		group, link := ip(2), binary.NativeEndian.AppendUint32(nil, uint32(a.Int(3)))
		if a.Ref(4) == 0 {
			return beginOrEnd(a, unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP), slices.Concat(group[:], link)
		}
		// A group_source_req: the interface, padding, and two sockaddr_storage.
		const groupAt, sourceAt, size = 8, 8 + 128, 8 + 2*128
		request := append(link, make([]byte, size-len(link))...)
		*(*unix.RawSockaddrAny)(unsafe.Pointer(&request[groupAt])) = ipv6Address(group, 0, 0).raw
		*(*unix.RawSockaddrAny)(unsafe.Pointer(&request[sourceAt])) = ipv6Address(ip(4), 0, 0).raw
		return beginOrEnd(a, unix.IPPROTO_IPV6, begin, end), request
	}
}

// extendedOptions returns the methods of jdk.net, which take plain descriptor numbers.
func extendedOptions() vm.Natives {
	yes := glue.Constant(vm.Bool(true))
	table := vm.Natives{
		"keepAliveOptionsSupported0": yes,
		"quickAckSupported0":         yes,
		"incomingNapiIdSupported0":   yes,
		"getSoPeerCred0":             peerCredentials,
		"getIpDontFragment0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			mode, err := pathDiscovery(a.Bool(1)).get(int(a.Int(0)))
			return vm.Bool(mode == unix.IP_PMTUDISC_DO), optionFailure(err)
		},
		"setIpDontFragment0": setDontFragment,
	}
	for _, o := range []struct {
		method string
		option
	}{
		{"TcpKeepAliveProbes0", option{unix.IPPROTO_TCP, unix.TCP_KEEPCNT}},
		{"TcpKeepAliveTime0", option{unix.IPPROTO_TCP, unix.TCP_KEEPIDLE}},
		{"TcpKeepAliveIntvl0", option{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL}},
		{"QuickAck0", option{unix.IPPROTO_TCP, unix.TCP_QUICKACK}},
		{"IncomingNapiId0", option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}},
	} {
		table["get"+o.method] = func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			value, err := o.get(int(a.Int(0)))
			return vm.Int(value), optionFailure(err)
		}
		table["set"+o.method] = func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, optionFailure(o.set(int(a.Int(0)), int(a.Int(1))))
		}
	}
	delete(table, "setIncomingNapiId0") // that option can only be read
	return table
}

func optionFailure(err error) error {
	if err == unix.ENOPROTOOPT {
		return vm.Errorf(glue.UnsupportedOperation, "unsupported socket option")
	}
	return posix.Failure(posix.SocketException, err)
}

func pathDiscovery(ipv6 bool) option {
	if ipv6 {
		return option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}
	}
	return option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}
}

// setDontFragment sets an IPv6 socket's option for IPv4 too, since it serves both.
func setDontFragment(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, mode := int(a.Int(0)), unix.IP_PMTUDISC_DONT
	if a.Bool(1) {
		mode = unix.IP_PMTUDISC_DO
	}
	return 0, optionFailure(cmp.Or(pathDiscovery(a.Bool(2)).set(fd, mode), pathDiscovery(false).set(fd, mode)))
}

// peerCredentials returns the user in the upper half, and the group in the lower.
func peerCredentials(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	peer, err := unix.GetsockoptUcred(int(a.Int(0)), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && peer.Uid == math.MaxUint32 {
		err = unix.ENOTCONN
	}
	return vm.Int(peer.Uid)<<32 | vm.Int(peer.Gid), optionFailure(err)
}
