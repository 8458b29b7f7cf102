// Package flow analyses the control and data flow of one method's bytecode, for the collector and the compilers.
//
// The code must have been verified, or be trusted to verify. That is what makes the analyses cheap: a local variable
// that is going to be read with aload must hold a reference now, so liveness alone tells the kind of every slot that
// matters, and no types need to be tracked.
//
// Subroutines break that reasoning, because one instruction can then see a slot as different kinds on different calls.
// [InlineSubroutines] rewrites them away; [Analyze] expects code without them.
//
// Results are immutable, and may be shared between goroutines.
package flow

import (
	"iter"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// Graph is a method's control-flow graph.
type Graph struct {
	Code *classfile.Code
	// Blocks is in bytecode order, so block 0 is the entry. It includes unreachable blocks.
	Blocks []Block
	// Order lists the reachable blocks in reverse postorder: back edges aside, predecessors come first.
	Order []int
}

// Block is a run of instructions that is entered at the top, and that lies wholly inside or outside each handler's
// range. Only its last instruction branches, though any may throw.
type Block struct {
	Start, End int // End is exclusive
	Last       int // the bci of the last instruction

	Successors []int // the blocks that control goes to normally, each once; a fall-through comes first
	Handlers   []int // the blocks that an exception may go to, each once, in the order of the exception table

	Reachable  bool
	IsHandler  bool
	LoopHeader bool // a back edge of the depth-first walk from the entry leads here
}

// NewGraph splits code into basic blocks. A jsr leads to its subroutine, and a ret to what follows every jsr.
func NewGraph(code *classfile.Code) *Graph {
	g := &Graph{Code: code}
	returnPoints := g.split()
	g.connect(returnPoints)
	g.order()
	return g
}

// BlockAt returns the index of the block that holds the instruction at bci.
func (g *Graph) BlockAt(bci int) int {
	low, high := 0, len(g.Blocks)-1
	for low < high {
		if middle := (low + high) / 2; g.Blocks[middle].End <= bci {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// split creates the blocks, and returns the bci after each jsr.
func (g *Graph) split() (returnPoints []int) {
	bytecode := g.Code.Bytecode
	endsBlock := make([]bool, len(bytecode)+1) // by the bci that follows the block
	count := 0
	cut := func(bci int) {
		if 0 < bci && bci < len(endsBlock) && !endsBlock[bci] {
			endsBlock[bci] = true
			count++
		}
	}
	cut(len(bytecode))
	for _, h := range g.Code.Handlers {
		cut(int(h.Start))
		cut(int(h.End))
		cut(int(h.Handler))
	}
	for in := range instructions(bytecode, 0, len(bytecode)) {
		if !in.Op.Has(classfile.Branches | classfile.Stops) {
			continue
		}
		cut(in.Next)
		for target := range in.Targets(bytecode) {
			cut(target)
		}
		if in.Op == classfile.Jsr {
			returnPoints = append(returnPoints, in.Next)
		}
	}

	g.Blocks = make([]Block, 0, count)
	start := 0
	for in := range instructions(bytecode, 0, len(bytecode)) {
		if endsBlock[in.Next] {
			g.Blocks = append(g.Blocks, Block{Start: start, End: in.Next, Last: in.BCI})
			start = in.Next
		}
	}
	return returnPoints
}

// instructions yields the instructions from start up to end. Each overwrites the one before.
func instructions(bytecode []byte, start, end int) iter.Seq[*classfile.Instruction] {
	return func(yield func(*classfile.Instruction) bool) {
		in := classfile.Instruction{Next: start}
		for in.Next < end {
			if in.Decode(bytecode, in.Next); !yield(&in) {
				return
			}
		}
	}
}

// uses reports whether code has such an instruction, in any of its forms.
func uses(code *classfile.Code, op classfile.Opcode) bool {
	for in := range instructions(code.Bytecode, 0, len(code.Bytecode)) {
		if in.Op == op {
			return true
		}
	}
	return false
}

func (g *Graph) connect(returnPoints []int) {
	bytecode := g.Code.Bytecode
	edges := make([]int, 0, 2*len(g.Blocks)) // every block's lists are cut from this one
	first := 0
	add := func(bci int) {
		if to := g.BlockAt(bci); bci < len(bytecode) && !slices.Contains(edges[first:], to) {
			edges = append(edges, to)
		}
	}
	finish := func() []int {
		list := slices.Clip(edges[first:])
		first = len(edges)
		return list
	}
	for i := range g.Blocks {
		b := &g.Blocks[i]
		last := classfile.Decode(bytecode, b.Last)
		if last.Op.FallsThrough() && last.Op != classfile.Jsr {
			add(b.End)
		}
		for target := range last.Targets(bytecode) {
			add(target)
		}
		if last.Op == classfile.Ret {
			for _, bci := range returnPoints {
				add(bci)
			}
		}
		b.Successors = finish()

		for _, h := range g.Code.Handlers {
			if h.Covers(b.Start) {
				add(int(h.Handler))
			}
		}
		b.Handlers = finish()
		for _, handler := range b.Handlers {
			g.Blocks[handler].IsHandler = true
		}
	}
}

// order walks the graph depth first. It takes edges last to first, which keeps the result close to bytecode order.
func (g *Graph) order() {
	g.Order = make([]int, 0, len(g.Blocks))
	active := make([]bool, len(g.Blocks))
	var visit func(int)
	visit = func(i int) {
		b := &g.Blocks[i]
		if b.Reachable {
			b.LoopHeader = b.LoopHeader || active[i]
			return
		}
		b.Reachable, active[i] = true, true
		for _, next := range slices.Backward(b.Handlers) {
			visit(next)
		}
		for _, next := range slices.Backward(b.Successors) {
			visit(next)
		}
		active[i] = false
		g.Order = append(g.Order, i)
	}
	visit(0)
	slices.Reverse(g.Order)
}
