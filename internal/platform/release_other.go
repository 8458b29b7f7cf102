//go:build !amd64 || race

package platform

import "sync/atomic"

// StoreRelease is a store that earlier reads and writes come before.
func StoreRelease(word *atomic.Uint32, value uint32) { word.Store(value) }
