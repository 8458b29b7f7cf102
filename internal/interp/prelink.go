package interp

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Translate readies a method of a linked class to be interpreted, as its first call would.
func (in *Interpreter) Translate(m *vm.Method) error { return in.prepare(m) }

// Prelink links the instructions of a translated method for which that loads and initialises nothing, so that a VM
// which is then saved need not.
func (in *Interpreter) Prelink(t *vm.Thread, m *vm.Method) error {
	x, p := activation{Interpreter: in, t: t}, program{t.Space, m.Code}
	if err := x.enter(m, nil, vm.Invisible); err != nil {
		return err
	}
	defer t.PopFrame()
	for pc := p.start; pc < p.end(); pc += instructionSize {
		x.frame().PC = pc
		current := *heap.At[instruction](t.Space, pc)
		if current.op() != opLink {
			continue
		}
		if _, bytecode := x.bytecode(); isSettled(m, &bytecode) {
			if err := x.linkEntry(m, &bytecode, current); err != nil {
				return err
			}
		}
	}
	return nil
}

// isSettled reports whether an instruction's pool entry is resolved, and any class that it needs is initialised.
func isSettled(m *vm.Method, bytecode *classfile.Instruction) bool {
	c, op := m.Class, bytecode.Op
	switch {
	case op == classfile.Ldc2W || op != classfile.Invokedynamic && !c.IsResolved(bytecode.Index):
		return false
	case op.Has(classfile.Invokes):
		call, err := m.ResolveCall(nil, op, bytecode.Index, bytecode.BCI)
		return err == nil && (call.Dispatch != vm.Static || call.Method.Class.IsInitialized())
	case op == classfile.Ldc:
		return c.File.Pool.Tag(bytecode.Index) != classfile.TagDynamic
	case op <= classfile.Putfield:
		f, err := m.ResolveField(nil, op, bytecode.Index)
		return err == nil && (!f.IsStatic() || f.Class.IsInitialized())
	}
	class, err := c.ResolveClass(nil, bytecode.Index)
	return err == nil && (op != classfile.New || class.IsInitialized())
}
