package vm

import "github.com/bromo-vm/bromo/internal/heap"

// Interpreter runs bytecode, and explains the frames that it makes.
type Interpreter interface {
	// Run interprets one call. It copies args before anything can move objects.
	Run(t *Thread, m *Method, args []Value) (Value, error)
	// Resume rebuilds frames, outermost first, and runs them until the outermost ends. The
	// innermost executes the instruction at its BCI, or, if thrown is not nil, throws that
	// there. The others are waiting in the call at their BCI. Frames of synchronized
	// methods release their Lock as they end. Resume copies the frames before anything
	// can move objects, and may go past the thread's stack limit to do so.
	Resume(t *Thread, frames []FrameState, thrown error) (Value, error)
	// BCI returns the position of an interpreted frame in m.Body().
	BCI(m *Method, frame *FrameHeader) int
	// Monitors returns the objects that an interpreted frame has locked or is about to, latest first.
	Monitors(m *Method, frame *FrameHeader) []heap.Ref
	// VisitRefs visits the live references of an interpreted frame. If calling is set,
	// the arguments of the current instruction belong to the callee now.
	VisitRefs(m *Method, frame *FrameHeader, calling bool, visit func(*heap.Ref))
}

// FrameState is one activation in the JVMS's terms. BCI refers to Method.Body().
type FrameState struct {
	Method *Method
	BCI    int
	// Locals is indexed as the bytecode does it; a long or double is in its first slot.
	// Dead locals hold zero or their true value, since the interpreter shows them to the collector.
	Locals []Value
	// Stack has one Value for each operand, deepest first. A waiting call's arguments may be left out.
	Stack []Value
	// Lock is the object that a synchronized method has locked.
	Lock heap.Ref
}

// LoopOutcome is what came of offering a running loop to the compiler.
type LoopOutcome uint8

// The outcomes of Compiler.RunLoop.
const (
	// LoopReturned means that the method has ended, with a result or an exception.
	LoopReturned LoopOutcome = iota
	// LoopResumes means that the FrameState has been updated, and the interpreter goes on
	// from there; with an error too, it throws that there.
	LoopResumes
)

// Compiler makes and runs generated code, and explains its frames.
type Compiler interface {
	// Call runs a method that IsCompiled. It reads args before anything can move objects.
	Call(t *Thread, m *Method, args []Value) (Value, error)
	// HotCall is told of m's first call, and then each time it has used its CallBudget.
	// It may block, and objects may move.
	HotCall(t *Thread, m *Method)
	// HotLoop is told each time m has used its LoopBudget at the loop header bci, where the
	// operand stack is empty. It reports whether RunLoop has code to enter. Objects may move.
	HotLoop(t *Thread, m *Method, bci int) bool
	// RunLoop continues an interpreted activation in generated code. It reads the state
	// before anything can move objects. The interpreter still holds, and releases, the
	// lock of a synchronized method.
	RunLoop(t *Thread, state *FrameState) (LoopOutcome, Value, error)

	// Frames yields the activations of a CompiledRun record, innermost first, inlined
	// ones included. It returns false if yield did.
	Frames(t *Thread, run *FrameHeader, yield func(Frame) bool) bool
	// Activations is Frames in more detail.
	Activations(run *FrameHeader) []Activation
	// VisitRefs visits the live references of a CompiledRun record.
	VisitRefs(t *Thread, run *FrameHeader, visit func(*heap.Ref))
	// ReachCode passes on the mirrors and constants that the code of a CompiledRun record needs.
	ReachCode(run *FrameHeader, reach func(heap.Ref))
	// Unload forgets the constants that have died, and the classes that have, while the world is stopped. If any
	// class has, classes lists all that have views.
	Unload(classes []*Class)

	// ClassDefined is told of each new class before it can have instances. overridden lists
	// the methods that it overrides, whose Overridden flags are set. Objects may move.
	ClassDefined(t *Thread, c *Class, overridden []*Method)
	// ClassSuperseded is told that the name of a dormant class is about to mean another. Objects may move.
	ClassSuperseded(t *Thread, dormant ClassID)
	// ArmPoll makes generated code that target may be running call target.Poll soon.
	// It is called from another thread, repeatedly, until target has stopped.
	ArmPoll(target *Thread)
}

// NativeFunc implements a native method.
type NativeFunc func(t *Thread, a Args) (Value, error)

// Natives holds the native methods of one class, by name. Overloads that differ are
// keyed by name and descriptor: "load(I)V".
type Natives map[string]NativeFunc

// OtherMethods is the key in Natives that serves each native method which has no key of its own.
const OtherMethods = "*"

// Library supplies what the VM needs of the class library.
type Library interface {
	// BootClass returns the class file of a class in a module of the boot loader, or on
	// the boot class path if module is empty, and where it came from. It returns
	// fs.ErrNotExist if there is none.
	BootClass(module, name string) (data []byte, source string, err error)
	// Image returns the mapping that boot classes usually lie in. They are not copied.
	Image() []byte
	// Natives returns the native methods of a class of the JDK, or nil.
	Natives(class string) Natives
	// Substitutes returns what to run in place of the bytecode of some methods of a boot class, or nil.
	Substitutes(class string) Natives
	// PlanAdapter resolves what an InvokeDynamic entry refers to, and says how to link it. It returns nil to leave that
	// to the bootstrap method.
	PlanAdapter(t *Thread, caller *Class, index uint16) (*Adapter, error)
}
