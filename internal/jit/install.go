package jit

import (
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// codeOf returns the code that calls of m go to, or nil.
func (c *Compiler) codeOf(m *vm.Method) *compiled { return c.cache.owner(heap.Addr(m.Entry.Load())) }

// install makes new code the way into its method, unless what it assumes has stopped being so. It needs the lock.
func (c *Compiler) install(method *compiled, text []byte, relocations []code.Relocation) error {
	if !c.stillHolds(method) {
		return errOutdated
	}
	if err := c.cache.add(method, text, relocations); err != nil {
		return err
	}
	c.hierarchy.addDependent(method)
	e := method.entrance
	if e.standby = nil; e.level() == build.Profiling && method.Level == build.Optimized {
		e.standby = e.code
	}
	e.compilations++
	c.redirect(e, method)
	return nil
}

// retire stops new activations from entering code. It needs the lock.
func (c *Compiler) retire(method *compiled) {
	switch e := method.entrance; method {
	case e.standby:
		e.standby = nil
	case e.code:
		c.redirect(e, e.standby)
		e.standby = nil
	}
}

// redirect leads an entrance to other code, or to the interpreter.
func (c *Compiler) redirect(e *entrance, method *compiled) {
	if e.code != nil {
		c.report(e.code, "made not entrant")
	}
	e.code, e.entries = method, 0
	if e.bci != build.WholeMethod {
		return
	}
	address := heap.Addr(heap.CodeStart)
	if method != nil {
		address = method.address
	}
	e.method.Entry.Store(uint32(address))
	e.method.CallBudget = 0 // which is when the interpreter looks for code
}

// sweep frees the code that no entrance leads to and no frame is in. Objects may move.
func (c *Compiler) sweep(t *vm.Thread) {
	t.StopTheWorld(func(threads []*vm.Thread) {
		active := map[*compiled]bool{}
		for _, thread := range threads {
			for record := range thread.Records() {
				if record.Flags&vm.CompiledRun != 0 {
					for f := range c.frames(record) {
						active[f.method] = true
					}
				}
			}
		}
		c.lock.Lock()
		defer c.lock.Unlock()
		c.free(func(method *compiled) bool {
			e := method.entrance
			return !active[method] && e.code != method && e.standby != method
		})
	})
}
