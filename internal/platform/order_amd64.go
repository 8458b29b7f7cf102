package platform

// Publish stores a value, which other threads see only after this one's earlier stores. x86-64 does that for every store.
func Publish(slot *uint32, value uint32) { *slot = value }

// StoreFence has other threads see this one's earlier stores before its later ones, as they always do on x86-64.
func StoreFence() {}

// Acquire keeps this thread's later accesses after its latest load of a word. x86-64 does that for every load.
func Acquire(*uint64) {}

// FenceAfterAtomics keeps this thread's later plain loads after its earlier atomic stores, as x86-64 always does.
func FenceAfterAtomics() {}
