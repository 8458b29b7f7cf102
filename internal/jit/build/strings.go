package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// The bits that a char must lack to fit a character set.
const beyondLatin1, beyondASCII = 0xFF00, 0xFF80

func (b *Builder) latin1Intrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch {
	case m.Name == "equals":
		x, y, zero := b.whole(args[0], cf.Byte), b.whole(args[1], cf.Byte), b.Int(0)
		return b.either(ssa.If(x.length, ssa.Eq, y.length), func() ssa.ID {
			return b.Boolean(ssa.If(b.ask(abi.Mismatch, cf.Byte, x.array, zero, y.array, zero, x.length), ssa.Eq, x.length))
		}, func() ssa.ID { return zero }), true
	case m.Name == "indexOf" && m.Descriptor == "([BI[BII)I":
		return b.search(m, args, abi.Search, cf.Byte, cf.Byte), true
	case m.Name == "inflate" && len(args) == 5:
		b.guardRange(b.elementsOf(m, args, 0, cf.Byte), args[1], args[4])
		b.guardRange(b.elementsOf(m, args, 2, cf.Char), args[3], args[4])
		return b.run(abi.Inflate, cf.Char, args...), true
	}
	return b.stringIntrinsic(m, args, cf.Byte)
}

func (b *Builder) utf16Intrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch {
	case m.Name == "indexOfUnsafe":
		return b.search(m, args, abi.Search, cf.Char, cf.Char), true
	case m.Name == "indexOfLatin1Unsafe":
		return b.search(m, args, abi.SearchLatin1, cf.Char, cf.Byte), true
	case m.Name == "compress" && len(args) == 5:
		return b.compress(m, args, beyondLatin1), true
	case m.Name == "getChars" && m.Descriptor == "([BII[CI)V":
		count := b.Binary(ssa.Sub, args[2], args[1])
		b.guardRange(b.elementsOf(m, args, 0, cf.Char), args[1], count)
		b.guardRange(b.whole(args[3], cf.Char), args[4], count)
		return b.run(abi.Copy, cf.Char, args[0], args[1], args[3], args[4], count), true
	case m.Name == "toBytes" && m.Descriptor == "([CII)[B":
		const surelyShortEnough = 1 << 29
		b.guardRange(b.whole(args[0], cf.Char), args[1], args[2])
		b.guard(ssa.If(args[2], ssa.Below, b.Int(surelyShortEnough)))
		bytes := b.newArray(b.vm.Known.Arrays[cf.Byte], b.With(ssa.Shl, args[2], 1))
		b.run(abi.Copy, cf.Char, args[0], args[1], bytes, b.Int(0), args[2])
		return bytes, true
	}
	return b.stringIntrinsic(m, args, cf.Char)
}

// stringIntrinsic builds the methods that are alike for both kinds of string.
func (b *Builder) stringIntrinsic(m *vm.Method, args []ssa.ID, kind cf.Kind) (ssa.ID, bool) {
	switch {
	case m.Name == "compareTo" && len(args) == 2:
		return b.compareStrings(b.elementsOf(m, args, 0, kind), b.elementsOf(m, args, 1, kind)), true
	case m.Name == "indexOfChar":
		wanted, start := args[1], b.lesser(args[2], args[3])
		count := b.Binary(ssa.Sub, args[3], start)
		b.guardRange(b.elementsOf(m, args, 0, kind), start, count)
		if kind == cf.Char {
			b.guard(ssa.If(wanted, ssa.Below, b.Int(1<<16)))
		}
		before := b.ask(abi.Find, kind, args[0], start, count, wanted)
		return b.Choose(ssa.If(before, ssa.Eq, count), b.Int(-1), b.Binary(ssa.Add, start, before)), true
	}
	return ssa.None, false
}

