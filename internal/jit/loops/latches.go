package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// maxMergedLatches spares the loops of interpreters, whose cases had better each jump back by themselves.
const maxMergedLatches = 4

// MergeLatches gives a loop with several ways back a single one, which most other passes need. A while statement has
// several if its body ends with an if statement.
func MergeLatches(f *ssa.Func) (changed bool) {
	for l := range hotLoops(f, inward) {
		latches := slices.Delete(slices.Clone(l.Block(l.header).Preds), l.entry, l.entry+1)
		if len(latches) < 2 || len(latches) > maxMergedLatches {
			continue
		}
		var states []ssa.StateID
		for _, b := range latches {
			if values := l.Block(b).Values; len(values) > 1 && l.Value(values[len(values)-2]).Op == ssa.Poll {
				states = append(states, l.Value(values[len(values)-2]).State)
			}
		}
		if len(states) == len(latches) && !slices.ContainsFunc(states, func(s ssa.StateID) bool { return !l.areAlike(s, states[0]) }) {
			l.mergeLatches(latches, states)
			changed = true
		}
	}
	return changed
}

// areAlike reports whether two states differ only in values that a phi can merge.
func (l *loop) areAlike(a, b ssa.StateID) bool {
	if a == b || a == 0 || b == 0 {
		return a == b
	}
	x, y := l.States[a], l.States[b]
	mergeable := func(p, q ssa.ID) bool {
		return p == q || l.TypeOf(p) == l.TypeOf(q) && l.Value(p).Op != ssa.Eliminated && l.Value(q).Op != ssa.Eliminated
	}
	return x.At == y.At && x.Depth == y.Depth && slices.Equal(l.SlotsOf(a), l.SlotsOf(b)) &&
		slices.EqualFunc(l.In(x.Values), l.In(y.Values), mergeable) && l.areAlike(x.Caller, y.Caller)
}

// junction is a block where paths meet, which gets phis on demand.
type junction struct {
	*ssa.Func
	block ssa.BlockID
}

func (j junction) merge(values []ssa.ID) ssa.ID {
	if !slices.ContainsFunc(values, func(x ssa.ID) bool { return x != values[0] }) {
		return values[0]
	}
	for _, phi := range j.Phis(j.block) {
		if slices.Equal(j.Args(phi), values) {
			return phi
		}
	}
	return j.Append(j.block, ssa.Value{Op: ssa.Phi, Type: j.TypeOf(values[0])}, values...)
}

func (j junction) mergeStates(states []ssa.StateID) ssa.StateID {
	held := make([][]ssa.ID, len(states))
	for i, s := range states {
		for ; s != 0; s = j.States[s].Caller {
			held[i] = slices.Concat(j.In(j.States[s].Values), held[i])
		}
	}
	// The values of a state are renamed in the order in which they have been listed.
	return j.RenameState(states[0], func(ssa.ID) ssa.ID {
		values := make([]ssa.ID, len(held))
		for i := range held {
			values[i], held[i] = held[i][0], held[i][1:]
		}
		return j.merge(values)
	})
}

func (l *loop) mergeLatches(latches []ssa.BlockID, states []ssa.StateID) {
	j := junction{l.Func, l.NewBlock()}
	var poll ssa.Value
	for _, b := range latches {
		latch := l.Block(b)
		n := len(latch.Values)
		poll = *l.Value(latch.Values[n-2])
		latch.Values, latch.Succs = slices.Delete(latch.Values, n-2, n-1), latch.Succs[:0]
		l.AddEdge(b, j.block)
	}
	for _, phi := range l.Phis(l.header) {
		next := j.merge(slices.Delete(slices.Clone(l.Args(phi)), l.entry, l.entry+1))
		args := l.NewSpan(l.initial(phi), next)
		l.Value(phi).Args = args
	}
	poll.State = j.mergeStates(states)
	l.Append(j.block, poll)
	l.Append(j.block, ssa.Value{Op: ssa.Jump, At: poll.At})
	l.Block(l.header).Preds, l.entry = append(l.Block(l.header).Preds[:0], l.preheader), 0
	l.AddEdge(j.block, l.header)
}
