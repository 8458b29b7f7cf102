package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

const (
	cipherPackage   = "com/sun/crypto/provider/"
	cipherBlockLog  = 4
	cipherBlockSize = 1 << cipherBlockLog
)

// stream is a source and a destination of bytes.
type stream struct{ from, fromIndex, to, toIndex ssa.ID }

func (b *Builder) guardStream(s stream, count ssa.ID) {
	b.guardRange(b.whole(s.from, cf.Byte), s.fromIndex, count)
	b.guardRange(b.whole(s.to, cf.Byte), s.toIndex, count)
}

// pump runs a routine on a stream, from an offset on.
func (b *Builder) pump(r abi.Routine, s stream, offset ssa.ID, rest ...ssa.ID) {
	index := func(start ssa.ID) ssa.ID { return b.Convert(ssa.Long, b.Binary(ssa.Add, start, offset)) }
	indices := b.Binary(ssa.Or, index(s.fromIndex), b.With(ssa.Shl, index(s.toIndex), 32))
	b.run(r, cf.Byte, append([]ssa.ID{s.from, s.to, indices}, rest...)...)
}

// cipherIntrinsic builds AES and its modes. A mode that has run another cipher stays in Java.
func (b *Builder) cipherIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	var r abi.Routine
	switch m.Name {
	case "implEncryptBlock", "implECBEncrypt":
		r = abi.EncryptAES
	case "implDecryptBlock", "implECBDecrypt":
		r = abi.DecryptAES
	case "implEncrypt":
		r = abi.EncryptCBC
	case "implDecrypt":
		r = abi.DecryptCBC
	case "implCrypt":
		r = abi.CounterMode
	default:
		return ssa.None, false
	}
	aes, err := b.vm.LoadType(nil, m.Class.Loader, "L"+cipherPackage+"AESCrypt;")
	if err != nil || !b.has(r) {
		return ssa.None, false
	}
	if m.Class == aes {
		s := stream{args[1], args[2], args[3], args[4]}
		b.guardStream(s, b.Int(cipherBlockSize))
		b.pump(r, s, b.Int(0), b.Int(1), b.arrayIn(args[0], aes, "K"))
		return ssa.None, true
	}

	mode, s, count := args[0], stream{args[1], args[2], args[4], args[5]}, args[3]
	cipher := b.referenceIn(mode, m.Class.Super, "embeddedCipher")
	b.guard(b.typeTest(cipher, ssa.Is, aes))
	b.guardStream(s, count)
	keys := b.arrayIn(cipher, aes, "K")
	if r == abi.CounterMode {
		b.counterMode(m.Class, mode, s, count, keys)
		return count, true
	}
	b.guard(ssa.If(count, ssa.NoBits, b.Int(cipherBlockSize-1)))
	rest := []ssa.ID{b.With(ssa.Shr, count, cipherBlockLog), keys}
	if r == abi.EncryptCBC || r == abi.DecryptCBC {
		rest = append(rest, b.arrayIn(mode, m.Class, "r"))
	}
	b.pump(r, s, b.Int(0), rest...)
	return count, true
}

// arrayIn is referenceIn for what must not be null.
func (b *Builder) arrayIn(object ssa.ID, class *vm.Class, name string) ssa.ID {
	array := b.referenceIn(object, class, name)
	b.requireNonNull(array)
	return array
}

// counterMode uses up the mode's pad, does whole blocks, and then makes a new pad for the bytes that are left.
func (b *Builder) counterMode(class *vm.Class, mode ssa.ID, s stream, count, keys ssa.ID) {
	usedAt, zero, size := class.DeclaredField("used").Offset, b.Int(0), b.Int(cipherBlockSize)
	counter, pad, used := b.arrayIn(mode, class, "counter"), b.arrayIn(mode, class, "encryptedCounter"), b.load(cf.Int, mode, usedAt, 0)
	b.guard(ssa.If(used, ssa.BelowEq, size))
	head := b.lesser(count, b.Binary(ssa.Sub, size, used))
	rest := b.Binary(ssa.Sub, count, head)
	tail := b.With(ssa.And, rest, cipherBlockSize-1)
	b.pump(abi.ApplyPad, s, zero, head, pad, used)
	b.pump(abi.CounterMode, s, head, b.With(ssa.Shr, rest, cipherBlockLog), keys, counter)
	used = b.either(ssa.If(tail, ssa.Eq, zero), func() ssa.ID { return b.Binary(ssa.Add, used, head) }, func() ssa.ID {
		b.run(abi.Fill, cf.Byte, pad, zero, size, zero)
		b.pump(abi.CounterMode, stream{pad, zero, pad, zero}, zero, b.Int(1), keys, counter)
		b.pump(abi.ApplyPad, s, b.Binary(ssa.Sub, count, tail), tail, pad, zero)
		return tail
	})
	b.Emit(ssa.Value{Op: ssa.Store, Kind: cf.Int, Aux: int64(usedAt)}, mode, ssa.None, used)
}

// blocksIntrinsic builds GHASH, ChaCha20 and Poly1305, whose callers check the lengths of the state and the key.
func (b *Builder) blocksIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch {
	case m.Name == "processBlocks" && len(args) == 5 && b.has(abi.GHASH):
		b.guard(ssa.If(args[2], ssa.Below, b.Int(1<<31/cipherBlockSize)))
		b.guardRange(b.whole(args[0], cf.Byte), args[1], b.With(ssa.Shl, args[2], cipherBlockLog))
		return b.run(abi.GHASH, cf.Long, args...), true
	case m.Name == "implChaCha20Block" && b.has(abi.ChaCha20):
		return b.ask(abi.ChaCha20, cf.Byte, args...), true
	case m.Name == "processMultipleBlocks" && len(args) == 6 && b.has(abi.Poly1305):
		b.guardRange(b.whole(args[1], cf.Byte), args[2], args[3])
		return b.run(abi.Poly1305, cf.Long, args[1], args[2], b.With(ssa.Shr, args[3], cipherBlockLog), args[4], args[5]), true
	case m.Name == "xor":
		keyStream, index, s, count := args[0], args[1], stream{args[2], args[3], args[4], args[5]}, args[6]
		b.guardRange(b.whole(keyStream, cf.Byte), index, count)
		b.guardStream(s, count)
		b.pump(abi.ApplyPad, s, b.Int(0), count, keyStream, index)
		return ssa.None, true
	}
	return ssa.None, false
}
