package profile

import (
	"errors"
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Saved is a Profile in metadata. Its counters stay where they are, since saved code counts in them.
type Saved struct {
	sites   vm.List[site]
	callees vm.List[savedCallee]
}

type savedCallee struct {
	bci     uint32
	method  vm.MethodID
	profile Saved
}

// Save copies the shape of the profile to an arena.
func (p *Profile) Save(arena heap.Arena) (saved Saved, err error) {
	callees := make([]savedCallee, len(p.callees))
	for i, c := range p.callees {
		callees[i] = savedCallee{bci: uint32(c.bci), method: c.method}
		if callees[i].profile, err = c.profile.Save(arena); err != nil {
			return saved, err
		}
	}
	err = errors.Join(saved.sites.Set(p.owner.VM, arena, p.sites), saved.callees.Set(p.owner.VM, arena, callees))
	return saved, err
}

// Restore returns the profile of m that was saved.
func Restore(m *vm.Method, saved *Saved) *Profile {
	p := New(m)
	p.unread = saved
	return p
}

// open locks the profile, and reads what was saved of it the first time.
func (p *Profile) open() {
	p.lock.Lock()
	if p.unread == nil {
		return
	}
	machine := p.owner.VM
	p.sites = slices.Clip(p.unread.sites.Get(machine))
	callees := p.unread.callees.Get(machine)
	for i, c := range callees {
		p.callees = append(p.callees, callee{int(c.bci), c.method, &Profile{owner: p.owner, unread: &callees[i].profile}})
	}
	p.unread = nil
}

// ForgetDead is Profile.ForgetDead for one that may not have been restored.
func (s *Saved) ForgetDead(machine *vm.VM) {
	forgetDeadRows(machine, s.sites.Get(machine))
	callees := s.callees.Get(machine)
	for i := range callees {
		callees[i].profile.ForgetDead(machine)
	}
}
