package jit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Each errand returns the stub by which generated code resumes. The stack may move under any of them, so they hold no
// pointer into it across a call that can run Java or collect.

// bridge runs a method that has no code, or a service.
func (x *thread) bridge() heap.Addr {
	run := x.run()
	callee := x.c.callee(run)
	if callee < uint32(abi.NumServices) {
		result, err := x.service(abi.Service(callee))
		return x.finishCall(classfile.Reference, vm.Object(result), err)
	}
	m := x.VM.Method(vm.MethodID(callee))
	if m.Access.Has(classfile.AccNative) && x.VM.Events.Wants(event.Compilations) {
		x.c.reportNative(m)
	}
	signature := m.Signature()
	x.args = x.args[:0]
	for i, kind := range signature.Params {
		x.args = append(x.args, vm.Value(*x.c.argument(run, i, kind)))
	}
	if m.Access.Has(classfile.AccNative) && m.Linker == vm.NoLinker {
		result, err := x.InvokeNative(m, x.args) // directly: after a system call, each return is mispredicted
		return x.finishCall(signature.Result, result, err)
	}
	result, err := x.Invoke(m, x.args)
	return x.finishCall(signature.Result, result, err)
}

// finishCall delivers the outcome of a call to the innermost frame that is left.
func (x *thread) finishCall(kind classfile.Kind, result vm.Value, err error) heap.Addr {
	if err != nil {
		return x.throw(err)
	}
	run, bits := x.run(), uint64(normalized(kind, result))
	run.Registers[x.c.machine.General.Result], run.Registers[x.c.machine.Floating.Result] = bits, bits
	return x.c.stubs.ResumeWithResult
}

func (x *thread) service(service abi.Service) (heap.Ref, error) {
	arg := func(i int) int32 { return int32(*x.c.argument(x.run(), i, classfile.Int)) }
	class := func(i int) *vm.Class { return x.VM.Class(vm.ClassID(arg(i))) }
	switch service {
	case abi.Throw:
		return 0, x.Throw(heap.Ref(arg(0)))
	case abi.ThrowNull:
		return 0, vm.NullPointer()
	case abi.ThrowIndex:
		return 0, vm.IndexOutOfBounds(arg(0), arg(1))
	case abi.ThrowDivision:
		return 0, vm.DivideByZero()
	case abi.ThrowCast:
		return 0, vm.BadCast(x.ClassOf(heap.Ref(arg(0))), class(1))
	case abi.ThrowArrayStore:
		return 0, vm.BadArrayStore(x.ClassOf(heap.Ref(arg(0))))
	case abi.ThrowNegative:
		return x.NewArray(x.VM.Known.Arrays[classfile.Int], int(arg(0)))
	case abi.Link:
		return 0, x.LinkInstruction(x.VM.Method(vm.MethodID(arg(0))), int(arg(1)))
	case abi.SortNumbers:
		sortNumbers(x.Thread, heap.Ref(arg(0)), arg(1), arg(2))
		return 0, nil
	case abi.NewInstance:
		return x.New(class(0))
	default:
		lengths := make([]int32, arg(1))
		for i := range lengths {
			lengths[i] = arg(2 + i)
		}
		return x.NewMultiArray(class(0), lengths)
	}
}

// prologue polls and makes room for a method's frame, and then has the call start again.
func (x *thread) prologue() heap.Addr {
	x.charge(pollCharge)
	x.Poll()
	var size uintptr
	if method := x.c.codeOf(x.VM.Method(vm.MethodID(x.c.callee(x.run())))); method != nil {
		size = uintptr(method.FrameSize)
		x.c.chargeCode(method, pollCharge)
	}
	err := x.EnsureStack(size)
	if err == nil {
		err = x.CheckStop()
	}
	if err != nil {
		x.run().Errand = abi.Bridge // the arguments are dead
		return x.throw(err)
	}
	return x.c.stubs.Retry
}

