package posix

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Attempt makes a system call once. If immediate is set, the descriptor is one on which the system does not block.
type Attempt func(immediate bool) (int, error)

// Awaiting makes a system call that may have to wait for the other end of fd, if Java has left that blocking. The error
// is EINTR if the library breaks the wait.
func Awaiting(h *host.Host, t *vm.Thread, fd int, d host.Direction, attempt Attempt) (int, error) {
	if p := h.Use(fd); p != nil {
		return polling(h, t, p, d, attempt)
	}
	if h.IsRegular(fd) {
		return Call(t, func() (int, error) { return attempt(false) })
	}
	return Interruptible(h, t, func() (int, error) { return attempt(false) })
}

// Persisting is Awaiting for java.io, whose calls nothing breaks.
func Persisting(h *host.Host, t *vm.Thread, fd int, d host.Direction, attempt Attempt) (int, error) {
	for p := h.Use(fd); p != nil; p = h.Use(fd) {
		if n, err := polling(h, t, p, d, attempt); err != unix.EINTR {
			return n, err
		}
	}
	return Call(t, func() (int, error) { return attempt(false) })
}

// polling releases p.
func polling(h *host.Host, t *vm.Thread, p *host.Pollable, d host.Direction, attempt Attempt) (n int, err error) {
	waiter := Waiter(t)
	t.Blocking(func() {
		defer p.Release()
		for n, err = attempt(true); err == unix.EAGAIN && p.Blocking(); n, err = attempt(true) {
			if err = h.Await(waiter, p, d, host.Forever); err != nil {
				return
			}
		}
	})
	return n, err
}

// Await waits until fd is probably ready, or has failed. A negative timeout is none. The error is EAGAIN if it passes, and EINTR
// if the library breaks the wait.
func Await(h *host.Host, t *vm.Thread, fd int, d host.Direction, timeout time.Duration) (err error) {
	if p := h.Use(fd); p != nil {
		waiter := Waiter(t)
		t.Blocking(func() {
			defer p.Release()
			err = h.Await(waiter, p, d, timeout)
		})
		return err
	}
	watched := []unix.PollFd{{Fd: int32(fd), Events: int16(d)}}
	ready, err := Interruptible(h, t, func() (int, error) { return unix.Poll(watched, int(timeout.Milliseconds())) })
	if ready == 0 && err == nil {
		return unix.EAGAIN
	}
	return err
}

// Sending is Awaiting for output, which blocks until all size bytes have gone. attempt is told how many have.
func Sending(h *host.Host, t *vm.Thread, fd, size int, attempt func(sent int, immediate bool) (int, error)) (sent int, err error) {
	_, err = Awaiting(h, t, fd, host.Writing, func(immediate bool) (int, error) {
		n, err := attempt(sent, immediate)
		if sent += max(n, 0); n > 0 && sent < size {
			return n, unix.EAGAIN
		}
		return n, err
	})
	if sent > 0 {
		return sent, nil
	}
	return 0, err
}

// Transfers returns the methods read0, readv0, write0 and writev0 of a dispatcher, which result finishes.
func Transfers(h *host.Host, result func(n int, err error, reading bool) (vm.Value, error)) vm.Natives {
	reader := func(call uintptr) vm.NativeFunc {
		return func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			fd, address, count := Descriptor(t, a.Ref(0)), a.Long(1), int(a.Int(2))
			n, err := Awaiting(h, t, fd, host.Reading, func(immediate bool) (int, error) { return transfer(call, fd, address, count, immediate) })
			return result(n, err, true)
		}
	}
	return vm.Natives{
		"read0": reader(unix.SYS_READ), "readv0": reader(unix.SYS_READV),
		"write0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			fd, address, size := Descriptor(t, a.Ref(0)), a.Long(1), int(a.Int(2))
			n, err := Sending(h, t, fd, size, func(sent int, immediate bool) (int, error) {
				return transfer(unix.SYS_WRITE, fd, address+int64(sent), size-sent, immediate)
			})
			return result(n, err, false)
		},
		"writev0": func(t *vm.Thread, a vm.Args) (vm.Value, error) {
			fd, left := Descriptor(t, a.Ref(0)), vectors(unsafe.Slice((*vector)(host.Pointer(a.Long(1))), a.Int(2)))
			n, err := Sending(h, t, fd, left.size(), func(_ int, immediate bool) (int, error) {
				n, err := transfer(unix.SYS_WRITEV, fd, int64(uintptr(unsafe.Pointer(unsafe.SliceData(left)))), len(left), immediate)
				left = left.after(n)
				return n, err
			})
			return result(n, err, false)
		},
	}
}

// transfer reads or writes native memory. Go's scheduler is not told of a call that cannot block, since it would hand
// the processor to another thread whenever one took 20 µs.
func transfer(call uintptr, fd int, address int64, count int, immediate bool) (int, error) {
	if immediate {
		return Result(unix.RawSyscall(call, uintptr(fd), uintptr(address), uintptr(count)))
	}
	return Result(unix.Syscall(call, uintptr(fd), uintptr(address), uintptr(count)))
}

// vector is a struct iovec. The library fills in its array of them afresh for each call.
type vector struct{ address, size int }

type vectors []vector

func (all vectors) size() (total int) {
	for _, v := range all {
		total += v.size
	}
	return total
}

// after drops the first n bytes.
func (all vectors) after(n int) vectors {
	for ; n > 0; all = all[1:] {
		if n < all[0].size {
			all[0] = vector{all[0].address + n, all[0].size - n}
			break
		}
		n -= all[0].size
	}
	return all
}
