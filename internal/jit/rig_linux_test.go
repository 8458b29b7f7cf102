package jit

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
	"github.com/bromo-vm/bromo/internal/platform"
)

// rig runs one of this processor's routines without a VM. Each of its arrays lies against a page that is not mapped.
type rig struct {
	*testing.T
	*rand.Rand
	space, cards []byte
	convention   *emit.Convention
	kept         regalloc.RegSet
	entry        uintptr
	context      *rigContext
	arrays       []rigArray
}

type rigContext struct {
	registers              [64]uint64
	space, stack, oldStack uintptr
	room                   [8]uintptr
}

// rigArray has its elements, and what should lie round them.
type rigArray struct {
	ref                 uint64
	data, before, after []byte
	margins             [2]string
}

const rigSlots, rigSlotSize, rigGuardSize = 4, 64 << 10, 64 << 10

const rigDoorwaySize = 1 << 10

func mapped(t *testing.T, size, protection int) []byte {
	memory, err := unix.Mmap(-1, 0, size, protection, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	return memory
}

// withRoutine runs a test of a routine, if the processor has it.
func withRoutine(t *testing.T, routine abi.Routine, kind classfile.Kind, test func(*rig)) {
	t.Run(routine.String()+" "+kind.String(), func(t *testing.T) {
		target := Options{}.backEnd()
		if target == nil {
			t.Skip("no generated code runs here")
		}
		text, err := platform.MapCode(mapped(t, emit.RoutineSpace, unix.PROT_NONE), 0, true)
		if err != nil {
			t.Fatal(err)
		}
		start := uintptr(unsafe.Pointer(&text.Writable[0]))
		routines := &emit.Routines{
			Target: target, Start: rigDoorwaySize,
			Install: func(address heap.Addr, code []byte, _ string) { text.Write(int(address), code) },
			Run:     func(address heap.Addr, context unsafe.Pointer) { platform.Enter(context, start+uintptr(address), nil) },
		}
		if !routines.Has(routine) {
			t.Skip("the processor lacks its instructions")
		}
		w := target.NewWriter()
		r := &rig{T: t, Rand: rand.New(rand.NewPCG(1, uint64(routine))), convention: w.Convention, entry: start, context: new(rigContext)}
		r.mapSpace()
		text.Write(0, rigDoorway(w, start+uintptr(routines.Address(routine, kind))))

		var f ssa.Func
		f.Reset()
		clobbers := w.Needs(&f, f.NewValue(ssa.Value{Op: ssa.Leaf, Aux: int64(routine), Kind: kind})).Clobbers
		r.kept = (w.General.Allocatable | w.Floating.Allocatable) &^ clobbers
		test(r)
	})
}

func (r *rig) mapSpace() {
	memory := mapped(r.T, -heap.CardTableStart+rigGuardSize+rigSlots*(rigSlotSize+rigGuardSize), unix.PROT_NONE)
	r.cards, r.space = memory[:rigGuardSize], memory[-heap.CardTableStart:]
	for _, part := range [][]byte{r.cards, r.slot(0), r.slot(1), r.slot(2), r.slot(3)} {
		if err := unix.Mprotect(part, unix.PROT_READ|unix.PROT_WRITE); err != nil {
			r.Fatal(err)
		}
	}
	r.context.space = uintptr(unsafe.Pointer(&r.space[0]))
	r.context.stack = uintptr(unsafe.Pointer(&r.context.room[len(r.context.room)-1]))
}

func slotStart(i int) int { return rigGuardSize + i*(rigSlotSize+rigGuardSize) }

func (r *rig) slot(i int) []byte { return r.space[slotStart(i):][:rigSlotSize] }

// rigDoorway returns code that calls a routine with the registers of a rigContext, and leaves them there.
func rigDoorway(w *emit.Writer, routine uintptr) []byte {
	var c rigContext
	field := func(offset uintptr) emit.Operand { return emit.At(w.Context, int32(offset)) }
	all := w.General.Allocatable | w.Floating.Allocatable
	w.Store(emit.Bits64, field(unsafe.Offsetof(c.oldStack)), w.Stack)
	w.Load(emit.Bits64, w.Stack, field(unsafe.Offsetof(c.stack)))
	w.Load(emit.Bits64, w.Space, field(unsafe.Offsetof(c.space)))
	w.SaveReturnAddress()
	for r := range all.All() {
		w.Load(emit.Bits64, r, field(8*uintptr(r)))
	}
	w.LoadImmediate(emit.Bits64, w.Scratch, int64(routine))
	w.CallTo(emit.In(w.Scratch))
	for r := range all.All() {
		w.Store(emit.Bits64, field(8*uintptr(r)), r)
	}
	w.RestoreReturnAddress()
	w.Load(emit.Bits64, w.Stack, field(unsafe.Offsetof(c.oldStack)))
	w.Return()
	return w.Code
}

// random returns n bytes.
func (r *rig) random(n int) []byte {
	data := make([]byte, n+8)
	for i := 0; i < n; i += 8 {
		binary.LittleEndian.PutUint64(data[i:], r.Uint64())
	}
	return data[:n]
}

// array makes one with the bytes of some numbers, for the next call. Its header starts a page, or its elements end one
// as nearly as they can.
func (r *rig) array(numbers any) rigArray {
	const margin = 160
	data, slot := emit.Encoded(numbers), r.slot(len(r.arrays))
	start := r.IntN(2) * (len(slot) - heap.ElementsOffset - len(data)) &^ (heap.ObjectAlign - 1)
	first := start + heap.ElementsOffset
	end := first + len(data)
	a := rigArray{
		ref:    uint64(slotStart(len(r.arrays))+start) >> heap.RefShift,
		before: slot[max(0, start-margin):first], data: slot[first:end:end], after: slot[end:min(len(slot), end+margin)],
	}
	copy(a.before, r.random(len(a.before)))
	copy(a.data, data)
	copy(a.after, r.random(len(a.after)))
	binary.LittleEndian.PutUint64(slot[start+heap.LengthOffset:], uint64(len(data)/4)) // only that of an int[] is ever read
	a.margins = [2]string{string(a.before), string(a.after)}
	r.arrays = append(r.arrays, a)
	return a
}

// call takes arrays and integers, and returns an int. It checks that the routine has kept to its arrays and registers.
func (r *rig) call(args ...any) int {
	r.Helper()
	for i := range r.context.registers {
		r.context.registers[i] = r.Uint64()
	}
	for i, arg := range args {
		register := &r.context.registers[r.convention.General.Arguments[i]]
		switch arg := arg.(type) {
		case rigArray:
			*register = arg.ref
		case int:
			*register = uint64(arg)
		}
	}
	before := r.context.registers
	platform.Enter(unsafe.Pointer(r.context), r.entry, nil)
	for kept := range r.kept.All() {
		if r.context.registers[kept] != before[kept] {
			r.Fatalf("register %d has changed", kept)
		}
	}
	for i, a := range r.arrays {
		if a.margins != [2]string{string(a.before), string(a.after)} {
			r.Fatalf("memory next to array %d, of %d bytes, has changed", i, len(a.data))
		}
	}
	r.arrays = r.arrays[:0]
	return int(int32(r.context.registers[r.convention.General.Result]))
}

func (r *rig) wantInt(got, want int, where ...any) {
	if r.Helper(); got != want {
		r.Fatalf("at %v: got %d, want %d", where, got, want)
	}
}

func (r *rig) wantData(a rigArray, numbers any, where ...any) {
	if r.Helper(); !bytes.Equal(a.data, emit.Encoded(numbers)) {
		r.Fatalf("at %v:\n got %x\nwant %x", where, a.data, emit.Encoded(numbers))
	}
}

// sweep tries each count up to a limit, at every alignment of a vector.
func (r *rig) sweep(limit int, try func(index, n int)) {
	for n := range limit + 1 {
		for index := range 17 {
			try(index, n)
		}
	}
}
