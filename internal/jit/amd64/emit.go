package amd64

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Emitter turns one allocated function after another into machine code.
type Emitter struct {
	assembler
	Stubs *abi.Stubs
	// Fuse, if not zero, is a counter that guards count down, and fail while it is negative.
	Fuse heap.Addr
	// CallsItself lets recursive calls go straight to this code, which is right only if no better code will follow.
	CallsItself bool
	// Marking asks for Marks, which say what each stretch of the code is for. Tables and what follows End are data.
	Marking bool
	Marks   []Mark
	Tables  []Table
	End     int
	start   label

	f         *ssa.Func
	alloc     *regalloc.Allocator
	recorder  code.Recorder
	frameSize int32

	layout    []ssa.BlockID
	next      ssa.BlockID // the block after the one being emitted
	spare     int         // how many more instructions may be copied in place of a jump to them
	slowPaths []slowPath
	handlers  []handler
	literals  []literal
}

// Mark starts the code of one value.
type Mark struct {
	Offset uint32
	At     code.Position
}

// slowPath is code that an instruction rarely needs, which is emitted after all the blocks.
type slowPath struct {
	entry, back label
	id          ssa.ID
	emit        func(e *Emitter, id ssa.ID)
}

type handler struct {
	site int
	pad  ssa.BlockID
}

type literal struct {
	bits  int64
	label label
}

// Emit generates the code of f. If checkStack is false, its caller must see to it that the frame fits. The code and
// relocations are good until the next call.
func (e *Emitter) Emit(f *ssa.Func, alloc *regalloc.Allocator, checkStack bool) ([]byte, []code.Relocation, *code.Method) {
	e.reset()
	e.recorder.Reset()
	e.Marks, e.Tables = e.Marks[:0], e.Tables[:0]
	e.f, e.alloc, e.frameSize = f, alloc, alloc.FrameWords*code.WordSize
	e.slowPaths, e.handlers, e.literals = e.slowPaths[:0], e.handlers[:0], e.literals[:0]
	for range f.Blocks[1:] {
		e.newLabel() // a block's label has its number
	}
	e.layout = alloc.Layout(e.layout[:0])

	e.start = e.here()
	e.prologue(checkStack)
	for i, b := range e.layout {
		e.next = 0
		if i+1 < len(e.layout) {
			e.next = e.layout[i+1]
		}
		if i > 0 && e.startsInnerLoop(e.layout[i-1], b) {
			e.align(32)
		}
		e.bind(label(b))
		e.spare = e.copyBudget(b)
		e.block(b)
	}
	for i := 0; i < len(e.slowPaths); i++ { // a slow path may add another
		path := e.slowPaths[i]
		e.bind(path.entry)
		e.mark(path.id)
		path.emit(e, path.id)
		if path.back != 0 {
			e.jump(path.back)
		}
	}
	e.End = len(e.code)
	for range PatchSize {
		e.breakpoint()
	}
	e.emitLiterals()
	e.finish()
	for _, h := range e.handlers {
		e.recorder.Sites()[h.site].Handler = uint32(e.labels[e.target(h.pad)])
	}
	return e.code, e.relocations, e.recorder.Finish(uint32(e.frameSize), f.Scopes)
}

func (e *Emitter) mark(id ssa.ID) {
	if e.Marking {
		e.Marks = append(e.Marks, Mark{uint32(len(e.code)), e.f.Value(id).At})
	}
}

func (e *Emitter) block(b ssa.BlockID) {
	for _, id := range e.f.Block(b).Values {
		e.mark(id)
		for _, m := range e.alloc.MovesBefore(id) {
			e.move(m.Type, m.To, m.From)
		}
		e.value(id)
	}
}

func (e *Emitter) startsInnerLoop(previous, b ssa.BlockID) bool {
	loop := e.f.Block(b).Loop
	return loop != 0 && !e.f.Block(b).Cold && !e.f.InLoop(previous, loop) &&
		!slices.ContainsFunc(e.f.Loops, func(l ssa.Loop) bool { return l.Parent == loop })
}

// prologue checks the stack before there is a frame, so that a failed check can simply start the call again.
func (e *Emitter) prologue(checkStack bool) {
	const jumpIfBelowEq = 0x80 | byte(belowEq)
	switch {
	case !checkStack:
	case e.frameSize > abi.UncheckedFrameSize:
		e.lea(bits64, scratch, at(rsp, -e.frameSize))
		e.apply(cmp, bits64, scratch, stackGuard())
		e.far(e.Stubs.Prologue, 0x0F, jumpIfBelowEq)
	case e.callsMethods():
		e.apply(cmp, bits64, rsp, stackGuard())
		e.far(e.Stubs.Prologue, 0x0F, jumpIfBelowEq)
	}
	if e.frameSize != 0 {
		e.applyImmediate(sub, bits64, in(rsp), e.frameSize)
	}
}

