package build

import (
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// edge is a path that is waiting, in a block without a terminator, to be joined with others.
type edge struct {
	from          ssa.BlockID
	locals, stack []ssa.ID
}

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
