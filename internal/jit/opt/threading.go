package opt

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// Jump threading finds small merges that branch on a phi, as an inlined predicate or lookup leaves behind. The paths
// whose outcome is known get a copy of the block, which jumps straight to where they would go.
//
// A value of such a block then has several definitions. Once all copies are made, each use outside the block looks
// backwards for the one that reaches it, and puts phis where they meet.

// maxThreadedValues bounds the size of a block that is copied, without its phis.
const maxThreadedValues = 10

type threading struct {
	// definitions says what stands for a copied value at the end of a block.
	definitions map[definition]ssa.ID
	copied      []bool // by value
	repaired    []repairedState
}

type definition struct {
	value ssa.ID
	block ssa.BlockID
}

// repairedState is what has replaced a state in a block.
type repairedState struct {
	block ssa.BlockID
	state ssa.StateID
}

func (o *Optimizer) threadJumps() { o.threadOnce() }

// threadAndNumber alternates the two, since each finds work for the other in a chain of inlined calls.
func (o *Optimizer) threadAndNumber() {
	const maxRounds = 2
	for round := 0; o.threadOnce() && round < maxRounds; round++ {
		o.numberValues()
	}
}

func (o *Optimizer) threadOnce() (changed bool) {
	f := o.f
	if o.definitions == nil {
		o.definitions = map[definition]ssa.ID{}
	}
	clear(o.definitions)
	o.fuseBlocks()
	o.copied = ssa.Refill(o.copied, len(f.Values))
	o.work = o.work[:0]
	for _, b := range f.Order {
		if phi := o.testedPhi(b); phi != ssa.None {
			o.work = append(o.work, phi)
		} else if phi := o.objectPhi(b); phi != ssa.None { // numbering can then load from each of the objects
			changed = o.absorbMerges(b, phi) || changed
		}
	}
	for _, phi := range o.work {
		changed = o.thread(f.Value(phi).Block, phi) || changed
	}
	if changed {
		f.Analyze()
		o.repairUses()
		o.removeCopies()
	}
	return changed
}

// testedPhi returns the phi that a block compares with a constant or switches on, if the block may be copied.
func (o *Optimizer) testedPhi(b ssa.BlockID) ssa.ID {
	f := o.f
	block, last := f.Block(b), f.Terminator(b)
	op := f.Value(last).Op
	if len(block.Preds) < 2 || op != ssa.Switch && (op != ssa.Branch || !f.IsConstant(f.Arg(last, 1))) {
		return ssa.None
	}
	phi, body := f.Arg(last, 0), block.Values[len(f.Phis(b)):]
	if v := f.Value(phi); v.Op != ssa.Phi || v.Block != b || len(body) > maxThreadedValues ||
		slices.ContainsFunc(body, func(id ssa.ID) bool { return f.Value(id).Op == ssa.Call || f.Value(id).Op == ssa.Lock }) {
		return ssa.None
	}
	if o.isReentered(b) && !o.onlyRestarts(b, phi) {
		return ssa.None
	}
	return phi
}

// objectPhi returns a phi of objects in a block that starts no cycle, or None.
func (o *Optimizer) objectPhi(b ssa.BlockID) ssa.ID {
	for _, phi := range o.f.Phis(b) {
		if o.f.TypeOf(phi) == ssa.Ref && !o.isReentered(b) {
			return phi
		}
	}
	return ssa.None
}

func (o *Optimizer) isReentered(b ssa.BlockID) bool {
	block := o.f.Block(b)
	return slices.ContainsFunc(block.Preds, func(pred ssa.BlockID) bool { return o.f.Block(pred).Index >= block.Index })
}

