package repl

import "golang.org/x/sys/unix"

// keepOutputProcessing lets other threads print whole lines while the terminal is in raw mode.
// If it fails, their lines are only shown askew.
func keepOutputProcessing(fd int) {
	if settings, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
		settings.Oflag |= unix.OPOST
		_ = unix.IoctlSetTermios(fd, unix.TCSETS, settings)
	}
}

// echoes reports whether the terminal shows what is typed.
func echoes(fd int) bool {
	settings, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil && settings.Lflag&unix.ECHO != 0
}
