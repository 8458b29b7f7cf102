//go:build !race

package platform

import (
	"sync/atomic"
	"unsafe"
)

// StoreRelease is a store that earlier reads and writes come before. Unlike word.Store, later reads may pass it, so on
// this processor it is a plain one. The call keeps the compiler from moving anything across it.
//
//go:noinline
//go:nosplit
func StoreRelease(word *atomic.Uint32, value uint32) { *(*uint32)(unsafe.Pointer(word)) = value }