func (e *Emitter) callsMethods() bool {
	return slices.ContainsFunc(e.f.Values, func(v ssa.Value) bool { return v.Op == ssa.Call })
}

func (e *Emitter) value(id ssa.ID) {
	if e.f.UsesVectors(id) {
		e.vector(id)
		return
	}
	v := e.f.Value(id)
	switch v.Op {
	case ssa.Param, ssa.Phi, ssa.Caught, ssa.KeepAlive:
	case ssa.Select:
		e.choose(id)
	case ssa.Dispatch:
		e.dispatch(id)
	case ssa.Load, ssa.Store, ssa.CompareAndSwap, ssa.FetchAdd, ssa.Swap:
		e.access(id)
	case ssa.EndVectors:
		e.vzeroupper()
	case ssa.Address:
		e.lea(bits64, e.result(id), field(e.arg(id, 0).Reg(), 0))
	case ssa.Fence:
		if v.Flags&ssa.Volatile != 0 {
			e.fence()
		}
	case ssa.ThreadField:
		e.loadKind(v.Kind, e.result(id), at(context, int32(v.Aux)))
	case ssa.New, ssa.NewArray:
		e.allocate(id)
	case ssa.Lock:
		e.lock(id)
	case ssa.Unlock:
		e.unlock(id)
	case ssa.Call:
		e.call(id)
	case ssa.Leaf:
		e.callStub(e.Stubs.Routines.Address(abi.Routine(v.Aux), v.Kind))
	case ssa.Guard:
		e.guard(id)
	case ssa.Poll:
		e.poll(id)
	case ssa.Count:
		e.applyImmediate(add, bits32, at(space, int32(v.Aux)), 1)
	case ssa.CountClass:
		e.countClass(id)
	default:
		switch {
		case v.Op.IsTerminator():
			e.terminate(id)
		case v.Type.IsFloating() || e.f.TypeOf(e.f.Arg(id, 0)).IsFloating():
			e.floating(id)
		default:
			e.integer(id)
		}
	}
}

func (e *Emitter) addSlowPath(id ssa.ID, back label, emit func(*Emitter, ssa.ID)) label {
	entry := e.newLabel()
	e.slowPaths = append(e.slowPaths, slowPath{entry, back, id, emit})
	return entry
}

// slowlyIf takes a slow path that comes back to just after the branch.
func (e *Emitter) slowlyIf(c condition, id ssa.ID, emit func(*Emitter, ssa.ID)) {
	back := e.newLabel()
	e.jumpIf(c, e.addSlowPath(id, back, emit))
	e.bind(back)
}

// callGo has the runtime do what the site says. Every register is preserved.
func (e *Emitter) callGo(kind code.SiteKind, id ssa.ID, operands ...regalloc.Loc) {
	e.callStub(e.Stubs.Slow)
	e.alloc.Record(&e.recorder, code.Site{Return: e.offset(), Kind: kind}, id, operands...)
}

func (e *Emitter) trap(id ssa.ID) {
	site := code.Site{Kind: code.Trap, Reason: e.f.Value(id).Reason}
	if v := e.f.Value(id); v.Op == ssa.Trap {
		site.Reason = code.Reason(v.Aux)
	}
	e.callStub(e.Stubs.Slow)
	site.Return = e.offset()
	e.alloc.Record(&e.recorder, site, id)
}

func (e *Emitter) call(id ssa.ID) {
	v := e.f.Value(id)
	callee, isKnown := e.f.ConstantBits(e.f.Arg(id, 0))
	switch {
	case v.Aux != 0:
		e.callStub(heap.Addr(v.Aux))
	case isKnown && e.CallsItself && heap.Addr(callee) == e.f.Scopes[0].Method:
		e.callLabel(e.start)
	case isKnown:
		e.load(bits32, scratch, at(space, int32(callee)+methodEntry))
		e.apply(add, bits64, scratch, in(space))
		e.callTo(in(scratch))
	default:
		e.loadEntry()
		e.callTo(in(scratch))
	}
	site := code.Site{Return: e.offset(), Kind: code.Call, Sequel: v.Sequel()}
	values := e.f.Block(v.Block).Values
	if n := len(values); values[n-2] == id && e.f.Value(values[n-1]).Op == ssa.Catch {
		e.handlers = append(e.handlers, handler{len(e.recorder.Sites()), e.f.Block(v.Block).Succs[1]})
	}
	e.alloc.Record(&e.recorder, site, id)
}

// loadEntry puts the address of the callee's code in the scratch register.
func (a *assembler) loadEntry() {
	a.load(bits32, scratch, record(rax, methodEntry))
	a.apply(add, bits64, scratch, in(space))
}

