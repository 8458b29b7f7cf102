package vm

import (
	"iter"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
)

// FrameHeader starts each record on a Java stack. Records lie below their callers':
//
//	StackEnd ->
//	             ...                      higher addresses, outer calls
//	             slots | header           an interpreted frame, or a native one
//	             frames of generated code
//	             saved registers | header a CompiledRun, pushed when that code calls Go
//	Top      ->  slots | header           the innermost record
//
// Nothing on a stack holds an address within it, so a stack can be copied.
type FrameHeader struct {
	Method MethodID
	// Link is the distance in bytes up to the previous record's header, or to StackEnd.
	Link uint32
	// PC is the interpreter's current instruction.
	PC    heap.Addr
	Flags FrameFlags
}

// FrameHeaderSize is the offset of a frame's first slot from its header.
const FrameHeaderSize = 16

// FrameFlags tell the kind of a record. With none it is an interpreted frame that
// another one called.
type FrameFlags uint32

// The flags of a record.
const (
	// NativeFrame holds the arguments of a method that Go code is running.
	NativeFrame FrameFlags = 1 << iota
	// CompiledRun stands for the frames of generated code above it. Its layout is the Compiler's.
	CompiledRun
	// Spacer records only take up room.
	Spacer
	// Invisible frames are not activations, or are shown by another record.
	Invisible
	// EntryFrame is an interpreted frame that returns to Go.
	EntryFrame
	// Locked frames hold the monitor of the object in their last slot.
	Locked
	// ListsLocks frames have a list of their other monitors in the slot before that.
	ListsLocks
	// Calling frames have handed the arguments of their current instruction to the callee.
	Calling
	// Throwing frames have no operands any more.
	Throwing
	// Watched frames report their return as an event, and Recorded ones each of their steps.
	Watched
	Recorded
)

// Slots returns the first n slots of the frame.
func (f *FrameHeader) Slots(n int) []Value {
	return unsafe.Slice((*Value)(unsafe.Add(unsafe.Pointer(f), FrameHeaderSize)), n)
}

// RefSlot returns the reference in a slot, for the collector to update.
func (f *FrameHeader) RefSlot(slot int) *heap.Ref {
	return (*heap.Ref)(unsafe.Add(unsafe.Pointer(f), FrameHeaderSize+8*slot))
}

// Frame is one activation of a method, in any tier.
type Frame struct {
	Method *Method
	// BCI refers to Method.Body(). It is -1 in a native method.
	BCI int
}

// Records yields the records of the thread's stack, innermost first.
func (t *Thread) Records() iter.Seq[*FrameHeader] {
	return func(yield func(*FrameHeader) bool) {
		for at := t.Top; at != 0; {
			record := t.FrameAt(at)
			if !yield(record) {
				return
			}
			at -= StackOffset(record.Link)
		}
	}
}

// Frames yields the activations of the thread, innermost first. The thread must be the
// caller's own or suspended, and the loop's body must not run Java.
func (t *Thread) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for record := range t.Records() {
			more := true
			switch {
			case record.Flags&CompiledRun != 0:
				more = t.VM.Compiler.Frames(t, record, yield)
			case record.Flags&Invisible != 0:
			case record.Flags&NativeFrame != 0:
				more = yield(Frame{t.VM.Method(record.Method), -1})
			default:
				m := t.VM.Method(record.Method)
				more = yield(Frame{m, t.VM.Interpreter.BCI(m, record)})
			}
			if !more {
				return
			}
		}
	}
}

// visitRefs visits every reference that the thread holds, but for its Object.
func (t *Thread) visitRefs(visit func(*heap.Ref)) {
	visit(&t.Pending)
	visit(&t.ScopedValueCache)
	for i := range t.handles {
		visit(&t.handles[i])
	}
	calledDirectly := false // whether the record below is a frame that this one interprets a call to
	for record := range t.Records() {
		switch {
		case record.Flags&CompiledRun != 0:
			t.VM.Compiler.VisitRefs(t, record, visit)
		case record.Flags&Spacer != 0:
		case record.Flags&NativeFrame != 0:
			for slot := range t.VM.Method(record.Method).Signature().References() {
				visit(record.RefSlot(slot))
			}
		default:
			t.VM.Interpreter.VisitRefs(t.VM.Method(record.Method), record, calledDirectly || record.Flags&Calling != 0, visit)
		}
		calledDirectly = record.Flags&(CompiledRun|NativeFrame|Spacer|EntryFrame) == 0
	}
}
