//go:build amd64 || arm64

package platform

import "unsafe"

// Enter calls the generated code at stub, with registers as the table says.
//
//	                                       x86-64   arm64
//	context                                R13      R26
//	the goroutine                          R14      R28
//	the address by which to call back      BX       R19
//	to restore before returning or that    SP, BP   SP, R29, R30
//
// The code may switch stacks. To call back it restores those registers and jumps, so that Go sees an ordinary chain of
// calls. That runs serve, and then jumps to the address that serve returns, with the context and the goroutine as
// before and the others as if freshly called: the goroutine's stack may have moved. The stack check with which serve
// starts is what yields when Go has asked for that.
func Enter(context unsafe.Pointer, stub uintptr, serve func() uintptr)

// CurrentGoroutine returns the calling goroutine.
func CurrentGoroutine() Goroutine

// upcall is reached by a jump, and finds its arguments where Enter left them.
func upcall(context unsafe.Pointer, serve func() uintptr) //nolint:unused // assembly uses it

func resume() //nolint:unused // assembly uses it
