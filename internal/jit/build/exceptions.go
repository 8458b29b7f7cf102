package build

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// An exception that the compiled frame has any business with is ordinary control flow. The exceptions of one block of
// bytecode are merged and tested against its handlers; the rest are merged again, release the method's lock, and count
// as raised by the call in the caller's scope.

// intercepts reports whether an exception at the current instruction needs more than the frame to be dropped.
func (s *scope) intercepts() bool {
	return len(s.block.Handlers) > 0 || s.monitor != ssa.None || s.caller != nil && s.caller.intercepts()
}

// raise ends the current path by throwing an object that is not null.
func (b *Builder) raise(thrown ssa.ID) {
	if b.intercepts() {
		b.raised = append(b.raised, b.leave(b.locals, thrown))
	} else {
		b.rethrow(thrown)
	}
}

// rethrow hands an exception to the frame's caller. The frame is finished, so its state can be empty.
func (b *Builder) rethrow(thrown ssa.ID) {
	state := b.NewState(code.Position{}, 0, 0)
	b.Emit(ssa.Value{Op: ssa.Call, Aux: int64(b.Stubs.Bridge), State: state}, b.Int(int32(abi.Throw)), thrown)
	b.end(ssa.Value{Op: ssa.Unreachable})
}

// emitCall emits a call, with the way to the handlers if there are any.
func (b *Builder) emitCall(v ssa.Value, callee ssa.ID, args ...ssa.ID) ssa.ID {
	v.Op = ssa.Call
	call := b.Emit(v, callee)
	for _, arg := range args {
		b.AddArg(call, arg)
	}
	if b.intercepts() {
		returned, threw := b.Fork(ssa.Value{Op: ssa.Catch})
		b.Current, b.Block(threw).Cold = threw, true
		b.raise(b.Emit(ssa.Value{Op: ssa.Caught, Type: ssa.Ref}))
		b.Current = returned
	}
	return call
}

// serve calls a service that prepares for the current instruction, or throws on its behalf.
func (b *Builder) serve(service abi.Service, args ...ssa.ID) {
	b.emitCall(ssa.Value{Aux: int64(b.Stubs.Bridge), State: b.stateBefore(), Flags: ssa.Repeatable}, b.Int(int32(service)), args...)
}

// produce calls a service that makes the current instruction's result.
func (b *Builder) produce(service abi.Service, args ...ssa.ID) ssa.ID {
	return b.emitCall(ssa.Value{Type: ssa.Ref, Aux: int64(b.Stubs.Bridge), State: b.stateInCall()}, b.Int(int32(service)), args...)
}

// hasThrown reports whether the current instruction is known to fail its checks at times.
func (b *Builder) hasThrown() bool { return b.History.HasTrapped(b.method, b.in.BCI, code.Throws) }

// guard leaves the current instruction to the interpreter unless the test holds.
func (b *Builder) guard(test ssa.Test) {
	test = b.Simplify(test)
	if holds, known := b.decide(test); !holds || !known {
		b.Guard(test, code.Throws, b.stateBefore())
	}
}

// require has the current instruction throw, by way of a service, unless the test holds.
func (b *Builder) require(test ssa.Test, failure abi.Service, args ...ssa.ID) {
	if holds, known := b.decide(test); holds && known {
		return
	}
	if !b.hasThrown() {
		b.guard(test)
		return
	}
	passed, failed := b.ForkOn(test)
	b.Current = failed
	if b.dropUnseen(failure) {
		b.Block(passed).Weight, b.Block(failed).Weight = 1, caughtShare
	} else {
		b.serve(failure, args...)
		b.end(ssa.Value{Op: ssa.Unreachable})
	}
	b.Current = passed
}

// caughtShare is a guess at how often a check fails, once it is known to at times.
const caughtShare = 0.05

// dropUnseen raises an exception that a handler in this graph will never look at, and so needs no message or stack
// trace. It reports whether that is the case for a failed check.
func (b *Builder) dropUnseen(failure abi.Service) bool {
	thrown := b.vm.FindLoaded(b.vm.BootLoader(), failure.Exception())
	if thrown == nil {
		return false
	}
	for s := b.scope; s != nil; s = s.caller {
		switch bci, found, heedless := s.handlerFor(thrown, b.Saving); {
		case !found:
		case heedless && s == b.scope:
			stack := b.stack
			b.stack = b.copyIDs(b.Null())
			b.jumpTo(bci)
			b.stack = stack
			return true
		case heedless && thrown.IsInitialized(): // a blank one finds the way out of the inlined methods
			blank := b.t.TryNew(thrown)
			if blank != 0 {
				b.raise(b.objectConstant(blank, 0))
			}
			return blank != 0
		default:
			return false
		}
	}
	return false
}

// handlerFor returns the first handler of the current instruction that may catch a class, and whether it is sure to
// and then never looks at the exception.
func (s *scope) handlerFor(thrown *vm.Class, saving bool) (bci int, found, heedless bool) {
	for _, h := range s.flow.Code.Handlers {
		if !h.Covers(s.in.BCI) {
			continue
		}
		if h.CatchType != 0 {
			if class, err := s.method.Class.ResolveClass(nil, h.CatchType); err != nil || saving && class.IsSaved() {
				return int(h.Handler), true, false
			} else if !thrown.IsSubtypeOf(class) {
				continue
			}
		}
		first := classfile.Decode(s.bytecode, int(h.Handler))
		return first.BCI, true, first.Op == classfile.Pop || first.Op == classfile.Astore && !s.flow.LocalsAt(first.Next).Live(first.Local)
	}
	return 0, false, false
}

func (b *Builder) requireNonNull(x ssa.ID) {
	b.require(ssa.If(x, ssa.Ne, b.Null()), abi.ThrowNull)
	b.fact(x).checkedIn = b.Current
}

// dispatchRaised sends the exceptions of the block that has just been parsed to their handlers.
func (b *Builder) dispatchRaised() {
	if len(b.raised) == 0 {
		return
	}
	for _, e := range b.raised {
		for slot := range e.locals {
			if !b.isLiveIn(b.block.Handlers, slot) {
				e.locals[slot] = ssa.None
			}
		}
	}
	merged := b.merge(b.raised)
	thrown := merged.stack[0]
	copy(b.locals, merged.locals)
	b.raised, b.stack = b.raised[:0], append(b.stack[:0], thrown)
	b.fact(thrown).checkedIn = b.Current

	for _, h := range b.flow.Code.Handlers {
		if !h.Covers(b.block.Start) || !b.reachable() {
			continue
		}
		var uncaught ssa.BlockID
		if h.CatchType != 0 {
			class, err := b.method.Class.ResolveClass(nil, h.CatchType)
			if err != nil {
				b.end(ssa.Value{Op: ssa.Trap, Aux: int64(code.UnresolvedCatch), State: b.state(b.block.Start, b.stack)})
				return
			}
			b.awaitCatchType(h.CatchType)
			uncaught = b.branch(b.typeTest(thrown, ssa.Is, class))
		}
		b.jumpTo(int(h.Handler))
		b.Current = uncaught
	}
	b.escapes = b.arrive(b.escapes, thrown)
}

// mergeEscapes continues where the scope's method ends abruptly, and returns the exception. It is None if that never
// happens.
func (b *Builder) mergeEscapes() ssa.ID {
	thrown := b.join(b.escapes)
	if thrown != ssa.None && b.monitor != ssa.None {
		b.Emit(ssa.Value{Op: ssa.Unlock}, b.monitor)
	}
	return thrown
}
