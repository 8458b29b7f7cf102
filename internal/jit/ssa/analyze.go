package ssa

import "slices"

// LoopID names a loop. Zero stands for the function as a whole.
type LoopID int32

// Loop is a natural loop: all its blocks are dominated by its header. Other cycles are not counted as loops.
type Loop struct {
	Header BlockID
	Parent LoopID
	// First and Last are the positions in Func.Order of the loop's blocks.
	First, Last int32
}

// Analyze drops unreachable blocks, and works out the order, dominators, loops and coldness of the rest.
func (f *Func) Analyze() {
	f.orderDepthFirst()
	f.dropUnreachablePreds()
	f.findDominators()
	f.findLoops()
	f.spreadColdness()
}

// Dominates reports whether every path to b leads through a.
func (f *Func) Dominates(a, b BlockID) bool {
	for depth := f.Blocks[a].treeDepth; f.Blocks[b].treeDepth > depth; {
		b = f.Blocks[b].Dominator
	}
	return a == b
}

// IsLoopHeader reports whether a block is the header of its loop.
func (f *Func) IsLoopHeader(b BlockID) bool { return f.Loops[f.Blocks[b].Loop].Header == b }

// InLoop reports whether a block lies in a loop, at any depth.
func (f *Func) InLoop(b BlockID, loop LoopID) bool {
	index := f.Blocks[b].Index
	return f.Loops[loop].First <= index && index <= f.Loops[loop].Last
}

// orderDepthFirst sets Order to a reverse postorder in which a block's first successor tends to follow it.
func (f *Func) orderDepthFirst() {
	for i := range f.Blocks {
		b := &f.Blocks[i]
		b.Index, b.Dominator, b.Loop = -1, 0, 0
	}
	// While a block is on the stack, its Index counts the successors that are still to be visited.
	f.Order = f.Order[:0]
	stack := append(f.work[:0], Entry)
	f.Blocks[Entry].Index = int32(len(f.Blocks[Entry].Succs))
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		b := &f.Blocks[top]
		if b.Index == 0 {
			stack = stack[:len(stack)-1]
			f.Order = append(f.Order, top)
			continue
		}
		b.Index--
		if succ := b.Succs[b.Index]; f.Blocks[succ].Index < 0 {
			f.Blocks[succ].Index = int32(len(f.Blocks[succ].Succs))
			stack = append(stack, succ)
		}
	}
	f.work = stack
	slices.Reverse(f.Order)
	f.number()
}

func (f *Func) number() {
	for i, b := range f.Order {
		f.Blocks[b].Index = int32(i)
	}
}

func (f *Func) dropUnreachablePreds() {
	for _, b := range f.Order {
		for i := len(f.Blocks[b].Preds) - 1; i >= 0; i-- {
			if f.Blocks[f.Blocks[b].Preds[i]].Index < 0 {
				f.RemovePred(b, i)
			}
		}
	}
}

// findDominators iterates in reverse postorder to a fixed point, which one sweep reaches if there are no cycles.
func (f *Func) findDominators() {
	f.Blocks[Entry].Dominator = Entry
	for again := true; again; {
		changed, cyclic := false, false
		for _, id := range f.Order[1:] {
			b := &f.Blocks[id]
			var dominator BlockID
			for _, pred := range b.Preds {
				cyclic = cyclic || f.Blocks[pred].Index >= b.Index
				switch {
				case f.Blocks[pred].Dominator == 0:
				case dominator == 0:
					dominator = pred
				default:
					dominator = f.commonDominator(dominator, pred)
				}
			}
			changed = changed || b.Dominator != dominator
			b.Dominator, b.treeDepth = dominator, f.Blocks[dominator].treeDepth+1
		}
		again = changed && cyclic
	}
}

func (f *Func) commonDominator(a, b BlockID) BlockID {
	for a != b {
		if f.Blocks[a].Index > f.Blocks[b].Index {
			a = f.Blocks[a].Dominator
		} else {
			b = f.Blocks[b].Dominator
		}
	}
	return a
}

// findLoops visits headers from the last to the first, so inner loops are numbered before outer ones.
func (f *Func) findLoops() {
	f.Loops = append(f.Loops[:0], Loop{Last: int32(len(f.Order) - 1)})
	for _, header := range slices.Backward(f.Order) {
		f.work = f.work[:0]
		for _, pred := range f.Blocks[header].Preds {
			if f.Blocks[pred].Index >= f.Blocks[header].Index && f.Dominates(header, pred) {
				f.work = append(f.work, pred)
			}
		}
		if len(f.work) > 0 {
			f.collectLoop(header)
		}
	}
	if len(f.Loops) > 1 {
		f.work = append(f.work[:0], f.Order...)
		f.Order = f.Order[:0]
		f.placeLoop(0, f.work, len(f.work))
		f.number()
	}
}

// collectLoop claims the blocks that reach those in f.work without passing through header.
func (f *Func) collectLoop(header BlockID) {
	loop := LoopID(len(f.Loops))
	f.Loops = append(f.Loops, Loop{Header: header})
	f.Blocks[header].Loop = loop
	size := int32(1)
	for len(f.work) > 0 {
		b := &f.Blocks[f.work[len(f.work)-1]]
		f.work = f.work[:len(f.work)-1]
		if b.Loop == 0 {
			b.Loop = loop
			size++
			f.work = append(f.work, b.Preds...)
			continue
		}
		inner := b.Loop
		for f.Loops[inner].Parent != 0 {
			inner = f.Loops[inner].Parent
		}
		if inner != loop {
			f.Loops[inner].Parent = loop
			size += f.Loops[inner].Last + 1
			f.work = append(f.work, f.Blocks[f.Loops[inner].Header].Preds...)
		}
	}
	f.Loops[loop].Last = size - 1 // relative to First, until the loop is placed
}

// placeLoop appends to Order the size blocks of a loop, picking them from the reverse postorder that starts with it.
func (f *Func) placeLoop(loop LoopID, candidates []BlockID, size int) {
	first := len(f.Order)
	for i := 0; len(f.Order) < first+size; i++ {
		id := candidates[i]
		switch inner := f.Blocks[id].Loop; {
		case inner == loop:
			f.Order = append(f.Order, id)
		case f.Loops[inner].Header == id && f.Loops[inner].Parent == loop:
			f.placeLoop(inner, candidates[i:], int(f.Loops[inner].Last)+1)
		}
	}
	f.Loops[loop].First, f.Loops[loop].Last = int32(first), int32(first+size-1)
}

// spreadColdness marks the blocks that lead only to cold ones, or are reached only from them. A loop starts warm.
func (f *Func) spreadColdness() {
	warm := func(b BlockID) bool { return !f.Blocks[b].Cold }
	for _, id := range slices.Backward(f.Order[1:]) {
		b := &f.Blocks[id]
		if len(b.Succs) == 0 {
			b.Cold = b.Cold || f.Values[f.Terminator(id)].Op != Return
		} else if !slices.ContainsFunc(b.Succs, warm) {
			b.Cold = true
		}
	}
	for _, id := range f.Order[1:] {
		if b := &f.Blocks[id]; !slices.ContainsFunc(b.Preds, warm) {
			b.Cold = true
		}
	}
}
