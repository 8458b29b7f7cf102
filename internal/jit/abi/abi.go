// Package abi is what generated code and the Go runtime agree on, whatever the processor.
//
// A call passes the callee's method id in a register, the first RegisterArguments arguments in the general or floating
// register for their position, and the rest on the stack, a word each. The upper half of a general register that holds
// 32 bits is zero. Calls preserve no register.
package abi

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// RegisterArguments is how many arguments go in registers.
const RegisterArguments = 6

// UncheckedFrameSize is the largest frame that may reach below the stack limit. vm.StackReserve has room for two such
// frames and a Run.
const UncheckedFrameSize = 256

const _ = uint(vm.StackReserve - 2*UncheckedFrameSize - unsafe.Sizeof(Run{}) - stubRoom)

// stubRoom is for return addresses, and for what stubs and single instructions put below a frame.
const stubRoom = 192

// Gate is what the stubs keep in a thread's Scratch.
type Gate struct {
	// These are the goroutine's state while generated code runs, as far as the processor needs them.
	GoStack, GoFrame, GoReturn, GoGuard uintptr
	// Callback is the address by which to call Go.
	Callback uintptr
	// Goroutine is the platform.Goroutine that last ran generated code. The runtime keeps it alive.
	Goroutine unsafe.Pointer
	// Base is that of the address space.
	Base uintptr
	// Stack is the Java stack pointer while Go runs: at a Run, or on entry at the arguments.
	Stack uintptr
	// Target is the address of the code to enter, and Callee its method id.
	Target, Callee uintptr
	// Result and FloatResult are the result registers once that has returned.
	Result, FloatResult uint64
}

// GateOffset is where a thread's Context holds its Gate.
const GateOffset = unsafe.Offsetof(vm.Context{}.Scratch)

const _ = unsafe.Sizeof(vm.Context{}.Scratch) - unsafe.Sizeof(Gate{})

// GateOf returns a thread's gate.
func GateOf(t *vm.Thread) *Gate { return (*Gate)(unsafe.Pointer(&t.Scratch)) }

// Errand says why generated code calls Go.
type Errand uint32

// The errands.
const (
	// Bridge calls a method that has no code, or a Service. Only the callee and argument registers are saved.
	Bridge Errand = iota
	// Slow asks for what the code.Site at the return address describes.
	Slow
	// Prologue reports that a method, which has no frame yet, failed its stack check.
	Prologue
	// Invalidated reports a return into code that must not go on.
	Invalidated
	// Crashed reports the thread's Fault. There is no return address, and no way back.
	Crashed
)

// Run is the record that generated code pushes when it calls Go. It lies just below a return address.
type Run struct {
	vm.FrameHeader
	Errand Errand
	// Extent is the distance up to the return address at which the code will resume. Go raises it to drop frames.
	Extent uint32
	// Registers is indexed by regalloc.Reg. The record ends after the last that is saved.
	Registers [64]uint64
}

// RunSize returns the size of a Run with room for some registers, which is its initial Extent.
func RunSize(registers int) uintptr {
	return unsafe.Offsetof(Run{}.Registers) + uintptr(registers)*unsafe.Sizeof(Run{}.Registers[0])
}

// Service is something that Go does for generated code, which calls it through the bridge as if it were a method id.
type Service uint32

// The services. Each throws its exception, if any, as a method would.
const (
	Throw           Service = iota // (throwable)
	ThrowNull                      // ()
	ThrowIndex                     // (index, length)
	ThrowDivision                  // ()
	ThrowCast                      // (object, class id)
	ThrowArrayStore                // (object)
	ThrowNegative                  // (length)
	Link                           // (method id, bci)
	NewInstance                    // (class id) object
	NewMultiArray                  // (class id, dimensions, length...) array
	SortNumbers                    // (array, from, to)
	NumServices
)

// Exception returns the class of what one of the services from ThrowNull to ThrowNegative throws.
func (s Service) Exception() string {
	return [...]string{
		ThrowNull: vm.NullPointerException, ThrowIndex: vm.ArrayIndexOutOfBoundsException, ThrowDivision: vm.ArithmeticException,
		ThrowCast: vm.ClassCastException, ThrowArrayStore: vm.ArrayStoreException, ThrowNegative: vm.NegativeArraySizeException,
	}[s]
}

// Stubs are the fixed pieces of code that compiled methods and the runtime use.
type Stubs struct {
	// Enter calls Gate.Target, with all arguments at Gate.Stack.
	Enter heap.Addr
	// The stubs for each Errand. Bridge is at heap.CodeStart.
	Bridge, Slow, Prologue, Invalidated, Crashed heap.Addr
	// The ways back from Go: with the result registers, with all registers, and into the callee's Entry with all.
	ResumeWithResult, Resume, Retry heap.Addr
	// Probe searches an answer table, and Lock and Unlock handle nested and inflated locks. They never call Go.
	Probe, Lock, Unlock heap.Addr
	// CountClass finds or claims the row for an object's class in a profile.
	CountClass heap.Addr
	// ArrayCopy and IdentityHash are called as the native methods are, and leave the hard cases to the bridge.
	ArrayCopy, IdentityHash heap.Addr
	Routines                Routines
}
