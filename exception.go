package bromo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Exception is a Java exception or error, as a Go error.
//
// A Go function that Java has called can return one. If it came from that VM the same object is thrown again. Otherwise a
// new one is made of Class and Message.
type Exception struct {
	// Class is a name such as "java.io.IOException".
	Class string
	// Message is what getMessage returns, or "".
	Message string
	// Stack holds the Java frames at the time that it was made, innermost first.
	Stack []Frame
	// Cause is the *Exception that getCause returns, the Go error that this exception stands for, or nil.
	Cause error
	// Object is the Throwable.
	Object *Object

	superclasses []string
}

// Frame is a line of a stack trace.
type Frame struct {
	Class, Method string
	// File is "" and Line is negative if they are not known.
	File string
	Line int
}

func (f Frame) String() string {
	const native = -2
	switch {
	case f.Line == native:
		return fmt.Sprintf("%s.%s(Native Method)", f.Class, f.Method)
	case f.File == "":
		return fmt.Sprintf("%s.%s(Unknown Source)", f.Class, f.Method)
	case f.Line < 0:
		return fmt.Sprintf("%s.%s(%s)", f.Class, f.Method, f.File)
	}
	return fmt.Sprintf("%s.%s(%s:%d)", f.Class, f.Method, f.File, f.Line)
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns Cause.
func (e *Exception) Unwrap() error { return e.Cause }

// InstanceOf reports whether the exception's class is the one named, or extends it.
func (e *Exception) InstanceOf(class string) bool {
	return e != nil && (e.Class == class || slices.Contains(e.superclasses, class))
}

// StackTrace spells the exception and its causes much as printStackTrace does.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	for heading := ""; e != nil; heading = "Caused by: " {
		text.WriteString(heading + e.Error() + "\n")
		for _, frame := range e.Stack {
			text.WriteString("\tat " + frame.String() + "\n")
		}
		if panicked, ok := e.Cause.(*PanicError); ok {
			text.Write(panicked.Stack)
		}
		e, _ = e.Cause.(*Exception)
	}
	return text.String()
}

// maxCauses bounds a chain of causes, which getCause could make up for ever.
const maxCauses = 64

// translate returns the Exception that an error of the VM's stands for, and any other error as it is.
func (t *thread) translate(err error) error {
	if !isThrowable(err) {
		return err
	}
	chain := []vm.Handle{t.Hold(t.Catch(err))}
	defer chain[0].Release()
	if known := t.rethrown; known != nil && known.Object.root.Ref() == chain[0].Ref() {
		t.rethrown = nil
		return known
	}
	first := t.describe(chain[0])
	for e := first; e.Cause == nil && len(chain) < maxCauses; {
		cause := t.askThrowable(chain[len(chain)-1], throwableCause, "cause")
		if cause == 0 || slices.ContainsFunc(chain, func(h vm.Handle) bool { return h.Ref() == cause }) {
			break
		}
		chain = append(chain, t.Hold(cause))
		next := t.describe(chain[len(chain)-1])
		e.Cause, e = next, next
	}
	return first
}

// askThrowable reads a field if its getter fails, as it does when the stack or the heap is full.
func (t *thread) askThrowable(throwable vm.Handle, getter libraryMethod, field string) heap.Ref {
	answer, err := t.callLibrary(getter, throwable.Value())
	if err == nil {
		return answer.Ref()
	}
	t.Pending = 0
	return t.Load(throwable.Ref(), t.VM.Known.Throwable.DeclaredField(field).Offset)
}

func (t *thread) describe(throwable vm.Handle) *Exception {
	class := t.ClassOf(throwable.Ref())
	e := &Exception{Class: nameOf(class), Message: t.VM.GoString(t.askThrowable(throwable, throwableMessage, "detailMessage"))}
	for super := class.Super; super != nil; super = super.Super {
		e.superclasses = append(e.superclasses, nameOf(super))
	}
	for _, frame := range t.VM.Backtrace(t.VM.GetRef(throwable.Ref(), "backtrace")) {
		m := frame.Method
		about := stateOf(m.Class)
		e.Stack = append(e.Stack, Frame{about.name, goString(m.Name), about.file, frame.LineNumber()})
	}
	e.Object, _ = t.newObject(throwable.Ref()) // the rest is worth having even if there is no room to hold it
	if kind := stateOf(class).standIn.Load(); kind != nil {
		e.Cause, _ = t.peerOf(kind, throwable.Ref()).(error)
	}
	return e
}

// goString copies text out of a class file, whose memory goes with the VM.
func goString(modified string) string { return strings.Clone(classfile.ToGoString(modified)) }

// The classes whose subclasses stand for Go's errors.
const (
	runtimeException = "java/lang/RuntimeException"
	ioException      = "java/io/IOException"
)

// throw throws the error of a Go function.
func (t *thread) throw(failure error, as string) error {
	switch e := failure.(type) {
	case *guest.Panic:
		failure, as = &PanicError{e.Value, e.Stack}, runtimeException
	case *Exception:
		if e == nil {
			return vm.NullPointer()
		}
		if obj, err := t.refOf(e.Object); obj != 0 && err == nil && t.VM.Known.Throwable.IsInstance(obj) {
			t.rethrown = e
			return t.Throw(obj)
		}
		return t.throwLike(e)
	}
	message := "the Error method has panicked"
	_ = t.RunAway(func() error { message = failure.Error(); return nil })
	kind, err := t.standInFor(as, nil)
	if err != nil {
		return err
	}
	thrown, err := t.Holding(t.newStandIn(kind, failure))
	if err != nil {
		return err
	}
	text, err := t.NewString(message)
	if err == nil {
		_, err = t.Call(kind.class.Super.DeclaredMethod("<init>", "(Ljava/lang/String;)V"), thrown.Value(), vm.Object(text))
	}
	if err != nil {
		return err
	}
	return t.Throw(thrown.Ref())
}

// throwLike throws a new exception with the class and message of one that Go has made.
func (t *thread) throwLike(e *Exception) error {
	class, err := t.findClass(e.Class)
	if err != nil {
		return err
	}
	if !class.IsSubclassOf(t.VM.Known.Throwable) {
		return vm.Errorf(vm.ClassCastException, "%s is no Throwable", class)
	}
	var args []any
	if e.Message != "" {
		args = append(args, strings.ToValidUTF8(e.Message, "\uFFFD"))
	}
	_, thrown, err := t.callByName(class, nil, constructorName, args)
	if errors.Is(err, ErrNoMember) {
		return t.throw(fmt.Errorf("cannot throw %v: %w", e, err), runtimeException)
	} else if err != nil {
		return err
	}
	return t.Throw(thrown.Ref())
}
