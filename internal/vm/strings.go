package vm

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// stringBody is the content of a String as the library encodes it: Latin-1 if that can
// hold it, and otherwise UTF-16. So equal strings have equal bodies.
type stringBody struct {
	bytes []byte
	wide  bool
}

func bodyOfASCII(text string) stringBody {
	return stringBody{bytes: unsafe.Slice(unsafe.StringData(text), len(text))}
}

func bodyOfUnits(units []uint16) stringBody {
	if slices.ContainsFunc(units, func(unit uint16) bool { return unit > 0xFF }) {
		return stringBody{unsafe.Slice((*byte)(unsafe.Pointer(&units[0])), 2*len(units)), true}
	}
	narrow := make([]byte, len(units))
	for i, unit := range units {
		narrow[i] = byte(unit)
	}
	return stringBody{bytes: narrow}
}

func bodyOfModified(text string) stringBody {
	if classfile.IsASCII(text) {
		return bodyOfASCII(text)
	}
	return bodyOfUnits(classfile.ToUTF16(text))
}

// bodyOf returns a view of a String, which is stale once objects move.
func (vm *VM) bodyOf(s heap.Ref) stringBody {
	return stringBody{heap.Elements[byte](vm.Space, vm.Load(s, vm.Offsets.StringValue)), *heap.Field[bool](vm.Space, s, vm.Offsets.StringCoder)}
}

func (t *Thread) newString(body stringBody) (heap.Ref, error) {
	value, err := NewArrayOf(t, classfile.Byte, body.bytes)
	if err != nil {
		return 0, err
	}
	return t.stringAround(value, body.wide)
}

func (t *Thread) stringAround(bytes heap.Ref, wide bool) (heap.Ref, error) {
	vm, value := t.VM, t.Hold(bytes)
	defer value.Release()
	s, err := t.allocate(vm.Known.String.ID, uintptr(vm.Known.String.Size), 0)
	if err == nil {
		vm.Store(s, vm.Offsets.StringValue, value.Ref())
		*heap.Field[bool](vm.Space, s, vm.Offsets.StringCoder) = wide
	}
	return s, err
}

// NewString makes a String of UTF-8 text.
func (t *Thread) NewString(text string) (heap.Ref, error) {
	if classfile.IsASCII(text) {
		return t.newString(bodyOfASCII(text))
	}
	return t.NewUTF16String(utf16.Encode([]rune(text)))
}

// NewModifiedString makes a String of the modified UTF-8 that class files use.
func (t *Thread) NewModifiedString(text string) (heap.Ref, error) {
	return t.newString(bodyOfModified(text))
}

// NewUTF16String makes a String of code units, which must not lie in the Java heap.
func (t *Thread) NewUTF16String(units []uint16) (heap.Ref, error) {
	return t.newString(bodyOfUnits(units))
}

// NewStringArray makes a String[] of UTF-8 texts.
func (t *Thread) NewStringArray(texts []string) (heap.Ref, error) {
	return t.NewRefArray(t.VM.Known.String, len(texts), func(i int) (heap.Ref, error) { return t.NewString(texts[i]) })
}

// UTF16 returns a copy of a String's code units.
func (vm *VM) UTF16(s heap.Ref) []uint16 {
	body := vm.bodyOf(s)
	if body.wide {
		return slices.Clone(body.units())
	}
	units := make([]uint16, len(body.bytes))
	for i, b := range body.bytes {
		units[i] = uint16(b)
	}
	return units
}

// ModifiedString returns a String in modified UTF-8, as class files would spell it. Null gives "".
func (vm *VM) ModifiedString(s heap.Ref) string {
	if s == 0 {
		return ""
	}
	if body := vm.bodyOf(s); !body.wide {
		if text := string(body.bytes); classfile.IsASCII(text) {
			return text
		}
	}
	return classfile.FromUTF16(vm.UTF16(s))
}

// GoString returns a String in UTF-8. Null gives "".
func (vm *VM) GoString(s heap.Ref) string { return classfile.ToGoString(vm.ModifiedString(s)) }

// InternModified returns the interned String of modified UTF-8 text (JVMS 5.1).
func (t *Thread) InternModified(text string) (heap.Ref, error) {
	body := bodyOfModified(text)
	if s, _ := t.VM.intern(body, 0); s != 0 {
		return s, nil
	}
	s, err := t.newString(body)
	if err != nil {
		return 0, err
	}
	return t.VM.intern(body, s)
}

// Intern is String.intern.
func (vm *VM) Intern(s heap.Ref) (heap.Ref, error) { return vm.intern(vm.bodyOf(s), s) }

// intern returns the interned String with this body. If there is none, candidate becomes it.
func (vm *VM) intern(body stringBody, candidate heap.Ref) (heap.Ref, error) {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	table, hash := &vm.root.strings, hashText(0, body.bytes)
	var dead heap.Cell
	if cell := table.find(vm, hash, func(cell uint32) bool {
		s := vm.Get(heap.Cell(cell))
		if s == 0 {
			dead = heap.Cell(cell)
		}
		return s != 0 && vm.bodyOf(s).wide == body.wide && bytes.Equal(vm.bodyOf(s).bytes, body.bytes)
	}); cell != 0 {
		return vm.Get(heap.Cell(cell)), nil
	}
	if candidate == 0 {
		return 0, nil
	}
	if dead != 0 { // or a text that keeps dying would leave an ever longer run of entries to search
		vm.Set(dead, candidate)
		return candidate, nil
	}
	if err := vm.makeRoomToIntern(table); err != nil {
		return 0, err
	}
	cell, err := vm.Heap.NewWeakCell(candidate)
	if err != nil {
		return 0, metadataError(err)
	}
	return candidate, table.add(vm, vm.root.arena, hash, uint32(cell))
}

// makeRoomToIntern drops the dead strings of a full table, and grows it if that freed little.
func (vm *VM) makeRoomToIntern(table *hashTable) error {
	if !table.isFull() {
		return nil
	}
	table.retain(vm, func(cell uint32) bool {
		alive := vm.Get(heap.Cell(cell)) != 0
		if !alive {
			vm.Heap.FreeWeakCell(heap.Cell(cell))
		}
		return alive
	})
	if table.count < table.capacity/4 {
		return nil
	}
	return table.grow(vm, vm.root.arena)
}
