package profile

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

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
