package vm

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// This file makes the classes that have no class file: primitive types and arrays.

// Primitive returns the class of a primitive type, or of void.
func (vm *VM) Primitive(kind classfile.Kind) *Class { return vm.Class(vm.root.primitives[kind]) }

func (vm *VM) definePrimitive(kind classfile.Kind) (*Class, error) {
	record, id, err := vm.newClassRecord(vm.root.arena, vm.BootLoader(), nil, nil, true)
	if err != nil {
		return nil, err
	}
	record.Primitive, record.pkg = kind, vm.Known.Object.pkg
	vm.root.primitives[kind] = id
	return vm.completeSynthetic(record, id, kind.Name())
}

// ArrayClass returns the class of arrays of c (JVMS 5.3.3). Objects do not move.
func (c *Class) ArrayClass() (*Class, error) {
	vm := c.VM
	if id := c.ArrayID.Load(); id != 0 {
		return vm.Class(ClassID(id)), nil
	}
	record, id, err := vm.newClassRecord(c.Arena, c.Loader, vm.Known.Object, vm.Known.Object.VTable(), c.IsPrimitive())
	if err != nil {
		return nil, err
	}
	record.ElementID, record.pkg = c.ID, c.pkg
	record.Kind, record.ElementShift = heap.RefArray, c.Primitive.SizeShift()
	if c.IsPrimitive() {
		record.Kind = heap.PrimitiveArray
	}
	if _, err := vm.completeSynthetic(record, id, "["+c.Descriptor()); err != nil {
		return nil, err
	}
	c.ArrayID.CompareAndSwap(0, uint32(id))
	return vm.Class(ClassID(c.ArrayID.Load())), nil
}

// completeSynthetic finishes a class that has no class file.
func (vm *VM) completeSynthetic(record *ClassRecord, id ClassID, name string) (c *Class, err error) {
	if record.name, err = vm.newSymbol(record.Arena, name); err != nil {
		return nil, err
	}
	record.Status.Store(uint32(Initialized))
	c = vm.Class(id)
	return c, vm.makeMirror(c)
}
