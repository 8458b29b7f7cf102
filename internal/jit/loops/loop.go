// Package loops holds the passes that work on loops: hoisting, predication, unrolling and vectorisation.
//
// They rest on two ideas. A check in a loop can be replaced by a stronger one before it, a guess, which deoptimises to
// the state that the loop's ssa.LoopEntry holds; a kind of guess that has failed is not made for that loop again. And a
// faster version of a counted loop can run in front of it for as many iterations as suit it, leaving the rest, and every
// way out, to the original.
//
// Each pass takes an analysed function without copies. One that reports a change leaves it to be tidied.
package loops

import (
	"iter"
	"slices"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// minFrequency is how often a loop must repeat, for each entry to the function, to be worth any work.
const minFrequency = 0.05

// loop is a loop that is entered from one block, its preheader. The cursor appends to that, or to blocks that follow it.
type loop struct {
	ssa.Cursor
	id                ssa.LoopID
	header, preheader ssa.BlockID
	entry             int     // the preheader's place among the header's predecessors
	trips             float32 // the expected number for each entry
	marker            ssa.ID  // the LoopEntry, if there is one

	initials, strides map[ssa.ID]ssa.ID
}

type direction bool

const (
	outward direction = false
	// inward suits the passes that add blocks, which the analysis does not count as part of the enclosing loops.
	inward direction = true
)

// hotLoops yields each loop that matters, with its preheader open for more values.
func hotLoops(f *ssa.Func, order direction) iter.Seq[*loop] {
	return func(yield func(*loop) bool) {
		if len(f.Loops) == 1 {
			return
		}
		f.EstimateFrequencies()
		for n, more := 1, true; n < len(f.Loops) && more; n++ {
			id := ssa.LoopID(n)
			if order == inward {
				id = ssa.LoopID(len(f.Loops) - n)
			}
			l := newLoop(f, id)
			if l == nil || f.Block(l.header).Cold || f.Block(l.header).Frequency < minFrequency {
				continue
			}
			l.open()
			more = yield(l)
			l.close()
		}
	}
}

func newLoop(f *ssa.Func, id ssa.LoopID) *loop {
	l := &loop{Cursor: ssa.Cursor{Func: f}, id: id, header: f.Loops[id].Header}
	for i, pred := range f.Block(l.header).Preds {
		if l.contains(pred) {
			continue
		}
		if l.preheader != 0 {
			return nil
		}
		l.preheader, l.entry = pred, i
	}
	l.trips = f.Block(l.header).Frequency / f.Block(l.preheader).Frequency
	return l
}

func (l *loop) open() {
	l.Current, l.At = l.preheader, l.Value(l.Terminator(l.preheader)).At
	b := l.Block(l.preheader)
	b.Values, b.Succs = b.Values[:len(b.Values)-1], b.Succs[:0]
	// The marker's state is good for as long as nothing has happened since.
	for _, id := range slices.Backward(b.Values) {
		if v := l.Value(id); v.Op == ssa.LoopEntry {
			l.marker = id
			break
		} else if !v.IsRemovable() && v.Op != ssa.Guard {
			break
		}
	}
}

func (l *loop) close() {
	l.Emit(ssa.Value{Op: ssa.Jump})
	l.Block(l.Current).Succs = append(l.Block(l.Current).Succs, l.header)
	l.Block(l.header).Preds[l.entry] = l.Current
}

func (l *loop) contains(b ssa.BlockID) bool { return l.InLoop(b, l.id) }

func (l *loop) blocks() []ssa.BlockID { return l.Order[l.Loops[l.id].First : l.Loops[l.id].Last+1] }

// values yields the values of the loop and of those within it, each after its arguments.
func (l *loop) values() iter.Seq2[ssa.ID, ssa.Value] {
	return func(yield func(ssa.ID, ssa.Value) bool) {
		for _, b := range l.blocks() {
			for _, id := range l.Block(b).Values {
				if !yield(id, *l.Value(id)) {
					return
				}
			}
		}
	}
}

func (l *loop) isInnermost() bool {
	return !slices.ContainsFunc(l.blocks(), func(b ssa.BlockID) bool { return l.Block(b).Loop != l.id })
}

func (l *loop) isInvariant(id ssa.ID) bool { return l.IsConstant(id) || !l.contains(l.Value(id).Block) }

func (l *loop) isHeaderPhi(id ssa.ID) bool {
	return l.Value(id).Op == ssa.Phi && l.Value(id).Block == l.header
}

// isExit reports whether a value is a branch out of the loop.
func (l *loop) isExit(id ssa.ID) bool {
	outside := func(b ssa.BlockID) bool { return !l.contains(b) }
	return l.Value(id).Op == ssa.Branch && slices.ContainsFunc(l.Block(l.Value(id).Block).Succs, outside)
}

// latch returns the block that jumps back to the header, if only one does.
func (l *loop) latch() ssa.BlockID {
	if preds := l.Block(l.header).Preds; len(preds) == 2 {
		return preds[1-l.entry]
	}
	return 0
}

// next returns what a phi of a loop with one latch becomes for the next iteration.
func (l *loop) next(phi ssa.ID) ssa.ID { return l.Arg(phi, 1-l.entry) }

// isFrequent reports whether a block of the loop runs more often than the loop is entered.
func (l *loop) isFrequent(b ssa.BlockID) bool {
	return !l.Block(b).Cold && l.Block(b).Frequency*l.trips >= l.Block(l.header).Frequency
}

// mayGuess reports whether a kind of guess is allowed.
func (l *loop) mayGuess(reason code.Reason) bool {
	return l.marker != ssa.None && l.Value(l.marker).Aux>>reason&1 != 0
}

// reasonFor returns the kind of guess that replaces a check in a block. One that some iterations skip is more likely
// to be wrong, and must not take the others with it.
func (l *loop) reasonFor(b ssa.BlockID, usual code.Reason) code.Reason {
	if l.isAvoidable(b) {
		return code.LoopPath
	}
	return usual
}

// isAvoidable reports whether an iteration can be completed without running a block.
func (l *loop) isAvoidable(b ssa.BlockID) bool {
	avoids := func(pred ssa.BlockID) bool { return l.contains(pred) && !l.Dominates(b, pred) }
	return slices.ContainsFunc(l.Block(l.header).Preds, avoids)
}

// guess deoptimises before the loop unless the test holds.
func (l *loop) guess(test ssa.Test, reason code.Reason) {
	test = l.Simplify(test)
	if holds, known := l.Decide(test); holds && known {
		return
	}
	l.Guard(test, reason, l.Value(l.marker).State)
}

// detour is a stretch of code before the loop that control may skip.
type detour struct{ skips []ssa.BlockID }

// skipUnless goes on with the detour if the test holds, as it is expected to.
func (l *loop) skipUnless(d *detour, test ssa.Test) {
	const odds = 16
	test = l.Simplify(test)
	if holds, known := l.Decide(test); holds && known {
		return
	}
	on, off := l.ForkOn(test)
	l.Block(on).Weight, l.Block(off).Weight = odds, 1
	l.Current, d.skips = on, append(d.skips, off)
}

// meet ends some blocks, and goes on in one that follows them all.
func (l *loop) meet(blocks ...ssa.BlockID) {
	merge := l.NewBlock()
	for _, l.Current = range blocks {
		l.Goto(merge)
	}
	l.Current = merge
}

// rejoin ends a detour. results holds what it has made of each of the header's phis, or is nil.
func (l *loop) rejoin(d *detour, results []ssa.ID) {
	if len(d.skips) > 0 {
		l.meet(append([]ssa.BlockID{l.Current}, d.skips...)...)
	}
	for i, result := range results {
		phi := l.Phis(l.header)[i]
		if len(d.skips) > 0 {
			result = l.Emit(ssa.Value{Op: ssa.Phi, Type: l.TypeOf(phi)}, result)
			for range d.skips {
				l.AddArg(result, l.Arg(phi, l.entry))
			}
		}
		l.Args(phi)[l.entry] = result
	}
	l.forget()
}

// forget drops the values that have been computed before the loop, which may be out of date or out of reach.
func (l *loop) forget() {
	clear(l.initials)
	clear(l.strides)
}
