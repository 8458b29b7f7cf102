package vm

import (
	"fmt"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// derive builds the record and the view of a class, and lists the methods that it overrides.
func (vm *VM) derive(d Definition, file *classfile.File, super *Class, interfaces []*Class) (*Class, []*Method, error) {
	arena, err := vm.arenaFor(d)
	if err != nil {
		return nil, nil, err
	}
	flags, bytes := d.classFlags(), symbol{heap.Addr(vm.imageOffset(d.Bytes)), uint32(len(d.Bytes))}
	if d.Loader.IsBuiltin() && vm.inImage(d.Bytes) {
		flags |= InImage
	} else if bytes, file, err = vm.storeClassFile(arena, d.Bytes); err != nil {
		return nil, nil, err
	}
	pkg, err := vm.packageFor(d.Loader, PackageName(d.Name))
	if err != nil {
		return nil, nil, err
	}
	methods, err := vm.layOutMethods(arena, file, super, addrOf(vm, pkg))
	if err != nil {
		return nil, nil, err
	}
	record, id, err := vm.newClassRecord(arena, d.Loader, super, methods.vtable, !file.Access.Has(classfile.AccInterface))
	if err != nil {
		return nil, nil, err
	}
	record.Flags, record.bytes, record.pkg, record.methodRecords = flags, bytes, addrOf(vm, pkg), methods.addr
	for i := range methods.records {
		methods.records[i].HolderID = id
	}
	if d.NestHost != nil {
		record.nestHost.Store(uint32(d.NestHost.ID))
	}
	name := d.Name
	if d.Hidden {
		name = fmt.Sprintf("%s+0x%016x", name, id)
	}
	if record.name, err = vm.newSymbol(arena, name); err != nil {
		return nil, nil, err
	}
	ids, addr, err := newRecords[ClassID](vm, arena, len(interfaces))
	for i := range ids {
		ids[i] = interfaces[i].ID
	}
	if record.interfaces = addr; err != nil {
		return nil, nil, err
	}
	if _, record.pool, err = newRecords[Resolution](vm, arena, file.Pool.Len()); err != nil {
		return nil, nil, err
	}
	if err := vm.layOutFields(record, file, super, d.Loader.IsBoot()); err != nil {
		return nil, nil, err
	}
	c := vm.classes.setOnce(record.serial, vm.newView(id, file))
	if c.hasFinalizer() {
		record.Flags |= Finalizable
	}
	return c, methods.overridden, nil
}

func (d *Definition) classFlags() (flags ClassFlags) {
	if d.Privileged {
		flags |= Privileged
	}
	if d.Hidden {
		flags |= HiddenClass
	}
	if d.adapter != nil {
		flags |= AdapterClass
		if d.adapter.Inline {
			flags |= inlinedAdapter
		}
	}
	return flags
}

// storeClassFile copies a class file to metadata, and parses the copy.
func (vm *VM) storeClassFile(arena heap.Arena, data []byte) (symbol, *classfile.File, error) {
	if vm.layer != nil {
		arena = vm.layer.Constants
	}
	stored, err := vm.newSymbol(arena, unsafe.String(unsafe.SliceData(data), len(data)))
	if err != nil {
		return stored, nil, err
	}
	file, err := classfile.Parse(heap.SliceAt[byte](vm.Space, stored.addr, len(data)))
	return stored, file, err
}

// newClassRecord allocates a record with its place in the hierarchy. A primary class
// is one that the displays of its subclasses can show.
func (vm *VM) newClassRecord(arena heap.Arena, l *Loader, super *Class, vtable []MethodID, primary bool) (*ClassRecord, ClassID, error) {
	home := arena
	if l.IsBuiltin() && arena == l.arena {
		home = vm.root.classArena
	}
	addr, err := vm.NewMetadata(home, VTableOffset+4*uintptr(len(vtable)), 1<<ClassAlignShift)
	if err != nil {
		return nil, 0, err
	}
	record := heap.At[ClassRecord](vm.Space, addr)
	record.Arena, record.loader, record.Primitive = arena, addrOf(vm, l), classfile.Reference
	record.Status.Store(uint32(Loaded))
	record.Answers.word.Store(uint64(vm.root.noAnswers))
	record.VTableLength = uint32(len(vtable))
	copy(record.VTable(), vtable)
	if super != nil {
		record.SuperID, record.Display = super.ID, super.Display
		record.DisplayIndex = min(super.DisplayIndex+1, DisplaySize)
	}
	if !primary {
		record.DisplayIndex = DisplaySize
	}
	if record.DisplayIndex < DisplaySize {
		record.Display[record.DisplayIndex] = ClassID(addr)
	}
	if record.serial = vm.nextSerial(); record.serial >= registryLimit {
		return nil, 0, Errorf(OutOfMemoryError, "Metaspace")
	}
	return record, ClassID(addr), nil
}

// hasFinalizer reports whether the nearest finalize method does more than return (JLS 12.6).
func (c *Class) hasFinalizer() bool {
	m := c.DeclaredMethod("finalize", "()V")
	if m == nil || m.IsStatic() {
		return c.Super != nil && c.Super.Flags&Finalizable != 0
	}
	code := c.File.Code(m.Member)
	return code == nil || len(code.Bytecode) > 1
}

// makeMirror allocates the java.lang.Class of c, with room for the static fields.
func (vm *VM) makeMirror(c *Class) error {
	start := uintptr(vm.Known.Class.Size)
	size, refs := c.layOutStatics(start)
	mirror, err := vm.Heap.AllocatePinned(c.Arena, vm.Known.Class.ID, size, start, refs)
	if err != nil {
		return metadataError(err)
	}
	c.Mirror = mirror
	*heap.Field[ClassID](vm.Space, mirror, vm.Offsets.MirrorClass) = c.ID
	*FieldOf[uint16](vm, mirror, "modifiers") = uint16(c.Modifiers())
	*FieldOf[bool](vm, mirror, "primitive") = c.IsPrimitive()
	vm.SetRef(mirror, "classLoader", vm.LoaderObject(c.Loader))
	vm.SetRef(mirror, "module", vm.moduleObjectOf(c))
	if c.Element != nil {
		vm.SetRef(mirror, "componentType", c.Element.Mirror)
	}
	return nil
}
