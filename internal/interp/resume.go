package interp

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Resume rebuilds frames that generated code has given up, and runs them.
func (in *Interpreter) Resume(t *vm.Thread, frames []vm.FrameState, thrown error) (vm.Value, error) {
	x := activation{Interpreter: in, t: t}
	var size uintptr
	for _, state := range frames {
		if _, err := in.plainProgram(state.Method); err != nil {
			return 0, err
		}
		size += uintptr(state.Method.FrameSize)
	}
	t.ForceStack(size)
	flags := vm.EntryFrame
	for i := range frames {
		state := &frames[i]
		frame := t.PushFrame(state.Method.ID, uintptr(state.Method.FrameSize), flags)
		flags = 0
		if state.Lock != 0 && state.Method.Access.Has(classfile.AccSynchronized) {
			frame.Flags |= vm.Locked
			*frame.RefSlot(lockSlot(frame)) = state.Lock
		}
		x.restore(state)
		for i < len(frames)-1 && (x.current().op() == opLoop || x.current().op() == opTrace) { // a waiting frame must be at its call
			frame.PC += instructionSize
		}
	}
	return x.run(thrown)
}

// restore fills the innermost frame from a state, for a method that has its plain program.
func (x *activation) restore(state *vm.FrameState) {
	m, frame := state.Method, x.frame()
	l := layoutOf(m)
	var buffer [16]uint16
	localSlots := l.localSlots(buffer[:0])
	for local, value := range state.Locals {
		*x.slot(slotOf(localSlots, local)) = value
	}
	copy(frame.Slots(l.slots)[l.operands:], state.Stack)
	frame.PC = plainOf(m).entryAt(m, state.BCI)
}

// loop runs an opLoop whose budget is spent, and moves to generated code if there is some.
func (x *activation) loop(in instruction) error {
	t, m := x.t, x.method()
	if x.frame().Flags&vm.Recorded != 0 { // it stays in the plain program
		t.ReportLoops(m)
		return x.next(nil)
	}
	bci := x.BCI(m, x.frame())
	x.frame().PC = program{t.Space, m.Code}.entryAt(m, bci) // the plain program is the same here, but slower
	t.ReportLoops(m)
	if err := t.CheckStop(); err != nil {
		return err
	}
	if t.VM.Compiler == nil || in.a() != 0 || !t.VM.Compiler.HotLoop(t, m, bci) {
		return x.next(nil)
	}
	if _, err := x.plainProgram(m); err != nil {
		return err
	}
	l := layoutOf(m)
	localSlots := l.localSlots(nil)
	state := vm.FrameState{Method: m, BCI: bci, Locals: make([]vm.Value, l.operands)}
	for local := range state.Locals {
		state.Locals[local] = *x.slot(slotOf(localSlots, local))
	}
	if frame := x.frame(); frame.Flags&vm.Locked != 0 {
		state.Lock = *frame.RefSlot(lockSlot(frame))
	}
	x.frame().Flags |= vm.Invisible
	outcome, result, err := t.VM.Compiler.RunLoop(t, &state)
	switch {
	case outcome == vm.LoopResumes:
		x.frame().Flags &^= vm.Invisible
		x.restore(&state)
	case err == nil:
		err = x.leave(result)
	}
	return err
}
