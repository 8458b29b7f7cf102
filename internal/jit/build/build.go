// Package build translates bytecode into SSA form, by interpreting it abstractly a block at a time. It inlines calls,
// and folds what the VM already knows: resolved references, constant objects and the class hierarchy.
//
// What has never run, and what throws, is left to the interpreter: the code traps there. Once a trap has been taken
// the [History] says so, and the next compilation handles that instruction itself.
//
// The builder reads the heap, so its thread must be running. It holds objects by handles and polls as it goes.
package build

import (
	"errors"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// History is what the runtime has learned of a program.
type History interface {
	// HasTrapped reports whether compiled code has had to leave the instruction at bci to the interpreter.
	HasTrapped(m *vm.Method, bci int, reason code.Reason) bool
	// Implementors returns the classes with instances that are subtypes of an interface or abstract class, if there
	// are very few so far.
	Implementors(c *vm.Class) []*vm.Class
	// IsExcluded reports whether the user has asked for a method not to be compiled.
	IsExcluded(m *vm.Method) bool
	// ProfileOf returns the profile of a method as called from anywhere.
	ProfileOf(m *vm.Method) *profile.Profile
	// OptimizedSize returns the bytes of a method's own optimised code, or zero if it has none.
	OptimizedSize(m *vm.Method) int
	// NoteHotCall is told of a method that optimised code calls often, and does not inline.
	NoteHotCall(m *vm.Method)
}

// WholeMethod is the Entry of code that is called, as opposed to entered in a loop.
const WholeMethod = -1

// Request says what to compile.
type Request struct {
	Method *vm.Method
	// Entry is the bci of the loop header at which an interpreted activation is to continue, or WholeMethod. Such code
	// takes the locals that LoopParameters lists, and leaves a synchronized method's lock alone.
	Entry int
	Level Level
	// Ticks is how many calls and loop iterations the profile covers, and Compilations how many came before this one.
	Ticks        int64
	Compilations int
}

// Level is a tier, as HotSpot numbers them.
type Level uint8

// The levels.
const (
	Interpreted Level = iota
	Baseline
	Counting  // baseline code that counts calls and loop iterations
	Profiling // baseline code that also records branches and classes
	Optimized
)

// LoopParameters returns the slots and kinds of the locals that are live at a loop header.
func LoopParameters(m *vm.Method, bci int) (slots []int, kinds []classfile.Kind) {
	flow := m.Body().Flow()
	next := 0
	for slot, kind := range flow.LiveIn(flow.BlockAt(bci)).All() {
		if slot >= next {
			slots, kinds, next = append(slots, slot), append(kinds, kind), slot+kind.Slots()
		}
	}
	return slots, kinds
}

// ErrTooLarge is the failure to compile a method that the descriptions of code cannot describe.
var ErrTooLarge = errors.New("method too large")

// Builder builds one function after another.
type Builder struct {
	ssa.Cursor
	Stubs   *abi.Stubs
	History History
	// Supports reports whether the target has code for an operation that only some have an instruction for.
	Supports func(ssa.Op) bool
	// Saving makes code for later runs of a VM with an open layer.
	Saving bool
	// Explain, if not nil, is told of each call that could have been inlined, at a depth of inlining, and why it was or not.
	Explain func(depth, bci int, callee *vm.Method, verdict Verdict)

	request     Request
	level       Level
	rootProfile *profile.Profile

	t  *vm.Thread
	vm *vm.VM
	*scope

	facts         []fact // by value
	objects       []object
	notOverridden []heap.Addr
	mortals       []*vm.Class
	presumed      []heap.Addr
	awaited       []vm.Condition // on every way to where the builder is
	// tangled is a method in which a cycle has turned out to have several entrances. The graph is then built again with
	// that among the irregular ones, whose every block gets phis for everything.
	tangled   *vm.Method
	irregular []*vm.Method
	allocates bool // whether the graph does so far

	ids   []ssa.ID // an arena for the locals and stacks of scopes and edges
	spare []*scope
}

// Build fills b.Func with the graph of a method. It leaves handles on t, which must last until the code is installed.
func (b *Builder) Build(t *vm.Thread, r Request) error {
	if !compilable(r.Method.Body()) {
		return ErrTooLarge
	}
	b.t, b.vm, b.irregular, b.request, b.level = t, t.VM, nil, r, r.Level
	b.mortals = nil
	b.keep(r.Method.Class)
	for {
		if b.build(r); b.tangled == nil {
			return nil
		}
		b.irregular = append(b.irregular, b.tangled)
	}
}

// compilable reports whether deoptimisation can describe a frame of this code, and its monitors need no checks.
func compilable(body *vm.Body) bool {
	return body.Err == nil && !body.UnpairedMonitors &&
		body.MaxLocals+body.MaxStack < int(code.FirstObjectSlot) && len(body.Bytecode) <= classfile.MaxCodeLength
}

// NotOverridden returns the methods that the latest graph assumes not to be overridden.
func (b *Builder) NotOverridden() []heap.Addr { return b.notOverridden }

func (b *Builder) build(r Request) {
	b.Reset()
	b.Current, b.At, b.scope, b.tangled = ssa.Entry, code.Position{}, nil, nil
	b.facts, b.objects, b.notOverridden, b.ids = b.facts[:0], b.objects[:0], nil, b.ids[:0]
	b.allocates, b.presumed, b.awaited = false, nil, b.awaited[:0]
	m := r.Method
	b.openScope(m, 0, 1)

	if r.Entry == WholeMethod {
		args := b.parameters(m.Signature().Params)
		if !m.IsStatic() {
			*b.fact(args[0]) = fact{class: m.Class, nonNull: true}
		}
		b.enter(args)
	} else {
		slots, kinds := LoopParameters(m, r.Entry)
		for i, param := range b.parameters(kinds) {
			b.locals[slots[i]] = param
		}
		b.parse(r.Entry)
	}
	if thrown := b.mergeEscapes(); thrown != ssa.None {
		b.rethrow(thrown)
	}
	b.closeScope()
}

func (b *Builder) parameters(kinds []classfile.Kind) []ssa.ID {
	params := b.newIDs(len(kinds))
	for i, kind := range kinds {
		params[i] = b.Emit(ssa.Value{Op: ssa.Param, Type: ssa.TypeFor(kind), Aux: int64(i)})
	}
	return params
}

// newIDs returns n Nones that last until the next graph is started.
func (b *Builder) newIDs(n int) []ssa.ID {
	if len(b.ids)+n > cap(b.ids) {
		b.ids = make([]ssa.ID, 0, max(2*cap(b.ids), n, 1024))
	}
	start := len(b.ids)
	b.ids = b.ids[:start+n]
	ids := b.ids[start : start+n : start+n]
	clear(ids)
	return ids
}

func (b *Builder) copyIDs(ids ...ssa.ID) []ssa.ID {
	return append(b.newIDs(len(ids))[:0], ids...)
}

// reachable reports whether control can get to where the builder is.
func (b *Builder) reachable() bool { return b.Current != 0 }

// end finishes the current block with a terminator that leads nowhere.
func (b *Builder) end(v ssa.Value, args ...ssa.ID) {
	b.Emit(v, args...)
	b.Current = 0
}

func (b *Builder) push(x ssa.ID) { b.stack = append(b.stack, x) }

func (b *Builder) pop() ssa.ID { return b.popAll(1)[0] }

// popAll returns the top n operands, deepest first. They are overwritten by the next push.
func (b *Builder) popAll(n int) []ssa.ID {
	operands := b.stack[len(b.stack)-n:]
	b.stack = b.stack[:len(b.stack)-n]
	return operands
}

// state describes the current frame as being at bci, with the given operands.
func (b *Builder) state(bci int, stack []ssa.ID) ssa.StateID {
	state := b.NewState(code.Position{Scope: b.index, BCI: uint16(bci)}, b.callerState, len(stack))
	for slot, x := range b.locals {
		if x != ssa.None {
			b.Hold(code.Slot(slot), x)
		}
	}
	for i, x := range stack {
		if x != ssa.None {
			b.Hold(code.Slot(len(b.locals)+i), x)
		}
	}
	if b.monitor != ssa.None {
		b.Hold(code.MonitorSlot, b.monitor)
	} else if b.nestedMonitor != ssa.None {
		b.Hold(code.NestedMonitorSlot, b.nestedMonitor)
	}
	return state
}

// stateBefore describes the frame as the current instruction found it. Nothing may have been pushed since.
func (b *Builder) stateBefore() ssa.StateID {
	if b.before == 0 {
		b.before = b.state(b.in.BCI, b.stack[:b.depthBefore])
	}
	return b.before
}

// stateInCall describes the frame while the current instruction's callee runs.
func (b *Builder) stateInCall() ssa.StateID { return b.state(b.in.BCI, b.stack) }

// trap leaves the current instruction, and the rest of the method, to the interpreter.
func (b *Builder) trap(reason code.Reason) {
	b.end(ssa.Value{Op: ssa.Trap, Aux: int64(reason), State: b.stateBefore()})
}

// branch continues where the test holds, and returns the block for where it does not. Either may be unreachable.
func (b *Builder) branch(test ssa.Test) (otherwise ssa.BlockID) {
	test = b.Simplify(test)
	switch holds, known := b.decide(test); {
	case !known:
		b.Current, otherwise = b.ForkOn(test)
	case !holds:
		b.Current, otherwise = 0, b.Current
	}
	return otherwise
}
