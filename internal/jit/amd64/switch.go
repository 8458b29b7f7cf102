package amd64

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

const (
	// maxCompared cases are tried in turn. Below minTabled, a few branches are quicker than one indirect jump.
	maxCompared, minTabled = 3, 8
	maxSparseness          = 4
	// dominantShare is how likely a case must be to be tried before all others.
	dominantShare = 0.5
)

func (e *Emitter) switchOn(id ssa.ID) {
	v := e.f.Value(id)
	cases := e.f.Switches[v.Aux]
	succs := e.f.Block(v.Block).Succs
	// The weights that a profile gives are shares. That of a successor with several cases says nothing of each.
	i := slices.IndexFunc(cases, func(c ssa.Case) bool { return e.f.Block(succs[c.Succ]).Weight > dominantShare })
	if i >= 0 && !slices.ContainsFunc(cases[i+1:], func(c ssa.Case) bool { return c.Succ == cases[i].Succ }) {
		e.tryCase(id, cases[i])
		cases = slices.Concat(cases[:i], cases[i+1:])
	}
	e.search(id, cases)
}

func (e *Emitter) tryCase(id ssa.ID, c ssa.Case) {
	e.applyImmediate(cmp, bits32, in(e.arg(id, 0).Reg()), c.Key)
	e.jumpIf(equal, e.target(e.f.Block(e.f.Value(id).Block).Succs[c.Succ]))
}

// search finds a case: by a table where they are many and dense, and by bisection until they are.
func (e *Emitter) search(id ssa.ID, cases []ssa.Case) {
	key, succs := e.arg(id, 0).Reg(), e.f.Block(e.f.Value(id).Block).Succs
	if len(cases) <= maxCompared {
		for _, c := range cases {
			e.tryCase(id, c)
		}
		e.jump(e.target(succs[0]))
		return
	}
	low, high := int64(cases[0].Key), int64(cases[len(cases)-1].Key)
	if len(cases) < minTabled || high-low >= int64(maxSparseness*len(cases)) {
		middle, upper := len(cases)/2, e.newLabel()
		e.applyImmediate(cmp, bits32, in(key), cases[middle].Key)
		e.jumpIf(greaterEq, upper)
		e.search(id, cases[:middle])
		e.bind(upper)
		e.search(id, cases[middle:])
		return
	}
	index, table := e.alloc.Step(id).Temps[0], e.newLabel()
	e.lea(bits32, index, at(key, int32(-low)))
	e.applyImmediate(cmp, bits32, in(index), int32(high-low))
	e.jumpIf(above, e.target(succs[0]))
	e.lea(bits64, scratch, atLabel(table))
	e.encode(bits64, opMovsxd, index, indexed(scratch, index, 2, 0))
	e.apply(add, bits64, scratch, in(index))
	e.jumpTo(in(scratch))
	e.align(4)
	e.bind(table)
	e.Tables = append(e.Tables, Table{len(e.code), len(e.code) + 4*int(high-low+1)})
	for k := low; k <= high; k++ {
		succ := succs[0]
		if int64(cases[0].Key) == k {
			succ, cases = succs[cases[0].Succ], cases[1:]
		}
		e.distance(table, e.target(succ))
	}
}
