package platform

import "syscall"

// Fault is where the signal handler tells a thread what its generated code has done. The context that Enter is given
// starts with one.
//
// A bus error outside the address space is an access to a mapped file past its end. For that, and for a misaligned atomic
// access, the instruction is skipped, or the rest of a routine, and the goroutine's next stack check fails. After any
// other fault the code goes to Landing, with its stack pointer as it was.
type Fault struct {
	// Signal is zero until there is a fault.
	Signal      syscall.Signal
	Address, PC uintptr
	// The routines lie between these addresses. They push nothing, and may return zero in place of their result.
	RoutinesStart, RoutinesEnd uintptr
	Landing                    uintptr
}
