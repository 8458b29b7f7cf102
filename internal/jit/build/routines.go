package build

import (
	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/vm"
)

// routineIntrinsic builds a method whose work an abi.Routine does. Routines check nothing, so it guards every range
// first, and leaves to the method itself whatever would throw.
func (b *Builder) routineIntrinsic(m *vm.Method, args []ssa.ID) (result ssa.ID, ok bool) {
	var build func(*Builder, *vm.Method, []ssa.ID) (ssa.ID, bool)
	switch m.Class.Name {
	case "java/lang/StringLatin1":
		build = (*Builder).latin1Intrinsic
	case "java/lang/StringUTF16":
		build = (*Builder).utf16Intrinsic
	case "java/lang/StringCoding", "sun/nio/cs/ISO_8859_1$Encoder":
		build = (*Builder).codingIntrinsic
	case "java/util/Base64$Encoder", "java/util/Base64$Decoder":
		build = (*Builder).base64Intrinsic
	case "java/lang/System", "java/util/Arrays", "jdk/internal/util/ArraysSupport":
		build = (*Builder).arrayIntrinsic
	case "java/util/zip/CRC32", "java/util/zip/Adler32":
		build = (*Builder).checksumIntrinsic
	case "java/math/BigInteger":
		build = (*Builder).bigIntegerIntrinsic
	case "sun/security/provider/SHA2", "sun/security/provider/DigestBase":
		build = (*Builder).digestIntrinsic
	case cipherPackage + "AESCrypt", cipherPackage + "ElectronicCodeBook", cipherPackage + "CipherBlockChaining", cipherPackage + "CounterMode":
		build = (*Builder).cipherIntrinsic
	case cipherPackage + "GHASH", cipherPackage + "ChaCha20Cipher", cipherPackage + "Poly1305":
		build = (*Builder).blocksIntrinsic
	}
	if build == nil || b.hasThrown() {
		return ssa.None, false
	}
	return build(b, m, args)
}

// enterRoutine builds the whole of the compiled method from a routine, if it can, for the sake of callers that are
// interpreted. Its guards lead to the start of the bytecode.
func (b *Builder) enterRoutine(args []ssa.ID) bool {
	b.block, b.in = &b.flow.Blocks[0], new(instruction)
	if !b.method.Class.Loader.IsBoot() || b.intercepts() {
		return false
	}
	result, ok := b.routineIntrinsic(b.method, args)
	if ok && b.method.Signature().Result == cf.Void {
		b.end(ssa.Value{Op: ssa.Return})
	} else if ok {
		b.end(ssa.Value{Op: ssa.Return}, result)
	}
	return ok
}

// has reports whether the processor can run a routine that needs instructions which are optional.
func (b *Builder) has(r abi.Routine) bool { return b.Stubs.Routines.Has(r) }

// run emits a routine that has no result.
func (b *Builder) run(r abi.Routine, kind cf.Kind, args ...ssa.ID) ssa.ID {
	b.leaf(ssa.Void, r, kind, args...)
	return ssa.None
}

// ask emits a routine that returns an int.
func (b *Builder) ask(r abi.Routine, kind cf.Kind, args ...ssa.ID) ssa.ID {
	return b.leaf(ssa.Int, r, kind, args...)
}

func (b *Builder) leaf(result ssa.Type, r abi.Routine, kind cf.Kind, args ...ssa.ID) ssa.ID {
	v := ssa.Value{Op: ssa.Leaf, Type: result, Aux: int64(r), Kind: kind}
	switch r {
	case abi.Mismatch, abi.MismatchMemory, abi.Hash, abi.Find, abi.CountASCII, abi.Search, abi.SearchLatin1, abi.Clone,
		abi.NewMatrix, abi.IsSubtype, abi.CRC32, abi.Adler32:
	case abi.CopyMemory, abi.FillMemory:
		v.Flags = ssa.Untyped
	default:
		v.Flags = ssa.Element
	}
	return b.Emit(v, args...)
}

// elements is an array that is read as holding elements of a kind. A byte[] may hold chars.
type elements struct {
	array, length ssa.ID
	kind          cf.Kind
}

// elementsOf guards that argument i of a method is not null, and reads it as holding elements of a kind.
func (b *Builder) elementsOf(m *vm.Method, args []ssa.ID, i int, kind cf.Kind) elements {
	e := b.whole(args[i], kind)
	if cf.KindOf(parameter(m, i)[1:]) == cf.Byte {
		e.length = b.With(ssa.ShrUnsigned, e.length, int64(kind.SizeShift()))
	}
	return e
}

// whole guards that an array is not null, and reads it as what it is.
func (b *Builder) whole(array ssa.ID, kind cf.Kind) elements {
	return elements{array, b.length(array), kind}
}

// parameter returns the descriptor of argument i, which is not the receiver.
func parameter(m *vm.Method, i int) string {
	if !m.IsStatic() {
		i--
	}
	for descriptor := range cf.Parameters(m.Descriptor) {
		if i--; i < 0 {
			return descriptor
		}
	}
	return ""
}

// guardRange guards that an array has count elements from an index on.
func (b *Builder) guardRange(e elements, index, count ssa.ID) {
	b.guard(ssa.If(index, ssa.BelowEq, e.length))
	b.guard(ssa.If(count, ssa.BelowEq, b.Binary(ssa.Sub, e.length, index)))
}

func (b *Builder) lesser(x, y ssa.ID) ssa.ID { return b.Choose(ssa.If(x, ssa.Le, y), x, y) }

// unchecked reads an element.
func (b *Builder) unchecked(e elements, index ssa.ID) ssa.ID {
	v, index := b.element(ssa.Load, e.kind, index)
	v.Flags = ssa.Untyped
	return b.Emit(v, e.array, index)
}

// either joins what two functions build, where a test holds and where it does not.
func (b *Builder) either(test ssa.Test, ifTrue, ifFalse func() ssa.ID) ssa.ID {
	var results []edge
	otherwise := b.branch(test)
	if b.reachable() {
		results = b.arrive(results, ifTrue())
	}
	if b.Current = otherwise; b.reachable() {
		results = b.arrive(results, ifFalse())
	}
	return b.join(results)
}

// referenceIn reads a field that a class declares.
func (b *Builder) referenceIn(object ssa.ID, class *vm.Class, name string) ssa.ID {
	return b.load(cf.Reference, object, class.DeclaredField(name).Offset, 0)
}
