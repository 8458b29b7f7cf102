package jit

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// frameStates returns the interpreter's frames that a compiled one stands for, outermost first. They are incomplete if
// there was no room for its eliminated objects.
func (x *thread) frameStates(f frame) (states []vm.FrameState, complete bool) {
	frames := f.method.Frames(f.site)
	objects, complete := x.rebuild(f, frames[len(frames)-1].Objects)
	states = make([]vm.FrameState, len(frames))
	for i, described := range frames {
		m := x.VM.Method(vm.MethodID(described.Method))
		locals := m.Body().MaxLocals
		slots := make([]vm.Value, locals+described.StackDepth, locals+described.StackDepth+1)
		states[i] = vm.FrameState{Method: m, BCI: described.BCI, Locals: slots[:locals], Stack: slots[locals:]}
		for _, held := range described.Values {
			switch value := x.valueIn(f, held.In, objects); held.Slot {
			case code.MonitorSlot:
				states[i].Lock = value.Ref()
			case code.NestedMonitorSlot:
				if value != 0 && x.Lock(value.Ref()) == nil { // the owner never has to wait
					states[i].Lock = value.Ref()
				}
			default:
				slots[held.Slot] = value
			}
		}
	}
	return states, complete
}

// trap leaves the instruction at the innermost frame's site to the interpreter.
func (x *thread) trap(top frame, reason code.Reason) heap.Addr {
	if reason == code.LeavesLoop {
		top.method.Request.Method.LoopBudget = 0 // so that the interpreter looks for code at the next loop header
	} else if !x.c.fuseHasBlown() {
		x.c.noteTrap(top.method, top.site, reason)
	}
	states, complete := x.frameStates(top)
	if !complete {
		return x.abandon(top, states)
	}
	var thrown error
	if reason == code.UnresolvedCatch {
		innermost := &states[len(states)-1]
		thrown, innermost.Stack = x.Throw(innermost.Stack[0].Ref()), nil
	}
	return x.deoptimize(top, states, thrown)
}

// failToLock throws from a site whose state is the one that follows taking the lock.
func (x *thread) failToLock(err error) heap.Addr {
	err = x.Throw(x.Catch(err))
	top, _ := x.c.topFrame(x.run())
	states, complete := x.frameStates(top)
	if last := len(states) - 1; states[last].BCI > 0 {
		states[last].BCI-- // to the monitorenter
	} else { // a synchronized method, none of whose handlers may run
		states = states[:last]
	}
	switch {
	case !complete:
		return x.abandon(top, states)
	case len(states) == 0:
		top.run.Extent = top.callerExtent()
		return x.throw(err)
	}
	return x.deoptimize(top, states, err)
}

// leaveInvalidCode is reached from the call that was patched in at a site, as control returned there.
func (x *thread) leaveInvalidCode() heap.Addr {
	run := x.run()
	*frame{run: run, extent: run.Extent}.returnAddress() -= uintptr(x.c.target.CallSize())
	top, _ := x.c.topFrame(run)
	states, complete := x.frameStates(top)
	if !complete {
		return x.abandon(top, states)
	}
	innermost := &states[len(states)-1]
	switch top.site.Sequel {
	case code.PushGeneral:
		innermost.Stack = append(innermost.Stack, vm.Value(run.Registers[x.c.machine.General.Result]))
	case code.PushFloating:
		innermost.Stack = append(innermost.Stack, vm.Value(run.Registers[x.c.machine.Floating.Result]))
	}
	if top.site.Sequel != code.Execute {
		innermost.BCI += classfile.InstructionLength(innermost.Method.Body().Bytecode, innermost.BCI)
	}
	return x.deoptimize(top, states, nil)
}

// deoptimize drops the innermost frame, has the interpreter finish its states, and returns their outcome to its caller.
// A loop's frame goes back to the activation that entered it, unless it is within an inlined call.
func (x *thread) deoptimize(top frame, states []vm.FrameState, thrown error) heap.Addr {
	if thrown == nil {
		thrown = x.takeFault()
	}
	top.run.Extent = top.callerExtent()
	if top.method.Entry != build.WholeMethod && len(states) == 1 {
		x.loop, x.failure = &states[0], thrown
		return x.c.stubs.ResumeWithResult
	}
	x.resumes++
	result, err := x.VM.Interpreter.Resume(x.Thread, states, thrown)
	x.resumes--
	return x.finishCall(top.method.Request.Method.Signature().Result, result, err)
}
