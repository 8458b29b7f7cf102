package loops

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// copier emits one iteration after another.
type copier struct {
	*counted
	copies map[ssa.ID]ssa.ID
	// carried gives, for a load of what the iteration before has stored, that store.
	carried map[ssa.ID]ssa.ID
}

func (s *counted) newCopier(phis []ssa.ID) *copier {
	c := &copier{counted: s, copies: map[ssa.ID]ssa.ID{}}
	c.setPhis(phis)
	return c
}

func (c *copier) setPhis(values []ssa.ID) {
	for i, phi := range c.Phis(c.header) {
		c.copies[phi] = values[i]
	}
}

func (c *copier) copyOf(id ssa.ID) ssa.ID { return lookUp(c.copies, id) }

// lookUp returns the copy of a value, or the value itself if it has none.
func lookUp(copies map[ssa.ID]ssa.ID, id ssa.ID) ssa.ID {
	if duplicate, ok := copies[id]; ok {
		return duplicate
	}
	return id
}

// iterate emits the body, and returns what the phis become.
func (c *copier) iterate(polls bool) []ssa.ID {
	arms, ends := map[ssa.BlockID]ssa.BlockID{}, map[ssa.BlockID]ssa.BlockID{}
	for _, b := range c.blocks() {
		switch preds := slices.Clone(c.Block(b).Preds); {
		case b == c.header:
		case len(preds) > 1:
			for i, pred := range preds {
				preds[i] = ends[pred]
			}
			c.meet(preds...)
		default:
			c.Current = cmp.Or(arms[b], ends[preds[0]])
		}
		for _, id := range c.Block(b).Values {
			if op := c.Value(id).Op; id != c.counter.id && op != ssa.Jump && !c.isHeaderPhi(id) && (polls || op != ssa.Poll) {
				c.copies[id] = c.duplicate(id)
			}
		}
		if ends[b] = c.Current; len(c.Block(b).Succs) == 1 || c.Terminator(b) == c.counter.id {
			continue
		}
		for _, succ := range c.Block(b).Succs {
			arm := c.NewBlock()
			arms[succ], c.Block(arm).Weight, c.Block(arm).Cold = arm, c.Block(succ).Weight, c.Block(succ).Cold
			c.AddEdge(c.Current, arm)
		}
	}
	c.Current = ends[c.latch()]
	nexts := c.eachPhi(func(phi ssa.ID) ssa.ID { return c.copyOf(c.next(phi)) })
	c.setPhis(nexts)
	return nexts
}

func (c *copier) duplicate(id ssa.ID) ssa.ID {
	if store := c.copies[c.carried[id]]; store != ssa.None {
		return c.Arg(store, 2)
	}
	v, args := *c.Value(id), slices.Clone(c.Args(id))
	for i, arg := range args {
		args[i] = c.copyOf(arg)
	}
	if v.Op >= ssa.Add && v.Op <= ssa.ShrUnsigned {
		return c.Binary(v.Op, args[0], args[1])
	}
	v.State = c.RenameState(v.State, c.copyOf)
	return c.Append(c.Current, v, args...)
}
