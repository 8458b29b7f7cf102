package host

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/platform"
)

// Direction is what a descriptor can be ready for. The values are poll's.
type Direction int16

// The directions.
const (
	Reading Direction = unix.POLLIN
	Writing Direction = unix.POLLOUT
)

// Forever is the timeout of a wait that has none.
const Forever = -time.Millisecond

// Pollable is a socket, a pipe or a selector that the VM has made. The system never blocks on it. Where Java has asked
// for blocking, the goroutine waits on Go's poller instead, which costs neither a system thread nor a switch of threads.
type Pollable struct {
	fd       int
	blocking atomic.Bool
	// users counts the calls in progress, and one more until it is closed. As in the system, they keep it open.
	users atomic.Int32
	// detached is set once the number stands for something else, or the VM has ended.
	detached atomic.Bool

	// Most descriptors are waited for only through a selector, so the first Await tells Go's poller of this one.
	watching sync.Once
	watch    atomic.Pointer[watch]
}

// watch owns the descriptor's number, and closes it.
type watch struct {
	*os.File
	raw                syscall.RawConn
	readable, writable func(fd uintptr) bool
}

// AdoptPollable is Adopt for a descriptor that has O_NONBLOCK. It starts out as a blocking one.
func (h *Host) AdoptPollable(fd int, err error) (int, error) {
	if err != nil {
		return -1, err
	}
	p := &Pollable{fd: fd}
	p.blocking.Store(true)
	p.users.Store(1)
	h.descriptors.at(fd).pollable.Store(p)
	return fd, nil
}

func (h *Host) pollable(fd int) *Pollable {
	if p := h.descriptors.at(fd).pollable.Load(); p != nil && !p.detached.Load() {
		return p
	}
	return nil
}

// Use returns the Pollable with this number, which stays open until Release, or nil if the descriptor is of another kind.
func (h *Host) Use(fd int) *Pollable {
	for p := h.pollable(fd); p != nil; {
		if users := p.users.Load(); users == 0 {
			break
		} else if p.users.CompareAndSwap(users, users+1) {
			return p
		}
	}
	return nil
}

// Release ends a Use.
func (p *Pollable) Release() { _ = p.release() } // whoever closed it has had their answer

func (p *Pollable) release() error {
	if p.users.Add(-1) > 0 {
		return nil
	}
	if w := p.watch.Load(); w != nil {
		return w.Close()
	}
	return closeNumber(p.fd)
}

// Blocking reports whether Java expects calls to wait.
func (p *Pollable) Blocking() bool { return p.blocking.Load() }

// SetBlocking says whether calls on any descriptor wait.
func (h *Host) SetBlocking(fd int, blocking bool) error {
	if p := h.pollable(fd); p != nil {
		p.blocking.Store(blocking)
		return nil
	}
	return unix.SetNonblock(fd, !blocking)
}

// Detach makes a Pollable an ordinary descriptor, which blocks in the system if it is to block. That is what another
// process expects of it. It does nothing to other descriptors.
func (h *Host) Detach(fd int) error {
	p := h.pollable(fd)
	if p == nil {
		return nil
	}
	p.detach()
	return unix.SetNonblock(fd, !p.Blocking())
}

// Replace makes fd refer to the open file of source, and ends the waits for what it referred to.
func (h *Host) Replace(fd, source int) error {
	if h.isBorrowed(fd) {
		return nil
	}
	if err := errors.Join(h.Detach(source), duplicateAs(fd, source)); err != nil {
		return err
	}
	h.descriptors.at(fd).fileType.Store(0)
	if p := h.pollable(fd); p != nil {
		p.detach()
	}
	return nil
}

func (p *Pollable) detach() {
	p.detached.Store(true)
	p.rouse()
}

// rouse makes those in Await look again whether they are to go on waiting.
func (p *Pollable) rouse() {
	if w := p.watch.Load(); w != nil {
		_ = w.SetDeadline(time.Unix(1, 0)) // it fails only if nobody can be waiting
	}
}

func (p *Pollable) startWatching() {
	ready := func(d Direction) func(uintptr) bool {
		// The first call of a wait must look, since the poller has just forgotten its events. The second is its answer.
		var waiting atomic.Bool
		return func(uintptr) bool {
			ready := waiting.Load() || p.detached.Load() || Events(p.fd, d) != 0
			waiting.Store(!ready)
			return ready
		}
	}
	w := &watch{File: os.NewFile(uintptr(p.fd), "descriptor"), readable: ready(Reading), writable: ready(Writing)}
	w.raw, _ = w.SyscallConn() // it fails only for a nil File
	p.watch.Store(w)
}

// Await waits until p, which the caller is using, is probably ready, or has failed. The error is EAGAIN if the timeout passes
// first, and EINTR if p is replaced or Wake names this waiter.
func (h *Host) Await(waiter uint32, p *Pollable, d Direction, timeout time.Duration) error {
	var deadline time.Time
	if timeout >= 0 {
		deadline = time.Now().Add(timeout)
	}
	p.watching.Do(p.startWatching)
	me := h.waiters.named(waiter)
	me.awaited.Store(p)
	defer me.resume(time.Now())
	for {
		switch err := p.watch.Load().wait(d, deadline); {
		case p.detached.Load() || me.awaited.Load() == nil:
			return unix.EINTR
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return err
		case timeout >= 0 && time.Until(deadline) <= 0:
			return unix.EAGAIN
		}
	}
}

// longStint is several times what it costs to wake a system thread.
const longStint = 40 * time.Microsecond

// resume ends a wait. The thread that was polling now runs this waiter. If that worked for long before this wait, it
// probably will again, and another thread must take over the polling. Quick exchanges are cheaper on one.
func (w *waiter) resume(began time.Time) {
	w.awaited.Store(nil)
	if began.Sub(w.resumed) > longStint {
		platform.RouseIdleProcessor()
	}
	w.resumed = time.Now()
}

func (w *watch) wait(d Direction, deadline time.Time) error {
	if d == Reading {
		return errors.Join(w.SetReadDeadline(deadline), w.raw.Read(w.readable))
	}
	return errors.Join(w.SetWriteDeadline(deadline), w.raw.Write(w.writable))
}
