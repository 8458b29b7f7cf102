package inet

import (
	"encoding/binary"
	"math"
	"net"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// link is a network interface with its addresses.
type link struct {
	net.Interface
	addresses []netip.Prefix
}

func networkInterface() vm.Natives {
	hasFlags := func(flags net.Flags) vm.NativeFunc {
		return ofInterface(0, func(_ *vm.Thread, i *net.Interface) (vm.Value, error) { return vm.Bool(i.Flags&flags == flags), nil })
	}
	return vm.Natives{
		"init": glue.Nothing,
		"getAll": func(t *vm.Thread, _ vm.Args) (vm.Value, error) {
			all, err := links(t)
			if len(all) == 0 {
				return 0, err
			}
			return vm.Returning(newInterfaces(t, all))
		},
		"getByName0":        finding(func(_ *vm.Thread, a vm.Args, l link) bool { return l.Name == a.String(0) }),
		"getByIndex0":       finding(func(_ *vm.Thread, a vm.Args, l link) bool { return l.Index == int(a.Int(0)) }),
		"getByInetAddress0": finding(hasAddress),
		"boundInetAddress0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			all, err := links(t)
			return vm.Bool(slices.ContainsFunc(all, func(l link) bool { return hasAddress(t, a, l) })), err
		},
		"isUp0":              hasFlags(net.FlagUp | net.FlagRunning),
		"isLoopback0":        hasFlags(net.FlagLoopback),
		"isP2P0":             hasFlags(net.FlagPointToPoint),
		"supportsMulticast0": hasFlags(net.FlagMulticast),
		"getMTU0":            ofInterface(0, func(_ *vm.Thread, i *net.Interface) (vm.Value, error) { return vm.Int(i.MTU), nil }),
		"getMacAddr0": ofInterface(1, func(t *vm.Thread, i *net.Interface) (vm.Value, error) {
			if len(i.HardwareAddr) == 0 {
				return 0, nil
			}
			return vm.Returning(posix.NewBytes(t, string(i.HardwareAddr)))
		}),
	}
}

// ofInterface makes a native method whose argument i names an interface.
func ofInterface(i int, property func(*vm.Thread, *net.Interface) (vm.Value, error)) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		name := a.String(i)
		found, err := posix.Call(t, func() (*net.Interface, error) { return net.InterfaceByName(name) })
		if err != nil {
			return 0, posix.Failure(posix.SocketException, unix.ENODEV)
		}
		return property(t, found)
	}
}

func finding(matches func(*vm.Thread, vm.Args, link) bool) vm.NativeFunc {
	return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		all, err := links(t)
		for _, l := range all {
			if matches(t, a, l) {
				return vm.Returning(newInterface(t, l))
			}
		}
		return 0, err
	}
}

func hasAddress(t *vm.Thread, a vm.Args, l link) bool {
	wanted := AddressOf(t, a.Ref(0)).IP
	return slices.ContainsFunc(l.addresses, func(p netip.Prefix) bool { return p.Addr() == wanted })
}

// links returns the interfaces that have addresses. As on HotSpot, both are in the reverse
// of the system's order, which puts the loopback interface last.
func links(t *vm.Thread) ([]link, error) {
	ipv6, err := ipv6Available(t)
	if err != nil {
		return nil, err
	}
	all, err := posix.Call(t, func() (all []link, err error) {
		interfaces, err := net.Interfaces()
		for _, i := range slices.Backward(interfaces) {
			addresses, err := i.Addrs()
			if err != nil {
				return nil, err
			}
			l := link{Interface: i}
			for _, address := range slices.Backward(addresses) {
				if p, err := netip.ParsePrefix(address.String()); err == nil && (ipv6 || p.Addr().Is4()) {
					l.addresses = append(l.addresses, p)
				}
			}
			if len(l.addresses) > 0 {
				all = append(all, l)
			}
		}
		return all, err
	})
	return all, posix.Failure(posix.SocketException, err)
}

func newInterfaces(t *vm.Thread, all []link) (heap.Ref, error) {
	return glue.NewArray(t, "java/net/NetworkInterface", all, func(l link) (heap.Ref, error) { return newInterface(t, l) })
}

func newInterface(t *vm.Thread, l link) (heap.Ref, error) {
	made, err := t.Holding(t.Construct("java/net/NetworkInterface", "()V"))
	defer made.Release()
	if err != nil {
		return 0, err
	}
	*vm.FieldOf[int32](t.VM, made.Ref(), "index") = int32(l.Index)
	if err := posix.SetField(t, made, "name")(t.NewString(l.Name)); err != nil {
		return 0, err
	}
	t.VM.SetRef(made.Ref(), "displayName", t.VM.GetRef(made.Ref(), "name"))
	newAddress := func(p netip.Prefix) (heap.Ref, error) { return l.newAddress(t, made, p.Addr()) }
	if err := posix.SetField(t, made, "addrs")(glue.NewArray(t, "java/net/InetAddress", l.addresses, newAddress)); err != nil {
		return 0, err
	}
	newBinding := func(p netip.Prefix) (heap.Ref, error) { return l.newBinding(t, made, p) }
	if err := posix.SetField(t, made, "bindings")(glue.NewArray(t, "java/net/InterfaceAddress", l.addresses, newBinding)); err != nil {
		return 0, err
	}
	err = posix.SetField(t, made, "childs")(newInterfaces(t, nil))
	return made.Ref(), err
}

// newAddress makes an InetAddress, which, for IPv6, is scoped to the NetworkInterface owner.
func (l link) newAddress(t *vm.Thread, owner vm.Handle, ip netip.Addr) (heap.Ref, error) {
	address, err := Address{ip, uint32(l.Index)}.New(t)
	if err == nil && !ip.Unmap().Is4() {
		holder := t.VM.GetRef(address, "holder6")
		t.VM.SetRef(holder, "scope_ifname", owner.Ref())
		*vm.FieldOf[bool](t.VM, holder, "scope_ifname_set") = true
	}
	return address, err
}

func (l link) newBinding(t *vm.Thread, owner vm.Handle, p netip.Prefix) (heap.Ref, error) {
	binding, err := t.Holding(t.Construct("java/net/InterfaceAddress", "()V"))
	defer binding.Release()
	if err != nil {
		return 0, err
	}
	*vm.FieldOf[int16](t.VM, binding.Ref(), "maskLength") = int16(p.Bits())
	err = posix.SetField(t, binding, "address")(l.newAddress(t, owner, p.Addr()))
	if err == nil && p.Addr().Is4() && l.Flags&net.FlagBroadcast != 0 {
		last := binary.BigEndian.Uint32(p.Addr().AsSlice()) | math.MaxUint32>>p.Bits()
		err = posix.SetField(t, binding, "broadcast")(Address{IP: netip.AddrFrom4(IPv4Bytes(int32(last)))}.New(t))
	}
	return binding.Ref(), err
}
