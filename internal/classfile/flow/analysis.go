package flow

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// Analysis tells what a method's frame holds at any instruction. It stores that for the start of each block, and
// replays the block for the rest.
type Analysis struct {
	*Graph
	pool   *classfile.Pool
	locals liveness
	stacks [][]classfile.Kind // at the start of each block
}

// Analyze analyses code, which belongs to f and has no subroutines.
func Analyze(f *classfile.File, code *classfile.Code) *Analysis {
	g := NewGraph(code)
	a := &Analysis{Graph: g, pool: &f.Pool, locals: newLiveness(g)}
	a.findStacks()
	return a
}

// LiveIn returns the live locals at the start of a block. The result is shared, and must not be changed.
func (a *Analysis) LiveIn(block int) Locals { return a.locals.row(a.locals.entry, block) }

// StackIn returns the operand stack at the start of a block. The result is shared, and must not be changed.
func (a *Analysis) StackIn(block int) []classfile.Kind { return a.stacks[block] }

// LocalsAt returns the locals that are live just before the instruction at bci, counting those that its handlers read.
// A receiver that the bytecode has finished with is dead, even in a synchronized method.
func (a *Analysis) LocalsAt(bci int) Locals { return a.locals.at(bci) }

// StackAt returns the kind of each operand stack slot just before the instruction at bci, deepest first, so its length
// is the stack's depth. Both slots of a long or double have its kind. A slot on which paths disagree, and which
// verified code therefore cannot use, is Void.
func (a *Analysis) StackAt(bci int) []classfile.Kind {
	block := a.BlockAt(bci)
	if !a.Blocks[block].Reachable {
		return nil
	}
	return a.replay(make([]classfile.Kind, 0, a.Code.MaxStack), block, bci)
}

// OperandsAt is StackAt with one element for a long or double too.
func (a *Analysis) OperandsAt(bci int) (operands []classfile.Kind) {
	for slots := a.StackAt(bci); len(slots) > 0; slots = slots[max(1, slots[0].Slots()):] {
		operands = append(operands, slots[0])
	}
	return operands
}

// replay returns the stack at end, a bci within or just after the block, reusing buffer.
func (a *Analysis) replay(buffer []classfile.Kind, block, end int) []classfile.Kind {
	stack := append(buffer[:0], a.stacks[block]...)
	for in := range instructions(a.Code.Bytecode, a.Blocks[block].Start, end) {
		stack = Step(stack, in, a.pool, func(kind classfile.Kind) classfile.Kind { return kind })
	}
	return stack
}

// Step applies an instruction to a model of the operand stack that has one element a slot. The instruction's result,
// if it has one, is modelled by what result returns.
func Step[Slot any](stack []Slot, in *classfile.Instruction, pool *classfile.Pool, result func(classfile.Kind) Slot) []Slot {
	if in.Op.Has(classfile.Shuffles) {
		return classfile.Shuffle(in.Op, stack)
	}
	popped, pushed := in.StackEffect(pool)
	stack = stack[:len(stack)-popped]
	for range pushed.Slots() {
		stack = append(stack, result(pushed))
	}
	return stack
}

func (a *Analysis) findStacks() {
	a.stacks = make([][]classfile.Kind, len(a.Blocks))
	a.stacks[0] = []classfile.Kind{}
	thrown := []classfile.Kind{classfile.Reference}
	buffer := make([]classfile.Kind, 0, a.Code.MaxStack)
	// In reverse postorder a block's stack is known before it is needed, so one pass does unless paths disagree.
	for again := true; again; {
		again = false
		for _, i := range a.Order {
			b := &a.Blocks[i]
			for _, handler := range b.Handlers {
				again = a.mergeStack(handler, thrown) || again
			}
			if len(b.Successors) > 0 {
				buffer = a.replay(buffer, i, b.End)
			}
			for _, next := range b.Successors {
				again = a.mergeStack(next, buffer) || again
			}
		}
	}
}

// mergeStack records that a block can be entered with this stack, and reports whether that revised an earlier record.
func (a *Analysis) mergeStack(block int, stack []classfile.Kind) (revised bool) {
	known := a.stacks[block]
	if known == nil {
		a.stacks[block] = slices.Clip(append([]classfile.Kind{}, stack...))
		return false
	}
	for i, kind := range known {
		if kind != stack[i] && kind != classfile.Void {
			known[i], revised = classfile.Void, true
		}
	}
	return revised
}
