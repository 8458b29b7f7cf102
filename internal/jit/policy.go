package jit

import (
	"slices"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// A method goes from the interpreter to profiling code, and from there to optimised code. If that keeps trapping, the
// method goes back to its profiling code to learn more. Each loop that is entered while it runs does the same.

// Threshold says when a method moves up a tier.
type Threshold struct {
	// It is compiled after Invocations calls, or after MinInvocations once calls and loop iterations add up to Compile.
	Invocations, MinInvocations, Compile int64
	// BackEdges is how many iterations it takes for a running loop to get code of its own.
	BackEdges int64
}

func (t Threshold) reached(calls, work int64) bool {
	return calls >= t.Invocations || calls >= t.MinInvocations && work >= t.Compile
}

const (
	// tickInterval is the most calls and iterations that profiling code makes between reports.
	tickInterval = 1024
	// trapThreshold is how many traps it takes to compile a method again. It doubles each time.
	trapThreshold = 16
	maxDoublings  = 24
	// loopEntries is how often the interpreter may enter a loop's profiling code before that is optimised.
	loopEntries = 8
	// maxNestedResumes bounds how deeply loops that keep trapping in inlined calls can nest interpreted frames.
	maxNestedResumes = 200
)

// entrance is a way into a method: a call, or a loop header.
type entrance struct {
	method *vm.Method
	bci    int
	// code is what runs now, and standby the profiling code that it took over from, if that is still good.
	code, standby *compiled
	pending       bool // queued or being compiled
	// failed is the lowest level at which it cannot be compiled, or zero.
	failed                build.Level
	compilations, entries int
	iterations            int64 // that the interpreter has reported at a loop header
}

func (e *entrance) level() build.Level {
	if e.code == nil {
		return build.Interpreted
	}
	return e.code.Level
}

type trapSite struct {
	bci    int
	reason code.Reason
}

// methodState is a method's CompilerState.
type methodState struct {
	entrances []*entrance
	profile   *profile.Profile
	// trapped is replaced rather than changed, so that the builder reads it without the lock.
	trapped atomic.Pointer[[]trapSite]

	// ticks is how many calls and iterations its profiling code has reported. It is not optimised before there are ripe.
	ticks, ripe int64
	// spinning is the ticks since its profiling code was last called, which made calls in all.
	spinning, calls int64

	// saved is the code that the VM woke up with, and heat what accounts have said of a method that is to be saved.
	saved *compiled
	heat  account.Heat
}

func stateOf(m *vm.Method) *methodState {
	if m.CompilerState.Load() == nil {
		if saved := savedAt(m.Class.VM, heap.Addr(m.Entry.Load())); saved != nil {
			m.CompilerState.CompareAndSwap(nil, saved.restore(m))
		} else {
			m.CompilerState.CompareAndSwap(nil, &methodState{profile: profile.New(m)})
		}
	}
	return m.CompilerState.Load().(*methodState)
}

// entranceOf needs Compiler.lock.
func entranceOf(m *vm.Method, bci int) *entrance {
	state := stateOf(m)
	for _, e := range state.entrances {
		if e.bci == bci {
			return e
		}
	}
	state.entrances = append(state.entrances, &entrance{method: m, bci: bci})
	return state.entrances[len(state.entrances)-1]
}

// firstLevel returns the tier that follows the interpreter.
func (c *Compiler) firstLevel(m *vm.Method) build.Level {
	switch {
	case c.options.Eager || c.options.TopLevel < build.Optimized:
		return c.options.TopLevel
	case isTrivial(m):
		return build.Baseline
	}
	return build.Profiling
}

// isTrivial reports whether a method is so plain that no profile could improve it.
func isTrivial(m *vm.Method) bool {
	const maxSize = 24
	bytecode := m.Body().Bytecode
	if len(bytecode) > maxSize {
		return false
	}
	for in := range classfile.Instructions(bytecode) {
		if in.Op.Has(classfile.Branches | classfile.Switches | classfile.Invokes) {
			return false
		}
	}
	return true
}

// HotCall implements vm.Compiler.
func (c *Compiler) HotCall(t *vm.Thread, m *vm.Method) {
	// A method that has looped long gets code as soon as it is called again.
	calls, loops := int64(m.Calls), int64(m.Loops)
	if c.options.Eager || c.options.Tier3.reached(calls, calls+loops) || loops >= c.options.Tier3.BackEdges {
		c.leaveInterpreter(t, m, build.WholeMethod)
	}
}

// HotLoop implements vm.Compiler.
func (c *Compiler) HotLoop(t *vm.Thread, m *vm.Method, bci int) bool {
	calls, loops := int64(m.Calls), int64(m.Loops)
	if c.options.Tier3.reached(calls, calls+loops) {
		c.leaveInterpreter(t, m, build.WholeMethod)
	}
	c.lock.Lock()
	e := entranceOf(m, bci)
	e.iterations += vm.LoopBudget
	hot := e.code != nil || c.options.Eager || e.iterations >= c.options.Tier3.BackEdges
	c.lock.Unlock()
	if !hot || c.threadOf(t).resumes > maxNestedResumes {
		return false
	}
	m.CallBudget = 0 // so that the next call is reported
	return c.leaveInterpreter(t, m, bci)
}

// leaveInterpreter reports whether an entrance has code, and if not sees to it that it will. Objects may move.
func (c *Compiler) leaveInterpreter(t *vm.Thread, m *vm.Method, bci int) bool {
	level := c.firstLevel(m)
	c.lock.Lock()
	e := entranceOf(m, bci)
	if e.level() == build.Profiling && bci != build.WholeMethod {
		// An outer loop's own iterations are too few to show among the ticks of the loops within it.
		if e.entries++; e.entries >= loopEntries {
			c.promote(e)
		}
	}
	has := e.code != nil
	start := !has && c.request(e, level)
	c.lock.Unlock()
	if start && c.options.Eager {
		return c.compile(t, task{e, level})
	}
	c.runBatch(t)
	return has
}

// request has an entrance compiled, unless that is under way or hopeless. If the compiler is eager, it is for the
// caller to do. It needs the lock.
func (c *Compiler) request(e *entrance, level build.Level) bool {
	if e.pending || e.failed != 0 && level >= e.failed {
		return false
	}
	if e.pending = true; !c.options.Eager {
		c.enqueue(task{e, level})
	}
	return true
}

// promote has an entrance optimised, or else rid of its counters. It needs the lock.
func (c *Compiler) promote(e *entrance) {
	switch state := stateOf(e.method); {
	case c.options.TopLevel < build.Optimized || state.ticks < state.ripe:
	case e.level() == build.Optimized || e.level() == build.Baseline:
	case e.failed == build.Optimized:
		c.request(e, build.Baseline)
	default:
		c.request(e, build.Optimized)
	}
}

// tick hears from code that counts. It reports whether the frame should leave for better code at the site's loop.
func (c *Compiler) tick(method *compiled, site *code.Site) bool {
	m, limits := method.Request.Method, c.options.Tier4
	state, interval := stateOf(m), min(tickInterval, limits.Invocations+1)
	state.profile.Counters(0, profile.Ticks, 1)[0] = uint32(interval)
	entries, _ := state.profile.Count(0, profile.Entries)
	calls := int64(entries)

	c.lock.Lock()
	defer c.lock.Unlock()
	state.ticks += interval
	if state.spinning += interval; calls != state.calls {
		state.spinning, state.calls = 0, calls
	}
	// Only a call that has come to its end has been through all that the method does.
	if limits.reached(calls, state.ticks) || calls >= 2 && state.ticks >= limits.BackEdges {
		c.promote(entranceOf(m, build.WholeMethod))
	}
	bci, flow := int(site.At.BCI), m.Body().Flow()
	if block := flow.BlockAt(bci); site.At.Scope != 0 || !flow.Blocks[block].LoopHeader || len(flow.StackIn(block)) != 0 {
		return false
	}
	loop := entranceOf(m, bci)
	if state.spinning < limits.BackEdges && method.Entry == build.WholeMethod {
		return false // a call that can soon end here shows the profile what follows the loop
	}
	if state.spinning >= limits.BackEdges {
		c.promote(loop)
	}
	return loop.level() == build.Optimized
}

// noteTrap remembers where code has given up, and has it replaced if it keeps doing so.
func (c *Compiler) noteTrap(method *compiled, site *code.Site, reason code.Reason) {
	at, m := trapSite{int(site.At.BCI), reason}, c.vm.Method(vm.MethodID(method.Scopes[site.At.Scope].Method))
	c.options.Debug.logTrap(method, m, at)
	if c.vm.Events.Wants(event.Deoptimizations) {
		c.vm.Events.Report(event.Trapped{Compilation: method.id, At: event.Position{Method: event.MethodID(m.ID), BCI: at.bci}, Reason: reason.String()})
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.statistics.Traps++
	if method.saved && method.excusesTrap(site) {
		return
	}
	stateOf(m).noteTrap(at)

	e, limit := method.entrance, trapThreshold
	if c.options.Eager {
		limit = 1
	}
	if method.traps++; e.code != method || e.pending || method.traps < limit<<min(e.compilations/2, maxDoublings) {
		return
	}
	// What the code now does has yet to be profiled.
	state := stateOf(e.method)
	state.ripe = state.ticks + c.options.Tier4.Invocations/2
	if c.options.Eager || method.Level == build.Optimized {
		c.retire(method)
	} else {
		c.request(e, method.Level) // the old code serves until the new is ready
	}
}

func (state *methodState) noteTrap(at trapSite) {
	if sites := state.trapSites(); !slices.Contains(sites, at) {
		sites = append(slices.Clip(sites), at)
		state.trapped.Store(&sites)
	}
}

func (state *methodState) trapSites() []trapSite {
	if sites := state.trapped.Load(); sites != nil {
		return *sites
	}
	return nil
}

func trapSites(m *vm.Method) []trapSite {
	if m.CompilerState.Load() == nil && !m.IsCompiled() {
		return nil
	}
	return stateOf(m).trapSites()
}

// HasTrapped implements build.History.
func (c *Compiler) HasTrapped(m *vm.Method, bci int, reason code.Reason) bool {
	return slices.Contains(trapSites(m), trapSite{bci, reason})
}

// ProfileOf implements build.History.
func (c *Compiler) ProfileOf(m *vm.Method) *profile.Profile { return stateOf(m).profile }

// OptimizedSize implements build.History.
func (c *Compiler) OptimizedSize(m *vm.Method) int {
	if method := c.codeOf(m); method != nil && method.Level == build.Optimized {
		return method.size
	}
	return 0
}

// IsExcluded implements build.History.
func (c *Compiler) IsExcluded(m *vm.Method) bool {
	return c.options.Excludes != nil && c.options.Excludes(methodName(m))
}
