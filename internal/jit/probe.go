package jit

import (
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Probe finds the compilation that a running thread is in now. Where the thread next stops does not tell, since many
// methods never poll. Call answer once, when the thread is suspended. It gives zero for any other kind of code.
func (c *Compiler) Probe(target *vm.Thread) (answer func() (compilation int)) {
	g := atomic.LoadPointer(&abi.GateOf(target).Goroutine)
	if g == nil {
		return func() int { return 0 }
	}
	pc := platform.Probe(platform.Goroutine(g))
	return func() int {
		if method := c.methodAt(pc()); method != nil {
			return method.id
		}
		return 0
	}
}
