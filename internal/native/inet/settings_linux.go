package inet

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/vm"
)

func ipv6Available(t *vm.Thread) (bool, error) {
	property, err := t.NewString("java.net.preferIPv4Stack")
	if err != nil {
		return false, err
	}
	refused, err := t.CallStatic("java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z", vm.Object(property))
	if err != nil || refused.Bool() {
		return false, err
	}
	addresses, _ := os.ReadFile("/proc/net/if_inet6") // absent without IPv6
	return len(addresses) > 0 && supports(unix.AF_INET6), nil
}

// ephemeralPort returns one end of the range of ports that the system hands out, or -1.
func ephemeralPort(end int) vm.NativeFunc {
	return func(*vm.Thread, vm.Args) (vm.Value, error) {
		ports := [2]int{-1, -1}
		if text, err := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range"); err == nil {
			_, _ = fmt.Sscan(string(text), &ports[0], &ports[1]) // what is not read stays unknown
		}
		return vm.Int(ports[end]), nil
	}
}
