package vm

import (
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// methodLayout is the methods of a class that is being derived.
type methodLayout struct {
	records    []MethodRecord
	addr       heap.Addr
	vtable     []MethodID
	overridden []*Method
}

func hashMember(name, descriptor string) uint32 { return hashText(hashText(0, name), descriptor) }

// layOutMethods makes the method records and the vtable. Methods that a class only inherits
// from interfaces get no entry: calls find them through its AnswerTable.
func (vm *VM) layOutMethods(arena heap.Arena, file *classfile.File, super *Class, pkg heap.Addr) (l methodLayout, err error) {
	if l.records, l.addr, err = newRecords[MethodRecord](vm, arena, len(file.Methods)); err != nil {
		return l, err
	}
	var inherited []uint32 // the name hash of each inherited entry
	if super != nil {
		l.vtable = append(make([]MethodID, 0, len(super.VTable())+len(file.Methods)), super.VTable()...)
		inherited = make([]uint32, len(l.vtable))
		for i, id := range l.vtable {
			inherited[i] = heap.At[MethodRecord](vm.Space, heap.Addr(id)).nameHash
		}
	}
	for i := range file.Methods {
		member, record := &file.Methods[i], &l.records[i]
		id := MethodID(l.addr) + MethodID(uintptr(i)*unsafe.Sizeof(*record))
		record.describe(member)
		record.index = uint16(i)
		if file.Access.Has(classfile.AccInterface) || member.Access.Has(classfile.AccStatic|classfile.AccPrivate) || member.Name[0] == '<' {
			continue
		}
		record.nameHash = hashMember(member.Name, member.Descriptor)
		for slot, hash := range inherited {
			if hash != record.nameHash {
				continue
			}
			if old := vm.Method(super.VTable()[slot]); old.Name == member.Name && old.Descriptor == member.Descriptor && super.entryIsOpenTo(slot, pkg) {
				l.vtable[slot], record.VTableIndex = id, uint32(slot)
				l.overridden = append(l.overridden, old)
			}
		}
		// A package-private method has fewer overriders than what it overrides may have, so
		// it needs an entry of its own. Final methods have one so that overriding is noticed.
		needsEntry := record.VTableIndex == NoVTableIndex || !member.Access.Has(classfile.AccPublic|classfile.AccProtected)
		if needsEntry && !file.Access.Has(classfile.AccFinal) {
			record.VTableIndex = uint32(len(l.vtable))
			l.vtable = append(l.vtable, id)
		}
	}
	return l, nil
}

func (r *MethodRecord) describe(member *classfile.Member) {
	r.Entry.Store(heap.CodeStart)
	r.VTableIndex = NoVTableIndex
	if !member.Access.Has(classfile.AccStatic) {
		r.ArgCount++
	}
	for range classfile.Parameters(member.Descriptor) {
		r.ArgCount++
	}
}

// entryIsOpenTo reports whether a method in pkg can override any of the methods that have
// held a vtable entry, down to c (JVMS 5.4.5).
func (c *Class) entryIsOpenTo(slot int, pkg heap.Addr) bool {
	for ; c != nil && slot < len(c.VTable()); c = c.Super {
		if m := c.VM.Method(c.VTable()[slot]); m.Access.Has(classfile.AccPublic|classfile.AccProtected) || m.Class.pkg == pkg {
			return true
		}
	}
	return false
}
