package platform

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// The commands of membarrier(2) that have each processor which runs this process discard what it has fetched.
const syncCores, registerSyncCores = 1 << 5, 1 << 6

// Registering belongs to the process. It fails before Linux 4.16, and where a sandbox forbids it.
var canSyncCores = sync.OnceValue(func() bool { return runtime.GOARCH == "arm64" && membarrier(registerSyncCores) == 0 })

func membarrier(command uintptr) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	return errno
}

// PrepareToSyncProcessors waits the milliseconds that the first SyncProcessors otherwise would.
func PrepareToSyncProcessors() { canSyncCores() }

// SyncProcessors lets every thread jump to code that this one has written, and find the data that it has seen. An Arm
// processor may have fetched the old bytes on a guess, and a jump does not keep later loads after that of its target.
// x86-64 needs nothing.
func SyncProcessors() {
	if canSyncCores() {
		_ = membarrier(syncCores) // it has no error but for want of registering, or of a few bytes in the kernel
	}
}
