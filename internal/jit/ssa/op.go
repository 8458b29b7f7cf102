package ssa

import (
	"github.com/bromo-vm/bromo/internal/code"
)

// Op says what a value does.
type Op uint8

// The operations. Arithmetic follows Java's rules for the value's type.
//
// A memory access has the arguments base, index and then its data, and touches the Kind at base + index<<Shift + Aux.
// The type of the base says what it is: a Ref is an object, an Int is an offset in the address space, and a Long is
// an absolute address. Base and index may be None.
const (
	Invalid    Op = iota
	Const         // Aux holds the bits; a Ref is null or pinned
	Eliminated    // in a state, an object that the state describes; Aux names it
	Object        // an object that can move: Aux numbers it at first, and is its cell by the time of allocation

	Param  // argument number Aux
	Phi    // the argument for the predecessor that control came from
	Copy   // another name for its argument; removed before registers are allocated
	Caught // the exception that led to this block

	Add
	Sub
	Mul
	Div // of integers, by a divisor that is not zero
	Rem
	MulHigh
	MulHighUnsigned
	And
	Or
	Xor
	Shl
	Shr
	ShrUnsigned
	RotateLeft
	Neg
	Abs // of a float or double
	FloatMin
	FloatMax
	Sqrt
	Fma
	Round // to a whole number, in the Rounding mode Aux
	PopCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	CompressBits // those of arg 0 that the mask in arg 1 selects
	ExpandBits
	Convert     // as i2l, d2i and the like do
	ZeroExtend  // an int to a long
	Narrow      // an int to Kind and back
	Reinterpret // the same bits as another type
	Compare     // -1, 0 or 1; Aux if either is NaN
	Select      // if args 0 and 1 satisfy Cond then arg 2, else arg 3; if those are floating, all four have one type
	Dispatch    // the method that the class in arg 0 selects for the interface method in arg 1; deoptimises if none

	Load
	Store
	CompareAndSwap // data: expected, new; yields the old value
	FetchAdd
	Swap
	Fence       // no pass moves an access across it; Aux says what the processor must keep in order
	ThreadField // the Kind at offset Aux in the thread's context

	New        // an instance of the class in arg 0, Aux bytes long
	NewArray   // an array of the class in arg 0 with arg 1 elements of 1<<Shift bytes
	Box        // what valueOf makes of the Kind in arg 1: a New, or one of the arg 3 boxes in the array in arg 2
	Lock       // State is that with the lock held
	Unlock     // deoptimises if the lock is not held, unless it has no State
	Call       // the method whose id is arg 0 with the other args; at the address Aux if that is not zero
	Leaf       // the abi.Routine Aux for Kind. It reads any memory; with Element it writes arrays, with Untyped anything
	Guard      // deoptimises unless args 0 and 1 satisfy Cond; its State must be right whether they do or not
	Poll       // lets the thread be stopped; if Aux is not zero, only when the counter there runs out, as a code.Tick
	Count      // adds one to the counter at Aux
	CountClass // counts its argument in the profile.ClassRows at Aux
	KeepAlive  // keeps its argument reachable up to here
	Checkpoint // does nothing, but has a State for what escape analysis may allocate here

	LoopEntry // holds the State before a loop; Aux has a bit for each code.Reason that may still be guessed at there
	Address   // where an object is, until the next safepoint

	Broadcast  // a vector with its argument in every lane
	LaneSteps  // a vector of 0, Aux, 2*Aux and so on
	LanePowers // a vector of the powers of Aux, which ends with 1
	Half       // the lower half of a vector, or the upper if Aux is 1
	FirstLane
	AnyLane   // an int that is zero if all the lanes of a mask are
	MulHalves // the products of the lower halves of longs, without signs
	Min       // of vectors
	Max
	EndVectors // follows the last use of a vector

	Jump
	Branch      // to successor 0 if args 0 and 1 satisfy Cond, else to successor 1
	Switch      // by Func.Switches[Aux]; successor 0 is the default
	Catch       // follows a Call: to successor 0 if it returned, to successor 1 if it threw
	Return      // with no argument or one
	Trap        // deoptimises for the code.Reason in Aux
	Unreachable // follows a Call that always throws

	numOps
)

// The rounding modes of Round.
const (
	ToNearestEven = iota
	TowardNegative
	TowardPositive
)

// What a Fence orders.
const (
	OrdersNothing  = iota
	OrdersLoads    // earlier loads before later accesses
	OrdersStores   // earlier stores before later stores
	OrdersReleases // earlier accesses before later stores
	OrdersAll
)

// The ways to test a class, kept in the Aux of a value whose Cond is a type test. Any other Aux is the offset in a
// class record at which subclasses of the wanted class name it.
const (
	TestByAnswer = 0
	TestExactly  = -1
)

// Flags qualify a value.
type Flags uint16

// The flags.
const (
	Volatile      Flags = 1 << iota // an access that is ordered, as Java's volatile ones are
	Immutable                       // a load of something that never changes
	Element                         // an access to an element of an array
	Untyped                         // an access that may overlap any other
	RawIfNull                       // an access whose index is an absolute address if its base is null
	NonNull                         // a type test of something that is not null
	Repeatable                      // a Call whose State is the one before the instruction, which may then be run again
	Fresh                           // a store into an object that was allocated since the last safepoint, which needs no barrier
	Initializing                    // a store into an object that has been used for nothing else, so that no earlier load can overlap it
	OutsideFields                   // an Untyped access to an array of primitives, or outside the heap
	Anchored                        // an allocation whose failure a handler waits for, so that it must not move
	Open                            // a phi that may yet get more arguments
	Ordered                         // a load that the processor must keep before later accesses, or a store after earlier ones; passes need not
)

