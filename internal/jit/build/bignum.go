package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

func (b *Builder) bigIntegerIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch m.Name {
	case "add", "subtract":
		if m.Descriptor != "([I[I)[I" {
			return ssa.None, false
		}
		return b.combineMagnitudes(m.Name == "add", args[0], args[1]), true
	case "implMultiplyToLen":
	case "implSquareToLen":
		b.guard(ssa.If(args[3], ssa.Eq, b.With(ssa.Shl, args[1], 1)))
		args = b.copyIDs(args[0], args[1], args[0], args[1], args[2])
	default:
		return ssa.None, false
	}
	product := b.whole(args[4], cf.Int)
	for _, factor := range [][]ssa.ID{args[:2], args[2:4]} {
		b.guard(ssa.If(b.With(ssa.Add, factor[1], -1), ssa.Below, b.length(factor[0])))
		b.guard(ssa.If(factor[0], ssa.Ne, product.array))
	}
	b.guardRange(product, args[1], args[3])
	b.run(abi.Multiply, cf.Int, args...)
	return product.array, true
}

// combineMagnitudes returns a sum, or a difference that is as long as the greater number.
func (b *Builder) combineMagnitudes(adds bool, x, y ssa.ID) ssa.ID {
	ints, zero, one := b.vm.Known.Arrays[cf.Int], b.Int(0), b.Int(1)
	inOrder := ssa.If(b.length(x), ssa.Ge, b.length(y))
	if !adds {
		b.guard(inOrder)
		difference := b.newArray(ints, inOrder.X)
		b.run(abi.Subtract, cf.Int, x, y, difference)
		return difference
	}
	length := b.Choose(inOrder, inOrder.X, inOrder.Y)
	sum := b.newArray(ints, length)
	carry := b.ask(abi.Add, cf.Int, b.Choose(inOrder, x, y), b.Choose(inOrder, y, x), sum)
	return b.fresh(b.either(ssa.If(carry, ssa.Eq, zero), func() ssa.ID { return sum }, func() ssa.ID {
		longer := b.newArray(ints, b.Binary(ssa.Add, length, one))
		first, index := b.element(ssa.Store, cf.Int, zero)
		b.Emit(first, longer, index, one)
		b.run(abi.Copy, cf.Int, sum, zero, longer, one, length)
		return longer
	}), ints)
}
