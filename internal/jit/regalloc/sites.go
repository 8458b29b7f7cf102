package regalloc

import (
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Record completes and records the site of a call that an instruction makes.
func (a *Allocator) Record(r *code.Recorder, site code.Site, id ssa.ID, operands ...Loc) {
	f, step := a.f, &a.steps[id]
	v := f.Value(id)
	site.At, site.HasState, site.RefRegisters = v.At, v.State != 0 && site.Kind != code.AskSubtype, uint32(step.refRegs)
	if site.HasState {
		site.At = f.States[v.State].At
	}
	r.Site(site)

	var locations [code.MaxOperands]code.Location
	for i, operand := range operands {
		locations[i] = a.describe(operand)
	}
	r.Operands(locations[:len(operands)])

	a.offsets = a.offsets[:0]
	for _, slot := range a.snapshots[step.refSlots.start:step.refSlots.end] {
		a.offsets = append(a.offsets, slot.Index)
	}
	r.References(a.offsets)

	locs := a.snapshots[step.state.start:step.state.end]
	for s := v.State; s != 0 && site.HasState; s = f.States[s].Caller {
		values := f.States[s].Values
		r.Frame(int(f.States[s].Depth), int(values.Len))
		for i, slot := range f.SlotsOf(s) {
			r.Held(slot, a.describe(locs[i]))
		}
		locs = locs[values.Len:]
	}
}

func (a *Allocator) describe(l Loc) code.Location {
	switch l.Kind {
	case Register:
		return code.Location{Storage: code.InRegister, Index: int64(l.Index)}
	case Frame:
		return code.Location{Storage: code.InFrame, Index: int64(l.Index)}
	}
	v := a.f.Value(ssa.ID(l.Index))
	if v.Op == ssa.Object {
		return code.Location{Storage: code.InCell, Index: v.Aux}
	}
	if v.Op == ssa.Eliminated {
		return code.Location{Storage: code.Eliminated, Index: v.Aux}
	}
	return code.Location{Storage: code.Immediate, Index: v.Aux}
}
