package bromo

import (
	"errors"
	"fmt"

	"github.com/bromo-vm/bromo/internal/guest"
)

var (
	// ErrClosed is wrapped by the error of any call to a VM that has been closed, has exited or has failed.
	ErrClosed = errors.New("bromo: the VM is closed")
	// ErrNoMember is wrapped when there is no such method, constructor or field, or none that suits the arguments best.
	ErrNoMember = errors.New("bromo: no such member")
	// ErrConversion is wrapped when a value does not fit the type that it has to have.
	ErrConversion = errors.New("bromo: cannot convert")
	// ErrNull is wrapped when Java gives null for a type that has no nil, such as string. It wraps [ErrConversion].
	ErrNull = fmt.Errorf("%w null", ErrConversion)

	errNoContext = errors.New("bromo: the context is nil")
	errNil       = errors.New("bromo: the VM, class, member or object is nil")
	errReleased  = errors.New("bromo: the object has been released")
	errOtherVM   = errors.New("bromo: the object belongs to another VM")
)

func cannotConvert(format string, args ...any) error {
	return fmt.Errorf("%w %s", ErrConversion, fmt.Sprintf(format, args...))
}

func noMember(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNoMember, fmt.Sprintf(format, args...))
}

// ExitError is the error of calls to a VM in which Java has called System.exit or Runtime.halt. It wraps [ErrClosed].
type ExitError struct{ Status int }

func (e *ExitError) Error() string {
	return fmt.Sprintf("bromo: Java has exited with status %d", e.Status)
}

// Unwrap returns [ErrClosed].
func (e *ExitError) Unwrap() error { return ErrClosed }

func endedError(status int, failure error) error {
	switch failure {
	case nil:
		return &ExitError{status}
	case guest.ErrShutDown:
		return ErrClosed
	}
	return fmt.Errorf("%w: %v", ErrClosed, failure)
}

// PanicError is the cause of the exception that Java gets when a Go function panics.
type PanicError struct {
	// Value is what the function panicked with, and Stack its goroutine's stack at the time.
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Unwrap returns Value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}
