package regalloc

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

type bitSet []uint64

func (s bitSet) has(id ssa.ID) bool { return s[id>>6]&(1<<(id&63)) != 0 }
func (s bitSet) add(id ssa.ID)      { s[id>>6] |= 1 << (id & 63) }

func (s bitSet) all() iter.Seq[ssa.ID] { return s.within(s) }

// within yields the members that are in mask too.
func (s bitSet) within(mask bitSet) iter.Seq[ssa.ID] {
	return func(yield func(ssa.ID) bool) {
		for i, word := range s {
			for word &= mask[i]; word != 0; word &= word - 1 {
				if !yield(ssa.ID(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// never is a position after all others. Instructions are two apart: an instruction reads its arguments at its
// position, and its state one later, since that must outlast the instruction.
const never = math.MaxInt32

// valueInfo is what the allocator knows of a value.
type valueInfo struct {
	position int32
	lastUse  int32  // in the blocks that have been reached so far
	uses     span   // in liveness.uses
	phi      ssa.ID // one that takes this value
	slot     int32
	life     span // the hull of the positions at which the slot is in use
	reg      Reg
	hint     Reg
}

type blockInfo struct {
	first, last int32 // positions
	firstCall   int32
	entry, exit span // in walk.holdings
}

type loopInfo struct {
	hasCall         bool  // on a warm path
	unavoidableCall int32 // the first that every iteration makes
	peak            pressure
}

type use struct {
	id       ssa.ID
	position int32
}

type liveness struct {
	values []valueInfo
	blocks []blockInfo // by Index
	loops  []loopInfo
	// uses lists, for each value, the positions on warm paths at which it had better be in a register.
	uses     []int32
	unsorted []use

	words      int      // in a set of values
	sets       []uint64 // live in, live out and defined, for each block
	refs, live bitSet
	stateSeen  []int32
}

func (a *Allocator) set(b ssa.BlockID, which int) bitSet {
	start := (int(a.f.Block(b).Index)*3 + which) * a.words
	return a.sets[start : start+a.words]
}

// liveIn leaves out the block's phis, and liveOut the arguments of its successor's.
func (a *Allocator) liveIn(b ssa.BlockID) bitSet  { return a.set(b, 0) }
func (a *Allocator) liveOut(b ssa.BlockID) bitSet { return a.set(b, 1) }
func (a *Allocator) defined(b ssa.BlockID) bitSet { return a.set(b, 2) }

func (a *Allocator) block(b ssa.BlockID) *blockInfo { return &a.blocks[a.f.Block(b).Index] }

func (a *Allocator) analyze() {
	f := a.f
	a.words = (len(f.Values) + 63) / 64
	a.values = ssa.Refill(a.values, len(f.Values))
	a.blocks = ssa.Refill(a.blocks, len(f.Order))
	a.sets = ssa.Refill(a.sets, 3*a.words*len(f.Order))
	a.refs = ssa.Refill(a.refs, a.words)
	a.stateSeen = ssa.Refill(a.stateSeen, len(f.States))
	for i := range a.values {
		a.values[i].reg, a.values[i].hint = NoReg, NoReg
	}
	a.unsorted = a.unsorted[:0]
	position := int32(2)
	for _, b := range f.Order {
		position = a.survey(b, position)
	}
	a.sortUses()
	a.propagateLiveness()
	a.surveyLoops()
	a.measurePressure()
}

// survey numbers the instructions of a block, and notes what they define and use.
func (a *Allocator) survey(b ssa.BlockID, position int32) int32 {
	f, info := a.f, a.block(b)
	info.first, info.firstCall = position, never
	in, defined, warm := a.liveIn(b), a.defined(b), !f.Block(b).Cold
	read := func(id ssa.ID, wantsRegister bool) {
		if f.IsConstant(id) {
			return
		}
		if !defined.has(id) {
			in.add(id)
		}
		if wantsRegister {
			a.unsorted = append(a.unsorted, use{id, position})
			a.values[id].uses.end++
		}
	}
	for _, id := range f.Block(b).Values {
		v := f.Value(id)
		if v.Op != ssa.Phi {
			position += 2
			for _, arg := range f.Args(id) {
				read(arg, warm && v.Op != ssa.Call && v.Op != ssa.KeepAlive)
			}
		}
		for s := v.State; s != 0 && a.stateSeen[s] != info.first; s = f.States[s].Caller {
			a.stateSeen[s] = info.first
			for _, held := range f.In(f.States[s].Values) {
				read(held, false)
			}
		}
		a.values[id].position = position
		defined.add(id)
		if v.Type == ssa.Ref {
			a.refs.add(id)
		}
		if v.Op == ssa.Call {
			info.firstCall = min(info.firstCall, position)
		}
		a.hintOperands(id, warm)
	}
	for phi, arg := range a.phiArgs(b) {
		read(arg, warm)
		if a.values[arg].phi == ssa.None || f.IsLoopHeader(f.Value(phi).Block) {
			a.values[arg].phi = phi
		}
	}
	info.last = position
	return position + 2
}

// hintOperands steers values toward the registers in which calls and returns want them.
func (a *Allocator) hintOperands(id ssa.ID, warm bool) {
	op := a.f.Value(id).Op
	if !warm || op != ssa.Call && op != ssa.Leaf && op != ssa.Return {
		return
	}
	for i, arg := range a.f.Args(id) {
		info := &a.values[arg]
		if info.hint != NoReg || a.f.Value(arg).Block != a.f.Value(id).Block {
			continue
		}
		if op == ssa.Leaf {
			i++ // it has no callee
		}
		if op == ssa.Return {
			info.hint = a.Machine.BankFor(a.f.TypeOf(arg)).Result
		} else if loc := a.argumentLoc(i, a.f.TypeOf(arg)); loc.Kind == Register {
			info.hint = loc.Reg()
		}
	}
}

// phiArgs yields each phi of the block's successor, and the argument that it takes from the block.
func (a *Allocator) phiArgs(b ssa.BlockID) iter.Seq2[ssa.ID, ssa.ID] {
	return func(yield func(phi, arg ssa.ID) bool) {
		succs := a.f.Block(b).Succs
		if len(succs) != 1 {
			return
		}
		edge := slices.Index(a.f.Block(succs[0]).Preds, b)
		for _, phi := range a.f.Phis(succs[0]) {
			if !yield(phi, a.f.Arg(phi, edge)) {
				return
			}
		}
	}
}

func (a *Allocator) sortUses() {
	var total int32
	for i := range a.values {
		uses := &a.values[i].uses
		count := uses.end
		*uses = span{total, total}
		total += count
	}
	a.uses = ssa.Refill(a.uses, int(total))
	for _, u := range a.unsorted {
		uses := &a.values[u.id].uses
		a.uses[uses.end] = u.position
		uses.end++
	}
}

func (a *Allocator) propagateLiveness() {
	for again := true; again; {
		changed, cyclic := false, false
		for _, b := range slices.Backward(a.f.Order) {
			in, out, defined := a.liveIn(b), a.liveOut(b), a.defined(b)
			for _, succ := range a.f.Block(b).Succs {
				cyclic = cyclic || a.f.Block(succ).Index <= a.f.Block(b).Index
				for i, word := range a.liveIn(succ) {
					out[i] |= word
				}
			}
			for i, word := range out {
				if word &^= defined[i] | in[i]; word != 0 {
					in[i] |= word
					changed = true
				}
			}
		}
		again = changed && cyclic
	}
}

func (a *Allocator) surveyLoops() {
	f := a.f
	a.loops = ssa.Refill(a.loops, len(f.Loops))
	for id := 1; id < len(f.Loops); id++ {
		loop, info := f.Loops[id], &a.loops[id]
		info.unavoidableCall = never
		for _, b := range f.Order[loop.First : loop.Last+1] {
			call := a.block(b).firstCall
			if call == never || f.Block(b).Cold {
				continue
			}
			info.hasCall = true
			avoids := func(latch ssa.BlockID) bool {
				return f.InLoop(latch, ssa.LoopID(id)) && !f.Block(latch).Cold && !f.Dominates(b, latch)
			}
			if !slices.ContainsFunc(f.Block(loop.Header).Preds, avoids) {
				info.unavoidableCall = call
				break
			}
		}
	}
}

// nextUse returns the first position from the given one at which a value wants a register.
func (a *Allocator) nextUse(id ssa.ID, from int32) int32 {
	s := a.values[id].uses
	uses := a.uses[s.start:s.end]
	if i, _ := slices.BinarySearch(uses, from); i < len(uses) {
		return uses[i]
	}
	return never
}

// distance estimates how long it will be before a value wants a register. Leaving a loop takes very long.
func (a *Allocator) distance(id ssa.ID) int64 {
	const loopExit = 1 << 20
	next, penalty := a.nextUse(id, a.position), int64(0)
	for l := a.f.Block(a.current).Loop; l != 0; l = a.f.Loops[l].Parent {
		first, last := a.blocks[a.f.Loops[l].First].first, a.blocks[a.f.Loops[l].Last].last
		if next <= last {
			break
		}
		if again := a.nextUse(id, first); again <= last && a.values[id].position < first {
			return penalty + int64(last-a.position+again-first)
		}
		penalty += loopExit
	}
	return penalty + int64(next-a.position)
}
