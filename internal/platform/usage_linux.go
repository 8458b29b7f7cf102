package platform

import (
	"time"

	"golang.org/x/sys/unix"
)

// ProcessorTime returns how long all threads of this process have run.
func ProcessorTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // which only wrong arguments could fail
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
