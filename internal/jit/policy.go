package jit

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/vm"
)

// When to compile, in the interpreter's counts of calls and of loop iterations.
const (
	callThreshold = 200
	// A method that has been called a few times is compiled once its calls and iterations add up to this.
	workThreshold, minimumCalls = 2000, 64
	// loopThreshold is when a running loop gets code of its own.
	loopThreshold = 10000

	// trapThreshold is how many traps it takes to compile a method again. It doubles each time.
	trapThreshold = 16
	// maxNestedResumes bounds how deeply loops that keep trapping in inlined calls can nest interpreted frames.
	maxNestedResumes = 200
)

// task is a way into a method that is to have code.
type task = build.Request

// entrance is what is known of one task.
type entrance struct {
	bci          int
	code         *compiled
	pending      bool // queued or being compiled
	failed       bool
	compilations int
}

type trapSite struct {
	bci    int
	reason code.Reason
}

// methodState is a method's CompilerState.
type methodState struct {
	entrances []*entrance
	// trapped is replaced rather than changed, so that the builder reads it without the lock.
	trapped atomic.Pointer[[]trapSite]
}

func stateOf(m *vm.Method) *methodState {
	if m.CompilerState.Load() == nil {
		m.CompilerState.CompareAndSwap(nil, new(methodState))
	}
	return m.CompilerState.Load().(*methodState)
}

// entranceOf needs Compiler.lock.
func entranceOf(t task) *entrance {
	state := stateOf(t.Method)
	for _, e := range state.entrances {
		if e.bci == t.Entry {
			return e
		}
	}
	state.entrances = append(state.entrances, &entrance{bci: t.Entry})
	return state.entrances[len(state.entrances)-1]
}

// HotCall implements vm.Compiler.
func (c *Compiler) HotCall(t *vm.Thread, m *vm.Method) {
	if c.options.Eager || m.Calls >= callThreshold || m.Calls+m.Loops >= workThreshold {
		c.want(t, task{Method: m, Entry: build.WholeMethod})
	}
}

// HotLoop implements vm.Compiler.
func (c *Compiler) HotLoop(t *vm.Thread, m *vm.Method, bci int) bool {
	if m.Calls >= minimumCalls && m.Calls+m.Loops >= workThreshold {
		c.want(t, task{Method: m, Entry: build.WholeMethod})
	}
	if !c.options.Eager && m.Loops < loopThreshold || c.threadOf(t).resumes > maxNestedResumes {
		return false
	}
	if c.want(t, task{Method: m, Entry: bci}) == nil {
		return false
	}
	m.CallBudget = 0 // so that the next call asks for the whole method
	return true
}

// want returns the code for a task, and if there is none sees to it that there will be. Objects may move.
func (c *Compiler) want(t *vm.Thread, task task) *compiled {
	c.lock.Lock()
	e := entranceOf(task)
	existing, start := e.code, e.code == nil && !e.pending && !e.failed
	if start {
		e.pending = true
		if !c.options.Eager {
			c.enqueue(task)
		}
	}
	c.lock.Unlock()
	if start && c.options.Eager {
		return c.compile(t, task)
	}
	return existing
}

// enqueue needs the lock.
func (c *Compiler) enqueue(t task) {
	c.queue = append(c.queue, t)
	if c.workers < c.maxWorkers {
		c.workers++
		go c.work()
	}
}

// work compiles until the queue is empty.
func (c *Compiler) work() {
	t, err := c.vm.NewThread(0)
	for {
		task, ok := c.dequeue(err == nil)
		if !ok {
			break
		}
		t.BecomeRunning()
		c.compile(t, task)
		t.BecomeSafe()
	}
	if err == nil {
		t.Detach()
	}
}

// dequeue returns the task whose method the interpreter has run most, or else retires the worker.
func (c *Compiler) dequeue(able bool) (task, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if len(c.queue) == 0 || !able {
		c.workers--
		return task{}, false
	}
	const iterationsPerCall = 4
	heat := func(t task) uint32 { return t.Method.Calls + t.Method.Loops/iterationsPerCall }
	hottest := slices.MaxFunc(c.queue, func(x, y task) int { return cmp.Compare(heat(x), heat(y)) })
	i := slices.Index(c.queue, hottest)
	c.queue = slices.Delete(c.queue, i, i+1)
	return hottest, true
}

// install makes new code the way into its method, unless what it assumes has stopped being so. It needs the lock.
func (c *Compiler) install(method *compiled, text []byte, relocations []code.Relocation) error {
	if !c.stillHolds(method) {
		return errOutdated
	}
	if err := c.cache.add(method, text, relocations); err != nil {
		return err
	}
	c.hierarchy.addDependent(method)
	e := entranceOf(method.task)
	if e.code != nil {
		c.report(e.code, "made not entrant")
	}
	e.code = method
	e.compilations++
	if m := method.task.Method; method.Entry == build.WholeMethod {
		m.Entry.Store(uint32(method.address))
		m.CallBudget = 0 // which is when the interpreter looks for code
	}
	return nil
}

// retire stops new activations from entering code. It needs the lock.
func (c *Compiler) retire(method *compiled) {
	e := entranceOf(method.task)
	if e.code != method {
		return
	}
	e.code = nil
	if method.Entry == build.WholeMethod {
		method.task.Method.Entry.Store(heap.CodeStart)
	}
	c.report(method, "made not entrant")
}

// noteTrap remembers where code has given up, and has it compiled again if it keeps doing so.
func (c *Compiler) noteTrap(method *compiled, site *code.Site, reason code.Reason) {
	at, m := trapSite{int(site.At.BCI), reason}, c.vm.Method(vm.MethodID(method.Scopes[site.At.Scope].Method))
	c.options.Debug.logTrap(method, m, at)
	c.lock.Lock()
	defer c.lock.Unlock()
	c.statistics.Traps++
	if sites := trapSites(m); !slices.Contains(sites, at) {
		sites = append(slices.Clip(sites), at)
		stateOf(m).trapped.Store(&sites)
	}

	e, limit := entranceOf(method.task), trapThreshold
	if c.options.Eager {
		limit = 1
	}
	const maxDoublings = 24
	if method.traps++; e.code != method || e.pending || e.failed || method.traps < limit<<min(e.compilations-1, maxDoublings) {
		return
	}
	if c.options.Eager {
		c.retire(method)
		return
	}
	e.pending = true // the old code serves until the new is ready
	c.enqueue(method.task)
}

func trapSites(m *vm.Method) []trapSite {
	if state, ok := m.CompilerState.Load().(*methodState); ok {
		if sites := state.trapped.Load(); sites != nil {
			return *sites
		}
	}
	return nil
}

// HasTrapped implements build.History.
func (c *Compiler) HasTrapped(m *vm.Method, bci int, reason code.Reason) bool {
	return slices.Contains(trapSites(m), trapSite{bci, reason})
}
