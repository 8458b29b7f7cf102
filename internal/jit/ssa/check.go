package ssa

import (
	"errors"
	"fmt"
	"slices"
)

// Check reports the first breach of the package's invariants. The function must have been analysed since it changed.
func (f *Func) Check() error {
	position := make([]int, len(f.Values)) // within its block, counting from one
	for _, b := range f.Order {
		for i, id := range f.Blocks[b].Values {
			position[id] = i + 1
		}
	}
	for _, b := range f.Order {
		if err := f.checkEdges(b); err != nil {
			return fmt.Errorf("b%d: %w", b, err)
		}
		for _, id := range f.Blocks[b].Values {
			if err := f.checkValue(b, id, position); err != nil {
				return fmt.Errorf("b%d: %s: %w", b, f.Describe(id), err)
			}
		}
	}
	return nil
}

func (f *Func) checkEdges(id BlockID) error {
	b := f.Block(id)
	if len(b.Values) == 0 {
		return errors.New("empty")
	}
	for _, succ := range b.Succs {
		preds := f.Blocks[succ].Preds
		if !slices.Contains(preds, id) {
			return fmt.Errorf("not a predecessor of b%d", succ)
		}
		if len(b.Succs) > 1 && len(preds) > 1 {
			return fmt.Errorf("critical edge to b%d", succ)
		}
	}
	for _, pred := range b.Preds {
		if !slices.Contains(f.Blocks[pred].Succs, id) {
			return fmt.Errorf("not a successor of b%d", pred)
		}
	}
	return nil
}

func (f *Func) checkValue(b BlockID, id ID, position []int) error {
	v, block := f.Value(id), f.Block(b)
	available := func(operand ID, in BlockID, before int) bool {
		home := f.Values[operand].Block
		return f.IsConstant(operand) ||
			position[operand] != 0 && f.Dominates(home, in) && (home != in || position[operand] < before)
	}
	switch {
	case v.Block != b:
		return fmt.Errorf("claims to be in b%d", v.Block)
	case v.Op.IsTerminator() != (position[id] == len(block.Values)):
		return errors.New("a block must end with its only terminator")
	case v.Op == Phi && (position[id] > len(f.Phis(b)) || int(v.Args.Len) != len(block.Preds)):
		return errors.New("misplaced phi, or not one argument for each predecessor")
	case v.Op.IsSafepoint() && v.State == 0:
		return errors.New("safepoint without a state")
	}
	for i, arg := range f.Args(id) {
		in, before := b, position[id]
		if v.Op == Phi {
			in, before = block.Preds[i], len(position)
		}
		if !available(arg, in, before) {
			return fmt.Errorf("argument %d is not defined here", i)
		}
		sameType := v.Op == Phi || v.Op >= Add && v.Op <= Xor
		if sameType && f.TypeOf(arg) != v.Type {
			return fmt.Errorf("argument %d has type %s", i, f.TypeOf(arg))
		}
	}
	for s := v.State; s != 0; s = f.States[s].Caller {
		for _, held := range f.In(f.States[s].Values) {
			if !available(held, b, position[id]) {
				return fmt.Errorf("v%d in the state is not defined here", held)
			}
		}
	}
	return nil
}
