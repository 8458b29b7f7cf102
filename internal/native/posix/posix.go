// Package posix holds what the natives of files, sockets and processes share: blocking
// system calls, the wording of their errors, and the passage of names and bytes between
// Java and the system.
//
// Invariant: a system call that can block runs while its thread is safe, so it is given
// only copies and native memory, and every reference is stale afterwards.
package posix

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/native/host"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The exceptions that several packages throw.
const (
	IOException     = "java/io/IOException"
	SocketException = "java/net/SocketException"
)

// The results by which natives report to sun.nio.ch.IOStatus.
const (
	EOF             = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Call runs a system call that may block, again for as long as signals interrupt it.
func Call[T any](t *vm.Thread, call func() (T, error)) (result T, err error) {
	t.BecomeSafe() // rather than Blocking, whose frames would cost: see Attempts
	for result, err = call(); err == unix.EINTR; {
		result, err = call()
	}
	t.BecomeRunning()
	return result, err
}

// Do is Call for a system call with no result.
func Do(t *vm.Thread, call func() error) error {
	_, err := Call(t, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Waiter names a thread to Host.Wake. It is never zero. The compiler's NativeThread.current0 must agree.
func Waiter(t *vm.Thread) uint32 { return uint32(t.LockID >> heap.OwnerShift) }

// Interruptible runs, once, a system call that may block until NativeThread.signal breaks it.
func Interruptible[T any](h *host.Host, t *vm.Thread, call func() (T, error)) (result T, err error) {
	t.Blocking(func() {
		h.BeginWakeable(Waiter(t))
		result, err = call()
		h.EndWakeable(Waiter(t))
	})
	if err == unix.EINTR {
		t.NoteBrokenCall()
	}
	return result, err
}

// Errno returns the error number in err: zero for nil, and EIO if it has none.
func Errno(err error) unix.Errno {
	if errno, ok := errors.AsType[unix.Errno](err); ok || err == nil {
		return errno
	}
	return unix.EIO
}

// Strerror words an error as the C library does, since programs print and compare the text.
func Strerror(err error) string {
	errno := Errno(err)
	if errno == 0 {
		return "Success"
	}
	if unix.ErrnoName(errno) == "" {
		return "Unknown error " + strconv.Itoa(int(int32(errno)))
	}
	text := errno.Error() // the same words, in lower case
	return strings.ToUpper(text[:1]) + text[1:]
}

// Failure describes an exception whose message is Strerror's. It is nil if err is.
func Failure(class string, err error) error {
	if err == nil {
		return nil
	}
	return &vm.Exception{Class: class, Message: Strerror(err)}
}

// IOFailure is Failure for an IOException.
func IOFailure(err error) error { return Failure(IOException, err) }

// Transferred makes the result of a channel's read or write out of the system call's.
func Transferred(n int, err error, reading bool) (vm.Value, error) {
	if reading && n == 0 && err == nil {
		n = EOF
	}
	return Status(n, err)
}

// Status makes a count or a position, an IOStatus code or an IOException out of a system call's results.
func Status[T int | int64](n T, err error) (vm.Value, error) {
	switch err {
	case unix.EAGAIN:
		return vm.Long(Unavailable), nil
	case unix.EINTR:
		return vm.Long(Interrupted), nil
	}
	return vm.Long(n), IOFailure(err)
}
