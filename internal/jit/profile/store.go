package profile

import (
	"slices"
	"sync"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// store hands out the counters of a method's profile and of those under it, from the arena of its class.
type store struct {
	*vm.Class

	lock sync.Mutex
	// spare holds the counters of callees that have been unloaded, which an arena cannot take back.
	spare []site
}

// newCounters returns n zeroed counters, or zero if there is no room.
func (s *store) newCounters(n int) heap.Addr {
	s.lock.Lock()
	defer s.lock.Unlock()
	if i := slices.IndexFunc(s.spare, func(old site) bool { return int(old.counters) == n }); i >= 0 {
		addr := s.spare[i].addr
		s.spare = slices.Delete(s.spare, i, i+1)
		clear(heap.SliceAt[uint32](s.VM.Space, addr, n))
		return addr
	}
	addr, _ := s.VM.NewMetadata(s.Arena, uintptr(n)*CounterSize, CounterSize)
	return addr
}
