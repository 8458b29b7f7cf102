package inet

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

const unknownHostException = "java/net/UnknownHostException"

// The characteristics of java.net.spi.InetAddressResolver.LookupPolicy.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

func resolver(lookUp, isReachable vm.NativeFunc) vm.Natives {
	return vm.Natives{
		"getLocalHostName":  func(t *vm.Thread, _ vm.Args) (vm.Value, error) { return vm.Returning(t.NewString(hostName())) },
		"lookupAllHostAddr": lookUp,
		"getHostByAddr":     lookUpAddress,
		"isReachable0":      isReachable,
	}
}

func hostName() string {
	if name, err := os.Hostname(); err == nil {
		return name
	}
	return "localhost"
}

func lookUpIPv4(t *vm.Thread, a vm.Args) (vm.Value, error) { return lookUp(t, a.Ref(1), wantIPv4) }

func lookUpByPolicy(t *vm.Thread, a vm.Args) (vm.Value, error) { return lookUp(t, a.Ref(1), a.Int(2)) }

func lookUp(t *vm.Thread, hostname heap.Ref, policy int32) (vm.Value, error) {
	if hostname == 0 {
		return 0, vm.Errorf(vm.NullPointerException, "host argument is null")
	}
	held, name := t.Hold(hostname), t.VM.GoString(hostname)
	found, err := posix.Call(t, func() ([]netip.Addr, error) { return resolve(net.DefaultResolver, name, policy) })
	if err != nil {
		return 0, err
	}
	return vm.Returning(glue.NewArray(t, "java/net/InetAddress", found, func(ip netip.Addr) (heap.Ref, error) {
		return Address{IP: ip}.newNamed(t, held)
	}))
}

// resolve words its errors as getaddrinfo does. It may block.
func resolve(resolver *net.Resolver, name string, policy int32) ([]netip.Addr, error) {
	network := "ip"
	switch policy & (wantIPv4 | wantIPv6) {
	case wantIPv4:
		network = "ip4"
	case wantIPv6:
		network = "ip6"
	}
	found, err := resolver.LookupNetIP(context.Background(), network, name)
	if dns, ok := errors.AsType[*net.DNSError](err); ok && !dns.IsNotFound {
		return nil, vm.Errorf(unknownHostException, "%s: Temporary failure in name resolution", name)
	} else if err != nil {
		return nil, vm.Errorf(unknownHostException, "%s: Name or service not known", name)
	}
	return ordered(found, policy), nil
}

// ordered drops repeats, and puts first the family that the policy prefers.
func ordered(found []netip.Addr, policy int32) []netip.Addr {
	var first, rest []netip.Addr
	for i, ip := range found {
		switch is4 := ip.Unmap().Is4(); {
		case slices.Contains(found[:i], ip):
		case is4 && policy&ipv4First != 0, !is4 && policy&ipv6First != 0:
			first = append(first, ip)
		default:
			rest = append(rest, ip)
		}
	}
	return append(first, rest...)
}

func lookUpAddress(t *vm.Thread, a vm.Args) (vm.Value, error) {
	ip := ipOf(t, a.Ref(1))
	names, _ := posix.Call(t, func() ([]string, error) { return net.LookupAddr(ip.String()) })
	if len(names) == 0 {
		return 0, &vm.Exception{Class: unknownHostException}
	}
	return vm.Returning(t.NewString(strings.TrimSuffix(names[0], ".")))
}

func isReachable4(t *vm.Thread, a vm.Args) (vm.Value, error) {
	return probe(t, Address{IP: ipOf(t, a.Ref(1))}, Address{IP: ipOf(t, a.Ref(3))}, a.Int(2), a.Int(4))
}

func isReachable6(t *vm.Thread, a vm.Args) (vm.Value, error) {
	target := Address{ipOf(t, a.Ref(1)), uint32(max(a.Int(2), 0))}
	return probe(t, target, Address{ipOf(t, a.Ref(4)), uint32(max(a.Int(6), 0))}, a.Int(3), a.Int(5))
}

// probe connects to the echo port, which needs no privilege. A refusal is an answer too.
func probe(t *vm.Thread, target, source Address, milliseconds, hops int32) (vm.Value, error) {
	const echoPort = 7
	dialer := net.Dialer{Timeout: time.Duration(max(milliseconds, 1)) * time.Millisecond}
	if source.IP.IsValid() {
		dialer.LocalAddr = source.tcp(0)
	}
	if level, option := unix.IPPROTO_IP, unix.IP_TTL; hops > 0 {
		if target.IP.Is6() {
			level, option = unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS
		}
		dialer.Control = func(_, _ string, socket syscall.RawConn) error {
			// A limit that the system refuses leaves its default.
			return socket.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), level, option, int(hops)) })
		}
	}
	err := posix.Do(t, func() error {
		connection, err := dialer.Dial("tcp", target.tcp(echoPort).String())
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return vm.Bool(err == nil || errors.Is(err, unix.ECONNREFUSED)), nil
}

func (a Address) tcp(port int) *net.TCPAddr {
	address := &net.TCPAddr{IP: a.IP.AsSlice(), Port: port}
	if a.Scope != 0 {
		address.Zone = strconv.Itoa(int(a.Scope))
	}
	return address
}
