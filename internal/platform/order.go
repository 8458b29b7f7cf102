package platform

import "sync/atomic"

// FullFence orders all of this thread's accesses before it with all those after it.
func FullFence() {
	var word uint32
	// On ARMv8.0 an update is a load and a store, and later accesses may pass the store. No acquiring load passes it.
	atomic.AddUint32(&word, 0)
	atomic.LoadUint32(&word)
}