type opTraits uint8

const (
	pure        opTraits = 1 << iota // depends on its arguments alone
	removable                        // need not run if its result is unused
	commutative                      // its two arguments can be swapped
	conditional                      // uses Cond
)

const arithmetic = pure | removable

var opTable = [numOps]struct {
	name   string
	traits opTraits
}{
	Invalid: {"Invalid", removable}, Const: {"Const", removable}, Object: {"Object", removable},
	Param: {"Param", removable}, Phi: {"Phi", removable}, Copy: {"Copy", removable},
	Caught: {"Caught", removable}, Eliminated: {"Eliminated", removable},

	Add: {"Add", arithmetic | commutative}, Sub: {"Sub", arithmetic}, Mul: {"Mul", arithmetic | commutative},
	Div: {"Div", arithmetic}, Rem: {"Rem", arithmetic},
	MulHigh: {"MulHigh", arithmetic | commutative}, MulHighUnsigned: {"MulHighUnsigned", arithmetic | commutative},
	And: {"And", arithmetic | commutative}, Or: {"Or", arithmetic | commutative}, Xor: {"Xor", arithmetic | commutative},
	Shl: {"Shl", arithmetic}, Shr: {"Shr", arithmetic}, ShrUnsigned: {"ShrUnsigned", arithmetic},
	RotateLeft: {"RotateLeft", arithmetic}, Neg: {"Neg", arithmetic}, Abs: {"Abs", arithmetic},
	Sqrt: {"Sqrt", arithmetic}, Fma: {"Fma", arithmetic}, Round: {"Round", arithmetic},
	PopCount: {"PopCount", arithmetic}, LeadingZeros: {"LeadingZeros", arithmetic},
	TrailingZeros: {"TrailingZeros", arithmetic}, ReverseBytes: {"ReverseBytes", arithmetic},
	FloatMin: {"FloatMin", arithmetic}, FloatMax: {"FloatMax", arithmetic},
	CompressBits: {"CompressBits", arithmetic}, ExpandBits: {"ExpandBits", arithmetic},
	Convert: {"Convert", arithmetic}, ZeroExtend: {"ZeroExtend", arithmetic}, Narrow: {"Narrow", arithmetic},
	Reinterpret: {"Reinterpret", arithmetic}, Compare: {"Compare", arithmetic},
	Select: {"Select", arithmetic | conditional}, Dispatch: {"Dispatch", pure},

	Load: {"Load", removable}, Store: {"Store", 0}, CompareAndSwap: {"CompareAndSwap", 0}, FetchAdd: {"FetchAdd", 0},
	Swap: {"Swap", 0}, Fence: {"Fence", 0}, ThreadField: {"ThreadField", removable},

	New: {"New", removable}, NewArray: {"NewArray", 0}, Lock: {"Lock", 0}, Unlock: {"Unlock", 0}, Call: {"Call", 0},
	Leaf: {"Leaf", 0}, Guard: {"Guard", conditional}, Poll: {"Poll", 0}, Count: {"Count", 0}, CountClass: {"CountClass", 0},
	KeepAlive: {"KeepAlive", 0}, Box: {"Box", removable}, Checkpoint: {"Checkpoint", 0},

	LoopEntry: {"LoopEntry", 0}, Address: {"Address", removable},

	Broadcast: {"Broadcast", removable}, LaneSteps: {"LaneSteps", removable}, LanePowers: {"LanePowers", removable},
	Half: {"Half", removable}, FirstLane: {"FirstLane", removable}, Min: {"Min", removable}, Max: {"Max", removable},
	MulHalves: {"MulHalves", removable}, AnyLane: {"AnyLane", removable}, EndVectors: {"EndVectors", 0},

	Jump: {"Jump", 0}, Branch: {"Branch", conditional}, Switch: {"Switch", 0}, Catch: {"Catch", 0},
	Return: {"Return", 0}, Trap: {"Trap", 0}, Unreachable: {"Unreachable", 0},
}

func (op Op) String() string { return opTable[op].name }

// IsPure reports whether the result depends on the arguments alone.
func (op Op) IsPure() bool { return opTable[op].traits&pure != 0 }

// IsCommutative reports whether the two arguments can be swapped.
func (op Op) IsCommutative() bool { return opTable[op].traits&commutative != 0 }

// IsConditional reports whether the operation tests its first two arguments.
func (op Op) IsConditional() bool { return opTable[op].traits&conditional != 0 }

// IsAccess reports whether the operation takes a base and an index.
func (op Op) IsAccess() bool { return op >= Load && op <= Swap }

// IsTerminator reports whether the operation ends a block.
func (op Op) IsTerminator() bool { return op >= Jump }

// Allocates reports whether the operation yields an object of the class in its first argument.
func (op Op) Allocates() bool { return op == New || op == NewArray || op == Box }

// IsSafepoint reports whether objects may move during the operation, which then goes on.
func (op Op) IsSafepoint() bool {
	return op == Call || op.Allocates() || op == Lock || op == Poll
}

// IsRemovable reports whether the value need not be computed if nothing uses it.
func (v *Value) IsRemovable() bool {
	return opTable[v.Op].traits&removable != 0 && v.Flags&Volatile == 0
}

// Sequel returns how the interpreter would go on once a Call has returned.
func (v *Value) Sequel() code.Sequel {
	switch {
	case v.Flags&Repeatable != 0:
		return code.Execute
	case v.Type == Void:
		return code.Skip
	case v.Type.IsFloating():
		return code.PushFloating
	default:
		return code.PushGeneral
	}
}
