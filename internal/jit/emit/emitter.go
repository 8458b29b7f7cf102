package emit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// linked is a writer whose code can call the stubs.
type linked struct {
	*Writer
	Stubs *abi.Stubs
}

// Emitter turns one allocated function after another into machine code.
type Emitter struct {
	linked
	// Fuse, if not zero, is a counter that guards count down, and fail while it is negative.
	Fuse heap.Addr
	// CallsItself lets recursive calls go straight to this code, which is right only if no better code will follow.
	CallsItself bool
	// Marking asks for Marks, which say what each stretch of the code is for. Tables and what follows End are data.
	Marking bool
	Marks   []Mark
	Tables  []Table
	End     int
	start   Label

	// Func is the function that is being emitted.
	Func      *ssa.Func
	generator Generator
	callSize  int
	alloc     *regalloc.Allocator
	recorder  code.Recorder
	frameSize int32

	layout    []ssa.BlockID
	next      ssa.BlockID // the block after the one being emitted
	spare     int         // how many more instructions may be copied in place of a jump to them
	slowPaths []slowPath
	handlers  []handler
	literals  []literal
	distances []distance
}

// Mark starts the code of one value.
type Mark struct {
	Offset uint32
	At     code.Position
}

// slowPath is code that an instruction rarely needs, which is emitted after all the blocks.
type slowPath struct {
	entry, back Label
	id          ssa.ID
	emit        func(e *Emitter, id ssa.ID)
}

type handler struct {
	site int
	pad  ssa.BlockID
}

// NewEmitter returns an emitter whose code calls the given stubs.
func NewEmitter(t Target, stubs *abi.Stubs) *Emitter {
	e := &Emitter{linked: linked{Stubs: stubs}, callSize: t.CallSize()}
	e.generator, e.Writer = t.NewGenerator(e)
	return e
}

// Emit generates the code of f. If checkStack is false, its caller must see to it that the frame fits. The code and
// relocations are good until the next call.
func (e *Emitter) Emit(f *ssa.Func, alloc *regalloc.Allocator, checkStack bool) ([]byte, []code.Relocation, *code.Method) {
	e.Func, e.alloc, e.frameSize = f, alloc, alloc.FrameWords*code.WordSize
	e.layout = alloc.Layout(e.layout[:0])
	for e.Far = false; !e.write(checkStack); e.Far = true {
		if e.Far {
			panic("too much code")
		}
	}
	e.fillTables()
	for _, h := range e.handlers {
		e.recorder.Sites()[h.site].Handler = uint32(e.Place(e.target(h.pad)))
	}
	return e.Code, e.relocations, e.recorder.Finish(uint32(e.frameSize), f.Scopes)
}

// write reports whether every jump has reached its label.
func (e *Emitter) write(checkStack bool) bool {
	e.Reset()
	e.recorder.Reset()
	e.Marks, e.Tables, e.distances = e.Marks[:0], e.Tables[:0], e.distances[:0]
	e.slowPaths, e.handlers, e.literals = e.slowPaths[:0], e.handlers[:0], e.literals[:0]
	for range e.Func.Blocks[1:] {
		e.NewLabel() // a block's label has its number
	}
	e.start = e.Here()
	e.prologue(checkStack)
	for i, b := range e.layout {
		e.next = 0
		if i+1 < len(e.layout) {
			e.next = e.layout[i+1]
		}
		if i > 0 && e.startsInnerLoop(e.layout[i-1], b) {
			e.Align(32)
		}
		e.Bind(Label(b))
		e.spare = e.copyBudget(b)
		e.block(b)
	}
	for i := 0; i < len(e.slowPaths); i++ { // a slow path may add another
		path := e.slowPaths[i]
		e.Bind(path.entry)
		e.mark(path.id)
		path.emit(e, path.id)
		if path.back != 0 {
			e.Jump(path.back)
		}
	}
	e.End = len(e.Code)
	for len(e.Code) < e.End+e.callSize {
		e.Breakpoint()
	}
	e.emitLiterals()
	return e.Finish()
}

func (e *Emitter) mark(id ssa.ID) {
	if e.Marking {
		e.Marks = append(e.Marks, Mark{uint32(len(e.Code)), e.Func.Value(id).At})
	}
}

func (e *Emitter) block(b ssa.BlockID) {
	for _, id := range e.Func.Block(b).Values {
		e.mark(id)
		for _, m := range e.alloc.MovesBefore(id) {
			e.Move(m.Type, m.To, m.From)
		}
		e.value(id)
	}
}

func (e *Emitter) startsInnerLoop(previous, b ssa.BlockID) bool {
	loop := e.Func.Block(b).Loop
	return loop != 0 && !e.Func.Block(b).Cold && !e.Func.InLoop(previous, loop) &&
		!slices.ContainsFunc(e.Func.Loops, func(l ssa.Loop) bool { return l.Parent == loop })
}

// prologue checks the stack before there is a frame, so that a failed check can simply start the call again.
func (e *Emitter) prologue(checkStack bool) {
	switch {
	case !checkStack:
	case e.frameSize > abi.UncheckedFrameSize:
		e.LoadAddress(Bits64, e.Scratch, At(e.Stack, -e.frameSize))
		e.Apply(Cmp, Bits64, e.Scratch, e.stackGuard())
		e.generator.JumpToStubIf(BelowEq, e.Stubs.Prologue)
	case e.callsMethods():
		e.Apply(Cmp, Bits64, e.Stack, e.stackGuard())
		e.generator.JumpToStubIf(BelowEq, e.Stubs.Prologue)
	}
	e.SaveReturnAddress()
	if e.frameSize != 0 {
		e.ApplyImmediate(Sub, Bits64, In(e.Stack), e.frameSize)
	}
}

