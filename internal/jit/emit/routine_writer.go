package emit

import (
	"bytes"
	"encoding/binary"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// CacheLine is what routines are aligned to.
const CacheLine = 64

// RoutineWriter has the parts of routines that are the same on every processor. A target embeds it beside its
// assembler, and adds the parts that need vectors.
type RoutineWriter struct {
	// Kind is that of the routine's elements, which have 1<<Shift bytes.
	Kind  classfile.Kind
	Shift uint8

	w      *Writer
	tables []table
}

// table is constant data that follows a routine.
type table struct {
	label Label
	data  []byte
}

// NewRoutineWriter starts the version of a routine for a kind.
func NewRoutineWriter(w *Writer, kind classfile.Kind) *RoutineWriter {
	return &RoutineWriter{Kind: kind, Shift: uint8(SizeIn(kind)), w: w}
}

// Text returns the finished routine, followed by its tables, which are aligned to a size.
func (r *RoutineWriter) Text(alignment int) []byte {
	w := r.w
	for _, t := range r.tables {
		w.Align(alignment)
		w.Bind(t.label)
		w.Bytes(t.data...)
	}
	w.Align(CacheLine)
	w.Finish()
	return w.Code
}

// Constant returns memory that holds a number or a slice of them, in whole words.
func (r *RoutineWriter) Constant(numbers any) Operand {
	data := Encoded(numbers)
	for _, t := range r.tables {
		if bytes.Equal(t.data, data) {
			return AtLabel(t.label)
		}
	}
	t := table{r.w.NewLabel(), data}
	r.tables = append(r.tables, t)
	return AtLabel(t.label)
}

// Encoded returns the bytes of a number or a slice of them.
func Encoded(numbers any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, numbers)
	if err != nil {
		panic(err)
	}
	return data
}

// Locate turns an array into the address of an element. Without an index, that is the first.
func (r *RoutineWriter) Locate(array, index Reg, shift uint8) {
	r.w.LoadAddress(Bits64, array, r.w.Field(array, 0))
	r.w.LoadAddress(Bits64, array, Indexed(array, index, shift, heap.ElementsOffset))
}

// LocateMemory turns an object or null into the address that Unsafe means by it and an offset.
func (r *RoutineWriter) LocateMemory(object, offset Reg) {
	w := r.w
	w.LoadAddress(Bits64, w.Scratch, w.Field(object, 0))
	w.Test(Bits32, object)
	w.MoveIf(NotEqual, Bits64, object, In(w.Scratch))
	w.Apply(Add, Bits64, object, In(offset))
}

// LocateStream locates the source and the destination of a cipher, whose indices share the third argument.
func (r *RoutineWriter) LocateStream() {
	w := r.w
	from, to, indices := w.General.Arguments[0], w.General.Arguments[1], w.General.Arguments[2]
	w.Load(Bits32, w.General.Result, In(indices))
	r.Locate(from, w.General.Result, 0)
	w.ShiftBy(Shr, Bits64, indices, 32)
	r.Locate(to, indices, 0)
}

// ToBytes converts a count of elements.
func (r *RoutineWriter) ToBytes(count Reg) { r.scale(Shl, count) }

// ToElements converts a count of bytes.
func (r *RoutineWriter) ToElements(count Reg) { r.scale(Shr, count) }

func (r *RoutineWriter) scale(direction Shift, count Reg) {
	if r.Shift != 0 {
		r.w.ShiftBy(direction, Bits64, count, r.Shift)
	}
}

// ReturnCount returns the elements in as many bytes as the result register says.
func (r *RoutineWriter) ReturnCount() {
	r.ToElements(r.w.General.Result)
	r.w.Return()
}

// Barrier is the write barrier for n bytes at an address, if they are references. It destroys the result register.
func (r *RoutineWriter) Barrier(to, n Reg) {
	if w, offset := r.w, r.w.General.Result; r.Kind == classfile.Reference {
		w.Load(Bits64, offset, In(to))
		w.Apply(Sub, Bits64, offset, In(w.Space))
		w.DirtyCards(offset, n)
	}
}

func (w *Writer) clear(r Reg) { w.Apply(Xor, Bits32, r, In(r)) }
