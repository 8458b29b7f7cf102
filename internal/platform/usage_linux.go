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

// CurrentThreadTime is for a goroutine that is locked to its thread.
func CurrentThreadTime() ThreadTime {
	var total unix.Timespec
	var usage unix.Rusage
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &total) // neither fails on these arguments
	_ = unix.Getrusage(unix.RUSAGE_THREAD, &usage)
	return ThreadTime{time.Duration(total.Nano()), time.Duration(usage.Utime.Nano())}
}
