package vm

import (
	"fmt"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// A throwable's backtrace is an int[]: whether hidden frames were left off the top, and
// then the MethodID and the bci of each frame, innermost first. If some of the methods could be
// unloaded, it is an Object[] of that int[] and the mirrors of their classes.

// MaxTraceDepth is the most frames that a stack trace shows.
const MaxTraceDepth = 1024

// recentMortals bounds the search for a mirror that a backtrace already has.
const recentMortals = 8

// tracer is a thread's memory for capturing backtraces, which then allocates nothing in Go.
type tracer struct {
	trace   []uint32
	mortals []heap.Ref // mirrors
	made    *Class
	yield   func(Frame) bool // add, bound once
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
		if c := m.Class; c.IsMortal() && !slices.Contains(r.mortals[max(0, len(r.mortals)-recentMortals):], c.Mirror) {
			r.mortals = append(r.mortals, c.Mirror)
		}
	} else if len(r.trace) == 1 {
		r.trace[0] = 1
	}
	return len(r.trace) <= 2*MaxTraceDepth
}

// captureBacktrace leaves out the frames that are constructing a throwable of class made, if that is not nil.
func (t *Thread) captureBacktrace(made *Class) []uint32 {
	r := &t.tracer
	if r.yield == nil {
		r.yield = r.add
	}
	r.trace, r.mortals, r.made = append(r.trace[:0], 0), r.mortals[:0], made
	t.Frames()(r.yield)
	return r.trace
}

// FillInStackTrace records the thread's frames in a throwable.
func (t *Thread) FillInStackTrace(throwable Handle) error {
	trace := t.captureBacktrace(t.ClassOf(throwable.Ref()))
	backtrace, err := NewArrayOf(t, classfile.Int, trace)
	if err == nil && len(t.tracer.mortals) != 0 {
		backtrace, err = t.withMortals(backtrace)
	}
	if err == nil {
		t.VM.setBacktrace(throwable.Ref(), backtrace)
	}
	return err
}

func (t *Thread) withMortals(trace heap.Ref) (heap.Ref, error) {
	held := t.Hold(trace)
	defer held.Release()
	backtrace, err := t.NewPrimitiveArray(classfile.Reference, 1+len(t.tracer.mortals))
	if err == nil {
		t.fillWithMortals(backtrace, held.Ref())
	}
	return backtrace, err
}

func (t *Thread) fillWithMortals(backtrace, trace heap.Ref) {
	t.StoreElement(backtrace, 0, trace)
	copy(heap.Elements[heap.Ref](t.Space, backtrace)[1:], t.tracer.mortals) // mirrors need no barrier
}

// tryBacktrace returns the thread's backtrace, or null if that would take a collection.
func (t *Thread) tryBacktrace() heap.Ref {
	tryArray := func(kind classfile.Kind, length int) heap.Ref {
		c := t.VM.Known.Arrays[kind]
		return t.tryAllocate(c.ID, c.ArraySize(length), length)
	}
	words := t.captureBacktrace(nil)
	trace := tryArray(classfile.Int, len(words))
	if trace == 0 {
		return 0
	}
	if copy(heap.Elements[uint32](t.Space, trace), words); len(t.tracer.mortals) == 0 {
		return trace
	}
	backtrace := tryArray(classfile.Reference, 1+len(t.tracer.mortals))
	if backtrace != 0 {
		t.fillWithMortals(backtrace, trace)
	}
	return backtrace
}

func (vm *VM) setBacktrace(throwable, backtrace heap.Ref) {
	vm.Store(throwable, vm.Offsets.backtrace, backtrace)
	*heap.Field[int32](vm.Space, throwable, vm.Offsets.depth) = int32(len(vm.traceIn(backtrace)) / 2)
}

func (vm *VM) traceIn(backtrace heap.Ref) []uint32 {
	if vm.ShapeOf(vm.ClassOf(backtrace)).Kind == heap.RefArray {
		backtrace = heap.Elements[heap.Ref](vm.Space, backtrace)[0]
	}
	return heap.Elements[uint32](vm.Space, backtrace)
}

// Backtrace returns the frames in a throwable's backtrace field, innermost first.
func (vm *VM) Backtrace(backtrace heap.Ref) []Frame {
	if backtrace == 0 {
		return nil
	}
	trace := vm.traceIn(backtrace)[1:]
	frames := make([]Frame, len(trace)/2)
	for i := range frames {
		frames[i] = Frame{vm.Method(MethodID(trace[2*i])), int(int32(trace[2*i+1]))}
	}
	return frames
}

// ThrowSite returns the frame that raised a throwable, unless stack traces hide it.
func (vm *VM) ThrowSite(throwable heap.Ref) (Frame, bool) {
	backtrace := vm.Load(throwable, vm.Offsets.backtrace)
	if backtrace == 0 || len(vm.traceIn(backtrace)) == 1 || vm.traceIn(backtrace)[0] != 0 {
		return Frame{}, false
	}
	return vm.Backtrace(backtrace)[0], true
}

// String spells the frame as a line of a stack trace does.
func (f Frame) String() string {
	return fmt.Sprintf("%s.%s(%s)", f.Method.Class, classfile.ToGoString(f.Method.Name), f.Place())
}

// Place spells the frame's file and line.
func (f Frame) Place() string {
	file := classfile.ToGoString(f.Method.Class.File.SourceFile())
	switch line := f.LineNumber(); {
	case line < 0 && !f.Method.HasBytecode():
		return "Native Method"
	case file == "":
		return "Unknown Source"
	case line >= 0:
		return fmt.Sprint(file, ":", line)
	}
	return file
}
