package loops

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// A vector loop takes every path through the body, and chooses afterwards. What depends on the path is put as scalar
// selects, which belong to the plan's body but to no block, and are then widened like any other value.

// maxBranches bounds the branches and guards of a body that is vectorised.
const maxBranches = 8

// The values of a mask, which says for each iteration whether something happens in it.
const (
	never  = 0
	always = -1
)

// follow returns the select of what happens from a block onwards. outcome ends a path with a value, or with None if
// that path does not matter; otherwise it may wrap what follows the block.
func (p *plan) follow(start ssa.BlockID, outcome func(b ssa.BlockID, onward func() ssa.ID) ssa.ID) ssa.ID {
	known := map[ssa.BlockID]ssa.ID{}
	var visit func(ssa.BlockID) ssa.ID
	visit = func(b ssa.BlockID) ssa.ID {
		if _, ok := known[b]; !ok {
			known[b] = outcome(b, func() ssa.ID {
				last, succs := p.Terminator(b), p.Block(b).Succs
				if len(succs) == 1 || last == p.counter.id {
					return visit(succs[slices.IndexFunc(succs, p.contains)])
				}
				return p.either(last, visit(succs[0]), visit(succs[1]))
			})
		}
		return known[b]
	}
	return visit(start)
}

// either selects by the test of a branch or guard.
func (p *plan) either(test, ifTrue, ifFalse ssa.ID) ssa.ID {
	switch {
	case ifTrue == ssa.None:
		return ifFalse
	case ifFalse == ssa.None || ifFalse == ifTrue:
		return ifTrue
	}
	t := p.TestOf(test)
	v := t.Value(ssa.Select, p.TypeOf(ifTrue))
	v.Block = p.header
	p.body = append(p.body, p.NewValue(v, t.X, t.Y, ifTrue, ifFalse))
	return p.body[len(p.body)-1]
}

// replaceMerge turns a phi into a select until the plan is dropped, and reports whether it could.
func (p *plan) replaceMerge(phi ssa.ID) bool {
	merge, size := p.Value(phi).Block, len(p.body)
	choice := p.follow(p.Block(merge).Dominator, func(b ssa.BlockID, onward func() ssa.ID) ssa.ID {
		if i := slices.Index(p.Block(merge).Preds, b); i >= 0 {
			return p.Arg(phi, i)
		}
		if !p.contains(b) || p.Block(b).Index > p.Block(merge).Index {
			return ssa.None
		}
		return onward()
	})
	if len(p.body) == size || p.body[len(p.body)-1] != choice {
		return false
	}
	p.merges[phi] = *p.Value(phi)
	*p.Value(phi), p.body[len(p.body)-1] = *p.Value(choice), phi
	return true
}

func (p *plan) restoreMerges() {
	for phi, v := range p.merges {
		*p.Value(phi) = v
	}
}

// reaches returns the mask of the iterations that run a block.
func (p *plan) reaches(target ssa.BlockID) ssa.ID {
	return p.follow(p.header, func(b ssa.BlockID, onward func() ssa.ID) ssa.ID {
		switch {
		case !p.contains(b):
			return ssa.None
		case b == target:
			return p.Int(always)
		case p.Block(b).Index > p.Block(target).Index:
			return p.Int(never)
		}
		return onward()
	})
}

// leaves returns the mask of the iterations that fail a guard, or leave the loop other than by its counter.
func (p *plan) leaves() ssa.ID {
	return p.follow(p.header, func(b ssa.BlockID, onward func() ssa.ID) ssa.ID {
		if !p.contains(b) {
			return p.Int(always)
		}
		mask := p.Int(never)
		if b != p.latch() {
			mask = onward()
		}
		for _, id := range p.Block(b).Values {
			if p.Value(id).Op == ssa.Guard && id != p.counter.id {
				mask = p.either(id, mask, p.Int(always))
			}
		}
		return mask
	})
}

func (p *plan) mayLeave(id ssa.ID) bool { return p.Value(id).Op == ssa.Guard || p.isExit(id) }