// onlyRestarts reports whether a loop always goes round with a constant that leads to a later case than it has been in,
// as a pattern switch does when a guard fails. Threading such a loop leaves no cycle.
func (o *Optimizer) onlyRestarts(header ssa.BlockID, phi ssa.ID) bool {
	f := o.f
	block := f.Block(header)
	isVariable := func(input ssa.ID) bool { return f.Value(input).Op != ssa.Const || o.outcome(header, input) < 0 }
	if !f.IsLoopHeader(header) || f.TypeOf(phi) != ssa.Int || slices.ContainsFunc(f.Args(phi), isVariable) {
		return false
	}
	// Each block gets the highest key with which it can be reached.
	highest := map[ssa.BlockID]int64{}
	raise := func(b ssa.BlockID, key int64) {
		if old, ok := highest[b]; !ok || key > old {
			highest[b] = key
		}
	}
	for _, input := range f.Args(phi) {
		raise(block.Succs[o.outcome(header, input)], f.Value(input).Aux)
	}
	for _, b := range f.Order[block.Index+1 : f.Loops[block.Loop].Last+1] {
		key, reached := highest[b]
		for _, succ := range f.Block(b).Succs {
			switch isBackward := f.Block(succ).Index <= f.Block(b).Index; {
			case !reached:
			case succ == header && f.Value(f.Arg(phi, slices.Index(block.Preds, b))).Aux <= key,
				isBackward && !f.Dominates(succ, b):
				return false
			default:
				raise(succ, key)
			}
		}
	}
	return true
}

// outcome returns the successor that a block's terminator takes if its first argument is input, or -1.
func (o *Optimizer) outcome(b ssa.BlockID, input ssa.ID) int {
	f := o.f
	last := f.Terminator(b)
	if f.Value(last).Op == ssa.Switch {
		if key, ok := f.ConstantBits(input); ok {
			return caseFor(f, last, key)
		}
		return -1
	}
	test := f.TestOf(last)
	test.X = input
	if holds, known := f.Decide(test); known {
		return sideFor(holds)
	}
	return -1
}

func (o *Optimizer) thread(b ssa.BlockID, phi ssa.ID) (changed bool) {
	f := o.f
	changed = o.absorbMerges(b, phi)
	phis, copies := len(f.Phis(b)), make([]ssa.BlockID, len(f.Block(b).Succs))
	for i := len(f.Block(b).Preds) - 1; i >= 0; i-- {
		side := o.outcome(b, f.Arg(phi, i))
		if side < 0 {
			continue
		}
		if copies[side] == 0 {
			copies[side] = o.copyToward(b, side)
		}
		for n := range phis {
			f.AddArg(f.Block(copies[side]).Values[n], f.Arg(f.Block(b).Values[n], i))
		}
		pred := f.Block(b).Preds[i]
		f.RemovePred(b, i)
		if o.redirect(pred, copies[side]); f.Block(pred).Index >= f.Block(b).Index {
			o.dropLastPoll(pred)
		}
		changed = true
	}
	return changed
}

// dropLastPoll is for a block that no longer closes a loop. A poll that counts iterations for a profile stays.
func (o *Optimizer) dropLastPoll(b ssa.BlockID) {
	values := o.f.Block(b).Values
	if n := len(values); n > 1 && o.f.Value(values[n-2]).Op == ssa.Poll && o.f.Value(values[n-2]).Aux == 0 {
		o.f.Block(b).Values = slices.Delete(values, n-2, n-1)
	}
}

func (o *Optimizer) absorbMerges(b ssa.BlockID, phi ssa.ID) (changed bool) {
	for i := 0; i < len(o.f.Block(b).Preds); {
		if o.absorbMerge(b, i, phi) {
			changed = true
		} else {
			i++
		}
	}
	return changed
}

