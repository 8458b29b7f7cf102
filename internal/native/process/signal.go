package process

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

func signalNatives(h *host.Host) vm.Natives {
	return vm.Natives{
		"findSignal0": func(_ *vm.Thread, a vm.Args) (vm.Value, error) { return vm.Int(signalNumber(a.String(0))), nil },
		"handle0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			return vm.Long(handleSignal(h, t.VM, unix.Signal(a.Int(0)), host.Disposition(a.Long(1)))), nil
		},
		"raise0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			number := unix.Signal(a.Int(0))
			return 0, posix.Do(t, func() error { return h.Raise(number, dispatcher(t.VM, number)) })
		},
	}
}

// signalNumber returns the signal whose name is SIG and then name, or -1. It does without
// unix.SignalNum, whose first call builds a table, because every boot comes here.
func signalNumber(name string) int {
	const lastNamed = 31
	for number := 1; number <= lastNamed; number++ {
		if strings.TrimPrefix(unix.SignalName(unix.Signal(number)), "SIG") == name {
			return number
		}
	}
	return -1
}

// handleSignal returns what the signal did before, or -1 if it is not the program's to handle.
func handleSignal(h *host.Host, machine *vm.VM, number unix.Signal, wanted host.Disposition) host.Disposition {
	switch number {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGQUIT, unix.SIGFPE, unix.SIGILL, unix.SIGSEGV, unix.SIGBUS, unix.SIGURG, unix.SIGPROF:
		return -1
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if h.Signal(number) == host.SignalIgnored { // as under nohup, which must keep working
			return host.SignalIgnored
		}
	}
	return h.SetSignal(number, wanted, dispatcher(machine, number))
}

// dispatcher returns a function that starts the program's handler of a signal. It makes a
// thread each time, so that none waits in the many programs that never get one. As on
// HotSpot, a signal is lost if there is no room to dispatch it.
func dispatcher(machine *vm.VM, number unix.Signal) func() {
	return func() {
		t, err := machine.NewThread(0)
		if err != nil {
			return
		}
		defer t.Detach()
		t.BecomeRunning()
		group := t.Hold(systemGroup(machine))
		if name, err := t.Holding(t.NewString("Signal Dispatcher")); err == nil && t.Attach(group, name) == nil {
			_, err = t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", vm.Int(number))
			t.Finish(err)
		}
	}
}

// systemGroup returns the root of the thread groups.
func systemGroup(machine *vm.VM) (root heap.Ref) {
	for _, t := range machine.Threads() {
		if holder := machine.GetRef(t.Object, "holder"); holder != 0 {
			for group := machine.GetRef(holder, "group"); group != 0; group = machine.GetRef(group, "parent") {
				root = group
			}
			break
		}
	}
	return root
}
