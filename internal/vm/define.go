package vm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
)

// maxDimensions is the most that an array type can have (JVMS 4.3.2).
const maxDimensions = 255

// Definition asks for a class to be derived from a class file (JVMS 5.3.5).
type Definition struct {
	Loader *Loader
	// Name is the internal name that the class must have, if it is not empty.
	Name string
	// Bytes is copied, and must not be the elements of a Java array.
	Bytes []byte
	// Source says where the bytes came from.
	Source string
	// ProtectionDomain and ClassData go in the mirror. Either may be the zero Handle.
	ProtectionDomain, ClassData Handle
	// Hidden classes get a name of their own, which no loader knows. NestHost may be nil.
	Hidden   bool
	NestHost *Class
	// Weak hidden classes can be unloaded before their loader.
	Weak bool
	// Privileged lets a hidden class outside the JDK use the annotations that steer the VM.
	Privileged bool

	shared  bool // threads may race to define it, and all get the winner's
	adapter *Adapter
	dormant *Class // that may be this class
}

// DefineClass derives a class, loading its supertypes, and makes it known to its loader.
func (t *Thread) DefineClass(d Definition) (*Class, error) {
	vm := t.VM
	t.relieveMetadata(d)
	d.dormant = vm.findDormant(&d)
	file, err := vm.parse(d)
	if err != nil && vm.inImage(d.Bytes) {
		return nil, vm.noteDamage(d.Name, err)
	} else if err != nil {
		return nil, err
	}
	if d.Name == "" {
		d.Name = file.Name()
		d.dormant = vm.findDormant(&d)
	}
	privileged := d.Loader.Number <= PlatformNumber
	if !privileged && strings.HasPrefix(d.Name, "java/") {
		return nil, Errorf("java/lang/SecurityException", "Prohibited package name: %s", classfile.BinaryName(PackageName(d.Name)))
	}
	d.Privileged = d.Privileged || privileged
	super, interfaces, err := t.loadSupertypes(d, file)
	if err != nil {
		return nil, err
	}
	c, overridden := d.dormant, []*Method(nil)
	adopted, err := t.adopt(&d, c, super, interfaces)
	if err == nil && !adopted {
		if c, overridden, err = vm.derive(d, file, super, interfaces); err == nil && vm.Known.Class != nil {
			err = cmp.Or(vm.makeMirror(c), vm.tie(c.Arena, d.NestHost))
		}
	}
	if err == nil && d.Weak {
		t.Hold(c.Mirror) // for the caller too
	}
	if err == nil {
		err = t.checkSupertypes(c)
	}
	if err != nil {
		return nil, err
	}
	if d.ProtectionDomain.t != nil {
		vm.SetRef(c.Mirror, "protectionDomain", d.ProtectionDomain.Ref())
	}
	if d.ClassData.t != nil {
		vm.SetRef(c.Mirror, "classData", d.ClassData.Ref())
	}
	return t.publish(d, c, overridden)
}

func (vm *VM) parse(d Definition) (*classfile.File, error) {
	if d.dormant != nil {
		return d.dormant.File, nil
	}
	if d.adapter != nil || !vm.Config.VerifyBoot && (d.Loader.IsBoot() && d.Hidden || d.Loader.IsBuiltin() && vm.inImage(d.Bytes)) {
		return classfile.Parse(d.Bytes)
	}
	return classfile.ParseChecked(d.Bytes, classfile.CheckOptions{Name: d.Name, AnyName: d.Hidden, Preview: vm.Config.EnablePreview})
}

func (vm *VM) imageOffset(data []byte) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(vm.Library.Image())))
}

// inImage reports whether a class file lies in the JDK's image, where it never changes.
func (vm *VM) inImage(data []byte) bool {
	return vm.imageOffset(data) < uintptr(len(vm.Library.Image()))
}

func (t *Thread) loadSupertypes(d Definition, file *classfile.File) (super *Class, interfaces []*Class, err error) {
	if !d.Hidden {
		key := classKey{d.Loader, d.Name}
		if slices.Contains(t.defining, key) {
			return nil, nil, Errorf("java/lang/ClassCircularityError", "%s", classfile.ToGoString(d.Name))
		}
		t.defining = append(t.defining, key)
		defer func() { t.defining = t.defining[:len(t.defining)-1] }()
	}
	// HotSpot loads the interfaces first, and loaders can see the order.
	interfaces = make([]*Class, len(file.Interfaces))
	for i, index := range file.Interfaces {
		if interfaces[i], err = t.VM.LoadClass(t, d.Loader, file.Pool.ClassName(index)); err != nil {
			return nil, nil, err
		}
		if !interfaces[i].IsInterface() {
			return nil, nil, Errorf(IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)",
				classfile.BinaryName(d.Name), interfaces[i], interfaces[i].Whereabouts())
		}
	}
	if file.SuperClass == 0 {
		return nil, interfaces, nil
	}
	if super, err = t.VM.LoadClass(t, d.Loader, file.SuperName()); err != nil {
		return nil, nil, err
	}
	switch {
	case super.IsInterface():
		err = Errorf(IncompatibleClassChangeError, "class %s has interface %s as super class", classfile.BinaryName(d.Name), super)
	case super.Access.Has(classfile.AccFinal):
		err = Errorf(IncompatibleClassChangeError, "class %s cannot inherit from final class %s", classfile.BinaryName(d.Name), super)
	}
	return super, interfaces, err
}

// derive builds the record and the view of a class, and lists the methods that it overrides.
func (vm *VM) derive(d Definition, file *classfile.File, super *Class, interfaces []*Class) (*Class, []*Method, error) {
	var flags ClassFlags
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
	arena, err := vm.arenaFor(d)
	if err != nil {
		return nil, nil, err
	}
	constants := arena
	if vm.layer != nil {
		constants = vm.layer.Constants
	}
	bytes := symbol{heap.Addr(vm.imageOffset(d.Bytes)), uint32(len(d.Bytes))}
	if d.Loader.IsBuiltin() && vm.inImage(d.Bytes) {
		flags |= InImage
	} else if bytes, err = vm.newSymbol(constants, unsafe.String(unsafe.SliceData(d.Bytes), len(d.Bytes))); err != nil {
		return nil, nil, err
	} else if file, err = classfile.Parse(heap.SliceAt[byte](vm.Space, bytes.addr, len(d.Bytes))); err != nil {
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

func (t *Thread) publish(d Definition, c *Class, overridden []*Method) (*Class, error) {
	vm := t.VM
	for _, m := range overridden {
		m.Overridden.Store(1)
	}
	if vm.Compiler != nil {
		vm.Compiler.ClassDefined(t, c, overridden)
	}
	if d.Hidden {
		c.Status.Store(uint32(Loaded))
	} else {
		t.expectOnly(d.Loader, c)
		known, err := vm.record(d.Loader, c)
		if err == nil && known != c && !d.shared {
			err = vm.duplicateClass(d.Loader, known)
		}
		if err != nil || known != c {
			return known, err
		}
	}
	c.published = true
	vm.root.classesLoaded.Add(1)
	if vm.Events.Wants(event.ClassLoading) {
		if c.IsSaved() {
			d.Source += " (cached)"
		}
		vm.Events.Report(event.ClassLoaded{Name: c.String(), Source: d.Source})
	}
	t.reportStage(c, event.Loaded)
	return c, nil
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
	record.Kind, record.ElementShift = heap.RefArray, sizeShift(c.Primitive)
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
