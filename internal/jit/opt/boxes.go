package opt

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// finishEscapes removes what only escape analysis has a use for: checkpoints, and boxing as a single operation.
func (o *Optimizer) finishEscapes() {
	f, changed := o.f, false
	o.removeValues(func(id ssa.ID) bool { return f.Value(id).Op == ssa.Checkpoint })
	o.removeDeadCode()
	for _, b := range f.Order {
		for i := len(f.Block(b).Values) - 1; i >= 0; i-- {
			if f.Value(f.Block(b).Values[i]).Op == ssa.Box {
				o.expandBox(b, i)
				changed = true
			}
		}
	}
	if changed {
		o.tidy()
	}
}

// expandBox turns value i of a block into a phi of a cached box and a new one.
func (o *Optimizer) expandBox(b ssa.BlockID, i int) {
	f := o.f
	id := f.Block(b).Values[i]
	box, class, value, cache, cached := *f.Value(id), f.Arg(id, 0), f.Arg(id, 1), f.Arg(id, 2), f.Arg(id, 3)
	rest := o.splitBlock(b, i)
	c := ssa.Cursor{Func: f, Current: b, At: box.At}
	index := c.With(ssa.Add, value, -code.LowestCached(box.Kind))
	hit, miss := c.ForkOn(ssa.If(index, ssa.Below, cached))

	c.Current = hit
	element := ssa.Value{Op: ssa.Load, Type: ssa.Ref, Kind: classfile.Reference, Aux: heap.ElementsOffset, Shift: 2, Flags: ssa.Element}
	shared := c.Emit(element, cache, c.Convert(ssa.Int, index))
	c.Goto(rest)

	c.Current = miss
	fresh := c.Emit(ssa.Value{Op: ssa.New, Type: ssa.Ref, Aux: box.Aux, State: box.State}, class)
	c.Emit(ssa.Value{Op: ssa.Store, Kind: box.Kind, Aux: heap.HeaderSize}, fresh, ssa.None, value)
	c.Goto(rest)

	*f.Value(id) = ssa.Value{Op: ssa.Phi, Type: ssa.Ref, Block: rest, At: box.At, Args: f.NewSpan(shared, fresh)}
}
