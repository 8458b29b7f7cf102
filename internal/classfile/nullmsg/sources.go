package nullmsg

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classfile/flow"
)

// state is what is known just before an instruction.
type state struct {
	stack   []int // for each slot, the bci of the instruction that pushed it
	written slotSet
}

// severalSources marks a stack slot that different paths fill differently.
const severalSources = -1

// slotSet is a set of locals. Those too high to have a bit always count as members.
type slotSet uint64

func (s slotSet) has(slot int) bool { return slot >= 64 || s>>slot&1 != 0 }

// findSources returns the state at each bci that it reaches.
//
// This is deliberately not a fixed point. Like HotSpot it sweeps the code in order until a sweep reaches nothing new,
// starts each handler afresh, and does not follow a ret; the messages show the difference.
func findSources(f *classfile.File, code *classfile.Code) []*state {
	states := make([]*state, len(code.Bytecode))
	states[0] = &state{}
	for _, h := range code.Handlers {
		if states[h.Handler] == nil {
			states[h.Handler] = &state{stack: []int{int(h.Handler)}}
		}
	}
	for skipped, added := true, true; skipped && added; {
		skipped, added = false, false
		for in := range classfile.Instructions(code.Bytecode) {
			if states[in.BCI] == nil {
				skipped = true
				continue
			}
			after := states[in.BCI].after(&in, &f.Pool)
			arrive := func(bci int) {
				added = added || states[bci] == nil
				states[bci] = after.mergedWith(states[bci])
			}
			if in.Op.FallsThrough() && in.Op != classfile.Jsr {
				arrive(in.Next)
			}
			for target := range in.Targets(code.Bytecode) {
				arrive(target)
			}
		}
	}
	return states
}

func (s *state) after(in *classfile.Instruction, pool *classfile.Pool) *state {
	if in.Op == classfile.Checkcast || in.Op == classfile.Iinc {
		return s // a cast does not change where its value came from, and an increment does not count as a store
	}
	next := &state{written: s.written}
	next.stack = flow.Step(slices.Clone(s.stack), in, pool, func(classfile.Kind) int { return in.BCI })
	if in.Op.Has(classfile.WritesLocal) {
		next.written |= (1<<in.Op.Info().Kind.Slots() - 1) << in.Local
	}
	return next
}

func (s *state) mergedWith(known *state) *state {
	if known == nil {
		return s
	}
	merged := &state{stack: slices.Clone(s.stack), written: s.written | known.written}
	for i, source := range known.stack {
		if source != merged.stack[i] {
			merged.stack[i] = severalSources
		}
	}
	return merged
}
