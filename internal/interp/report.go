package interp

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Calls are watched without any help from dispatch. The first call of a method, and one in each CallBudget, come
// through enter. A frame with a flag returns through leave. And while anybody listens, plain programs have an opTrace
// before each bytecode.

// watchedCalls is how many calls of each method are reported.
const watchedCalls = 8

// reportCall is for a frame that has just been entered.
func (x *activation) reportCall(m *vm.Method) {
	state := stateOf(m)
	if state.reportedCalls.Load() >= watchedCalls {
		return
	}
	state.reportedCalls.Add(1)
	x.frame().Flags |= vm.Watched
	args := make([]event.Value, m.ArgCount)
	for i, kind := range m.Signature().Params {
		args[i] = x.value(kind, i)
	}
	kept := *x // or every activation would be on Go's heap
	x.t.VM.Events.Report(event.Called{Method: event.MethodID(m.ID), Frame: x.t.FrameID(), Args: args, Record: func(steps int) {
		if p, err := kept.plainProgram(m); err == nil {
			state.stepsLeft, kept.frame().PC = steps, p.start
			kept.frame().Flags |= vm.Recorded
		}
	}})
}

// handlingProgram returns the program in which the innermost frame, which is m's, goes on after an exception.
func (x *activation) handlingProgram(m *vm.Method) program {
	if x.frame().Flags&vm.Recorded != 0 {
		return plainOf(m)
	}
	return program{x.t.Space, m.Code}
}

// trace runs an opTrace, at which every operand is in its home.
func (x *activation) trace() error {
	frame := x.frame()
	if frame.Flags&vm.Recorded == 0 {
		return x.next(nil)
	}
	m := x.method()
	l, flow, bci := layoutOf(m), m.Body().Flow(), x.BCI(m, frame)
	step := event.Stepped{At: event.Position{Method: event.MethodID(m.ID), BCI: bci}, Locals: make([]event.Value, l.operands)}
	live, localSlots := flow.LocalsAt(bci), l.localSlots(nil)
	for local := 0; local < l.operands; local += max(1, live.Kind(local).Slots()) {
		step.Locals[local] = x.value(live.Kind(local), slotOf(localSlots, local))
	}
	for depth, kind := range flow.OperandsAt(bci) {
		step.Stack = append(step.Stack, x.value(kind, l.operands+depth))
	}
	x.t.VM.Events.Report(step)
	state := stateOf(m)
	if state.stepsLeft--; state.stepsLeft == 0 {
		frame.Flags &^= vm.Recorded
	}
	return x.next(nil)
}

func (x *activation) value(kind classfile.Kind, slot int) event.Value {
	return event.Value{Kind: uint8(kind), Bits: uint64(*x.slot(slot))}
}
