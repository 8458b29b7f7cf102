package vm

import (
	"fmt"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// A throwable's backtrace is an int[]: whether hidden frames were left off the top, and
// then the MethodID and the bci of each frame, innermost first.

// maxBacktrace is the most frames that a stack trace shows.
const maxBacktrace = 1024

// tracer is a thread's memory for capturing backtraces, which then allocates nothing in Go.
type tracer struct {
	trace []uint32
	made  *Class
	yield func(Frame) bool // add, bound once
}

func (r *tracer) add(frame Frame) (more bool) {
	m := frame.Method
	if r.made != nil {
		if (m.IsConstructor() || m.Name == "fillInStackTrace") && r.made.IsSubclassOf(m.Class) {
			return true
		}
		r.made = nil
	}
	if !m.IsHidden() {
		r.trace = append(r.trace, uint32(m.ID), uint32(frame.BCI))
	} else if len(r.trace) == 1 {
		r.trace[0] = 1
	}
	return len(r.trace) <= 2*maxBacktrace
}

// captureBacktrace leaves out the frames that are constructing a throwable of class made, if that is not nil.
func (t *Thread) captureBacktrace(made *Class) []uint32 {
	r := &t.tracer
	if r.yield == nil {
		r.yield = r.add
	}
	r.trace, r.made = append(r.trace[:0], 0), made
	t.Frames()(r.yield)
	return r.trace
}

// FillInStackTrace records the thread's frames in a throwable.
func (t *Thread) FillInStackTrace(throwable Handle) error {
	array, err := NewArrayOf(t, classfile.Int, t.captureBacktrace(t.ClassOf(throwable.Ref())))
	if err == nil {
		t.VM.setBacktrace(throwable.Ref(), array)
	}
	return err
}

func (vm *VM) setBacktrace(throwable, array heap.Ref) {
	vm.Store(throwable, vm.Offsets.backtrace, array)
	*heap.Field[int32](vm.Space, throwable, vm.Offsets.depth) = int32(vm.Length(array) / 2)
}

// Backtrace returns the frames in a throwable's backtrace field, innermost first.
func (vm *VM) Backtrace(backtrace heap.Ref) []Frame {
	if backtrace == 0 {
		return nil
	}
	trace := heap.Elements[uint32](vm.Space, backtrace)[1:]
	frames := make([]Frame, len(trace)/2)
	for i := range frames {
		frames[i] = Frame{vm.Method(MethodID(trace[2*i])), int(int32(trace[2*i+1]))}
	}
	return frames
}

// ThrowSite returns the frame that raised a throwable, unless stack traces hide it.
func (vm *VM) ThrowSite(throwable heap.Ref) (Frame, bool) {
	backtrace := vm.Load(throwable, vm.Offsets.backtrace)
	if backtrace == 0 || vm.Length(backtrace) == 1 || heap.Elements[uint32](vm.Space, backtrace)[0] != 0 {
		return Frame{}, false
	}
	return vm.Backtrace(backtrace)[0], true
}

// String spells the frame as a line of a stack trace does.
func (f Frame) String() string {
	place := f.Method.Class.File.SourceFile()
	if line := f.LineNumber(); line >= 0 {
		place += fmt.Sprint(":", line)
	} else if !f.Method.HasBytecode() {
		place = "Native Method"
	}
	return fmt.Sprintf("%s.%s(%s)", f.Method.Class, classfile.ToGoString(f.Method.Name), place)
}
