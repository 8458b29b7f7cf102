//go:build amd64 || arm64

package platform

import "unsafe"

// Prefetch starts to bring size bytes into the cache. The address need not be valid.
//
//go:noescape
func Prefetch(address unsafe.Pointer, size uintptr)
