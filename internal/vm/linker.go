package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Linker names one of the primitives that method handles are built on. A linker has no frame:
// it picks a method from its arguments, and passes them on. There is a Method for each
// linker and basic descriptor in use.
type Linker uint8

// The linkers. InvokeBasic calls its receiver's form. The others call the target of
// their last argument, a MemberName, with the other arguments.
const (
	NoLinker Linker = iota
	InvokeBasic
	LinkToStatic
	LinkToSpecial
	LinkToVirtual
	LinkToInterface
)

func linkerNamed(name string) Linker {
	switch name {
	case "invokeBasic":
		return InvokeBasic
	case "linkToStatic":
		return LinkToStatic
	case "linkToSpecial":
		return LinkToSpecial
	case "linkToVirtual":
		return LinkToVirtual
	case "linkToInterface":
		return LinkToInterface
	}
	return NoLinker
}

type linkerRecord struct {
	MethodRecord
	descriptor symbol
}

func (c *Class) declaresPolymorphic() bool {
	return c.Name == "java/lang/invoke/MethodHandle" || c.Name == "java/lang/invoke/VarHandle"
}

// IsPolymorphic reports whether m is the declaration of a signature polymorphic method (JVMS 2.9.3).
func (m *Method) IsPolymorphic() bool {
	return m.Access.Has(classfile.AccNative) && m.Access.Has(classfile.AccVarargs) && m.Class.declaresPolymorphic()
}

// polymorphicMethod returns the signature polymorphic method of that name, or nil.
func (c *Class) polymorphicMethod(name string) *Method {
	if !c.declaresPolymorphic() {
		return nil
	}
	for m := range c.Methods() {
		if m.Name == name && m.IsPolymorphic() {
			return m
		}
	}
	return nil
}

// linkerMethod returns the instance of a generic linker for one descriptor.
func (vm *VM) linkerMethod(generic *Method, linker Linker, descriptor string) (*Method, error) {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	hash := hashText(uint32(linker), descriptor)
	if id := vm.root.linkers.find(vm, hash, func(id uint32) bool {
		record := heap.At[linkerRecord](vm.Space, heap.Addr(id))
		return record.Linker == linker && vm.text(record.descriptor) == descriptor
	}); id != 0 {
		return vm.linkerView(MethodID(id)), nil
	}
	record, addr, err := newRecord[linkerRecord](vm, vm.root.arena)
	if err != nil {
		return nil, err
	}
	if record.descriptor, err = vm.newSymbol(vm.root.arena, descriptor); err != nil {
		return nil, err
	}
	record.describe(&classfile.Member{Access: generic.Access, Descriptor: descriptor})
	record.Linker, record.HolderID, record.index = linker, generic.HolderID, generic.index
	return vm.linkerView(MethodID(addr)), vm.root.linkers.add(vm, vm.root.arena, hash, uint32(addr))
}

func (vm *VM) linkerView(id MethodID) *Method {
	view, ok := vm.linkerViews.Load(id)
	if !ok {
		record := heap.At[linkerRecord](vm.Space, heap.Addr(id))
		holder := vm.Class(record.HolderID)
		member := *holder.MethodAt(int(record.index)).Member
		member.Descriptor, member.Access = vm.text(record.descriptor), member.Access&^classfile.AccVarargs
		view, _ = vm.linkerViews.LoadOrStore(id, &Method{MethodRecord: &record.MethodRecord, Member: &member, ID: id, Class: holder})
	}
	return view.(*Method)
}

// MemberTarget returns the method of a resolved MemberName.
func (vm *VM) MemberTarget(member heap.Ref) *Method {
	return vm.Method(*heap.Field[MethodID](vm.Space, member, vm.Offsets.MemberTarget))
}

// LinkerTarget returns the method to which a linker passes the first ArgCount of args. Objects do not move.
func (t *Thread) LinkerTarget(linker *Method, args []Value) (*Method, error) {
	vm := t.VM
	if linker.Linker != LinkToStatic && args[0].Ref() == 0 {
		return nil, NullPointer()
	}
	if linker.Linker == InvokeBasic {
		return vm.MemberTarget(vm.Load(vm.Load(args[0].Ref(), vm.Offsets.HandleForm), vm.Offsets.FormEntry)), nil
	}
	target := vm.MemberTarget(args[linker.ArgCount-1].Ref())
	if linker.Linker == LinkToStatic || linker.Linker == LinkToSpecial {
		return target, nil
	}
	return t.Select(target, args[0].Ref())
}