// serveSite does what the innermost frame's site describes. Optimised code checks once for many accesses that an arena
// is open, so if one has been closed meanwhile, the interpreter takes over and checks again.
func (x *thread) serveSite() heap.Addr {
	closed := x.ArenasClosed
	stub := x.answerSite()
	if stub == x.c.stubs.Resume && x.ArenasClosed != closed {
		if top, _ := x.c.topFrame(x.run()); top.site.Kind.IsPause() && top.site.HasState && x.c.checksArenas(top.method) {
			return x.trap(top, code.LeavesLoop)
		}
	}
	return stub
}

// checksArenas reports whether code has inlined the test that a memory session is still open.
func (c *Compiler) checksArenas(method *compiled) bool {
	return slices.ContainsFunc(method.Scopes, func(s code.Scope) bool {
		return c.vm.Method(vm.MethodID(s.Method)).Class.Name == "jdk/internal/foreign/MemorySessionImpl"
	})
}

func (x *thread) answerSite() heap.Addr {
	top, _ := x.c.topFrame(x.run())
	operands := top.method.Operands(top.site)
	operand := func(i int) uint32 { return uint32(x.c.read(top, operands[i])) }
	class := func(i int) *vm.Class { return x.VM.Class(vm.ClassID(operand(i))) }
	var result uint32
	var err error
	switch top.site.Kind {
	case code.Tick:
		if x.c.tick(top.method, top.site) && x.resumes <= maxNestedResumes {
			return x.trap(top, code.LeavesLoop)
		}
		x.charge(refillCharge)
		x.c.runBatch(x.Thread)
		return x.poll()
	case code.Poll:
		if x.charge(pollCharge) && top.site.HasState && x.resumes <= maxNestedResumes {
			return x.trap(top, code.LeavesLoop)
		}
		return x.poll()
	case code.Lock:
		if err := x.Lock(heap.Ref(operand(0))); err != nil {
			return x.failToLock(err)
		}
		return x.c.stubs.Resume
	case code.Unlock:
		if x.Unlock(heap.Ref(operand(0))) != nil && top.site.HasState {
			return x.trap(top, code.Throws)
		}
		return x.c.stubs.Resume
	case code.New:
		x.charge(refillCharge)
		var obj heap.Ref
		obj, err = x.New(class(1))
		result = uint32(obj)
	case code.NewArray:
		x.charge(refillCharge)
		var obj heap.Ref
		obj, err = x.NewArray(class(1), int(operand(2)))
		result = uint32(obj)
	case code.AskSubtype:
		if result = vm.AnswerNo; class(1).IsSubtypeOf(class(2)) {
			result = vm.AnswerYes
		}
	case code.AskMethod:
		selected, err := class(1).Select(x.VM.Method(vm.MethodID(operand(2))))
		if err != nil {
			return x.trap(top, code.Throws)
		}
		result = uint32(selected.ID)
	default:
		return x.trap(top, top.site.Reason)
	}
	if err != nil {
		return x.throw(err)
	}
	x.run().Registers[operands[0].Index] = uint64(result)
	return x.c.stubs.Resume
}

func (x *thread) poll() heap.Addr {
	x.Poll()
	x.ForceStack(0) // the frame itself may be what reaches below the limit
	if err := x.CheckStop(); err != nil {
		return x.throw(err)
	}
	return x.c.stubs.Resume
}

// throw unwinds to the innermost frame that has a use for the exception, or out of the run.
func (x *thread) throw(err error) heap.Addr {
	err = x.Throw(x.Catch(err)) // made while the frames are there for its stack trace
	run := x.run()
	for {
		top, ok := x.c.topFrame(run)
		switch {
		case !ok:
			x.failure = err
			return x.c.stubs.ResumeWithResult
		case top.site.Kind != code.Call, top.site.Handler != 0 && top.method.invalid:
			states, complete := x.frameStates(top)
			if !complete {
				return x.abandon(top, states)
			}
			return x.deoptimize(top, states, err)
		case top.site.Handler != 0:
			*top.returnAddress() = x.c.address(top.method.address + heap.Addr(top.site.Handler))
			return x.finishCall(classfile.Reference, vm.Object(x.Catch(err)), nil)
		}
		run.Extent = top.callerExtent()
	}
}
