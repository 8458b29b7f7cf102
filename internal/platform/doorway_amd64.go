package platform

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// CanRunGeneratedCode reports whether the processor has the instructions that the compiler uses: x86-64-v3.
func CanRunGeneratedCode() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
}

// HasFastAVX512 reports whether the processor has AVX-512, and is of a generation that does not slow down to run it.
func HasFastAVX512() bool {
	x := &cpu.X86
	return x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VBMI2 && x.HasAVX512VPOPCNTDQ
}

// Enter calls the generated code at stub, with context in R13, the goroutine in R14, and in BX the address by which
// the code calls back.
//
// The code may switch stacks, and must restore SP and BP before it returns. To call back it restores them and jumps
// instead, so that Go sees an ordinary chain of calls. That runs serve, and then jumps to the address that serve
// returns, with R13 and R14 as before and SP and BP as if freshly called: the goroutine's stack may have moved.
// The stack check with which serve starts is what yields when Go has asked for that.
func Enter(context unsafe.Pointer, stub uintptr, serve func() uintptr)

// CurrentGoroutine returns the calling goroutine.
func CurrentGoroutine() Goroutine

// upcall is reached by a jump, and finds its arguments where Enter left them.
func upcall(context unsafe.Pointer, serve func() uintptr) //nolint:unused // assembly uses it

func resume() //nolint:unused // assembly uses it
