// Package inet implements the native methods of java.net: addresses, the look-up of names
// and network interfaces. Names go to Go's resolver, which reads /etc/hosts and
// /etc/resolv.conf, and loads none of the C library's modules.
package inet

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/glue"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Natives returns the native methods of a class, or nil if it is not this package's.
func Natives(_ *host.Host, class string) vm.Natives {
	switch class {
	case "java/net/InetAddress":
		return vm.Natives{
			"init":            glue.Nothing,
			"isIPv4Available": func(*vm.Thread, vm.Args) (vm.Value, error) { return vm.Bool(supports(unix.AF_INET)), nil },
			"isIPv6Supported": IsIPv6Available,
		}
	case "java/net/Inet4Address", "java/net/Inet6Address":
		return vm.Natives{"init": glue.Nothing}
	case "java/net/Inet4AddressImpl":
		return resolver(lookUpIPv4, isReachable4)
	case "java/net/Inet6AddressImpl":
		return resolver(lookUpByPolicy, isReachable6)
	case "java/net/NetworkInterface":
		return networkInterface()
	case "sun/net/PortConfig":
		return vm.Natives{"getLower0": ephemeralPort(0), "getUpper0": ephemeralPort(1)}
	case "sun/net/spi/DefaultProxySelector": // only a desktop's C libraries know the system's proxies
		return vm.Natives{"init": glue.Constant(vm.Bool(false))}
	case "sun/net/dns/ResolverConfigurationImpl":
		return vm.Natives{"fallbackDomain0": fallbackDomain}
	}
	return nil
}

func supports(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

// IsIPv6Available is the native method that says whether sockets use IPv6.
func IsIPv6Available(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	available, err := ipv6Available(t)
	return vm.Bool(available), err
}

func fallbackDomain(t *vm.Thread, _ vm.Args) (vm.Value, error) {
	if _, domain, ok := strings.Cut(hostName(), "."); ok {
		return vm.Returning(t.NewString(domain))
	}
	return 0, nil
}
