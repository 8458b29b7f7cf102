package amd64

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/platform"
	"github.com/bromo-vm/bromo/internal/vm"
)

// RoutineSpace is enough for every version of every routine.
const RoutineSpace = 64 << 10

// routine describes an abi.Routine.
type routine struct {
	name  string
	write func(*routineWriter)
	// also is what it clobbers besides RAX, the first five argument registers of each bank, and XMM5.
	also regalloc.RegSet
}

func routineFor(r abi.Routine) routine {
	type w = routineWriter
	sixth, vectors := regalloc.SetOf(rdi), regalloc.SetOf(floatScratch)-regalloc.SetOf(xmm0)
	return [abi.NumRoutines]routine{
		abi.Copy:           {"copy", (*w).copyElements, 0},
		abi.Fill:           {"fill", (*w).fillElements, 0},
		abi.Mismatch:       {"mismatch", (*w).mismatchElements, 0},
		abi.CopyMemory:     {"copy memory", (*w).copyMemory, 0},
		abi.FillMemory:     {"fill memory", (*w).fillMemory, 0},
		abi.MismatchMemory: {"mismatch memory", (*w).mismatchMemory, 0},
		abi.Hash:           {"hash", (*w).hash, 0},
		abi.Clone:          {"clone", (*w).clone, 0},
		abi.NewMatrix:      {"new matrix", (*w).newMatrix, sixth},
		abi.IsSubtype:      {"is subtype", (*w).isSubtype, 0},
		abi.Find:           {"find", (*w).find, 0},
		abi.CountASCII:     {"count ASCII", (*w).countASCII, 0},
		abi.Search:         {"search", func(w *w) { w.search(w.shift) }, sixth},
		abi.SearchLatin1:   {"search Latin-1", func(w *w) { w.search(0) }, sixth},
		abi.Inflate:        {"inflate", (*w).inflate, 0},
		abi.Compress:       {"compress", (*w).compress, sixth},
		abi.EncodeBase64:   {"encode Base64", (*w).encodeBase64, sixth},
		abi.DecodeBase64:   {"decode Base64", (*w).decodeBase64, sixth},
		abi.Multiply:       {"multiply", (*w).multiplyMagnitudes, regalloc.SetOf(rdi, rbx, rbp, r10, r12)},
		abi.Add:            {"add", func(w *w) { w.combineMagnitudes(addWithCarry) }, 0},
		abi.Subtract:       {"subtract", func(w *w) { w.combineMagnitudes(subtractWithBorrow) }, 0},
		abi.CRC32:          {"CRC-32", (*w).crc32, 0},
		abi.Adler32:        {"Adler-32", (*w).adler32, sixth},
		abi.SHA256:         {"SHA-256", (*w).sha256, vectors},
		abi.EncryptAES:     {"encrypt AES", func(w *w) { w.codeBook(false) }, vectors},
		abi.DecryptAES:     {"decrypt AES", func(w *w) { w.codeBook(true) }, vectors},
		abi.EncryptCBC:     {"encrypt CBC", (*w).encryptChained, sixth | vectors},
		abi.DecryptCBC:     {"decrypt CBC", (*w).decryptChained, sixth | vectors},
		abi.CounterMode:    {"counter mode", (*w).counterMode, sixth | vectors | regalloc.SetOf(rbx)},
		abi.ApplyPad:       {"apply pad", (*w).applyPad, sixth},
		abi.ChaCha20:       {"ChaCha20", (*w).chaCha20, vectors},
		abi.Poly1305:       {"Poly1305", (*w).poly1305, vectors},
		abi.GHASH:          {"GHASH", (*w).ghash, vectors},
	}[r]
}

func clobbersOf(r abi.Routine) regalloc.RegSet {
	return regalloc.SetOf(rax, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5) | routineFor(r).also
}

// Routines implements abi.Routines.
type Routines struct {
	// Memory is a writable view of RoutineSpace bytes of code, which are at Start in the address space at Base.
	Memory []byte
	Start  heap.Addr
	Base   uintptr
	// Portable keeps to the instructions of every processor that can run generated code.
	Portable bool
	// Announce is told of each routine that is made.
	Announce func(address uintptr, size int, name string)

	lock      sync.Mutex
	used      int
	addresses [abi.NumRoutines][classfile.Reference + 1]heap.Addr
	// extendedFeatures is EBX of CPUID's leaf 7, once it has been asked.
	extendedFeatures uint32
}

// Address implements abi.Routines.
func (l *Routines) Address(r abi.Routine, kind classfile.Kind) heap.Addr {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.addresses[r][kind] == 0 {
		l.addresses[r][kind] = l.add(routineFor(r), kind)
	}
	return l.addresses[r][kind]
}

// Has implements abi.Routines.
func (l *Routines) Has(r abi.Routine) bool {
	switch r {
	case abi.SHA256:
		return !l.Portable && l.hasSHA()
	case abi.EncryptAES, abi.DecryptAES, abi.EncryptCBC, abi.DecryptCBC, abi.CounterMode:
		return !l.Portable && cpu.X86.HasAES
	case abi.GHASH, abi.CRC32:
		return !l.Portable && cpu.X86.HasPCLMULQDQ
	case abi.Poly1305:
		return !l.Portable && platform.HasFastAVX512() && cpu.X86.HasAVX512IFMA
	case abi.ChaCha20: // it is as wide as the processor allows
		return !l.Portable
	}
	return true
}

// hasSHA asks the processor, since package cpu does not tell.
func (l *Routines) hasSHA() bool {
	const leaf, sha = 7, 1 << 29
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.extendedFeatures == 0 {
		ask := l.add(routine{name: "features", write: func(w *routineWriter) {
			w.loadImmediate(bits32, rax, leaf)
			w.clear(rcx)
			w.bytes(0x0F, 0xA2) // CPUID
			w.store(bits32, at(context, 0), rbx)
			w.ret()
		}}, classfile.Byte)
		platform.Enter(unsafe.Pointer(&l.extendedFeatures), l.Base+uintptr(ask), nil)
	}
	return l.extendedFeatures&sha != 0
}

