package bromo

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// An array of primitives is copied in bulk where its slice allows, and what the callee writes into the copy is copied back.
// Objects do not move in this file.

func offsetOfElement(i int, kind classfile.Kind) uintptr {
	return heap.ElementsOffset + uintptr(i)*uintptr(kind.Size())
}

// elementKind returns Void for an object that is no array of primitives.
func (t *thread) elementKind(obj heap.Ref) classfile.Kind {
	if element := t.ClassOf(obj).Element; element != nil && element.IsPrimitive() {
		return element.Primitive
	}
	return classfile.Void
}

// sharesLayout reports whether v is a slice whose bytes are those of an array of a kind.
func sharesLayout(v reflect.Value, kind classfile.Kind) bool {
	if v.Kind() != reflect.Slice {
		return false
	}
	switch element := v.Type().Elem(); element.Kind() {
	case reflect.Int:
		return int(element.Size()) == kind.Size() && isIntegral(kind)
	case reflect.Uint, reflect.Uint32, reflect.Uint64:
		return false
	default:
		return primitiveKind(element.Kind()) == kind
	}
}

// isIntsForInts reports whether v is a []int for an int[], the usual pair that shares no layout.
func isIntsForInts(v reflect.Value, kind classfile.Kind) bool {
	return kind == classfile.Int && v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Int
}

func intsOfSlice(v reflect.Value) []int { return unsafe.Slice((*int)(v.UnsafePointer()), v.Len()) }

func bytesOfSlice(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
}

// bytesOfArray returns the elements of an array of primitives, until objects next move.
func (t *thread) bytesOfArray(array heap.Ref) []byte {
	return unsafe.Slice((*byte)(t.Pointer(array, heap.ElementsOffset)), t.Length(array)*t.elementKind(array).Size())
}

// needsLongs reports whether v is a slice of integers of no particular width, one of which is too large for an int.
func needsLongs(v reflect.Value) bool {
	if v.Kind() != reflect.Slice || v.Type().Elem().Kind() == reflect.Int32 || primitiveKind(v.Type().Elem().Kind()) != classfile.Int {
		return false
	} else if isIntsForInts(v, classfile.Int) {
		return slices.ContainsFunc(intsOfSlice(v), func(n int) bool { return n != int(int32(n)) })
	}
	for i := range v.Len() {
		if p, _ := primitiveOf(v.Index(i)); p.kind == classfile.Long {
			return true
		}
	}
	return false
}

// copiesInBulk reports whether copyToArray can take a slice.
func copiesInBulk(v reflect.Value, kind classfile.Kind) bool {
	return sharesLayout(v, kind) || isIntsForInts(v, kind) && !needsLongs(v)
}

func (t *thread) copyToArray(array heap.Ref, from reflect.Value) {
	if sharesLayout(from, t.elementKind(array)) {
		copy(t.bytesOfArray(array), bytesOfSlice(from))
		return
	}
	elements := heap.Elements[int32](t.Space, array)
	for i, n := range intsOfSlice(from) {
		elements[i] = int32(n)
	}
}

// copyToSlice does nothing, and says so, unless it can copy in bulk.
func (t *thread) copyToSlice(into reflect.Value, array heap.Ref, kind classfile.Kind) (copied bool) {
	switch {
	case sharesLayout(into, kind):
		copy(bytesOfSlice(into), t.bytesOfArray(array))
	case isIntsForInts(into, kind):
		ints := intsOfSlice(into)
		for i, n := range heap.Elements[int32](t.Space, array) {
			ints[i] = int(n)
		}
	default:
		return false
	}
	return true
}

// loan is an array of primitives that was made of a slice, as the argument at an index.
type loan struct {
	index int
	array heap.Ref
	kind  classfile.Kind
	slice reflect.Value
}

// loanOf takes an argument, and the object that it has become. That is a loan of a slice, also by a pointer, or of an array by one.
func (t *thread) loanOf(index int, from any, obj heap.Ref) (l loan, isLoan bool) {
	if _, spread := from.(spreadArguments); spread || obj == 0 {
		return l, false
	}
	l = loan{index, obj, t.elementKind(obj), reflect.Indirect(reflect.ValueOf(from))}
	if l.slice.Kind() == reflect.Array && l.slice.CanAddr() {
		l.slice = l.slice.Slice(0, l.slice.Len())
	}
	return l, l.kind != classfile.Void && l.slice.Kind() == reflect.Slice && l.slice.Len() == t.Length(obj) &&
		primitiveKind(l.slice.Type().Elem().Kind()) != classfile.Void
}

// copyBack gives slices what Java has written into their arrays. It leaves the others alone, so calls can share a slice that they
// only read.
func (t *thread) copyBack(op *operation, args []Argument, held []vm.Handle) error {
	var written []loan // all of which are found first, since slices may overlap
	for i := range args {
		if op.params[i].kind == classfile.Reference {
			if l, isLoan := t.loanOf(i, args[i].value, held[i].Ref()); isLoan && t.isWritten(l) {
				written = append(written, l)
			}
		}
	}
	for _, l := range written {
		if t.copyToSlice(l.slice, l.array, l.kind) {
			continue
		}
		for i := range l.slice.Len() {
			if now, isWritten := t.elementOf(l, i); isWritten && !now.store(l.slice.Index(i)) {
				return op.blame(l.index, cannotConvert("%s, which Java has written, to %s", now, l.slice.Type().Elem()))
			}
		}
	}
	return nil
}

func (t *thread) isWritten(l loan) bool {
	switch {
	case sharesLayout(l.slice, l.kind):
		return !bytes.Equal(t.bytesOfArray(l.array), bytesOfSlice(l.slice))
	case isIntsForInts(l.slice, l.kind):
		return !slices.EqualFunc(heap.Elements[int32](t.Space, l.array), intsOfSlice(l.slice), func(now int32, given int) bool { return int(now) == given })
	}
	for i := range l.slice.Len() {
		if _, isWritten := t.elementOf(l, i); isWritten {
			return true
		}
	}
	return false
}

func (t *thread) elementOf(l loan, i int) (now primitive, isWritten bool) {
	now = javaPrimitive(l.kind, t.VM.LoadValue(l.array, offsetOfElement(i, l.kind), l.kind))
	given, _ := primitiveOf(l.slice.Index(i))
	before, _ := given.to(l.kind)
	return now, javaPrimitive(l.kind, before) != now
}

// lentSlice is an array of primitives that a function has been given a copy of.
type lentSlice struct {
	index         int
	slice, before reflect.Value
}

// storeChanges writes only the elements that the function has changed, since Java's threads may share the array.
func (t *thread) storeChanges(l lentSlice, array heap.Ref) error {
	now, before := bytesOfSlice(l.slice), bytesOfSlice(l.before)
	if bytes.Equal(now, before) {
		return nil
	}
	component, size := typeOfClass(t.ClassOf(array).Element), len(now)/l.slice.Len()
	if sharesLayout(l.slice, component.kind) {
		elements := t.bytesOfArray(array)
		for i, b := range now {
			if b != before[i] {
				elements[i] = b
			}
		}
		return nil
	}
	for i := range l.slice.Len() {
		if !bytes.Equal(now[i*size:][:size], before[i*size:][:size]) {
			value, err := t.valueToJava(l.slice.Index(i), &component, 0)
			if err != nil {
				return err
			}
			t.VM.StoreValue(array, offsetOfElement(i, component.kind), component.kind, value)
		}
	}
	return nil
}
