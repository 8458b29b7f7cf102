package posix

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Attempts drives a system call that may have to wait for the other end of a descriptor. The thread is safe throughout
// the loop, which nothing but Again may end:
//
//	for a := Attempting(h, t, fd, host.Reading); a.Again(&err); {
//		n, err = unix.Read(fd, into)
//	}
//
// It takes no function, because the processor mispredicts the return from each frame that a system call was made under.
// For the same reason a function that makes such a native is not inlined: nothing would be inlined into its closure.
type Attempts struct {
	host      *host.Host
	t         *vm.Thread
	fd        int
	pollable  *host.Pollable // nil if the system does the waiting
	direction host.Direction
	breakable bool
	begun     bool
}

// Attempting starts a call of a channel. It ends with EINTR if the library breaks its wait.
func Attempting(h *host.Host, t *vm.Thread, fd int, d host.Direction) Attempts {
	return Attempts{host: h, t: t, fd: fd, direction: d, breakable: true}
}

// Persisting starts a call of java.io, which the library never breaks. The program that has the VM as a guest may.
func Persisting(h *host.Host, t *vm.Thread, fd int, d host.Direction) Attempts {
	return Attempts{host: h, t: t, fd: fd, direction: d, breakable: h.IsGuest}
}

func (a *Attempts) begin() {
	a.t.BecomeSafe()
	a.begun, a.pollable = true, a.host.Use(a.fd)
	if a.breakable && a.pollable == nil {
		if a.breakable = !a.host.IsRegular(a.fd); a.breakable {
			a.host.BeginWakeable(Waiter(a.t))
		}
	}
}

// Again reports whether to make an attempt, given how the last one ended. It waits first, if Java has left the
// descriptor blocking.
func (a *Attempts) Again(err *error) bool {
	if !a.begun {
		a.begin()
		return true
	}
	if *err == unix.EAGAIN && a.pollable != nil && a.pollable.Blocking() {
		if *err = a.host.Await(Waiter(a.t), a.pollable, a.direction, host.Forever); *err == nil {
			return true
		}
	} else if *err == unix.EINTR && !a.breakable {
		return true
	}
	if a.pollable != nil {
		a.pollable.Release()
	} else if a.breakable {
		a.host.EndWakeable(Waiter(a.t))
	}
	if a.t.BecomeRunning(); *err == unix.EINTR {
		a.t.NoteBrokenCall()
	}
	return false
}

// Awaiting is Attempting's loop, for a call that is not in a hurry.
func Awaiting(h *host.Host, t *vm.Thread, fd int, d host.Direction, call func() (int, error)) (n int, err error) {
	for a := Attempting(h, t, fd, d); a.Again(&err); {
		n, err = call()
	}
	return n, err
}

// Output counts what a call has written. One that blocks goes on until all has gone.
type Output struct{ Sent, Size int }

// Add takes the results of an attempt, and returns the error for Again.
func (o *Output) Add(n int, err error) error {
	if o.Sent += max(n, 0); n > 0 && o.Sent < o.Size {
		return unix.EAGAIN
	}
	return err
}

// Result returns what the system would have: an error only if nothing has gone.
func (o *Output) Result(err error) (int, error) {
	if o.Sent > 0 {
		return o.Sent, nil
	}
	return 0, err
}

// Await waits until fd is probably ready, or has failed. A negative timeout is none. The error is EAGAIN if it
// passes, and EINTR if the library breaks the wait.
func Await(h *host.Host, t *vm.Thread, fd int, d host.Direction, timeout time.Duration) (err error) {
	if p := h.Use(fd); p != nil {
		waiter := Waiter(t)
		t.Blocking(func() {
			defer p.Release()
			err = h.Await(waiter, p, d, timeout)
		})
		if err == unix.EINTR {
			t.NoteBrokenCall()
		}
		return err
	}
	watched := []unix.PollFd{{Fd: int32(fd), Events: int16(d)}}
	ready, err := Interruptible(h, t, func() (int, error) { return unix.Poll(watched, int(timeout.Milliseconds())) })
	if ready == 0 && err == nil {
		return unix.EAGAIN
	}
	return err
}
