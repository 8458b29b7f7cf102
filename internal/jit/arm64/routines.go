package arm64

import (
	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

// routine describes an abi.Routine. It must leave the return address in its register and the stack as it is, since
// the handler of faults may return for it.
type routine struct {
	write func(*routineWriter)
	// also is what it clobbers besides X0 to X6, V0 to V5 and the registers that are never allocated.
	also regalloc.RegSet
}

func routineFor(r abi.Routine) routine {
	type w = routineWriter
	vectors := span(v0, floatTemp)
	return [abi.NumRoutines]routine{
		abi.Copy:           {(*w).copyElements, span(v0, moveLimit)},
		abi.Fill:           {(*w).fillElements, 0},
		abi.Mismatch:       {(*w).mismatchElements, 0},
		abi.CopyMemory:     {(*w).copyMemory, span(v0, moveLimit)},
		abi.FillMemory:     {(*w).fillMemory, 0},
		abi.MismatchMemory: {func(w *w) { w.MismatchMemory(vectorSize, w.mismatch) }, 0},
		abi.Hash:           {(*w).hash, span(v0, hashLimit)},
		abi.Clone:          {(*w).Clone, 0},
		abi.NewMatrix:      {func(w *w) { w.NewMatrix(w.Shift) }, 0},
		abi.IsSubtype:      {(*w).IsSubtype, 0},
		abi.Find:           {(*w).find, 0},
		abi.CountASCII:     {(*w).countASCII, 0},
		abi.Search:         {func(w *w) { w.search(w.Shift) }, 0},
		abi.SearchLatin1:   {func(w *w) { w.search(0) }, 0},
		abi.Inflate:        {(*w).inflate, 0},
		abi.Compress:       {(*w).compress, 0},
		abi.EncodeBase64:   {(*w).encodeBase64, vectors},
		abi.DecodeBase64:   {(*w).decodeBase64, vectors},
		abi.Multiply:       {(*w).multiplyMagnitudes, span(x7, x11)},
		abi.Add:            {func(w *w) { w.combineMagnitudes(opAdds, opAdcs) }, 0},
		abi.Subtract:       {func(w *w) { w.combineMagnitudes(opSubs, opSbcs) }, 0},
		abi.CRC32:          {(*w).updateCRC, 0},
		abi.Adler32:        {(*w).adler32, vectors},
		abi.SHA256:         {(*w).sha256, vectors},
		abi.EncryptAES:     {func(w *w) { w.codeBook(false) }, vectors},
		abi.DecryptAES:     {func(w *w) { w.codeBook(true) }, vectors},
		abi.EncryptCBC:     {(*w).encryptChained, vectors},
		abi.DecryptCBC:     {(*w).decryptChained, vectors},
		abi.CounterMode:    {(*w).counterMode, vectors},
		abi.ApplyPad:       {(*w).applyPad, 0},
		abi.ChaCha20:       {(*w).chaCha20, vectors},
		abi.Poly1305:       {(*w).poly1305, vectors},
		abi.GHASH:          {(*w).ghash, vectors},
	}[r]
}

func clobbersOf(r abi.Routine) regalloc.RegSet {
	return span(x0, x7) | span(v0, v6) | routineFor(r).also
}

// CanRun implements emit.Target.
func (t Target) CanRun(r abi.Routine, _ *emit.Routines) bool {
	switch r {
	case abi.CRC32:
		return !t.Portable && cpu.ARM64.HasCRC32
	case abi.SHA256:
		return !t.Portable && cpu.ARM64.HasSHA2
	case abi.EncryptAES, abi.DecryptAES, abi.EncryptCBC, abi.DecryptCBC, abi.CounterMode:
		return !t.Portable && cpu.ARM64.HasAES
	case abi.GHASH:
		return !t.Portable && cpu.ARM64.HasPMULL
	}
	return true
}

// routineWriter writes one routine.
type routineWriter struct {
	*assembler
	*emit.RoutineWriter
}

// Routine implements emit.Target.
func (Target) Routine(r abi.Routine, kind classfile.Kind) []byte {
	a := newAssembler()
	w := &routineWriter{a, emit.NewRoutineWriter(&a.Writer, kind)}
	routineFor(r).write(w)
	return w.Text(vectorSize)
}

// element returns the size of the routine's elements.
func (w *routineWriter) element() size { return size(w.Shift) }

// spreadElement fills a vector with the element in a general register.
func (w *routineWriter) spreadElement(vector, element reg) { w.spread(w.element(), vector, element) }

// step adds to an address or a count, and leaves the flags alone.
func (a *assembler) step(r reg, n int32) { a.withConstant(opAdd, bits64, r, r, int64(n)) }
