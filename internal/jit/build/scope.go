package build

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classfile/flow"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/profile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// scope is the compiled method, or one that is being inlined.
type scope struct {
	method      *vm.Method
	bytecode    []byte
	flow        *flow.Analysis
	index       uint16
	caller      *scope
	callerState ssa.StateID
	monitor     ssa.ID // what a synchronized method has locked
	// nestedMonitor is what it need not lock, because a caller has.
	nestedMonitor ssa.ID
	profile       *profile.Profile
	// frequency is how often the scope is entered for each call or loop iteration of the compiled method.
	frequency float32
	visited   *flow.Block // the last block whose visits are counted

	// The frame at the current instruction. A dead local is None, and a long or double is one operand.
	locals, stack []ssa.ID
	in            *instruction
	depthBefore   int
	before        ssa.StateID
	// beforeCompare is the state before an lcmp or the like, while the branch on its result is translated. A guard
	// that goes back there keeps nobody computing that result.
	beforeCompare ssa.StateID

	block        *flow.Block
	instructions []instruction // of that block
	targets      []target      // by block
	order        []int         // the blocks in reverse postorder
	start        int           // the bci from which the scope is parsed
	next         int           // in order
	lastWrite    []int         // for each local, one more than the rank of the last block that stores to it
	live         []bool
	openLoops    int // the last rank of the loops that the current block seems to be in

	// Of Builder.awaited, the scope starts with so many, and each of its blocks with so many.
	awaitedBefore, awaitedThroughout, blocksStarted int

	returns []edge
	// raised holds the exceptions of the current block, and escapes those that no handler of this scope has caught.
	raised, escapes []edge
}

func (b *Builder) openScope(m *vm.Method, callerState ssa.StateID, frequency float32) {
	s := new(scope)
	if n := len(b.spare); n > 0 {
		s, b.spare = b.spare[n-1], b.spare[:n-1]
	}
	body := m.Body()
	*s = scope{
		method: m, bytecode: body.Bytecode, flow: body.Flow(), index: uint16(len(b.Scopes)), caller: b.scope, callerState: callerState,
		locals: b.newIDs(body.MaxLocals), stack: b.newIDs(body.MaxStack + 1)[:0],
		instructions: s.instructions, targets: s.targets, order: s.order[:0], lastWrite: s.lastWrite, live: s.live,
		returns: s.returns[:0], raised: s.raised[:0], escapes: s.escapes[:0],
		awaitedBefore: len(b.awaited), awaitedThroughout: len(b.awaited),
	}
	b.Scopes = append(b.Scopes, code.Scope{Method: heap.Addr(m.ID), Caller: b.At})
	b.scope, b.At = s, code.Position{Scope: s.index}
	b.openProfile(frequency)
}

func (b *Builder) closeScope() {
	b.At, b.awaited = b.Scopes[b.index].Caller, b.awaited[:b.awaitedBefore]
	b.spare, b.scope = append(b.spare, b.scope), b.caller
}

// enter parses the scope's method from its start.
func (b *Builder) enter(args []ssa.ID) {
	m, slot := b.method, 0
	for i, kind := range m.Signature().Params {
		b.locals[slot] = args[i]
		slot += kind.Slots()
	}
	if b.caller == nil {
		b.declareParameters(args)
	}
	if m.Access.Has(classfile.AccSynchronized) {
		if b.monitor = b.mirror(m.Class); !m.IsStatic() {
			b.monitor = args[0]
		}
		if b.callerHolds(b.monitor) {
			b.monitor, b.nestedMonitor = ssa.None, b.monitor
		} else {
			b.Emit(ssa.Value{Op: ssa.Lock, State: b.state(0, nil)}, b.monitor)
			b.fact(b.Original(b.monitor)).locked = true
		}
	}
	if b.caller == nil {
		b.divertSort(args)
	}
	b.recordEntry()
	if b.caller != nil || !b.enterRoutine(args) {
		b.parse(0)
	}
}

func (b *Builder) callerHolds(monitor ssa.ID) bool {
	for s := b.caller; s != nil; s = s.caller {
		if b.Original(s.monitor) == b.Original(monitor) {
			return true
		}
	}
	return false
}

// parse translates all the blocks that can be reached from bci, each after those that lead forward to it.
func (b *Builder) parse(bci int) {
	s := b.scope
	s.start = bci
	s.rankBlocks(s.flow.BlockAt(bci))
	b.jumpTo(bci)
	for s.next < len(s.order) && b.tangled == nil {
		index := s.order[s.next]
		s.next++
		if t := &s.targets[index]; t.parsed == nil && len(t.edges) > 0 {
			b.t.Poll()
			b.startBlock(index)
			b.parseBlock()
			b.dispatchRaised()
		}
	}
}

// inLoop reports whether the current instruction seems to be in a loop, of its own method or of a caller.
func (s *scope) inLoop() bool { return s.next <= s.openLoops || s.caller != nil && s.caller.inLoop() }

func (b *Builder) startBlock(index int) {
	t := &b.targets[index]
	b.block = &b.flow.Blocks[index]
	b.At.BCI = uint16(b.block.Start)
	b.forgetAwaited()
	t.edges[0] = b.merge(t.edges)
	t.parsed = &t.edges[0]
	t.parsed.from = 0
	irregular := slices.Contains(b.irregular, b.method)
	if t.lastLatch != 0 || irregular {
		b.markLoopEntry(t)
		header := b.NewBlock()
		b.Goto(header)
		b.Current, t.parsed.from, b.openLoops = header, header, max(b.openLoops, t.lastLatch)
		open := func(x *ssa.ID) {
			if *x != ssa.None {
				*x = b.Emit(ssa.Value{Op: ssa.Phi, Type: b.TypeOf(*x), Flags: ssa.Open}, *x)
			}
		}
		for slot := range t.parsed.locals {
			if irregular || b.lastWrite[slot] > t.rank {
				open(&t.parsed.locals[slot])
			}
		}
		for i := range t.parsed.stack {
			open(&t.parsed.stack[i])
		}
	}
	copy(b.locals, t.parsed.locals)
	b.stack = append(b.stack[:0], t.parsed.stack...)
}

func (b *Builder) parseBlock() {
	s := b.scope
	s.decodeBlock()
	for i := range s.instructions {
		s.in, s.depthBefore, s.before = &s.instructions[i], len(s.stack), 0
		b.At.BCI = uint16(s.in.BCI)
		if b.translate(); !b.reachable() {
			return
		}
		if s.in.dies {
			s.locals[s.in.Local] = ssa.None
		}
	}
	b.jumpTo(s.block.End)
}