func (l *Routines) add(r routine, kind classfile.Kind) heap.Addr {
	const cacheLine = 64
	w := &routineWriter{portable: l.Portable, kind: kind, shift: uint8(bits.TrailingZeros(uint(kind.Size())))}
	w.reset()
	r.write(w)
	for _, t := range w.tables {
		w.align(vectorSize)
		w.bind(t.label)
		w.bytes(t.data...)
	}
	w.align(cacheLine)
	w.finish()
	address := l.Start + heap.Addr(l.used)
	l.used += copy(l.Memory[l.used:][:len(w.code)], w.code)
	l.Announce(l.Base+uintptr(address), len(w.code), r.name+" "+kind.String())
	return address
}

// The sizes in bytes of a YMM register, and of its XMM half.
const vectorSize, halfSize = 32, 16

// xmm stands where ymm would widen an instruction.
const xmm opcode = 0

// routineWriter writes one routine, for elements of 1<<shift bytes. Whatever writes the upper half of a vector must
// clear them all before it returns, or Go's SSE instructions would be slow.
type routineWriter struct {
	portable bool
	assembler
	kind   classfile.Kind
	shift  uint8
	tables []table
}

// table is constant data that follows a routine.
type table struct {
	label label
	data  []byte
}

// constant returns memory that holds a slice of numbers.
func (w *routineWriter) constant(numbers any) operand {
	data := encoded(numbers)
	for _, t := range w.tables {
		if bytes.Equal(t.data, data) {
			return atLabel(t.label)
		}
	}
	t := table{w.newLabel(), data}
	w.tables = append(w.tables, t)
	return atLabel(t.label)
}

// repeated returns a whole vector that is filled with copies of a number or a slice of them.
func (w *routineWriter) repeated(pattern any) operand { return w.constant(filledWith(pattern)) }

func filledWith(pattern any) []byte {
	data := encoded(pattern)
	return bytes.Repeat(data, vectorSize/len(data))
}

func encoded(numbers any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, numbers)
	if err != nil {
		panic(err)
	}
	return data
}

// isSubtype is vm.Class.IsSubtypeOf, as far as the records tell.
func (w *routineWriter) isSubtype() {
	const class, super = rsi, rdx
	w.loadUnsigned(bits8, rcx, record(super, classDisplayIndex))
	w.applyImmediate(cmp, bits32, in(rcx), vm.DisplaySize)
	notDisplayed := w.skipIf(aboveEq)
	w.lea(bits32, rcx, indexed(class, rcx, 2, 0))
	w.clear(rax)
	w.apply(cmp, bits32, super, record(rcx, classDisplay))
	w.encode(bits8, opSet|opcode(notEqual), 0, in(rax))
	w.advance(rax, vm.AnswerYes) // vm.AnswerNo is the next
	w.ret()
	w.land(notDisplayed)
	search := w.newLabel()
	w.load(bits32, scratch, in(super))
	w.push(class)
	w.bytes(0xE8) // CALL
	w.distance(0, search)
	w.load(bits32, rax, in(scratch))
	w.ret()
	w.bind(search)
	w.probe()
}

// locate turns an array into the address of an element. Without an index, that is the first.
func (w *routineWriter) locate(array, index reg, shift uint8) {
	w.lea(bits64, array, field(array, 0))
	w.lea(bits64, array, indexed(array, index, shift, heap.ElementsOffset))
}

// locateMemory turns an object or null into the address that Unsafe means by it and an offset.
func (w *routineWriter) locateMemory(object, offset reg) {
	w.lea(bits64, scratch, field(object, 0))
	w.test(bits32, object)
	w.encode(bits64, opCmov|opcode(notEqual), object, in(scratch))
	w.apply(add, bits64, object, in(offset))
}

// toBytes and toElements convert a count.
func (w *routineWriter) toBytes(count reg)    { w.scale(shl, count) }
func (w *routineWriter) toElements(count reg) { w.scale(shr, count) }

func (w *routineWriter) scale(direction shift, count reg) {
	if w.shift != 0 {
		w.shiftBy(direction, bits64, count, w.shift)
	}
}

// spread fills the lower half of a vector with the element in a general register.
func (w *routineWriter) spread(vector, element reg) {
	w.vex(bits64, vFromBits, vector, unused, in(element))
	w.packed([...]opcode{vPbroadcastb, vPbroadcastw, vPbroadcastd, vPbroadcastq}[w.shift], vector, unused, in(vector))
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

// loadUnsigned reads up to eight bytes into a general register.
func (a *assembler) loadUnsigned(s size, dst reg, src operand) {
	a.encode(max(s, bits32), [...]opcode{opMovzxB, opMovzxW, 0x8B, 0x8B}[s], dst, src)
}

func (a *assembler) advance(r reg, n int32) { a.applyImmediate(add, bits64, in(r), n) }

// jumpIfCount compares a whole register with a constant.
func (a *assembler) jumpIfCount(r reg, c condition, n int32, target label) {
	a.applyImmediate(cmp, bits64, in(r), n)
	a.jumpIf(c, target)
}

// whileAtLeast runs body and takes step from count, as long as count has that much.
func (a *assembler) whileAtLeast(count reg, step int32, body func()) {
	done := a.newLabel()
	a.jumpIfCount(count, below, step, done)
	again := a.here()
	body()
	a.advance(count, -step)
	a.jumpIfCount(count, aboveEq, step, again)
	a.bind(done)
}
