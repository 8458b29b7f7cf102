package sockets

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// inheritedChannel serves System.inheritedChannel: a socket that the process was given as its input.
func (n natives) inheritedChannel() vm.Natives {
	opened := func(fd int, err error) (vm.Value, error) { return vm.Int(fd), posix.IOFailure(err) }
	// ofPeer returns zero or null if there is no peer.
	ofPeer := func(describe func(*vm.Thread, address) (vm.Value, error)) vm.NativeFunc {
		return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			if peer, err := peerAddress(int(a.Int(0))); err == nil {
				return describe(t, peer)
			}
			return 0, nil
		}
	}
	return vm.Natives{
		"initIDs": glue.Nothing,
		"dup":     func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return opened(posix.Dup(n.host, int(a.Int(0)))) },
		"dup2": func(_ *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, posix.IOFailure(unix.Dup2(int(a.Int(0)), int(a.Int(1))))
		},
		"open0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			// The library numbers the access modes as the system does.
			return opened(posix.Open(n.host, t, unix.AT_FDCWD, a.String(0), int(a.Int(1)), 0))
		},
		"close0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return 0, posix.IOFailure(posix.Close(n.host, t, int(a.Int(0))))
		},
		"soType0":          socketType,
		"addressFamily":    socketFamily,
		"isConnected":      ofPeer(func(*vm.Thread, address) (vm.Value, error) { return vm.Bool(true), nil }),
		"inetPeerAddress0": ofPeer(inetAddressOf),
		"unixPeerAddress0": ofPeer(pathOf),
		"peerPort0":        ofPeer(portOf),
	}
}

// numbered returns the library's number for value: its place in known, from 1, or else -1.
func numbered(value int, known ...int) vm.Value {
	if i := slices.Index(known, value); i >= 0 {
		return vm.Int(i + 1)
	}
	return vm.Int(-1)
}

func socketType(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	kind, _ := option{unix.SOL_SOCKET, unix.SO_TYPE}.get(int(a.Int(0))) // zero for what is no socket
	return numbered(kind, unix.SOCK_STREAM, unix.SOCK_DGRAM), nil
}

func socketFamily(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	local, _ := localAddress(int(a.Int(0))) // of no family for what is no socket
	return numbered(int(local.family()), unix.AF_INET, unix.AF_INET6, unix.AF_UNIX), nil
}