// target returns the label to jump to for a block.
func (e *Emitter) target(b ssa.BlockID) label { return label(e.alloc.Destination(b)) }

func (e *Emitter) terminate(id ssa.ID) {
	v := e.f.Value(id)
	succs := e.f.Block(v.Block).Succs
	switch v.Op {
	case ssa.Jump, ssa.Catch:
		e.continueAt(succs[0])
	case ssa.Branch:
		c, taken, other := e.compare(id), succs[0], succs[1]
		if e.target(taken) == label(e.next) || e.f.Block(other).Cold && e.target(other) != label(e.next) {
			c, taken, other = c^1, other, taken
		}
		e.jumpIf(c, e.target(taken))
		e.spare = 0
		e.continueAt(other)
	case ssa.Switch:
		e.switchOn(id)
	case ssa.Return:
		for _, result := range e.f.Args(id) {
			t := e.f.TypeOf(result)
			e.move(t, regalloc.In(e.alloc.Machine.BankFor(t).Result), e.arg(id, 0))
		}
		if e.frameSize != 0 {
			e.applyImmediate(add, bits64, in(rsp), e.frameSize)
		}
		e.ret()
	case ssa.Trap:
		e.trap(id)
	default:
		e.breakpoint()
	}
}

func (e *Emitter) arg(id ssa.ID, i int) regalloc.Loc { return e.alloc.Operands(id)[i] }

func (e *Emitter) result(id ssa.ID) reg { return e.alloc.Step(id).Result }

func sizeOf(t ssa.Type) size {
	if t.IsWide() {
		return bits64
	}
	return bits32
}

// smallConstant returns the value of an operand that can be an immediate.
func (e *Emitter) smallConstant(l regalloc.Loc) (int32, bool) {
	if l.Kind != regalloc.Constant {
		return 0, false
	}
	bits, ok := e.f.ConstantBits(ssa.ID(l.Index))
	return int32(bits), ok && fitsInt32(bits)
}

// operand returns a way to read a location. A constant is read from memory.
func (e *Emitter) operand(l regalloc.Loc) operand {
	switch l.Kind {
	case regalloc.Register:
		return in(l.Reg())
	case regalloc.Frame:
		return at(rsp, l.Index*code.WordSize)
	}
	v := e.f.Value(ssa.ID(l.Index))
	if v.Op == ssa.Object {
		return at(space, int32(v.Aux))
	}
	return e.literal(v.Aux)
}

// literal returns sixteen readable bytes that start with the given eight.
func (e *Emitter) literal(bits int64) operand {
	i := slices.IndexFunc(e.literals, func(l literal) bool { return l.bits == bits })
	if i < 0 {
		i, e.literals = len(e.literals), append(e.literals, literal{bits, e.newLabel()})
	}
	return atLabel(e.literals[i].label)
}

func (e *Emitter) emitLiterals() {
	if len(e.literals) == 0 {
		return
	}
	e.align(8)
	for _, l := range e.literals {
		e.bind(l.label)
		e.int64(l.bits)
	}
	e.int64(0)
}

func isFloating(l regalloc.Loc) bool { return l.Kind == regalloc.Register && l.Reg() >= xmm0 }

// move copies a value without changing the flags or the general scratch register.
func (e *Emitter) move(t ssa.Type, to, from regalloc.Loc) {
	s := sizeOf(t)
	bits, isConstant := int64(0), false
	if from.Kind == regalloc.Constant {
		bits, isConstant = e.f.ConstantBits(ssa.ID(from.Index))
	}
	switch {
	case to == from:
	case t.IsVector():
		e.moveVector(t.VectorSize(), to, from)
	case isFloating(to) && isFloating(from):
		e.vex(bits32, vMovaps, to.Reg(), unused, in(from.Reg()))
	case isFloating(to) && isConstant && bits == 0:
		e.vex(bits32, vXor, to.Reg(), to.Reg(), in(to.Reg()))
	case isFloating(to):
		e.vex(s, vFromBits, to.Reg(), unused, e.operand(from))
	case isFloating(from):
		e.vex(s, vToBits, from.Reg(), unused, e.operand(to))
	case to.Kind == regalloc.Register && isConstant:
		e.loadImmediate(s, to.Reg(), bits)
	case to.Kind == regalloc.Register:
		e.load(s, to.Reg(), e.operand(from))
	case from.Kind == regalloc.Register:
		e.store(s, e.operand(to), from.Reg())
	case isConstant && fitsInt32(bits):
		e.storeImmediate(s, e.operand(to), int32(bits))
	default:
		e.move(t, regalloc.In(floatScratch), from)
		e.move(t, to, regalloc.In(floatScratch))
	}
}
