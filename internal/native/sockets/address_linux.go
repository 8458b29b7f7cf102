package sockets

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/inet"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// address is a sockaddr. Package unix's own forms would not do: they take a path that
// starts with "@" for an abstract name.
type address struct {
	raw    unix.RawSockaddrAny
	length uint32
}

func view[T any](a *address) *T { return (*T)(unsafe.Pointer(&a.raw)) }

func addressWith[T any](raw T) (a address) {
	*view[T](&a), a.length = raw, uint32(unsafe.Sizeof(raw))
	return a
}

// networkOrder converts a port to or from big-endian.
func networkOrder(port uint16) uint16 {
	return binary.NativeEndian.Uint16([]byte{byte(port >> 8), byte(port)})
}

// internetAddress reads an InetAddress for a socket of either family.
func internetAddress(t *vm.Thread, object heap.Ref, port int32, ipv6 bool) (address, error) {
	if object == 0 {
		return address{}, vm.NullPointer()
	}
	switch a := inet.AddressOf(t, object); {
	case ipv6 && a.IP == netip.IPv4Unspecified():
		return ipv6Address([16]byte{}, port, 0), nil
	case ipv6:
		return ipv6Address(a.IP.As16(), port, a.Scope), nil
	case a.IP.Is4():
		return addressWith(unix.RawSockaddrInet4{Family: unix.AF_INET, Port: networkOrder(uint16(port)), Addr: a.IP.As4()}), nil
	}
	return address{}, vm.Errorf(posix.SocketException, "Protocol family unavailable")
}

func ipv6Address(ip [16]byte, port int32, scope uint32) address {
	return addressWith(unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: networkOrder(uint16(port)), Addr: ip, Scope_id: scope})
}

// pathAddress reads the byte array that names a Unix-domain socket.
func pathAddress(t *vm.Thread, array heap.Ref) (address, error) {
	a, path := addressWith(unix.RawSockaddrUnix{Family: unix.AF_UNIX}), posix.BytesOf(t, array)
	if len(path)+1 >= len(a.path()) {
		return a, vm.Errorf(posix.SocketException, "Unix domain path too long")
	}
	copy(a.path(), path)
	return a, nil
}

func (a *address) path() []byte {
	path := &view[unix.RawSockaddrUnix](a).Path
	return unsafe.Slice((*byte)(unsafe.Pointer(path)), len(path))
}

func (a address) family() uint16 { return a.raw.Addr.Family }

func (a address) port() int { return int(networkOrder(view[unix.RawSockaddrInet4](&a).Port)) }

func (a address) newInetAddress(t *vm.Thread) (heap.Ref, error) {
	if a.family() == unix.AF_INET {
		return inet.Address{IP: netip.AddrFrom4(view[unix.RawSockaddrInet4](&a).Addr)}.New(t)
	}
	raw := view[unix.RawSockaddrInet6](&a)
	return inet.Address{IP: netip.AddrFrom16(raw.Addr), Scope: raw.Scope_id}.New(t)
}

func (a address) newInetSocketAddress(t *vm.Thread) (heap.Ref, error) {
	ip, err := a.newInetAddress(t)
	if err != nil {
		return 0, err
	}
	return t.Construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", vm.Object(ip), vm.Int(a.port()))
}

func (a address) newPath(t *vm.Thread) (heap.Ref, error) {
	return posix.NewBytes(t, unix.ByteSliceToString(a.path()))
}

func (a address) bind(fd int) error    { return a.give(unix.SYS_BIND, fd) }
func (a address) connect(fd int) error { return a.give(unix.SYS_CONNECT, fd) }

func (a *address) give(call uintptr, fd int) error {
	_, err := posix.Result(unix.Syscall(call, uintptr(fd), uintptr(unsafe.Pointer(&a.raw)), uintptr(a.length)))
	return err
}

func (a *address) take(call uintptr, fd int, flags uintptr) (int, error) {
	a.length = unix.SizeofSockaddrAny
	return posix.Result(unix.Syscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&a.raw)), uintptr(unsafe.Pointer(&a.length)), flags, 0, 0))
}

// accept skips the connections that were given up while they waited.
func (a *address) accept(listener int) (int, error) {
	for {
		if fd, err := a.take(unix.SYS_ACCEPT4, listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC); err != unix.ECONNABORTED {
			return fd, err
		}
	}
}

func localAddress(fd int) (a address, err error) {
	_, err = a.take(unix.SYS_GETSOCKNAME, fd, 0)
	return a, err
}

func peerAddress(fd int) (a address, err error) {
	_, err = a.take(unix.SYS_GETPEERNAME, fd, 0)
	return a, err
}

// addressLayout tells the library how to read and write a sockaddr in native memory.
func addressLayout() vm.Natives {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	constant := func(n uintptr) vm.NativeFunc { return glue.Constant(vm.Long(n)) }
	return vm.Natives{
		"AFINET":             constant(unix.AF_INET),
		"AFINET6":            constant(unix.AF_INET6),
		"sizeofSockAddr4":    constant(unsafe.Sizeof(v4)),
		"sizeofSockAddr6":    constant(unsafe.Sizeof(v6)),
		"sizeofFamily":       constant(unsafe.Sizeof(v4.Family)),
		"offsetFamily":       constant(unsafe.Offsetof(v4.Family)),
		"offsetSin4Port":     constant(unsafe.Offsetof(v4.Port)),
		"offsetSin4Addr":     constant(unsafe.Offsetof(v4.Addr)),
		"offsetSin6Port":     constant(unsafe.Offsetof(v6.Port)),
		"offsetSin6Addr":     constant(unsafe.Offsetof(v6.Addr)),
		"offsetSin6ScopeId":  constant(unsafe.Offsetof(v6.Scope_id)),
		"offsetSin6FlowInfo": constant(unsafe.Offsetof(v6.Flowinfo)),
	}
}
