package vm

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
)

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

// movesNothing reports whether objects must stay where they are while the class is defined, as BootClass promises.
func (d *Definition) movesNothing() bool { return d.Loader.IsBoot() && !d.Weak }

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

func (t *Thread) publish(d Definition, c *Class, overridden []*Method) (*Class, error) {
	vm := t.VM
	for _, m := range overridden {
		m.Overridden.Store(1)
	}
	if vm.Compiler != nil {
		t.pinsObjects = d.movesNothing() // the compiler may wait its turn to stop the world
		vm.Compiler.ClassDefined(t, c, overridden)
		t.pinsObjects = false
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
