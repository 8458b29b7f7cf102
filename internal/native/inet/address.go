package inet

import (
	"encoding/binary"
	"net/netip"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Address is an IP address. Scope is the index of an IPv6 address's interface, or zero.
type Address struct {
	IP    netip.Addr
	Scope uint32
}

// AddressOf reads an InetAddress, which must not be null.
func AddressOf(t *vm.Thread, address heap.Ref) Address {
	const ipv4 = 1
	holder := t.VM.GetRef(address, "holder")
	if *vm.FieldOf[int32](t.VM, holder, "family") == ipv4 {
		return Address{IP: netip.AddrFrom4(IPv4Bytes(*vm.FieldOf[int32](t.VM, holder, "address")))}
	}
	holder = t.VM.GetRef(address, "holder6")
	return Address{ipOf(t, t.VM.GetRef(holder, "ipaddress")), *vm.FieldOf[uint32](t.VM, holder, "scope_id")}
}

// IPv4Bytes spells out an address that the library holds in an int.
func IPv4Bytes(address int32) (b [4]byte) {
	binary.BigEndian.PutUint32(b[:], uint32(address))
	return b
}

// ipOf reads a byte array. The result is not valid if that is null.
func ipOf(t *vm.Thread, array heap.Ref) netip.Addr {
	ip, _ := netip.AddrFromSlice([]byte(posix.BytesOf(t, array)))
	return ip
}

// New makes an InetAddress with no host name. An IPv4 address in IPv6 form gives an Inet4Address.
func (a Address) New(t *vm.Thread) (heap.Ref, error) {
	name := t.Hold(0)
	defer name.Release()
	return a.newNamed(t, name)
}

func (a Address) newNamed(t *vm.Thread, name vm.Handle) (heap.Ref, error) {
	ip := a.IP.Unmap()
	raw, err := vm.NewArrayOf(t, classfile.Byte, ip.AsSlice())
	switch {
	case err != nil:
		return 0, err
	case ip.Is4():
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;[B)V", name.Value(), vm.Object(raw))
	case a.Scope == 0:
		return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[B)V", name.Value(), vm.Object(raw))
	}
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", name.Value(), vm.Object(raw), vm.Int(a.Scope))
}
