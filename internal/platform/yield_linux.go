package platform

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// Yield lets another goroutine run, or another thread if Go has more processors than the machine.
func Yield() {
	if runtime.Gosched(); runtime.GOMAXPROCS(0) > runtime.NumCPU() {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it always succeeds
	}
}
