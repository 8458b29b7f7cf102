package ssa

import "github.com/bromo-vm/bromo/internal/heap"

// MaxFoldedIndex bounds the constant indices that become part of an access's offset.
const MaxFoldedIndex = 1 << 20

// IsLength reports whether a value is the length of an array.
func (f *Func) IsLength(id ID) bool { return f.readsHeader(id, heap.LengthOffset) }

// IsClass reports whether a value is the class id of an object.
func (f *Func) IsClass(id ID) bool { return f.readsHeader(id, heap.ClassOffset) }

func (f *Func) readsHeader(id ID, offset int64) bool {
	v := f.Value(id)
	return v.Op == Load && v.Flags&Immutable != 0 && v.Aux == offset && f.TypeOf(f.Arg(id, 0)) == Ref
}
