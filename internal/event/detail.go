package event

import "time"

// The events in this file refer to the VM's classes and methods by id, which a listener can look up while it is called.
type (
	// ClassID is a vm.ClassID.
	ClassID uint32
	// MethodID is a vm.MethodID.
	MethodID uint32
)

// Position is an instruction of a method as the engines run it. The zero Position is none.
type Position struct {
	Method MethodID
	BCI    int
}

// Stage is a step on a class's way to being used (JVMS 5).
type Stage uint8

// The stages, in order.
const (
	Loaded Stage = iota
	Verified
	Linked
	Initialized
)

// ClassAdvanced reports that a class has come through a stage, or failed it.
type ClassAdvanced struct {
	Class  ClassID
	Stage  Stage
	Took   time.Duration // zero for the stages that are not timed
	Failed bool
	// Cause is the nearest instruction on the stack that is not the JDK's, or else the innermost.
	Cause Position
}

// Topic returns ClassStages.
func (ClassAdvanced) Topic() Topic { return ClassStages }

// Line is a line of a listing, and the instruction of the compiled method that it stands for, or -1.
type Line struct {
	Text string
	BCI  int
}

// PassRan reports a compilation's graph after a pass.
type PassRan struct {
	Compilation int
	Method      MethodID
	Pass        string
	// List may be called only during the report.
	List func() []Line
}

// Topic returns Passes.
func (PassRan) Topic() Topic { return Passes }

// CodeMade reports the outcome of a compilation that succeeded.
type CodeMade struct {
	Compilation, Level int
	Method             MethodID
	LoopBCI            int // where on-stack replacement enters, or -1
	Size               int
	Took               time.Duration
	Calls              []Call
	// List may be called at any time.
	List func() []Line
}

// Topic returns Code.
func (CodeMade) Topic() Topic { return Code }

// Trapped reports that a frame of compiled code has left an instruction to the interpreter.
type Trapped struct {
	Compilation int
	At          Position // perhaps in a method that was inlined
	Reason      string   // the name of a code.Reason
}

// Topic returns Deoptimizations.
func (Trapped) Topic() Topic { return Deoptimizations }

// Invalidated reports that a new class has overridden a method which some code calls without dispatch.
type Invalidated struct {
	Compilation int
	By          ClassID
}

// Topic returns Deoptimizations.
func (Invalidated) Topic() Topic { return Deoptimizations }

// Frame tells an interpreted frame from all others that exist with it.
type Frame uint64

// Called reports one of a method's early calls in the interpreter: the first, and a few more.
type Called struct {
	Method MethodID
	Frame  Frame
	Args   []Value
	// Record has the frame report its next steps, up to a limit. It may be called only during the report, and for one
	// call of each method.
	Record func(steps int)
}

// Topic returns Calls.
func (Called) Topic() Topic { return Calls }

// Returned reports that the frame of a Called has ended without an exception.
type Returned struct{ Frame Frame }

// Topic returns Calls.
func (Returned) Topic() Topic { return Calls }

// Value is a vm.Value and its classfile.Kind. That is Void for a local that will not be read again.
type Value struct {
	Kind uint8
	Bits uint64
}

// Stepped reports a recorded frame just before an instruction.
type Stepped struct {
	At Position
	// Locals are numbered as in the bytecode. Stack has one Value for each operand, deepest first.
	Locals, Stack []Value
}

// Topic returns Calls.
func (Stepped) Topic() Topic { return Calls }

// Halting reports that the program has ended. Every other thread has stopped for good, so a listener may use Thread,
// which is the *vm.Thread that it is called on, for any work that does not wait for them.
type Halting struct{ Thread any }

// Topic returns Halt.
func (Halting) Topic() Topic { return Halt }
