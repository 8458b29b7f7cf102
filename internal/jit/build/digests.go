package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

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
