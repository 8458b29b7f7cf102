package sockets

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// largestDatagram bounds what one call sends or receives.
const largestDatagram = 65536

// portUnreachable is how a connected socket learns that an earlier datagram found no listener.
func portUnreachable() error { return &vm.Exception{Class: "java/net/PortUnreachableException"} }

func (n natives) datagramDispatcher() vm.Natives {
	table := posix.Transfers(n.host, func(n int, err error, reading bool) (vm.Value, error) {
		if err == unix.ECONNREFUSED {
			return 0, portUnreachable()
		}
		return posix.Transferred(n, err, reading)
	})
	table["dup0"] = func(t *vm.Thread, a vm.Args) (vm.Value, error) {
		return 0, posix.IOFailure(n.host.Replace(posix.Descriptor(t, a.Ref(1)), posix.Descriptor(t, a.Ref(0))))
	}
	return table
}

func disconnect(t *vm.Thread, a vm.Args) (vm.Value, error) {
	nowhere := addressWith(unix.RawSockaddrInet6{Family: unix.AF_UNSPEC})
	return 0, failure(nowhere.connect(posix.Descriptor(t, a.Ref(0))))
}

func (n natives) receive(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, data, size := posix.Descriptor(t, a.Ref(0)), uintptr(a.Long(1)), uintptr(min(a.Int(2), largestDatagram))
	sender, connected := uintptr(a.Long(3)), a.Bool(4)
	for {
		count, err := posix.Awaiting(n.host, t, fd, host.Reading, func() (int, error) {
			room := uint32(unix.SizeofSockaddrInet6)
			return posix.Result(unix.Syscall6(unix.SYS_RECVFROM, uintptr(fd), data, size, 0, sender, uintptr(unsafe.Pointer(&room))))
		})
		if err != unix.ECONNREFUSED {
			return status(count, err)
		}
		if connected {
			return 0, portUnreachable()
		}
	}
}

func (n natives) send(t *vm.Thread, a vm.Args) (vm.Value, error) {
	fd, data, size := posix.Descriptor(t, a.Ref(0)), uintptr(a.Long(1)), uintptr(min(a.Int(2), largestDatagram))
	target, targetSize := uintptr(a.Long(3)), uintptr(a.Int(4))
	count, err := posix.Awaiting(n.host, t, fd, host.Writing, func() (int, error) {
		return posix.Result(unix.Syscall6(unix.SYS_SENDTO, uintptr(fd), data, size, 0, target, targetSize))
	})
	if err == unix.ECONNREFUSED {
		return 0, portUnreachable()
	}
	return status(count, err)
}
