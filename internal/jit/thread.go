package jit

import (
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/build"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// thread is a vm.Thread's CompilerState.
type thread struct {
	*vm.Thread
	c        *Compiler
	callback func() uintptr
	args     []vm.Value // for the call that is crossing the bridge
	resumes  int        // how many deoptimised frames the interpreter is finishing

	// How the innermost run of frames ended, if not by returning a result. These are read as soon as it has.
	failure error
	loop    *vm.FrameState
}

func (c *Compiler) threadOf(t *vm.Thread) *thread {
	if x, ok := t.CompilerState.(*thread); ok {
		return x
	}
	return c.newThread(t)
}

func (c *Compiler) newThread(t *vm.Thread) *thread {
	x := &thread{Thread: t, c: c}
	x.callback, t.CompilerState = x.server(), x
	abi.GateOf(t).Base, t.Fault = uintptr(t.Base()), c.noFault()
	return x
}

// ArmPoll implements vm.Compiler.
func (c *Compiler) ArmPoll(target *vm.Thread) {
	if g := atomic.LoadPointer(&abi.GateOf(target).Goroutine); g != nil {
		platform.Interrupt(platform.Goroutine(g))
	}
}

// Call implements vm.Compiler.
func (c *Compiler) Call(t *vm.Thread, m *vm.Method, args []vm.Value) (vm.Value, error) {
	if room := argumentRoom(args); !t.HasRoom(room) || t.VM.Config.StressStack {
		if err := t.EnsureStack(room); err != nil {
			return 0, err
		}
	}
	return c.threadOf(t).cross(m, heap.Addr(m.Entry.Load()), m.Signature().Params, args)
}

// RunLoop implements vm.Compiler.
func (c *Compiler) RunLoop(t *vm.Thread, state *vm.FrameState) (vm.LoopOutcome, vm.Value, error) {
	c.lock.Lock()
	method := entranceOf(state.Method, state.BCI).code
	c.lock.Unlock()
	if method == nil {
		return vm.LoopResumes, 0, nil
	}
	slots, kinds := build.LoopParameters(state.Method, state.BCI)
	args := make([]vm.Value, len(slots))
	for i, slot := range slots {
		args[i] = state.Locals[slot]
	}
	// The interpreter had room for this activation, so moving it must not overflow the stack.
	x := c.threadOf(t)
	t.ForceStack(uintptr(method.FrameSize) + argumentRoom(args))
	result, err := x.cross(state.Method, method.address, kinds, args)
	if x.loop != nil {
		*state, x.loop = *x.loop, nil
		return vm.LoopResumes, 0, err
	}
	return vm.LoopReturned, result, err
}

// argumentRoom is the stack that the stub which enters generated code uses.
func argumentRoom(args []vm.Value) uintptr {
	return code.WordSize * uintptr(max(len(args), abi.RegisterArguments)+1)
}

// cross runs the code at target, which is m's. The stack must have room for the arguments.
func (x *thread) cross(m *vm.Method, target heap.Addr, kinds []classfile.Kind, args []vm.Value) (vm.Value, error) {
	gate, start := abi.GateOf(x.Thread), x.Top+vm.StackOffset(argumentRoom(args)-code.WordSize)
	words := unsafe.Slice((*vm.Value)(x.StackPointer(start)), len(args))
	for i, kind := range kinds {
		words[i] = normalized(kind, args[i])
	}
	gate.Stack, gate.Target, gate.Callee = x.StackEnd-uintptr(start), x.c.address(target), uintptr(m.ID)
	if g := unsafe.Pointer(platform.CurrentGoroutine()); g != gate.Goroutine {
		atomic.StorePointer(&gate.Goroutine, g)
	}
	platform.Enter(unsafe.Pointer(&x.Context), x.c.address(x.c.stubs.Enter), x.callback)
	if x.Fault.Signal != 0 {
		x.Pending, x.failure = 0, x.takeFault()
	}
	if err := x.failure; err != nil {
		x.failure = nil
		return 0, err
	}
	if isFloating(m.Signature().Result) {
		return vm.Value(gate.FloatResult), nil
	}
	return vm.Value(gate.Result), nil
}

func isFloating(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

// normalized clears the upper half of a value that does not use it, as generated code expects.
func normalized(kind classfile.Kind, value vm.Value) vm.Value {
	if kind == classfile.Long || kind == classfile.Double {
		return value
	}
	return vm.Value(uint32(value))
}

// run returns the innermost record. It is good until the stack next moves.
func (x *thread) run() *abi.Run { return (*abi.Run)(x.StackPointer(x.Top)) }

// server returns the function that does what generated code has called Go for, and gives the address of the stub that
// resumes it. A native method is reached through few frames: after a system call, the return from each is mispredicted.
//
//go:noinline
func (x *thread) server() func() uintptr {
	return func() uintptr {
		gate, outer := abi.GateOf(x.Thread), x.Top
		x.Top = vm.StackOffset(x.StackEnd - gate.Stack)
		x.run().FrameHeader = vm.FrameHeader{Link: uint32(x.Top - outer), Flags: vm.CompiledRun}
		var stub heap.Addr
		mustPoll := false
		switch {
		case x.Fault.Signal != 0:
			stub = x.serveAfterFault()
		case x.run().Errand == abi.Bridge:
			stub = x.bridge()
			mustPoll = x.IsStopping() // a loop of slow native calls is seldom running when it is asked
		default:
			stub = x.perform()
		}
		gate.Stack, x.Top = x.StackEnd-uintptr(x.Top), outer
		// Go forgets an armed poll whenever it schedules the goroutine, and whoever armed it may not get to run again soon.
		if mustPoll || x.StopRequested.Load() != 0 {
			platform.Interrupt(platform.CurrentGoroutine())
		}
		return x.c.address(stub)
	}
}

// perform does any errand but the bridge.
func (x *thread) perform() heap.Addr {
	switch x.run().Errand {
	case abi.Slow:
		return x.serveSite()
	case abi.Prologue:
		return x.prologue()
	default:
		return x.leaveInvalidCode()
	}
}
