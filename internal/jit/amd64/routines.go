package amd64

import (
	"bytes"

	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/platform"
)

// routine describes an abi.Routine.
type routine struct {
	write func(*routineWriter)
	// also is what it clobbers besides RAX, the first five argument registers of each bank, and XMM5.
	also regalloc.RegSet
}

func routineFor(r abi.Routine) routine {
	type w = routineWriter
	sixth, vectors := regalloc.SetOf(rdi), regalloc.SetOf(floatScratch)-regalloc.SetOf(xmm0)
	return [abi.NumRoutines]routine{
		abi.Copy:           {(*w).copyElements, 0},
		abi.Fill:           {(*w).fillElements, 0},
		abi.Mismatch:       {(*w).mismatchElements, 0},
		abi.CopyMemory:     {(*w).copyMemory, 0},
		abi.FillMemory:     {(*w).fillMemory, 0},
		abi.MismatchMemory: {func(w *w) { w.MismatchMemory(halfSize, w.mismatch) }, 0},
		abi.Hash:           {(*w).hash, 0},
		abi.Clone:          {(*w).Clone, 0},
		abi.NewMatrix:      {func(w *w) { w.NewMatrix(w.Shift) }, sixth},
		abi.IsSubtype:      {(*w).IsSubtype, 0},
		abi.Find:           {(*w).find, 0},
		abi.CountASCII:     {(*w).countASCII, 0},
		abi.Search:         {func(w *w) { w.search(w.Shift) }, sixth},
		abi.SearchLatin1:   {func(w *w) { w.search(0) }, sixth},
		abi.Inflate:        {(*w).inflate, 0},
		abi.Compress:       {(*w).compress, sixth},
		abi.EncodeBase64:   {(*w).encodeBase64, sixth},
		abi.DecodeBase64:   {(*w).decodeBase64, sixth},
		abi.Multiply:       {(*w).multiplyMagnitudes, regalloc.SetOf(rdi, rbx, rbp, r10, r12)},
		abi.Add:            {func(w *w) { w.combineMagnitudes(addWithCarry) }, 0},
		abi.Subtract:       {func(w *w) { w.combineMagnitudes(subtractWithBorrow) }, 0},
		abi.CRC32:          {(*w).crc32, 0},
		abi.Adler32:        {(*w).adler32, sixth},
		abi.SHA256:         {(*w).sha256, vectors},
		abi.EncryptAES:     {func(w *w) { w.codeBook(false) }, vectors},
		abi.DecryptAES:     {func(w *w) { w.codeBook(true) }, vectors},
		abi.EncryptCBC:     {(*w).encryptChained, sixth | vectors},
		abi.DecryptCBC:     {(*w).decryptChained, sixth | vectors},
		abi.CounterMode:    {(*w).counterMode, sixth | vectors | regalloc.SetOf(rbx)},
		abi.ApplyPad:       {(*w).applyPad, sixth},
		abi.ChaCha20:       {(*w).chaCha20, vectors},
		abi.Poly1305:       {(*w).poly1305, vectors},
		abi.GHASH:          {(*w).ghash, vectors},
	}[r]
}

func clobbersOf(r abi.Routine) regalloc.RegSet {
	return regalloc.SetOf(rax, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5) | routineFor(r).also
}

// CanRun implements emit.Target.
func (t Target) CanRun(r abi.Routine, routines *emit.Routines) bool {
	const sha = 1 << 29 // package cpu does not tell
	switch r {
	case abi.SHA256:
		return !t.Portable && routines.Inquire(extendedFeatures)&sha != 0
	case abi.EncryptAES, abi.DecryptAES, abi.EncryptCBC, abi.DecryptCBC, abi.CounterMode:
		return !t.Portable && cpu.X86.HasAES
	case abi.GHASH, abi.CRC32:
		return !t.Portable && cpu.X86.HasPCLMULQDQ
	case abi.Poly1305:
		return !t.Portable && platform.HasFastAVX512() && cpu.X86.HasAVX512IFMA
	case abi.ChaCha20: // it is as wide as the processor allows
		return !t.Portable
	}
	return true
}

// extendedFeatures returns code that stores EBX of CPUID's leaf 7.
func extendedFeatures() []byte {
	const leaf = 7
	a := newAssembler()
	a.LoadImmediate(bits32, rax, leaf)
	a.clear(rcx)
	a.Bytes(0x0F, 0xA2) // CPUID
	a.Store(bits32, at(context, 0), rbx)
	a.Return()
	a.Align(emit.CacheLine)
	return a.Code
}

// Routine implements emit.Target.
func (t Target) Routine(r abi.Routine, kind classfile.Kind) []byte {
	a := newAssembler()
	w := &routineWriter{a, emit.NewRoutineWriter(&a.Writer, kind), t.Portable}
	routineFor(r).write(w)
	return w.Text(vectorSize)
}

// The sizes in bytes of a YMM register, and of its XMM half.
const vectorSize, halfSize = 32, 16

// xmm stands where ymm would widen an instruction.
const xmm opcode = 0

// routineWriter writes one routine. Whatever writes the upper half of a vector must clear them all before it returns, or
// Go's SSE instructions would be slow.
type routineWriter struct {
	*assembler
	*emit.RoutineWriter
	portable bool
}

// repeated returns a whole vector that is filled with copies of a number or a slice of them.
func (w *routineWriter) repeated(pattern any) operand { return w.Constant(filledWith(pattern)) }

func filledWith(pattern any) []byte {
	data := emit.Encoded(pattern)
	return bytes.Repeat(data, vectorSize/len(data))
}

// spread fills the lower half of a vector with the element in a general register.
func (w *routineWriter) spread(vector, element reg) {
	w.vex(bits64, vFromBits, vector, unused, in(element))
	w.packed([...]opcode{vPbroadcastb, vPbroadcastw, vPbroadcastd, vPbroadcastq}[w.Shift], vector, unused, in(vector))
}

// widen copies the lower half of each vector to the upper.
func (w *routineWriter) widen(vectors ...reg) {
	for _, v := range vectors {
		w.packedWith(vInsert128, v, v, in(v), 1)
	}
}

func (a *assembler) loadVector(width opcode, dst reg, src operand) {
	a.packed(width|vMovdqu, dst, unused, src)
}

func (a *assembler) storeVector(width opcode, dst operand, src reg) {
	a.packed(width|vMovdquStore, src, unused, dst)
}
