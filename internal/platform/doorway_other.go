//go:build !amd64 && !arm64

package platform

import "unsafe"

// CanRunGeneratedCode reports false: the compiler has no back end for this processor.
func CanRunGeneratedCode() bool { return false }

// HasFastAVX512 reports false.
func HasFastAVX512() bool { return false }

// Enter must not be called unless CanRunGeneratedCode.
func Enter(unsafe.Pointer, uintptr, func() uintptr) {
	panic("no generated code runs on this processor")
}

// CurrentGoroutine returns no goroutine, since there is no generated code to interrupt.
func CurrentGoroutine() Goroutine { return nil }
