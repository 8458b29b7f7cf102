package vm

import (
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/heap"
)

// hashTable is an open-addressing set of non-zero values in metadata. The caller knows what
// a value leads to, and so how to compare keys. It holds VM.tablesLock.
type hashTable struct {
	entries         heap.Addr
	capacity, count uint32
}

type hashEntry struct{ hash, value uint32 }

func (h *hashTable) slots(vm *VM) []hashEntry {
	return heap.SliceAt[hashEntry](vm.Space, h.entries, int(h.capacity))
}

// find returns the value with this hash that matches, or zero.
func (h *hashTable) find(vm *VM, hash uint32, matches func(value uint32) bool) uint32 {
	slots := h.slots(vm)
	for i := hash; len(slots) != 0; i++ {
		entry := slots[i&(h.capacity-1)]
		if entry.value == 0 || entry.hash == hash && matches(entry.value) {
			return entry.value
		}
	}
	return 0
}

func (h *hashTable) isFull() bool { return h.count >= h.capacity/2 }

// add inserts a value that is not yet there.
func (h *hashTable) add(vm *VM, arena heap.Arena, hash, value uint32) error {
	if h.isFull() {
		if err := h.grow(vm, arena); err != nil {
			return err
		}
	}
	h.place(vm, hashEntry{hash, value})
	return nil
}

func (h *hashTable) grow(vm *VM, arena heap.Arena) error {
	old, capacity := h.slots(vm), max(8, 4*h.capacity)
	_, addr, err := newRecords[hashEntry](vm, arena, int(capacity))
	if err != nil {
		return err
	}
	*h = hashTable{entries: addr, capacity: capacity}
	for _, entry := range old {
		if entry.value != 0 {
			h.place(vm, entry)
		}
	}
	return nil
}

func (h *hashTable) place(vm *VM, entry hashEntry) {
	slots, i := h.slots(vm), entry.hash
	for slots[i&(h.capacity-1)].value != 0 {
		i++
	}
	slots[i&(h.capacity-1)] = entry
	h.count++
}

// retain drops the values that keep rejects.
func (h *hashTable) retain(vm *VM, keep func(value uint32) bool) {
	var kept []hashEntry
	for _, entry := range h.slots(vm) {
		if entry.value != 0 && keep(entry.value) {
			kept = append(kept, entry)
		}
	}
	clear(h.slots(vm))
	h.count = 0
	for _, entry := range kept {
		h.place(vm, entry)
	}
}

// hashText is the same in every run, unlike Go's own hashes, because it is kept in metadata.
func hashText[Text string | []byte](seed uint32, text Text) uint32 {
	const prime = 0x9E3779B97F4A7C15
	h, i := uint64(seed)+uint64(len(text)), 0
	for ; i+8 <= len(text); i += 8 {
		w := text[i : i+8]
		h ^= uint64(w[0]) | uint64(w[1])<<8 | uint64(w[2])<<16 | uint64(w[3])<<24 |
			uint64(w[4])<<32 | uint64(w[5])<<40 | uint64(w[6])<<48 | uint64(w[7])<<56
		h *= prime
		h ^= h >> 32
	}
	for ; i < len(text); i++ {
		h = (h<<8 | h>>56) ^ uint64(text[i])
	}
	return uint32(h * prime >> 32)
}

// registry maps small numbers to Go values, and can be read without a lock. It is how
// a record, which may hold no Go pointer, finds its Go side.
type registry[T any] struct {
	pages [registryLimit / registryPage]atomic.Pointer[[registryPage]atomic.Pointer[T]]
	end   atomic.Uint32
}

const (
	registryPage  = 2048
	registryLimit = 1 << 22
)

func (r *registry[T]) get(i uint32) *T {
	if page := r.pages[i/registryPage%uint32(len(r.pages))].Load(); page != nil {
		return page[i%registryPage].Load()
	}
	return nil
}

func (r *registry[T]) slot(i uint32) *atomic.Pointer[T] {
	page := &r.pages[i/registryPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([registryPage]atomic.Pointer[T]))
	}
	for end := r.end.Load(); i >= end && !r.end.CompareAndSwap(end, i+1); {
		end = r.end.Load()
	}
	return &page.Load()[i%registryPage]
}

// setOnce stores value unless there is one already, and returns the one that stays.
func (r *registry[T]) setOnce(i uint32, value *T) *T {
	slot := r.slot(i)
	slot.CompareAndSwap(nil, value)
	return slot.Load()
}

func (r *registry[T]) all() []*T {
	var values []*T
	for i := range r.end.Load() {
		if value := r.get(i); value != nil {
			values = append(values, value)
		}
	}
	return values
}
