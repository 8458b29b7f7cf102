// Package code describes generated machine code to those who must understand its frames: the collector, stack traces,
// exception unwinding and deoptimisation. It holds no Go pointers into a VM and no absolute addresses.
//
// A frame has a fixed size, and control leaves the code only by a call. The return address of every such call is a
// [Site], which says where the references are and what the interpreter's frames would hold.
//
//	higher   | arguments that did not fit in registers |   they belong to the callee
//	         | return address                          |
//	         | spill slots                             |  \ FrameSize
//	lower    | arguments for callees                   |  /  <- stack pointer
package code

import (
	"iter"

	"github.com/bromo-vm/bromo/internal/heap"
)

// WordSize is the size of a return address, a spill slot and an argument on the stack.
const WordSize = 8

// Position is an instruction of a compiled method, or of one inlined into it.
type Position struct {
	Scope uint16 // an index into Method.Scopes; zero is the compiled method itself
	BCI   uint16
}

// Scope is one copy of a method's bytecode in a compilation.
type Scope struct {
	Method heap.Addr
	Caller Position // of the call that was inlined; unused in scope zero
}

// Slot is a place in an interpreter frame: the locals come first, and then the operand stack.
type Slot uint16

// MonitorSlot holds the object that a synchronized method has locked.
const MonitorSlot Slot = 1<<16 - 1

// NestedMonitorSlot takes its place if the code has not locked the object again, because a caller holds the lock.
const NestedMonitorSlot = MonitorSlot - 1

// SiteKind says why the code made a call.
type SiteKind uint8

// The kinds of site. At all but Call, every register is saved and restored.
const (
	// Call is a call of a method or service. Its Sequel says what its state is.
	Call SiteKind = iota
	// Trap gives up and deoptimises. Its state, like that of those below, is the one before the instruction.
	Trap
	// Poll lets the thread be stopped.
	Poll
	// Tick is a Poll that also reports that code has used its budget of calls and loop iterations.
	Tick
	// New allocates an instance of the class in its operand.
	New
	// NewArray allocates an array; its operands are the class and the length.
	NewArray
	// Lock locks its operand. Its state is the one from which to go on.
	Lock
	// Unlock unlocks its operand without reaching a safepoint, or else traps if it has a state.
	Unlock
	// AskSubtype tests the class in its first operand against the second, without reaching a safepoint.
	AskSubtype
	// AskMethod has a class select an interface method, without reaching a safepoint. It traps if none is selected.
	AskMethod
)

// IsPause reports whether the thread can be stopped at such a site, although the code goes on trusting what it has loaded.
func (k SiteKind) IsPause() bool { return k == Poll || k == Tick || k == New || k == NewArray }

// Sequel says how the interpreter goes on from a site's state.
type Sequel uint8

// The sequels. Only a Call has any but the first.
const (
	Execute      Sequel = iota // runs the instruction
	Skip                       // goes to the next one
	PushGeneral                // pushes the call's result, and goes to the next one
	PushFloating               // the same, for a float or double
)

// Reason says why code traps.
type Reason uint8

// The reasons.
const (
	// Throws means that the instruction is about to throw an exception.
	Throws Reason = iota
	// Unresolved means that the instruction had never been run when it was compiled.
	Unresolved
	// UnresolvedCatch means that a handler's class had not been loaded. The exception is on top of the operand stack.
	UnresolvedCatch
	// Unready means that saved code has come to an instruction before this run has linked it.
	Unready
	// Untaken means that a branch went where it never had.
	Untaken
	// OtherClass means that an object is of a class that the instruction had not met.
	OtherClass
	// Relinked means that a call site has a new target.
	Relinked
	// LeavesLoop means that code which was entered in a loop has come to the end of that loop, or that there is
	// better code for the loop. It is no failure.
	LeavesLoop

	// LoopInvariant means that a check which was moved out of a loop has failed. Its state, like that of those below,
	// is the one before the loop.
	LoopInvariant
	// LoopRange means that a counted loop might go out of bounds.
	LoopRange
	// LoopPath is either of those, for a check that only some iterations make.
	LoopPath
	// LoopProfile is LoopInvariant for a check that was itself a guess.
	LoopProfile
	// LoopTrips means that a short loop does not repeat as often as it always had.
	LoopTrips
	// LoopLength means that a loop has too many iterations to do without its poll.
	LoopLength
)

func (r Reason) String() string {
	return [...]string{
		"throws", "unresolved", "unresolved catch", "unready", "untaken", "other class", "relinked", "leaves loop",
		"loop invariant", "loop range", "loop path", "loop profile", "loop trips", "loop length",
	}[r]
}

// Site describes the frame during one call.
type Site struct {
	// Return is the offset in the code of the return address.
	Return uint32
	// Handler is the offset of the code that takes an exception from a Call, or zero if the frame just unwinds.
	Handler uint32
	// RefRegisters has a bit for each register that holds a reference.
	RefRegisters uint32
	At           Position
	Kind         SiteKind
	Reason       Reason
	Sequel       Sequel
	HasState     bool

	details uint32 // where in Method.details its operands, references and state are
}

// Relocation is a call or jump from the code to a fixed place, to be completed once the code has an address.
type Relocation struct {
	Offset uint32
	Target heap.Addr
}

// Method is the result of one compilation.
type Method struct {
	FrameSize uint32
	Scopes    []Scope
	Sites     []Site // in ascending order of Return
	// NotOverridden lists the methods that the code calls without dispatch. It must not run once one is overridden.
	NotOverridden []heap.Addr

	details []byte
	// firstSites indexes Sites by stretch of code, because walking a stack looks up a site for each frame.
	firstSites []uint32
}

const stretchSize = 32

// Tables returns the rest of the description, for saving.
func (m *Method) Tables() (details []byte, firstSites []uint32) { return m.details, m.firstSites }

// SetTables completes a description that was saved.
func (m *Method) SetTables(details []byte, firstSites []uint32) {
	m.details, m.firstSites = details, firstSites
}

// SiteAt returns the site with the given return offset, or nil.
func (m *Method) SiteAt(offset uint32) *Site {
	if stretch := offset / stretchSize; int(stretch) < len(m.firstSites) {
		for i := int(m.firstSites[stretch]); i < len(m.Sites); i++ {
			if m.Sites[i].Return == offset {
				return &m.Sites[i]
			}
		}
	}
	return nil
}

// Positions yields each method that is active at a position and its bci, innermost first.
func (m *Method) Positions(at Position) iter.Seq2[heap.Addr, int] {
	return func(yield func(heap.Addr, int) bool) {
		for yield(m.Scopes[at.Scope].Method, int(at.BCI)) && at.Scope != 0 {
			at = m.Scopes[at.Scope].Caller
		}
	}
}
