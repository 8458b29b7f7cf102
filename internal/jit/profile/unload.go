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

// ForgetDead drops the classes and callees that are being unloaded. The world must be stopped.
func (p *Profile) ForgetDead() {
	machine := p.owner.VM
	forgetDeadRows(machine, p.sites)
	p.callees = slices.DeleteFunc(p.callees, func(c callee) bool {
		died := machine.Heap.HasDied(heap.Addr(c.method))
		if died {
			c.profile.discard()
		} else {
			c.profile.ForgetDead()
		}
		return died
	})
}

func forgetDeadRows(machine *vm.VM, sites []site) {
	for _, s := range sites {
		if s.kind == Classes && s.addr != 0 {
			rows := &heap.At[ClassRows](machine.Space, s.addr).Rows
			_ = slices.DeleteFunc(rows[:], func(row Row) bool { return machine.Heap.HasDied(heap.Addr(row.Class)) }) // zeroes the rest
		}
	}
}

func (p *Profile) discard() {
	for _, s := range p.sites {
		if s.addr != 0 && !p.owner.VM.Heap.IsRestored(s.addr) {
			p.owner.spare = append(p.owner.spare, s)
		}
	}
	for _, c := range p.callees {
		c.profile.discard()
	}
}
