package host

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// wakeSignal breaks a system call. Go's runtime handles it by doing nothing.
const wakeSignal = unix.Signal(62)

// waiters knows which system thread each waiter's call is blocked on.
type waiters struct {
	threads  sync.Map // waiter to *atomic.Int32, which is zero between calls
	prepared sync.Once
}

// Wakeable runs call, whose system calls fail with EINTR if Wake names this waiter meanwhile.
func (h *Host) Wakeable(waiter uint32, call func()) {
	entry, ok := h.waiters.threads.Load(waiter)
	if !ok {
		entry, _ = h.waiters.threads.LoadOrStore(waiter, new(atomic.Int32))
	}
	thread := entry.(*atomic.Int32)
	runtime.LockOSThread()
	thread.Store(int32(unix.Gettid()))
	call()
	thread.Store(0)
	runtime.UnlockOSThread()
}

// Wake breaks the system call that a waiter is blocked in, if any. It misses a call that
// is just starting, so the caller repeats it or first makes the descriptor unable to block.
func (h *Host) Wake(waiter uint32) {
	entry, ok := h.waiters.threads.Load(waiter)
	if !ok {
		return
	}
	if thread := entry.(*atomic.Int32).Load(); thread != 0 {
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
