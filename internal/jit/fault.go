package jit

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// An access to a truncated file has no frame state to throw from. So, as in HotSpot, the code goes on with a wrong
// number, and the error is thrown at its next call, poll or trap, or as it returns to Go.

// noFault returns the Fault that a thread starts with.
func (c *Compiler) noFault() platform.Fault {
	routines := c.address(c.stubs.Routines.(*emit.Routines).Start)
	return platform.Fault{RoutinesStart: routines, RoutinesEnd: routines + emit.RoutineSpace, Landing: c.address(c.stubs.Crashed)}
}

// takeFault returns the error that is waiting to be thrown, if any.
func (x *thread) takeFault() error {
	if x.Fault.Signal == 0 {
		return nil
	}
	x.Fault.Signal = 0
	return vm.UnsafeFault()
}

// serveAfterFault is perform for a thread whose code has faulted.
func (x *thread) serveAfterFault() heap.Addr {
	switch run := x.run(); run.Errand {
	case abi.Crashed:
		x.crash()
	case abi.Bridge, abi.Prologue:
		run.Errand = abi.Bridge // the arguments are dead
		return x.throw(x.takeFault())
	case abi.Slow:
		if top, _ := x.c.topFrame(run); top.site.Kind.IsPause() {
			return x.throw(x.takeFault())
		}
	}
	stub := x.perform()
	if x.Fault.Signal != 0 {
		platform.Interrupt(platform.CurrentGoroutine())
	}
	return stub
}

// crash reports a fault that generated code cannot go on from.
func (x *thread) crash() {
	fault, run := x.Fault, x.run()
	problem := fmt.Sprintf("%s at address %#x in ", unix.SignalName(fault.Signal), fault.Address)
	pc, room := fault.PC, uint32(x.Top)
	method := x.c.methodAt(pc)
	for ; method == nil; run.Extent += code.WordSize { // a stub or routine, which has a caller
		if run.Extent >= room {
			x.PopFrame()
			x.Crash(problem+"a stub", "")
			return
		}
		pc = *frame{run: run, extent: run.Extent}.returnAddress()
		method = x.c.methodAt(pc)
	}
	offset := uint32(pc - x.c.address(method.address))
	problem += fmt.Sprintf("%s, at offset %#x", method.describe(), offset)
	// The frame is at no site, so it is shown as if it were at the last one before, or else left out.
	if i, _ := slices.BinarySearchFunc(method.Sites, offset, func(s code.Site, at uint32) int { return int(s.Return) - int(at) }); i > 0 {
		run.Extent -= code.WordSize
		*frame{run: run, extent: run.Extent}.returnAddress() = x.c.address(method.address) + uintptr(method.Sites[i-1].Return)
	} else {
		run.Extent += method.FrameSize
	}
	x.Crash(problem, "")
}

// methodAt returns the code at any address, or nil.
func (c *Compiler) methodAt(pc uintptr) *compiled {
	if pc-c.address(heap.CodeStart) >= MaxCodeCache {
		return nil
	}
	return c.cache.owner(heap.Addr(pc - c.address(0)))
}
