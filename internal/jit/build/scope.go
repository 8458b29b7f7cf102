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

type instruction struct {
	classfile.Instruction
	// dies says that the local which it names is dead afterwards.
	dies bool
}

// edge is a path that is waiting, in a block without a terminator, to be joined with others.
type edge struct {
	from          ssa.BlockID
	locals, stack []ssa.ID
}

// target is a block of bytecode as something to jump to.
type target struct {
	edges     []edge
	rank      int
	visited   bool
	entrances int
	// lastLatch is one more than the rank of the last block that jumps back here.
	lastLatch int
	// parsed has the frame that the block was parsed with, and the block that jumps back can go to, if any.
	parsed *edge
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

func (s *scope) rankBlocks(entry int) {
	blocks := s.flow.Blocks
	s.targets = slices.Grow(s.targets[:0], len(blocks))[:len(blocks)]
	for i := range s.targets {
		s.targets[i] = target{edges: s.targets[i].edges[:0]}
	}
	s.search(entry)
	slices.Reverse(s.order)
	for rank, index := range s.order {
		s.targets[index].rank = rank
	}
	cyclic := false
	for rank, index := range s.order {
		for _, succs := range [...][]int{blocks[index].Successors, blocks[index].Handlers} {
			for _, succ := range succs {
				t := &s.targets[succ]
				if t.entrances++; t.visited && t.rank <= rank {
					t.lastLatch, cyclic = rank+1, true
				}
			}
		}
	}
	if cyclic {
		s.findLastWrites()
	}
}

func (s *scope) search(index int) {
	if s.targets[index].visited || s.flow.Blocks[index].Start < s.start {
		return
	}
	s.targets[index].visited = true
	block := &s.flow.Blocks[index]
	for _, succs := range [...][]int{block.Handlers, block.Successors} {
		for _, succ := range slices.Backward(succs) {
			s.search(succ)
		}
	}
	s.order = append(s.order, index)
}

func (s *scope) findLastWrites() {
	s.lastWrite = ssa.Refill(s.lastWrite, len(s.locals))
	var in classfile.Instruction
	for rank, index := range s.order {
		block := &s.flow.Blocks[index]
		for bci := block.Start; bci < block.End; bci = in.Next {
			if in.Decode(s.bytecode, bci); in.Op.Has(classfile.WritesLocal) {
				s.lastWrite[in.Local] = rank + 1
			}
		}
	}
}

// inLoop reports whether the current instruction seems to be in a loop, of its own method or of a caller.
func (s *scope) inLoop() bool { return s.next <= s.openLoops || s.caller != nil && s.caller.inLoop() }

// leave ends the current path, and returns it as an edge.
func (b *Builder) leave(locals []ssa.ID, stack ...ssa.ID) edge {
	e := edge{b.Current, b.copyIDs(locals...), b.copyIDs(stack...)}
	b.Current = 0
	return e
}

// jumpTo ends the current path, if it is reachable, with a jump to the block at bci.
func (b *Builder) jumpTo(bci int) {
	if !b.reachable() {
		return
	}
	// Code that is entered in an inner loop would make the loops around it irregular. They get code of their own.
	if bci < b.start {
		b.trapAt(bci, code.LeavesLoop)
		return
	}
	t, e := &b.targets[b.flow.BlockAt(bci)], b.leave(b.locals, b.stack...)
	b.dropDeadLocals(e.locals, bci)
	if t.parsed == nil {
		if t.entrances > 1 && t.lastLatch == 0 {
			b.mayMerge(e, bci)
		}
		t.edges, b.next = append(t.edges, e), min(b.next, t.rank)
		return
	}
	if t.parsed.from == 0 {
		b.tangled = b.method
		return
	}

	// Every cycle has an edge to a block that is already parsed, so every cycle polls.
	locals := b.locals
	b.Current, b.locals = e.from, e.locals
	b.poll(bci, e.stack)
	b.Goto(t.parsed.from)
	b.Current, b.locals = 0, locals
	b.extendPhis(t.parsed.from, t.parsed.locals, e.locals)
	b.extendPhis(t.parsed.from, t.parsed.stack, e.stack)
}

// dropDeadLocals clears the locals that are not live at the start of the block at bci.
func (b *Builder) dropDeadLocals(locals []ssa.ID, bci int) {
	live := b.flow.LiveIn(b.flow.BlockAt(bci))
	for slot, x := range locals {
		if x != ssa.None && (!live.Live(slot) || ssa.TypeFor(live.Kind(slot)) != b.TypeOf(x)) {
			locals[slot] = ssa.None
		}
	}
}

func (b *Builder) extendPhis(header ssa.BlockID, expected, arriving []ssa.ID) {
	for i, x := range expected {
		switch v := b.Value(x); {
		case x == ssa.None:
		case v.Op == ssa.Phi && v.Block == header && b.TypeOf(arriving[i]) == v.Type:
			b.AddArg(x, arriving[i])
		case v.Op == ssa.Phi && v.Block == header: // an operand that verified code cannot use
			b.AddArg(x, x)
		case b.Original(x) != b.Original(arriving[i]):
			b.tangled = b.method
		}
	}
}

// merge joins paths, and continues with the result. Where they disagree on a type, the slot is dead.
func (b *Builder) merge(edges []edge) edge {
	merged := edges[0]
	if len(edges) > 1 {
		merged.from = b.NewBlock()
		for _, e := range edges {
			b.Current = e.from
			b.Goto(merged.from)
		}
		b.Current = merged.from
		for i := range merged.locals {
			merged.locals[i] = b.phi(edges, func(e *edge) ssa.ID { return e.locals[i] })
		}
		for i := range merged.stack {
			merged.stack[i] = b.phi(edges, func(e *edge) ssa.ID { return e.stack[i] })
		}
	}
	b.Current = merged.from
	return merged
}

func (b *Builder) phi(edges []edge, pick func(*edge) ssa.ID) ssa.ID {
	first, same, renamed, nonNull := pick(&edges[0]), true, true, true
	for i := range edges {
		x := pick(&edges[i])
		if x == ssa.None || b.TypeOf(x) != b.TypeOf(first) {
			return ssa.None
		}
		same, renamed, nonNull = same && x == first, renamed && b.Original(x) == b.Original(first), nonNull && b.fact(x).nonNull
	}
	if same {
		return first
	}
	if renamed { // a phi would make a loop seem to change what one of its paths has only learned more about
		return b.Original(first)
	}
	phi := b.Emit(ssa.Value{Op: ssa.Phi, Type: b.TypeOf(first)})
	for i := range edges {
		b.AddArg(phi, pick(&edges[i]))
	}
	b.fact(phi).nonNull = nonNull
	return phi
}

// join ends the current path and others, each with one value, and continues where they meet.
func (b *Builder) join(edges []edge) ssa.ID {
	if len(edges) == 0 {
		b.Current = 0
		return ssa.None
	}
	return b.merge(edges).stack[0]
}

// arrive adds the current path and its value to edges, if it is reachable.
func (b *Builder) arrive(edges []edge, x ssa.ID) []edge {
	if !b.reachable() {
		return edges
	}
	return append(edges, b.leave(nil, x))
}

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

// decodeBlock lists the current block's instructions, and finds where its locals die.
func (s *scope) decodeBlock() {
	s.instructions = s.instructions[:0]
	for bci := s.block.Start; bci < s.block.End; {
		s.instructions = append(s.instructions, instruction{})
		in := &s.instructions[len(s.instructions)-1]
		in.Decode(s.bytecode, bci)
		bci = in.Next
		if in.Op.Has(classfile.ReadsLocal | classfile.WritesLocal) {
			s.live = slices.Grow(s.live[:0], len(s.locals))[:len(s.locals)]
			s.live[in.Local] = s.isLiveIn(s.block.Successors, in.Local)
		}
	}
	for i := len(s.instructions) - 1; i >= 0; i-- {
		if in := &s.instructions[i]; in.Op.Has(classfile.ReadsLocal | classfile.WritesLocal) {
			in.dies = !s.live[in.Local] && !s.isLiveIn(s.block.Handlers, in.Local)
			s.live[in.Local] = in.Op.Has(classfile.ReadsLocal)
		}
	}
}

func (s *scope) isLiveIn(blocks []int, slot int) bool {
	return slices.ContainsFunc(blocks, func(index int) bool { return s.flow.LiveIn(index).Live(slot) })
}
