package jit

import (
	"fmt"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Activations implements vm.Compiler.
func (c *Compiler) Activations(run *vm.FrameHeader) (activations []vm.Activation) {
	for f := range c.frames(run) {
		var states []code.Frame
		if f.site.HasState {
			states = f.method.Frames(f.site)
		}
		for id, bci := range f.method.Positions(f.site.At) {
			a := vm.Activation{Frame: vm.Frame{Method: c.vm.Method(vm.MethodID(id)), BCI: bci}, Compilation: f.method.describe()}
			if last := len(states) - 1; last >= 0 {
				a.Monitors, states = c.monitors(f, a.Method.Body().LockedLocals(bci), states[last].Values), states[:last]
			}
			activations = append(activations, a)
		}
	}
	return activations
}

func (c *Compiler) monitors(f frame, locals []int, values []code.Held) (objects []heap.Ref) {
	for _, slot := range append(locals, int(code.MonitorSlot), int(code.NestedMonitorSlot)) {
		for _, held := range values {
			if int(held.Slot) == slot && held.In.Storage != code.Eliminated {
				objects = append(objects, c.read(f, held.In).Ref())
			}
		}
	}
	return objects
}

func (method *compiled) describe() string {
	return fmt.Sprintf("compiled %s (#%d, level %d)", method.name(), method.id, method.Level)
}