// absorbMerge gives a block the predecessors of its predecessor i, if that only merges inputs of a phi.
func (o *Optimizer) absorbMerge(b ssa.BlockID, i int, phi ssa.ID) bool {
	f := o.f
	inner := f.Block(b).Preds[i]
	hasWork := func(id ssa.ID) bool {
		op := f.Value(id).Op
		return op != ssa.Phi && op != ssa.Checkpoint && op != ssa.Jump
	}
	if v := f.Value(f.Arg(phi, i)); v.Op != ssa.Phi || v.Block != inner || len(f.Block(inner).Preds) < 2 ||
		slices.ContainsFunc(f.Block(inner).Values, hasWork) || f.Block(inner).Index < 0 {
		return false
	}
	for j, pred := range f.Block(inner).Preds {
		for _, outer := range f.Phis(b) {
			arg := f.Arg(outer, i)
			if f.Value(arg).Block == inner {
				arg = f.Arg(arg, j)
			}
			f.AddArg(outer, arg)
		}
		o.redirect(pred, b)
	}
	f.RemovePred(b, i)
	return true
}

// copyToward returns a copy of a block, without predecessors, that jumps to one of its successors.
func (o *Optimizer) copyToward(b ssa.BlockID, side int) ssa.BlockID {
	f := o.f
	twin := f.NewBlock()
	f.Block(twin).Cold = f.Block(b).Cold
	rename := func(x ssa.ID) ssa.ID {
		if f.Value(x).Block == b {
			return o.definitions[definition{x, twin}]
		}
		return x
	}
	values := f.Block(b).Values
	for _, id := range values[:len(values)-1] {
		v, args := *f.Value(id), f.Args(id)
		if v.State = f.RenameState(v.State, rename); v.Op == ssa.Phi {
			args = nil
		}
		clone := f.Append(twin, v, args...)
		for i, arg := range f.Args(clone) {
			f.Args(clone)[i] = rename(arg)
		}
		o.definitions[definition{id, twin}], o.definitions[definition{id, b}], o.copied[id] = clone, id, true
	}
	f.Append(twin, ssa.Value{Op: ssa.Jump})
	f.AddEdge(twin, o.splitEdge(b, side))
	return twin
}

// repairState is ssa.Func.RenameState, but states that are shared within a block stay so.
func (o *Optimizer) repairState(s ssa.StateID, rename func(ssa.ID) ssa.ID, within ssa.BlockID) ssa.StateID {
	if s == 0 {
		return 0
	}
	if o.repaired[s].block != within {
		caller := o.repairState(o.f.States[s].Caller, rename, within)
		o.repaired[s] = repairedState{within, o.f.RenameFrame(s, caller, rename)}
	}
	return o.repaired[s].state
}

func (o *Optimizer) repairUses() {
	f := o.f
	o.repaired = ssa.Refill(o.repaired, len(f.States))
	for _, b := range f.Order {
		here := func(x ssa.ID) ssa.ID { return o.reaching(x, b) }
		o.work = append(o.work[:0], f.Block(b).Values...)
		for _, id := range o.work {
			for i := range int(f.Value(id).Args.Len) {
				from := b
				if f.Value(id).Op == ssa.Phi {
					from = f.Block(b).Preds[i]
				}
				arg := o.reaching(f.Arg(id, i), from)
				f.Args(id)[i] = arg
			}
			state := o.repairState(f.Value(id).State, here, b)
			f.Value(id).State = state
		}
	}
}

// reaching returns what stands for a value at the end of a block.
func (o *Optimizer) reaching(x ssa.ID, b ssa.BlockID) ssa.ID {
	if int(x) >= len(o.copied) || !o.copied[x] {
		return x
	}
	f, key := o.f, definition{x, b}
	if known, ok := o.definitions[key]; ok {
		return known
	}
	preds := f.Block(b).Preds
	if len(preds) == 1 {
		o.definitions[key] = o.reaching(x, preds[0])
		return o.definitions[key]
	}
	phi := f.InsertPhi(b, f.TypeOf(x))
	o.definitions[key] = phi
	args := make([]ssa.ID, len(preds))
	for i, pred := range preds {
		args[i] = o.reaching(x, pred)
	}
	span := f.NewSpan(args...)
	f.Value(phi).Args = span
	return phi
}