func (e *Emitter) callsMethods() bool {
	for i := range e.Func.Values { // which are too big to copy
		if e.Func.Values[i].Op == ssa.Call {
			return true
		}
	}
	return false
}

func (e *Emitter) value(id ssa.ID) {
	v := e.Func.Value(id)
	switch v.Op {
	case ssa.Param, ssa.Phi, ssa.Caught, ssa.KeepAlive:
	case ssa.Dispatch:
		e.dispatch(id)
	case ssa.Address:
		e.LoadAddress(Bits64, e.Result(id), e.Field(e.Arg(id, 0).Reg(), 0))
	case ssa.ThreadField:
		e.LoadKind(v.Kind, e.Result(id), e.thread(int32(v.Aux)))
	case ssa.New, ssa.NewArray:
		e.allocate(id)
	case ssa.Lock:
		e.lock(id)
	case ssa.Unlock:
		e.unlock(id)
	case ssa.Call:
		e.call(id)
	case ssa.Leaf:
		e.CallStub(e.Stubs.Routines.Address(abi.Routine(v.Aux), v.Kind))
	case ssa.Guard:
		e.guard(id)
	case ssa.Poll:
		e.poll(id)
	case ssa.Count:
		e.ApplyImmediate(Add, Bits32, At(e.Space, int32(v.Aux)), 1)
	case ssa.CountClass:
		e.countClass(id)
	default:
		if v.Op.IsTerminator() {
			e.terminate(id)
		} else {
			e.generator.Value(id)
		}
	}
}

func (e *Emitter) addSlowPath(id ssa.ID, back Label, emit func(*Emitter, ssa.ID)) Label {
	entry := e.NewLabel()
	e.slowPaths = append(e.slowPaths, slowPath{entry, back, id, emit})
	return entry
}

// Slowly returns the label of code that is emitted after all the blocks. It ends by jumping back, if there is a label for that.
func (e *Emitter) Slowly(id ssa.ID, back Label, write func()) Label {
	return e.addSlowPath(id, back, func(*Emitter, ssa.ID) { write() })
}

// slowlyIf takes a slow path that comes back to just after the branch.
func (e *Emitter) slowlyIf(c Condition, id ssa.ID, emit func(*Emitter, ssa.ID)) {
	back := e.NewLabel()
	e.JumpIf(c, e.addSlowPath(id, back, emit))
	e.Bind(back)
}

// callGo has the runtime do what the site says. Every register is preserved.
func (e *Emitter) callGo(kind code.SiteKind, id ssa.ID, operands ...regalloc.Loc) {
	e.CallStub(e.Stubs.Slow)
	e.alloc.Record(&e.recorder, code.Site{Return: e.Offset(), Kind: kind}, id, operands...)
}

func (e *Emitter) trap(id ssa.ID) {
	site := code.Site{Kind: code.Trap, Reason: e.Func.Value(id).Reason}
	if v := e.Func.Value(id); v.Op == ssa.Trap {
		site.Reason = code.Reason(v.Aux)
	}
	e.CallStub(e.Stubs.Slow)
	site.Return = e.Offset()
	e.alloc.Record(&e.recorder, site, id)
}

func (e *Emitter) call(id ssa.ID) {
	v := e.Func.Value(id)
	callee, isKnown := e.Func.ConstantBits(e.Func.Arg(id, 0))
	switch {
	case v.Aux != 0:
		e.CallStub(heap.Addr(v.Aux))
	case isKnown && e.CallsItself && heap.Addr(callee) == e.Func.Scopes[0].Method:
		e.CallLabel(e.start)
	case isKnown && e.LongDisplacements:
		e.loadEntry(At(e.Space, int32(callee)+methodEntry))
		e.CallTo(In(e.Scratch))
	default:
		e.loadEntry(e.Record(e.Callee, methodEntry))
		e.CallTo(In(e.Scratch))
	}
	site := code.Site{Return: e.Offset(), Kind: code.Call, Sequel: v.Sequel()}
	values := e.Func.Block(v.Block).Values
	if n := len(values); values[n-2] == id && e.Func.Value(values[n-1]).Op == ssa.Catch {
		e.handlers = append(e.handlers, handler{len(e.recorder.Sites()), e.Func.Block(v.Block).Succs[1]})
	}
	e.alloc.Record(&e.recorder, site, id)
}

// target returns the label to jump to for a block.
func (e *Emitter) target(b ssa.BlockID) Label { return Label(e.alloc.Destination(b)) }

func (e *Emitter) terminate(id ssa.ID) {
	v := e.Func.Value(id)
	succs := e.Func.Block(v.Block).Succs
	switch v.Op {
	case ssa.Jump, ssa.Catch:
		e.continueAt(succs[0])
	case ssa.Branch:
		outcome, taken, other := true, succs[0], succs[1]
		if e.target(taken) == Label(e.next) || e.Func.Block(other).Cold && e.target(other) != Label(e.next) {
			outcome, taken, other = false, other, taken
		}
		e.generator.Branch(id, outcome, e.target(taken))
		e.spare = 0
		e.continueAt(other)
	case ssa.Switch:
		e.switchOn(id)
	case ssa.Return:
		for _, result := range e.Func.Args(id) {
			t := e.Func.TypeOf(result)
			e.Move(t, regalloc.In(e.alloc.Machine.BankFor(t).Result), e.Arg(id, 0))
		}
		if e.frameSize != 0 {
			e.ApplyImmediate(Add, Bits64, In(e.Stack), e.frameSize)
		}
		e.RestoreReturnAddress()
		e.Return()
	case ssa.Trap:
		e.trap(id)
	default:
		e.Breakpoint()
	}
}
