package platform

import (
	"sync/atomic"
	"unsafe"
)

// These two are private to the Go runtime. A test pins them.
const (
	// StackGuardOffset is where a goroutine keeps the bound that Go's prologues compare the stack pointer with.
	// Generated code keeps its own stack's bound there, so one comparison notices overflow and every request to stop.
	StackGuardOffset = 16
	// preemptRequest is the guard that makes every such comparison fail.
	preemptRequest = ^uintptr(1313)
)

// Goroutine is the runtime's record of a goroutine, which is never freed.
type Goroutine unsafe.Pointer

func stackGuard(g Goroutine) *atomic.Uintptr {
	return (*atomic.Uintptr)(unsafe.Add(unsafe.Pointer(g), StackGuardOffset))
}

// Interrupt makes the goroutine's next stack check fail. If that is in Go code, it merely yields.
func Interrupt(g Goroutine) {
	// A negative guard is a request already, perhaps of another kind.
	if guard := stackGuard(g).Load(); int(guard) > 0 {
		stackGuard(g).CompareAndSwap(guard, preemptRequest)
	}
}
