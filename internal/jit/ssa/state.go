package ssa

import (
	"github.com/bromo-vm/bromo/internal/code"
)

// State tells what the interpreter's frame would hold at one position. An inlined method's state leads to that of
// its caller, whose arguments have already been popped.
type State struct {
	At     code.Position
	Caller StateID
	// Values lists what is live; Func.Slots says where each belongs.
	Values Span
	Depth  uint16 // of the operand stack, in slots
}

// NewState starts a frame state, to be filled by calls of Hold before any other operand is stored.
func (f *Func) NewState(at code.Position, caller StateID, depth int) StateID {
	f.States = append(f.States, State{At: at, Caller: caller, Values: f.NewSpan(), Depth: uint16(depth)})
	return StateID(len(f.States) - 1)
}

// Hold records in the newest state that a slot holds a value.
func (f *Func) Hold(slot code.Slot, id ID) {
	f.Operands = append(f.Operands, id)
	f.Slots = append(f.Slots, slot)
	f.States[len(f.States)-1].Values.Len++
}

// SlotsOf returns the frame slot of each value that a state holds.
func (f *Func) SlotsOf(s StateID) []code.Slot {
	held := f.States[s].Values
	return f.Slots[held.Start : held.Start+held.Len]
}

// RenameState returns a state with its values replaced, those of the outermost frame first. Frames that stay the same
// are shared.
func (f *Func) RenameState(s StateID, rename func(ID) ID) StateID {
	if s == 0 {
		return 0
	}
	return f.RenameFrame(s, f.RenameState(f.States[s].Caller, rename), rename)
}

// RenameFrame is RenameState for the innermost frame alone, given what has become of its caller.
func (f *Func) RenameFrame(s, caller StateID, rename func(ID) ID) StateID {
	old := f.States[s]
	renamed := old
	renamed.Caller = caller
	for i, held := range f.In(old.Values) {
		name := rename(held)
		if name == held {
			continue
		}
		if renamed.Values == old.Values {
			renamed.Values = f.NewSpan(f.In(old.Values)...)
			copy(f.Slots[renamed.Values.Start:], f.SlotsOf(s))
		}
		f.In(renamed.Values)[i] = name
	}
	if renamed == old {
		return s
	}
	f.States = append(f.States, renamed)
	return StateID(len(f.States) - 1)
}
