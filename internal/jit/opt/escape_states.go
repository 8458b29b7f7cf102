package opt

import (
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// This file has the two ways in which a virtual object becomes real: in the code where it escapes, and by way of a
// frame state if the code deoptimises.

type renderer struct {
	// rendered has, for each original state, the latest that replaced it. Callers' states are shared this way.
	rendered  []ssa.StateID
	described []ssa.ID // the virtual objects that the state being rendered reaches
	anyLost   bool     // in the current block
	held      []ssa.ID
	slots     []code.Slot
}

// materialize returns the name of a value that escapes here. If it is virtual it is allocated, after the objects that
// it refers to so that its stores need no barrier.
func (e *escapes) materialize(id ssa.ID) ssa.ID {
	if !e.isObject(id) {
		return id
	}
	object := e.use(id)
	switch {
	case object.status == materialized:
		return object.value
	case object.status == lost:
		return id
	case object.status == materializing || e.checkpoint == 0:
		e.pin(id)
		return id
	}
	object.status = materializing
	e.update(id, object)
	for _, field := range object.fields {
		e.materialize(field.value)
	}
	name := id
	if state := e.render(e.checkpoint); e.rewriting {
		name = e.allocate(object, state)
	}
	e.update(id, version{status: materialized, value: name})
	return name
}

func (e *escapes) allocate(object version, state ssa.StateID) ssa.ID {
	f, c := e.f, &e.cursor
	model := *f.Value(object.value)
	model.State, c.At = state, f.States[state].At
	name := c.Emit(model, f.Args(object.value)...)
	if model.Op == ssa.Box {
		f.Args(name)[1] = object.fields[0].value
		return name
	}
	for _, field := range object.fields {
		if field.value == e.zeros[ssa.TypeFor(field.kind)] {
			continue
		}
		store := ssa.Value{Op: ssa.Store, Kind: field.kind, Aux: int64(field.offset), Flags: field.flags}
		if field.flags&ssa.Element != 0 {
			store.Shift = field.kind.SizeShift()
		}
		c.Emit(store, name, ssa.None, e.use(field.value).value)
	}
	if object.locks > 0 { // no other thread can see the object yet
		owner := ssa.Value{Op: ssa.ThreadField, Type: ssa.Int, Kind: classfile.Int, Aux: int64(unsafe.Offsetof(vm.Context{}.LockID))}
		word := c.With(ssa.Add, c.Emit(owner), int64(object.locks-1)*int64(heap.DepthUnit))
		c.Emit(ssa.Value{Op: ssa.Store, Kind: classfile.Int, Aux: heap.LockOffset}, name, ssa.None, word)
	}
	return name
}

// render returns a state as it is with the current versions. Until the graph is being rewritten, it only checks that
// the state reaches no lost object.
func (e *escapes) render(s ssa.StateID) ssa.StateID {
	if s == 0 || !e.rewriting && !e.anyLost {
		return s
	}
	e.described = e.described[:0]
	caller := e.renderCaller(e.f.States[s].Caller)
	e.renderFrame(s)
	for i := 0; i < len(e.described); i++ {
		e.describe(e.described[i])
	}
	return e.finishState(s, caller)
}

func (e *escapes) renderCaller(s ssa.StateID) ssa.StateID {
	if s == 0 {
		return 0
	}
	caller := e.renderCaller(e.f.States[s].Caller)
	e.renderFrame(s)
	return e.finishState(s, caller)
}

func (e *escapes) renderFrame(s ssa.StateID) {
	e.held, e.slots = e.held[:0], e.slots[:0]
	for i, id := range e.f.In(e.f.States[s].Values) {
		e.hold(e.f.SlotsOf(s)[i], e.resolve(id))
	}
}

func (e *escapes) hold(slot code.Slot, id ssa.ID) {
	if e.isObject(id) {
		switch v := e.use(id); {
		case v.status == materialized:
			id = v.value
		case v.status != lost:
			if !slices.Contains(e.described, id) {
				e.described = append(e.described, id)
			}
			if e.rewriting {
				id = e.f.EliminatedObject(id)
			}
		}
	}
	if e.rewriting {
		e.held, e.slots = append(e.held, id), append(e.slots, slot)
	}
}

func (e *escapes) describe(id ssa.ID) {
	f, object := e.f, e.use(id)
	if object.status == materialized { // it has just been pinned
		return
	}
	e.hold(code.ObjectSlot, id)
	e.hold(code.ClassSlot, f.Arg(object.value, 0))
	switch op := f.Value(object.value).Op; op {
	case ssa.NewArray:
		e.hold(code.LengthSlot, f.Arg(object.value, 1))
	case ssa.Box:
		e.hold(code.CacheSlot, f.Arg(object.value, 2))
	}
	if object.locks > 0 && e.rewriting {
		e.hold(code.LocksSlot, f.Constant(ssa.Int, int64(object.locks)))
	}
	for _, field := range object.fields {
		e.hold(code.FieldSlot(int64(field.offset), field.kind), field.value)
	}
}

// finishState returns a state like s with the slots that have been held since renderFrame.
func (e *escapes) finishState(s, caller ssa.StateID) ssa.StateID {
	if !e.rewriting {
		return s
	}
	f := e.f
	for _, known := range [...]ssa.StateID{s, e.rendered[s]} {
		if known != 0 && f.States[known].Caller == caller && slices.Equal(f.In(f.States[known].Values), e.held) &&
			slices.Equal(f.SlotsOf(known), e.slots) {
			return known
		}
	}
	state := f.States[s]
	state.Caller, state.Values = caller, f.NewSpan(e.held...)
	copy(f.Slots[state.Values.Start:], e.slots)
	e.rendered[s], f.States = ssa.StateID(len(f.States)), append(f.States, state)
	return e.rendered[s]
}
