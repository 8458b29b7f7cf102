// Package interp is the bytecode interpreter: portable Go, and the compiler's oracle.
//
// A method is translated on its first call (translate.go) into one-word instructions that name
// the slots of its frame, which halves the dispatches that stack code would take. The work is
// then split in two. dispatch.go is a loop that calls nothing and handles the usual case of each
// instruction. step.go does the rest, one instruction at a time, with the whole VM at hand.
//
// Invariants:
//   - Outside dispatch, the innermost frame's PC is at the instruction being run, and that
//     instruction has changed nothing until it completes.
//   - The Java stack can move and objects with it in any call to the VM, so step reads its
//     frame afresh after each.
package interp

import (
	"sync"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Interpreter implements vm.Interpreter.
type Interpreter struct {
	translators sync.Pool
}

// New makes an interpreter for one VM.
func New() *Interpreter {
	return &Interpreter{translators: sync.Pool{New: func() any { return new(translator) }}}
}

// activation is a run of interpreted frames, from one that Go entered to the innermost.
type activation struct {
	*Interpreter
	t      *vm.Thread
	done   bool // the entry frame has ended, with result or an error
	result vm.Value
}

// Run interprets one call.
func (in *Interpreter) Run(t *vm.Thread, m *vm.Method, args []vm.Value) (vm.Value, error) {
	if err := in.prepare(m); err != nil {
		return 0, err
	}
	x := activation{Interpreter: in, t: t}
	if err := x.enter(m, args, vm.EntryFrame); err != nil {
		return 0, err
	}
	return x.run(nil)
}

// enter pushes a frame for a prepared method. Objects move only if it fails.
func (x *activation) enter(m *vm.Method, args []vm.Value, flags vm.FrameFlags) error {
	if err := x.t.EnsureStack(uintptr(m.FrameSize)); err != nil {
		return err
	}
	frame := x.t.PushFrame(m.ID, uintptr(m.FrameSize), flags)
	frame.PC = m.Code
	copy(frame.Slots(len(args)), args)
	if x.t.VM.Events.Wants(event.Calls) {
		x.reportCall(m)
	}
	return nil
}

// run goes on from the innermost frame's PC, or throws err there, until the entry frame ends.
func (x *activation) run(err error) (vm.Value, error) {
	for {
		if err != nil && !x.done {
			err = x.unwind(err)
		}
		if x.done {
			return x.result, err
		}
		if in, callee := dispatch(x.t); callee != 0 {
			err = x.call(x.t.VM.Method(callee), in)
		} else {
			err = x.step(in)
		}
	}
}

func (x *activation) frame() *vm.FrameHeader { return x.t.FrameAt(x.t.Top) }

func (x *activation) method() *vm.Method { return x.t.VM.Method(x.frame().Method) }

func (x *activation) current() instruction { return *heap.At[instruction](x.t.Space, x.frame().PC) }

func (x *activation) slot(i int) *vm.Value { return slots{x.t.StackPointer(x.t.Top)}.at(i) }

// next completes an instruction, unless it failed.
func (x *activation) next(err error) error {
	if err == nil {
		x.frame().PC += instructionSize
	}
	return err
}

// yield completes an instruction that has a result, unless it failed.
func (x *activation) yield(in instruction, result vm.Value, err error) error {
	if err == nil {
		*x.slot(in.a()) = result
	}
	return x.next(err)
}

// pop ends the innermost frame. It fails, and does not, if the frame has lost its lock.
func (x *activation) pop() error {
	frame := x.frame()
	if frame.Flags&vm.Locked != 0 {
		frame.Flags &^= vm.Locked
		if err := x.t.Unlock(*frame.RefSlot(lockSlot(frame))); err != nil {
			return err
		}
	}
	x.done = frame.Flags&vm.EntryFrame != 0
	x.t.PopFrame()
	return nil
}

// leave returns a result from the innermost frame.
func (x *activation) leave(result vm.Value) error {
	if x.frame().Flags&vm.Watched != 0 {
		x.t.VM.Events.Report(event.Returned{Frame: x.t.FrameID()})
	}
	if err := x.pop(); err != nil || x.done {
		x.result = result
		return err
	}
	return x.yield(x.current(), result, nil)
}

// unwind goes to the nearest handler for err, or else ends the activation and returns the exception.
func (x *activation) unwind(err error) error {
	t := x.t
	x.frame().Flags |= vm.Throwing
	thrown := t.Hold(t.Catch(err))
	defer thrown.Release()
	t.Poll() // a handler can lead back to the instruction that throws, with no loop to count
	for !x.done {
		x.frame().Flags |= vm.Throwing
		if m := x.method(); x.frame().Flags&vm.Invisible == 0 && len(m.Body().Handlers) > 0 {
			if handler := t.FindHandler(m, x.BCI(m, x.frame()), thrown); handler >= 0 {
				frame := x.frame()
				frame.Flags &^= vm.Throwing
				frame.PC = x.handlingProgram(m).entryAt(m, handler)
				*x.slot(layoutOf(m).operands) = thrown.Value()
				return nil
			}
		}
		if x.frame().Flags&vm.ListsLocks != 0 {
			if err := x.releaseListed(); err != nil {
				thrown.Set(t.Catch(err))
			}
		}
		if err := x.pop(); err != nil {
			thrown.Set(t.Catch(err))
			_ = x.pop() // it has no lock to lose now
		}
	}
	return t.Throw(thrown.Ref())
}
