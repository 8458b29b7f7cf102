package vm

import (
	"errors"
	"fmt"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// A Java exception travels through Go code as an error of one of two kinds. An *Exception
// only describes one, and becomes an object if it reaches Java. ErrThrown stands for the
// object in Thread.Pending, so it must be caught or passed on before more Java runs.

// ErrThrown means that Thread.Pending holds the exception.
var ErrThrown = errors.New("a Java exception is pending")

// The throwables that more than one place throws or tests for.
const (
	AbstractMethodError            = "java/lang/AbstractMethodError"
	ArithmeticException            = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            = "java/lang/ArrayStoreException"
	ClassCastException             = "java/lang/ClassCastException"
	ClassNotFoundException         = "java/lang/ClassNotFoundException"
	IllegalAccessError             = "java/lang/IllegalAccessError"
	IllegalArgumentException       = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   = "java/lang/IllegalMonitorStateException"
	IncompatibleClassChangeError   = "java/lang/IncompatibleClassChangeError"
	InternalError                  = "java/lang/InternalError"
	InterruptedException           = "java/lang/InterruptedException"
	LinkageError                   = "java/lang/LinkageError"
	NegativeArraySizeException     = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           = classfile.NoClassDefFoundError
	NoSuchFieldError               = "java/lang/NoSuchFieldError"
	NoSuchMethodError              = "java/lang/NoSuchMethodError"
	NullPointerException           = "java/lang/NullPointerException"
	OutOfMemoryError               = "java/lang/OutOfMemoryError"
	StackOverflowError             = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           = "java/lang/UnsatisfiedLinkError"
	VirtualMachineError            = "java/lang/VirtualMachineError"

	exceptionInInitializerError = "java/lang/ExceptionInInitializerError"
)

// Exception describes a throwable of a boot class. An empty Message stands for null.
type Exception = classfile.Error

// Errorf describes a throwable of a boot class, named in internal form.
func Errorf(class, format string, args ...any) error {
	return &Exception{Class: class, Message: fmt.Sprintf(format, args...)}
}

// NullPointer describes a NullPointerException. The library asks for its message when it wants it.
func NullPointer() error { return &Exception{Class: NullPointerException} }

// DivideByZero describes the failure of an integer division.
func DivideByZero() error { return Errorf(ArithmeticException, "/ by zero") }

// IndexOutOfBounds describes the failure of an array access.
func IndexOutOfBounds(index, length int32) error {
	return Errorf(ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, length)
}

// BadCast describes the failure of checkcast.
func BadCast(from, to *Class) error {
	return Errorf(ClassCastException, "class %s cannot be cast to class %s (%s)", from, to, whereaboutsOfBoth(from, to))
}

// BadArrayStore describes the failure of aastore with a value of class c.
func BadArrayStore(c *Class) error { return Errorf(ArrayStoreException, "%s", c) }

// Throw makes a throwable the pending exception.
func (t *Thread) Throw(throwable heap.Ref) error {
	t.Pending = throwable
	return ErrThrown
}

func (t *Thread) throwNew(throwable heap.Ref, err error) error {
	if err != nil {
		return err
	}
	return t.Throw(throwable)
}

func describe(err error) *Exception {
	if e, ok := errors.AsType[*Exception](err); ok {
		return e
	}
	return &Exception{Class: InternalError, Message: err.Error()}
}

// Catch returns the throwable that err stands for, and leaves none pending. If making
// it fails, the result is what that threw.
func (t *Thread) Catch(err error) heap.Ref {
	for attempt := 0; !errors.Is(err, ErrThrown); attempt++ {
		if attempt == 3 || t.catching > maxCatching {
			// Only a class library that is damaged, or not yet started, cannot make its own exceptions.
			t.Fail(fmt.Errorf("the class library cannot throw %w", err))
		}
		t.catching++
		err = t.throwNew(t.instantiate(describe(err)))
		t.catching--
	}
	throwable := t.Pending
	t.Pending = 0
	return throwable
}

// maxCatching bounds how deeply making one exception may need to make another.
const maxCatching = 32

func (t *Thread) instantiate(e *Exception) (heap.Ref, error) {
	if e.Message == "" {
		return t.Construct(e.Class, "()V")
	}
	message, err := t.NewString(e.Message)
	if err != nil {
		return 0, err
	}
	return t.Construct(e.Class, "(Ljava/lang/String;)V", Object(message))
}

// Is reports whether err is a throwable of the named boot class or of a subclass. Objects do not move.
func (t *Thread) Is(err error, class string) bool {
	var c *Class
	if errors.Is(err, ErrThrown) {
		c = t.ClassOf(t.Pending)
	} else if err != nil {
		c, _ = t.FindBootClass(describe(err).Class) // a class that cannot be loaded matches nothing
	}
	for ; c != nil; c = c.Super {
		if c.Name == class {
			return true
		}
	}
	return false
}

// WithCause throws the exception that failure describes, caused by another.
func (t *Thread) WithCause(failure, cause error) error {
	inner := t.Hold(t.Catch(cause))
	defer inner.Release()
	outer := t.Catch(failure)
	if t.ClassOf(outer).Name == describe(failure).Class {
		t.VM.SetRef(outer, "cause", inner.Ref())
	}
	return t.Throw(outer)
}

// throwCopy throws a linkage error again, with the stack trace of this attempt.
func (t *Thread) throwCopy(original heap.Ref) error {
	vm, c := t.VM, t.ClassOf(original)
	if !c.Loader.IsBoot() {
		return t.Throw(original)
	}
	failure := &Exception{Class: c.Name, Message: vm.GoString(vm.GetRef(original, "detailMessage"))}
	if cause := vm.GetRef(original, "cause"); cause != 0 && cause != original {
		return t.WithCause(failure, t.Throw(cause))
	}
	return failure
}

// StackOverflow throws a StackOverflowError. It runs no Java, for which there is no room.
func (t *Thread) StackOverflow() error {
	c, err := t.BootClass(StackOverflowError)
	if err != nil {
		return err
	}
	overflow, err := t.Holding(t.allocate(c.ID, uintptr(c.Size), 0))
	defer overflow.Release()
	if err == nil {
		err = t.FillInStackTrace(overflow)
	}
	return t.throwNew(overflow.Ref(), err)
}

func (t *Thread) preallocateOutOfMemory() error {
	c, err := t.BootClass(OutOfMemoryError)
	if err != nil {
		return err
	}
	message, err := t.Holding(t.InternModified("Java heap space"))
	defer message.Release()
	if err != nil {
		return err
	}
	oom, err := t.allocate(c.ID, uintptr(c.Size), 0)
	if err != nil {
		return err
	}
	t.VM.SetRef(oom, "detailMessage", message.Ref())
	t.VM.root.outOfMemory, err = t.VM.NewCell(t.VM.root.arena, oom)
	return err
}

// outOfMemory throws an OutOfMemoryError without running Java or collecting. It has a stack
// trace if there is room for one.
func (t *Thread) outOfMemory() error {
	vm := t.VM
	shared := vm.Get(vm.root.outOfMemory)
	c := t.ClassOf(shared)
	oom, backtrace := t.tryAllocate(c.ID, uintptr(c.Size), 0), t.tryBacktrace()
	if oom == 0 || backtrace == 0 {
		return t.Throw(shared)
	}
	vm.SetRef(oom, "detailMessage", vm.GetRef(shared, "detailMessage"))
	vm.setBacktrace(oom, backtrace)
	return t.Throw(oom)
}

// Describe catches err and spells it with its stack trace and causes, without running Java.
// It serves when the class library cannot print.
func (t *Thread) Describe(err error) string {
	if !errors.Is(err, ErrThrown) {
		return err.Error()
	}
	vm, text := t.VM, ""
	for throwable, depth := t.Catch(err), 0; depth < 8; depth++ {
		text += t.ClassOf(throwable).String()
		if message := vm.GetRef(throwable, "detailMessage"); message != 0 {
			text += ": " + vm.GoString(message)
		}
		for _, frame := range vm.Backtrace(vm.GetRef(throwable, "backtrace")) {
			text += "\n\tat " + frame.String()
		}
		cause := vm.GetRef(throwable, "cause")
		if cause == 0 || cause == throwable {
			break
		}
		throwable, text = cause, text+"\nCaused by: "
	}
	return text
}

// FindHandler returns the position of m's handler for a throwable raised at bci, or -1 (JVMS 2.10).
// If a catch type cannot be resolved, that error replaces the throwable and the search goes on.
func (t *Thread) FindHandler(m *Method, bci int, throwable Handle) int {
	for _, handler := range m.Body().Handlers {
		if !handler.Covers(bci) {
			continue
		}
		if handler.CatchType == 0 {
			return int(handler.Handler)
		}
		catchType, err := m.Class.ResolveClass(t, handler.CatchType)
		if err != nil {
			throwable.Set(t.Catch(err))
		} else if catchType.IsInstance(throwable.Ref()) {
			return int(handler.Handler)
		}
	}
	return -1
}
