//go:build !amd64 && !arm64

package platform

import "unsafe"

// Prefetch is only a hint, and is not taken on this processor.
func Prefetch(unsafe.Pointer, uintptr) {}
