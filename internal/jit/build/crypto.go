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

// checksumIntrinsic leaves the CRC of a long range to Go, which is slower to start but then faster.
func (b *Builder) checksumIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	const maxShort = 128
	if m.Name == "updateBytes" && m.Class.Name == "java/util/zip/Adler32" {
		b.guardRange(b.whole(args[1], cf.Byte), args[2], args[3])
		return b.ask(abi.Adler32, cf.Byte, args...), true
	}
	if m.Name != "updateBytes0" || !b.has(abi.CRC32) {
		return ssa.None, false
	}
	b.guardRange(b.whole(args[1], cf.Byte), args[2], args[3])
	return b.either(ssa.If(args[3], ssa.Le, b.Int(maxShort)),
		func() ssa.ID { return b.ask(abi.CRC32, cf.Byte, args...) },
		func() ssa.ID { return b.call(m, b.methodID(m), 0, args) }), true
}

// digestIntrinsic keeps SHA-256 in generated code, where the processor makes a block cheaper than a call of Go.
func (b *Builder) digestIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	const blockShift = 6
	if m.Name != "implCompress0" && m.Name != "implCompressMultiBlock0" || !b.has(abi.SHA256) {
		return ssa.None, false
	}
	sha2, err := b.vm.LoadType(nil, m.Class.Loader, "Lsun/security/provider/SHA2;")
	if err != nil || !sha2.IsInitialized() {
		return ssa.None, false
	}
	digest, data, index := args[0], b.whole(args[1], cf.Byte), args[2]
	compress := func(blocks ssa.ID) ssa.ID {
		count := b.With(ssa.Shl, blocks, blockShift)
		b.guardRange(data, index, count)
		constants := b.foldField(sha2.DeclaredField("ROUND_CONSTS"), sha2.Mirror)
		b.run(abi.SHA256, cf.Int, data.array, index, blocks, b.referenceIn(digest, sha2, "state"), constants)
		return b.Binary(ssa.Add, index, count)
	}
	if m.Class == sha2 {
		compress(b.Int(1))
		return ssa.None, true
	}
	return b.either(b.typeTest(digest, ssa.Is, sha2), func() ssa.ID {
		lastBlock := args[3]
		b.guard(ssa.If(index, ssa.Le, lastBlock))
		return compress(b.With(ssa.Add, b.With(ssa.Shr, b.Binary(ssa.Sub, lastBlock, index), blockShift), 1))
	}, func() ssa.ID { return b.call(m, b.methodID(m), 0, args) }), true
}
