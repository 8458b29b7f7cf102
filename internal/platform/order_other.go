//go:build !amd64

package platform

import "sync/atomic"

// Publish stores a value, which other threads see only after this one's earlier stores.
func Publish(slot *uint32, value uint32) { atomic.StoreUint32(slot, value) }

// StoreFence has other threads see this one's earlier stores before its later ones.
func StoreFence() { FullFence() }

// Acquire keeps this thread's later accesses after its latest load of a word, by loading it again.
func Acquire(word *uint64) { atomic.LoadUint64(word) }

// FenceAfterAtomics keeps this thread's later plain loads after its earlier atomic stores.
func FenceAfterAtomics() { FullFence() }
