package jit

import (
	"math"
	"time"

	"github.com/bromo-vm/bromo/internal/account"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Compiling costs a later run nothing, so far less makes a method worth it there than here.
const (
	warmCalls, warmIterations = 4, 2 * vm.LoopBudget
	hotTicks                  = 2000
	// newsTicks is how much saved code must have counted for its profile to be worth telling again.
	newsTicks = 64
	// compileTimePerByte is about what a byte of machine code takes to make.
	compileTimePerByte = 200 * time.Nanosecond
)

// Novelty returns the time spent on compilations that saved code could have spared this run.
func (c *Compiler) Novelty() time.Duration {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.statistics.Novel
}

// isNovel is for code that is about to be installed. It needs the lock.
func (method *compiled) isNovel() bool {
	old, class := method.entrance.code, method.Request.Method.Class
	return method.Entry == build.WholeMethod && (!class.IsHidden() || class.IsAdapter()) && (old == nil || old.Level != build.Optimized)
}

// NoticeSavedCode looks at the saved methods that have run without reporting, so that Tell knows of them.
func (c *Compiler) NoticeSavedCode() {
	for _, saved := range savedOf(c.vm).methods.Get(c.vm) {
		if saved.countdown != 0 && *heap.At[int32](c.vm.Space, saved.countdown) <= tickInterval-newsTicks {
			stateOf(c.vm.Method(saved.method))
		}
	}
}

// Tell returns how much a method has run, and its profile. It leaves the method's own names to the caller.
func (c *Compiler) Tell(m *vm.Method, names profile.Names) (told account.Method) {
	switch calls := int64(m.Calls) - int64(max(m.CallBudget, 0)); {
	case m.Code == 0:
	case m.IsCompiled(): // its counts are not of this run, unless it has a state
	case calls >= warmCalls || m.Loops >= warmIterations:
		told.Heat = account.Warm
	default:
		told.Heat = account.Ran
	}
	state, ok := m.CompilerState.Load().(*methodState)
	if !ok {
		return told
	}
	c.lock.Lock()
	ticks := state.ticks
	told.Heat = max(told.Heat, state.heat)
	for _, e := range state.entrances {
		if e.level() == build.Optimized {
			told.Heat = account.Hot
		} else if e.code != nil || e.pending || e.compilations > 0 {
			told.Heat = max(told.Heat, account.Warm)
		}
	}
	c.lock.Unlock()
	if told.Heat < account.Warm {
		return told
	}
	if left := state.profile.Counters(0, profile.Ticks, 1); left != nil && left[0] != 0 && left[0] < tickInterval {
		ticks += int64(tickInterval - left[0])
	}
	if ticks >= hotTicks {
		told.Heat = account.Hot
	}
	told.Ticks, told.Profile, told.Traps = uint32(min(ticks, math.MaxInt32)), state.profile.Tell(names), tellTraps(m)
	return told
}

func tellTraps(m *vm.Method) (traps []account.Trap) {
	for _, trap := range trapSites(m) {
		traps = append(traps, account.Trap{BCI: uint32(trap.bci), Reason: uint32(trap.reason)})
	}
	return traps
}

func (state *methodState) learnTraps(traps []account.Trap) {
	for _, trap := range traps {
		state.noteTrap(trapSite{int(trap.BCI), code.Reason(trap.Reason)})
	}
}
