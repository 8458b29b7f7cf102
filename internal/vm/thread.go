package vm

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

// Context is the part of a thread that generated code reads and writes. It holds no
// Go pointers, and a Thread starts with it.
type Context struct {
	Fault  platform.Fault // first, where the signal handler finds it
	Buffer heap.Buffer
	// StackEnd is the address just above the Java stack. No frame may reach below StackLimit.
	StackEnd, StackLimit uintptr
	// Top is the position of the innermost record, or zero if there is none.
	Top StackOffset
	// LockID is the lock word of an object that the thread has locked once, less its age.
	LockID heap.LockWord
	// Object is the java.lang.Thread.
	Object heap.Ref
	// Pending is the exception being thrown, while a function returns ErrThrown.
	Pending          heap.Ref
	ScopedValueCache heap.Ref
	// StopRequested is non-zero while another thread waits for this one to Poll.
	StopRequested atomic.Uint32
	// Scratch belongs to the Compiler, for what its stubs save.
	Scratch [16]uintptr
}

// Thread is a Java thread: a goroutine with a Java stack. Its methods are for that
// goroutine alone, unless they say otherwise.
//
// A thread is running or safe, and only a running thread may touch objects. Objects move
// only while every thread is safe, which a thread becomes in any call that can allocate,
// run Java, poll or block. A Ref that must outlive such a call goes in a Handle.
type Thread struct {
	Context
	heap.Space
	VM *VM
	// CompilerState belongs to the Compiler, and EmbedderState to the Embedder.
	CompilerState, EmbedderState any
	// ArenasClosed counts the shared memory sessions that others have closed, each while they had this thread suspended.
	ArenasClosed uint32

	stackUse        stackUse
	stackBase       unsafe.Pointer
	stackBytes      uintptr
	maxStack        uintptr
	stackMoveCredit uintptr
	crossings       int

	status atomic.Uint32 // see safepoint.go
	id     uint32        // the index in VM.threads
	// holdsOnlyOld lets minor collections skip the thread until it next runs.
	holdsOnlyOld bool
	handles      []heap.Ref
	firstHandles [4]heap.Ref // which most threads need no more than
	hashSeed     uint32
	catching     int // how many exceptions are being made, one within another
	tracer       tracer
	defining     []classKey // the classes whose supertypes this thread is loading

	awaited       *monitor // the one that this thread is blocked on
	blocks, waits int64
	waitTimes     waitTimes
	timedFrom     *platform.ThreadTime
	enrolled      bool // in the statistics

	stop    stopRequest
	watches int // that have begun
	// isLast is set once the thread has stopped all others for good.
	isLast    bool
	holdsGate bool
	// pinsObjects is set while the thread may be safe although it has promised that objects do not move.
	pinsObjects bool

	permit chan struct{} // for park
	wakeup chan struct{} // for sleep and wait
	timer  *time.Timer
}

// Handle keeps an object alive, and follows it as it moves.
type Handle struct {
	t     *Thread
	index int
}

// Ref returns where the object is now.
func (h Handle) Ref() heap.Ref { return h.t.handles[h.index] }

// Value returns the object as an argument or a result.
func (h Handle) Value() Value { return Object(h.Ref()) }

// Set makes the handle hold another object.
func (h Handle) Set(obj heap.Ref) { h.t.handles[h.index] = obj }

// Release drops this handle and all newer ones.
func (h Handle) Release() { h.t.handles = h.t.handles[:h.index] }

// Hold makes a handle. It lasts until it is released or the current native method returns.
func (t *Thread) Hold(obj heap.Ref) Handle {
	t.handles = append(t.handles, obj)
	return Handle{t, len(t.handles) - 1}
}

// Holding is Hold for the results of a function that makes an object.
func (t *Thread) Holding(obj heap.Ref, err error) (Handle, error) { return t.Hold(obj), err }

// ClassOf returns the class of an object.
func (t *Thread) ClassOf(obj heap.Ref) *Class { return t.VM.Class(t.Space.ClassOf(obj)) }

// Args are the arguments of a native method, one for each parameter, with the receiver
// first if there is one. References in them follow their objects, so read them afresh
// after anything that can move objects.
type Args struct {
	t  *Thread
	at StackOffset
}

// Value returns argument i.
func (a Args) Value(i int) Value {
	return *(*Value)(a.t.StackPointer(a.at - FrameHeaderSize - StackOffset(8*i)))
}

// Ref returns argument i, a reference.
func (a Args) Ref(i int) heap.Ref { return a.Value(i).Ref() }

// Int returns argument i, an int or anything narrower.
func (a Args) Int(i int) int32 { return a.Value(i).Int() }

// Long returns argument i, a long.
func (a Args) Long(i int) int64 { return a.Value(i).Long() }

// Bool returns argument i, a boolean.
func (a Args) Bool(i int) bool { return a.Value(i).Bool() }

// Class returns the class that argument i is the mirror of, or nil if it is null.
func (a Args) Class(i int) *Class { return a.t.VM.ClassOfMirror(a.Ref(i)) }

// String returns argument i, a String, in UTF-8. Null gives "".
func (a Args) String(i int) string { return a.t.VM.GoString(a.Ref(i)) }

// Method returns the native method itself.
func (a Args) Method() *Method { return a.t.VM.Method(a.t.FrameAt(a.at).Method) }
