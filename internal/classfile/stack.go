package classfile

// StackEffect returns how many slots the instruction pops and the kind of the value that it then pushes, which is
// Void if there is none. A return address counts as a Reference. For the opcodes with [Shuffles], use [Shuffle].
func (in *Instruction) StackEffect(pool *Pool) (popped int, pushed Kind) {
	switch in.Op {
	case Ldc, Ldc2W:
		pushed = pool.ConstantKind(in.Index)
	case Getstatic:
		pushed = KindOf(pool.Descriptor(in.Index))
	case Getfield:
		popped, pushed = 1, KindOf(pool.Descriptor(in.Index))
	case Putstatic:
		popped = KindOf(pool.Descriptor(in.Index)).Slots()
	case Putfield:
		popped = 1 + KindOf(pool.Descriptor(in.Index)).Slots()
	case Invokevirtual, Invokespecial, Invokeinterface, Invokestatic, Invokedynamic:
		descriptor := pool.Descriptor(in.Index)
		popped, pushed = ParameterSlots(descriptor), KindOf(ReturnType(descriptor))
		if in.Op != Invokestatic && in.Op != Invokedynamic {
			popped++
		}
	case Multianewarray:
		popped, pushed = int(in.Value), Reference
	case Jsr:
		pushed = Reference
	default:
		info := in.Op.Info()
		for i := range len(info.Pops) {
			popped += KindOf(info.Pops[i:]).Slots()
		}
		pushed = KindOf(info.Pushes)
	}
	return popped, pushed.OnStack()
}

// Shuffle applies pop, dup, swap or one of their variants to a model of the operand stack that has one element a slot.
// The stack must hold at least len(op.Info().Pops) slots.
func Shuffle[Slot any](op Opcode, stack []Slot) []Slot {
	info := op.Info()
	var taken [4]Slot
	base := len(stack) - len(info.Pops)
	copy(taken[:], stack[base:])
	stack = stack[:base]
	for i := range len(info.Pushes) {
		stack = append(stack, taken[info.Pushes[i]-'a'])
	}
	return stack
}
