package host

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// wakeSignal breaks a system call. Go's runtime handles it by doing nothing.
const wakeSignal = unix.Signal(62)

// waiters knows where each waiter is blocked.
type waiters struct {
	byName   sync.Map // to *waiter
	prepared sync.Once
}

// waiter says where a thread is blocked. Its first two fields are zero between calls.
type waiter struct {
	thread  atomic.Int32 // of the system, while it is wakeable
	awaited atomic.Pointer[Pollable]
	resumed time.Time // when its last Await ended
}

func (all *waiters) named(name uint32) *waiter {
	found, ok := all.byName.Load(name)
	if !ok {
		found, _ = all.byName.LoadOrStore(name, new(waiter))
	}
	return found.(*waiter)
}

// BeginWakeable makes the goroutine's system calls fail with EINTR if Wake names this waiter, until EndWakeable.
func (h *Host) BeginWakeable(waiter uint32) {
	runtime.LockOSThread()
	h.waiters.named(waiter).thread.Store(int32(unix.Gettid()))
}

// EndWakeable undoes BeginWakeable.
func (h *Host) EndWakeable(waiter uint32) {
	h.waiters.named(waiter).thread.Store(0)
	runtime.UnlockOSThread()
}

// Wake breaks the wakeable call or the Await that a waiter is blocked in, if any. It misses one that
// is just starting, so the caller repeats it or first makes the descriptor unable to block.
func (h *Host) Wake(waiter uint32) {
	target := h.waiters.named(waiter)
	if p := target.awaited.Swap(nil); p != nil {
		p.rouse()
	}
	if thread := target.thread.Load(); thread != 0 {
		h.waiters.prepared.Do(stopRestarting)
		_ = unix.Tgkill(unix.Getpid(), int(thread), wakeSignal) // a thread that has ended needs no waking
	}
}

// stopRestarting keeps the runtime's handler of wakeSignal, less the flag that resumes system calls.
func stopRestarting() {
	const restart = 0x10000000
	var action struct{ handler, flags, restorer, mask uint64 }
	sigaction := func(set, get unsafe.Pointer) unix.Errno {
		_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), uintptr(set), uintptr(get), unsafe.Sizeof(action.mask), 0, 0)
		return errno
	}
	if sigaction(nil, unsafe.Pointer(&action)) == 0 {
		action.flags &^= restart
		_ = sigaction(unsafe.Pointer(&action), nil) // it was just read, so it is valid
	}
}