func (b *Builder) compareStrings(x, y elements) ssa.ID {
	common, zero := b.lesser(x.length, y.length), b.Int(0)
	// Most strings differ at once, which is not worth a call.
	index := b.either(ssa.If(common, ssa.Eq, zero), func() ssa.ID { return zero }, func() ssa.ID {
		return b.either(ssa.If(b.unchecked(x, zero), ssa.Ne, b.unchecked(y, zero)), func() ssa.ID { return zero },
			func() ssa.ID { return b.ask(abi.Mismatch, x.kind, x.array, zero, y.array, zero, common) })
	})
	return b.either(ssa.If(index, ssa.Ne, common), func() ssa.ID {
		if x.kind == cf.Byte {
			return b.Binary(ssa.Sub, b.With(ssa.And, b.unchecked(x, index), 0xFF), b.With(ssa.And, b.unchecked(y, index), 0xFF))
		}
		return b.Binary(ssa.Sub, b.unchecked(x, index), b.unchecked(y, index))
	}, func() ssa.ID { return b.Binary(ssa.Sub, x.length, y.length) })
}

// search takes a text, its count, a pattern, its count, and the index to start at.
func (b *Builder) search(m *vm.Method, args []ssa.ID, r abi.Routine, textKind, patternKind cf.Kind) ssa.ID {
	text, pattern := b.elementsOf(m, args, 0, textKind), b.elementsOf(m, args, 2, patternKind)
	b.guard(ssa.If(args[1], ssa.BelowEq, text.length))
	b.guard(ssa.If(b.With(ssa.Add, args[3], -1), ssa.Below, pattern.length))
	b.guard(ssa.If(args[4], ssa.BelowEq, args[1]))
	return b.ask(r, textKind, text.array, args[4], args[1], pattern.array, args[3])
}

// compress takes chars, an index, bytes, an index and a count.
func (b *Builder) compress(m *vm.Method, args []ssa.ID, forbidden int32) ssa.ID {
	b.guardRange(b.elementsOf(m, args, 0, cf.Char), args[1], args[4])
	b.guardRange(b.elementsOf(m, args, 2, cf.Byte), args[3], args[4])
	return b.ask(abi.Compress, cf.Char, append(b.copyIDs(args...), b.Int(forbidden))...)
}

func (b *Builder) codingIntrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	switch m.Name {
	case "countPositives":
		b.guardRange(b.whole(args[0], cf.Byte), args[1], args[2])
		return b.ask(abi.CountASCII, cf.Byte, args...), true
	case "implEncodeISOArray":
		return b.compress(m, args, beyondLatin1), true
	case "implEncodeAsciiArray":
		return b.compress(m, args, beyondASCII), true
	}
	return ssa.None, false
}

func (b *Builder) base64Intrinsic(m *vm.Method, args []ssa.ID) (ssa.ID, bool) {
	if m.Name != "encodeBlock" && m.Name != "decodeBlock" {
		return ssa.None, false
	}
	from, start, to, index, isURL := b.whole(args[1], cf.Byte), args[2], b.whole(args[4], cf.Byte), args[5], args[6]
	count, room := b.Binary(ssa.Sub, args[3], start), b.Binary(ssa.Sub, to.length, index)
	b.guardRange(from, start, count)
	b.guard(ssa.If(index, ssa.BelowEq, to.length))
	isURL = b.With(ssa.And, isURL, 1)
	if m.Name == "decodeBlock" { // its caller goes on from wherever it stops
		quadruples := b.lesser(b.With(ssa.Shr, count, 2), b.With(ssa.Div, room, 3))
		return b.With(ssa.Mul, b.ask(abi.DecodeBase64, cf.Byte, from.array, start, to.array, index, quadruples, isURL), 3), true
	}
	triples := b.With(ssa.Div, count, 3)
	b.guard(ssa.If(b.With(ssa.Mul, triples, 3), ssa.Eq, count))
	b.guard(ssa.If(triples, ssa.Le, b.With(ssa.Shr, room, 2)))
	return b.run(abi.EncodeBase64, cf.Byte, from.array, start, to.array, index, triples, isURL), true
}
