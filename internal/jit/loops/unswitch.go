package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// maxUnswitchedSize bounds the values of a loop that is copied.
	maxUnswitchedSize = 400
	// minUnswitchedRuns is how often a branch must run, for each entry to its loop.
	minUnswitchedRuns = 4
)

// Unswitch moves the busiest invariant branch out of an innermost loop, by giving each outcome a copy of the loop. It
// copies at most budget values, and returns how many.
func Unswitch(f *ssa.Func, budget int) (size int) {
	var best *loop
	var branch ssa.ID
	frequency := func(id ssa.ID) float32 { return f.Block(f.Value(id).Block).Frequency }
	for l := range hotLoops(f, outward) {
		if candidate, n := l.invariantBranch(); candidate != ssa.None && n <= budget && frequency(candidate) > frequency(branch) {
			best, branch, size = l, candidate, n
		}
	}
	if best != nil {
		best.unswitch(branch)
	}
	return size
}

// invariantBranch returns the first branch that is worth moving out, and the size of the loop.
func (l *loop) invariantBranch() (branch ssa.ID, size int) {
	for id, v := range l.values() {
		b := l.Block(v.Block)
		if size++; size > maxUnswitchedSize || b.Loop != l.id || v.Op == ssa.Catch || v.Op == ssa.Call && !l.isAvoidable(v.Block) {
			return ssa.None, 0
		}
		if branch == ssa.None && v.Op == ssa.Branch && l.hasInvariantArgs(id) &&
			!b.Cold && b.Frequency >= minUnswitchedRuns*l.Block(l.preheader).Frequency {
			branch = id
		}
	}
	return branch, size
}

func (l *loop) unswitch(branch ssa.ID) {
	test, from := l.TestOf(branch), l.Value(branch).Block
	test.Flags &^= ssa.NonNull // that may have been found out in the loop
	l.open()
	var entries [2]ssa.BlockID
	entries[0], entries[1] = l.ForkOn(test)
	for i, entry := range entries {
		arm := l.Block(l.Block(from).Succs[i])
		l.Block(entry).Weight, l.Block(entry).Cold = arm.Weight, arm.Cold
		if l.marker != ssa.None {
			l.Append(entry, *l.Value(l.marker))
		}
	}
	l.Current = entries[0]
	l.close()

	t := l.newTwin()
	l.Current = entries[1]
	l.Emit(ssa.Value{Op: ssa.Jump})
	l.Block(l.Current).Succs = append(l.Block(l.Current).Succs, t.blocks[l.header])
	l.Block(t.blocks[l.header]).Preds[l.entry] = l.Current
	t.mergeResults()
	l.KeepOnlySucc(from, 0)
	l.KeepOnlySucc(t.blocks[from], 1)
}

// twin is a copy of a loop that leaves to the same blocks.
type twin struct {
	*loop
	blocks map[ssa.BlockID]ssa.BlockID
	copies map[ssa.ID]ssa.ID
	isCopy map[ssa.BlockID]bool
	merged map[valueAt]ssa.ID
}

type valueAt struct {
	id    ssa.ID
	block ssa.BlockID
}

func (l *loop) newTwin() *twin {
	t := &twin{l, map[ssa.BlockID]ssa.BlockID{}, map[ssa.ID]ssa.ID{}, map[ssa.BlockID]bool{}, map[valueAt]ssa.ID{}}
	for _, b := range l.blocks() {
		duplicate := l.NewBlock()
		t.blocks[b], t.isCopy[duplicate] = duplicate, true
		l.Block(duplicate).Weight, l.Block(duplicate).Cold = l.Block(b).Weight, l.Block(b).Cold
		for _, id := range l.Block(b).Values {
			t.copies[id] = l.Append(duplicate, *l.Value(id), l.Args(id)...)
		}
	}
	for id := range l.values() {
		rename(l.Func, t.copies[id], func(x ssa.ID, _ int) ssa.ID { return lookUp(t.copies, x) })
	}
	for _, b := range l.blocks() {
		duplicate := t.blocks[b]
		for _, pred := range l.Block(b).Preds {
			l.Block(duplicate).Preds = append(l.Block(duplicate).Preds, t.blocks[pred])
		}
		l.Block(duplicate).Succs = append(l.Block(duplicate).Succs, l.Block(b).Succs...)
		for i, succ := range l.Block(b).Succs {
			if l.contains(succ) {
				l.Block(duplicate).Succs[i] = t.blocks[succ]
				continue
			}
			l.Block(succ).Preds = l.Block(succ).Preds[:0]
			t.leave(b, i, succ)
			t.leave(duplicate, i, succ)
		}
	}
	return t
}

// leave puts an empty block on the way out of a loop, since the exit now has two predecessors.
func (t *twin) leave(from ssa.BlockID, i int, exit ssa.BlockID) {
	t.Current = t.NewBlock()
	between := t.Block(t.Current)
	between.Preds, between.Weight, between.Cold = append(between.Preds, from), t.Block(exit).Weight, t.Block(exit).Cold
	t.Block(from).Succs[i] = t.Current
	t.Goto(exit)
}

// mergeResults has what follows the loop use the values of whichever copy has run.
func (t *twin) mergeResults() {
	for _, b := range t.Order {
		if t.contains(b) {
			continue
		}
		for _, id := range slices.Clone(t.Block(b).Values) {
			rename(t.Func, id, func(x ssa.ID, argument int) ssa.ID {
				switch {
				case t.copies[x] == ssa.None:
					return x
				case t.Value(id).Op == ssa.Phi:
					return t.resultIn(x, t.Block(b).Preds[argument])
				}
				return t.resultIn(x, b)
			})
		}
	}
}

// resultIn returns the name that a value of the loop has in a block which it dominated.
func (t *twin) resultIn(id ssa.ID, b ssa.BlockID) ssa.ID {
	for len(t.Block(b).Preds) == 1 && !t.contains(b) && !t.isCopy[b] {
		b = t.Block(b).Preds[0]
	}
	switch key := (valueAt{id, b}); {
	case t.contains(b):
		return id
	case t.isCopy[b]:
		return t.copies[id]
	case t.merged[key] == ssa.None:
		phi := t.InsertPhi(b, t.TypeOf(id))
		t.merged[key] = phi
		for _, pred := range t.Block(b).Preds {
			t.AddArg(phi, t.resultIn(id, pred))
		}
	}
	return t.merged[valueAt{id, b}]
}

// rename replaces the arguments of a value, and what its state holds. A phi has no state.
func rename(f *ssa.Func, id ssa.ID, replacement func(x ssa.ID, argument int) ssa.ID) {
	for i := range f.Args(id) {
		x := replacement(f.Arg(id, i), i)
		f.Args(id)[i] = x
	}
	state := f.RenameState(f.Value(id).State, func(x ssa.ID) ssa.ID { return replacement(x, -1) })
	f.Value(id).State = state
}
