package javaio

import (
	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/posix"
	"github.com/bromo-vm/bromo/internal/vm"
)

// terminalStatus has bit n set if descriptor n is a terminal.
func terminalStatus(*vm.Thread, vm.Args) (vm.Value, error) {
	status := 0
	for fd := range 3 {
		if _, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
			status |= 1 << fd
		}
	}
	return vm.Int(status), nil
}

// setEcho returns whether the terminal echoed before.
func setEcho(_ *vm.Thread, a vm.Args) (vm.Value, error) {
	settings, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	if err != nil {
		return 0, posix.IOFailure(err)
	}
	echoed := settings.Lflag&unix.ECHO != 0
	if settings.Lflag &^= unix.ECHO; a.Bool(0) {
		settings.Lflag |= unix.ECHO
	}
	return vm.Bool(echoed), posix.IOFailure(unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, settings))
}
