package emit

import (
	"encoding/binary"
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
	v := e.Func.Value(id)
	cases := e.Func.Switches[v.Aux]
	succs := e.Func.Block(v.Block).Succs
	// The weights that a profile gives are shares. That of a successor with several cases says nothing of each.
	i := slices.IndexFunc(cases, func(c ssa.Case) bool { return e.Func.Block(succs[c.Succ]).Weight > dominantShare })
	if i >= 0 && !slices.ContainsFunc(cases[i+1:], func(c ssa.Case) bool { return c.Succ == cases[i].Succ }) {
		e.tryCase(id, cases[i])
		cases = slices.Concat(cases[:i], cases[i+1:])
	}
	e.search(id, cases)
}

func (e *Emitter) tryCase(id ssa.ID, c ssa.Case) {
	e.ApplyImmediate(Cmp, Bits32, In(e.Arg(id, 0).Reg()), c.Key)
	e.JumpIf(Equal, e.target(e.Func.Block(e.Func.Value(id).Block).Succs[c.Succ]))
}

// search finds a case: by a table where they are many and dense, and by bisection until they are.
func (e *Emitter) search(id ssa.ID, cases []ssa.Case) {
	key, succs := e.Arg(id, 0).Reg(), e.Func.Block(e.Func.Value(id).Block).Succs
	if len(cases) <= maxCompared {
		for _, c := range cases {
			e.tryCase(id, c)
		}
		e.Jump(e.target(succs[0]))
		return
	}
	low, high := int64(cases[0].Key), int64(cases[len(cases)-1].Key)
	if len(cases) < minTabled || high-low >= int64(maxSparseness*len(cases)) {
		middle, upper := len(cases)/2, e.NewLabel()
		e.ApplyImmediate(Cmp, Bits32, In(key), cases[middle].Key)
		e.JumpIf(GreaterEq, upper)
		e.search(id, cases[:middle])
		e.Bind(upper)
		e.search(id, cases[middle:])
		return
	}
	index, table := e.alloc.Step(id).Temps[0], e.NewLabel()
	e.LoadAddress(Bits32, index, At(key, int32(-low)))
	e.ApplyImmediate(Cmp, Bits32, In(index), int32(high-low))
	e.JumpIf(Above, e.target(succs[0]))
	e.generator.JumpByTable(table, index)
	e.Align(distanceSize)
	e.Bind(table)
	e.Tables = append(e.Tables, Table{len(e.Code), len(e.Code) + distanceSize*int(high-low+1)})
	for k := low; k <= high; k++ {
		succ := succs[0]
		if int64(cases[0].Key) == k {
			succ, cases = succs[cases[0].Succ], cases[1:]
		}
		e.distances = append(e.distances, distance{e.Offset(), table, e.target(succ)})
		e.Int32(0)
	}
}

// distance is an entry of a table, which is filled in once its target is bound.
type distance struct {
	offset        uint32
	table, target Label
}

func (e *Emitter) fillTables() {
	for _, d := range e.distances {
		binary.LittleEndian.PutUint32(e.Code[d.offset:], uint32(e.Place(d.target)-e.Place(d.table)))
	}
}
