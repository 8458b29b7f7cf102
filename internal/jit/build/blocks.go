package build

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// target is a block of bytecode as something to jump to.
type target struct {
	edges     []edge
	rank      int
	visited   bool
	entrances int
	// lastLatch is one more than the rank of the last block that jumps back here.
	lastLatch int
	// parsed has the frame that the block was parsed with, and the block that jumps back can go to, if any.
	parsed *edge
}

func (s *scope) rankBlocks(entry int) {
	blocks := s.flow.Blocks
	s.targets = slices.Grow(s.targets[:0], len(blocks))[:len(blocks)]
	for i := range s.targets {
		s.targets[i] = target{edges: s.targets[i].edges[:0]}
	}
	s.search(entry)
	slices.Reverse(s.order)
	for rank, index := range s.order {
		s.targets[index].rank = rank
	}
	cyclic := false
	for rank, index := range s.order {
		for _, succs := range [...][]int{blocks[index].Successors, blocks[index].Handlers} {
			for _, succ := range succs {
				t := &s.targets[succ]
				if t.entrances++; t.visited && t.rank <= rank {
					t.lastLatch, cyclic = rank+1, true
				}
			}
		}
	}
	if cyclic {
		s.findLastWrites()
	}
}

func (s *scope) search(index int) {
	if s.targets[index].visited || s.flow.Blocks[index].Start < s.start {
		return
	}
	s.targets[index].visited = true
	block := &s.flow.Blocks[index]
	for _, succs := range [...][]int{block.Handlers, block.Successors} {
		for _, succ := range slices.Backward(succs) {
			s.search(succ)
		}
	}
	s.order = append(s.order, index)
}

func (s *scope) findLastWrites() {
	s.lastWrite = ssa.Refill(s.lastWrite, len(s.locals))
	var in classfile.Instruction
	for rank, index := range s.order {
		block := &s.flow.Blocks[index]
		for bci := block.Start; bci < block.End; bci = in.Next {
			if in.Decode(s.bytecode, bci); in.Op.Has(classfile.WritesLocal) {
				s.lastWrite[in.Local] = rank + 1
			}
		}
	}
}

type instruction struct {
	classfile.Instruction
	// dies says that the local which it names is dead afterwards.
	dies bool
}

// decodeBlock lists the current block's instructions, and finds where its locals die.
func (s *scope) decodeBlock() {
	s.instructions = s.instructions[:0]
	for bci := s.block.Start; bci < s.block.End; {
		s.instructions = append(s.instructions, instruction{})
		in := &s.instructions[len(s.instructions)-1]
		in.Decode(s.bytecode, bci)
		bci = in.Next
		if in.Op.Has(classfile.ReadsLocal | classfile.WritesLocal) {
			s.live = slices.Grow(s.live[:0], len(s.locals))[:len(s.locals)]
			s.live[in.Local] = s.isLiveIn(s.block.Successors, in.Local)
		}
	}
	for i := len(s.instructions) - 1; i >= 0; i-- {
		if in := &s.instructions[i]; in.Op.Has(classfile.ReadsLocal | classfile.WritesLocal) {
			in.dies = !s.live[in.Local] && !s.isLiveIn(s.block.Handlers, in.Local)
			s.live[in.Local] = in.Op.Has(classfile.ReadsLocal)
		}
	}
}

func (s *scope) isLiveIn(blocks []int, slot int) bool {
	return slices.ContainsFunc(blocks, func(index int) bool { return s.flow.LiveIn(index).Live(slot) })
}
