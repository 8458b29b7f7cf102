package vm

import (
	"iter"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// This file tells what a thread is doing. It must be the caller's own or stopped, and references last while it is.

// Activation is a Frame with what only diagnosis needs.
type Activation struct {
	Frame
	// Monitors lists the objects that it has locked or is about to, latest first. Those never allocated are left out.
	Monitors []heap.Ref
	// Compilation names the generated code that it runs in, if any.
	Compilation string
}

// Activations is Frames in more detail.
func (t *Thread) Activations() iter.Seq[Activation] {
	return func(yield func(Activation) bool) {
		var latest []Activation // of the previous record
		for record := range t.Records() {
			var found []Activation
			switch {
			case record.Flags&CompiledRun != 0:
				found = t.VM.Compiler.Activations(record)
			case record.Flags&(Invisible|NativeFrame) == NativeFrame:
				found = []Activation{t.nativeActivation(record)}
			case record.Flags&(Spacer|NativeFrame) == 0:
				m := t.VM.Method(record.Method)
				found = []Activation{{Frame: Frame{m, t.VM.Interpreter.BCI(m, record)}, Monitors: t.VM.Interpreter.Monitors(m, record)}}
			}
			if record.Flags&Invisible != 0 { // it keeps the method's lock for the loop that has taken over from it
				if last := len(latest) - 1; last >= 0 && found != nil && latest[last].Method == found[0].Method {
					latest[last].Monitors = append(latest[last].Monitors, found[0].Monitors...)
				}
				continue
			}
			if slices.ContainsFunc(latest, func(a Activation) bool { return !yield(a) }) {
				return
			}
			latest = found
		}
		_ = slices.ContainsFunc(latest, func(a Activation) bool { return !yield(a) })
	}
}

func (t *Thread) nativeActivation(record *FrameHeader) Activation {
	a := Activation{Frame: Frame{t.VM.Method(record.Method), -1}}
	switch m := a.Method; {
	case !m.Access.Has(classfile.AccSynchronized):
	case m.IsStatic():
		a.Monitors = []heap.Ref{m.Class.Mirror}
	default:
		a.Monitors = []heap.Ref{*record.RefSlot(0)}
	}
	return a
}

// LockedLocals returns the locals that hold the objects of the synchronized statements around bci, innermost first.
// Each such statement has a handler that loads its local and unlocks it (JVMS 3.14).
func (b *Body) LockedLocals(bci int) (locals []int) {
	for _, handler := range b.Handlers {
		if !handler.Covers(bci) || handler.CatchType != 0 {
			continue
		}
		in := classfile.Decode(b.Bytecode, int(handler.Handler))
		if in.Op == classfile.Astore {
			in = classfile.Decode(b.Bytecode, in.Next)
		}
		if in.Op == classfile.Aload && classfile.Opcode(b.Bytecode[in.Next]) == classfile.Monitorexit && !slices.Contains(locals, in.Local) {
			locals = append(locals, in.Local)
		}
	}
	return locals
}

// Waits returns how often the thread has blocked to enter a monitor, and how often it has waited, parked or slept.
func (t *Thread) Waits() (blocked, waited int64) { return t.blocks, t.waits }
