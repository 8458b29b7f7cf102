package jit

import (
	"errors"
	"fmt"
	"sync"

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

// activeCode returns the code that stopped threads have frames in.
func (c *Compiler) activeCode(threads []*vm.Thread) map[*compiled]bool {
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
	return active
}

// invalidate ends the use of code whose assumptions have failed, by the frames in it too. Objects may move.
func (c *Compiler) invalidate(t *vm.Thread, outdated []*compiled) {
	if len(outdated) == 0 {
		return
	}
	c.lock.Lock()
	for _, method := range outdated {
		c.retire(method)
	}
	c.lock.Unlock()
	var failure error
	t.StopTheWorld(func(threads []*vm.Thread) {
		// Patching saved code would copy its pages, which is worth a search for its frames to avoid.
		active := sync.OnceValue(func() map[*compiled]bool { return c.activeCode(threads) })
		for _, method := range outdated {
			if method.invalid = true; !method.saved || active()[method] {
				failure = errors.Join(failure, c.cache.divert(method))
			}
		}
	})
	if failure != nil {
		t.Fail(fmt.Errorf("cannot invalidate saved code: %w", failure))
	}
}

// sweep frees the code that no entrance leads to and no frame is in. Objects may move.
func (c *Compiler) sweep(t *vm.Thread) {
	t.StopTheWorld(func(threads []*vm.Thread) {
		active := c.activeCode(threads)
		c.lock.Lock()
		defer c.lock.Unlock()
		c.free(func(method *compiled) bool {
			e := method.entrance
			return !active[method] && e.code != method && e.standby != method
		})
	})
}
