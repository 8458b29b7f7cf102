package vm

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Loader is the record of a class loader.
type Loader struct {
	object   heap.Cell // the ClassLoader; zero for the boot loader
	arena    heap.Arena
	classes  hashTable // every class that it has defined or initiated (JVMS 5.3)
	packages hashTable
	unnamed  heap.Addr // its unnamed Module

	Number LoaderNumber
	// standIn is the loader of dormant classes that this one has replaced, if any.
	standIn  heap.Addr
	replaced bool
}

// LoaderNumber tells a loader from one run to the next. A custom one has the number of the stand-in that it has replaced.
type LoaderNumber uint32

// The numbers of the JDK's own loaders, and that of a loader which no earlier run is known to have had.
const (
	BootNumber LoaderNumber = iota
	PlatformNumber
	ApplicationNumber
	NoNumber = ^LoaderNumber(0)
)

// IsBuiltin reports whether this is one of the JDK's three loaders. They agree on each name, and show no sign of being asked for it.
func (l *Loader) IsBuiltin() bool { return l.Number <= ApplicationNumber }

// IsBoot reports whether this is the boot loader.
func (l *Loader) IsBoot() bool { return l.object == 0 }

// classKey names a class as a loader sees it.
type classKey struct {
	loader *Loader
	name   string
}

// BootLoader returns the loader that Java knows as null.
func (vm *VM) BootLoader() *Loader { return heap.At[Loader](vm.Space, vm.root.bootLoader) }

// LoaderObject returns the ClassLoader of a record, which is null for the boot loader.
func (vm *VM) LoaderObject(l *Loader) heap.Ref {
	if l.IsBoot() {
		return 0
	}
	return vm.Get(l.object)
}

// LoaderOf returns the record of a ClassLoader, or of the boot loader for null.
func (vm *VM) LoaderOf(obj heap.Ref) (*Loader, error) {
	if obj == 0 {
		return vm.BootLoader(), nil
	}
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	link := heap.Field[heap.Addr](vm.Space, obj, vm.Offsets.loaderRecord)
	if *link == 0 {
		arena, err := vm.newLoaderArena(obj)
		if err != nil {
			return nil, metadataError(err)
		}
		l, err := vm.newLoader(arena, obj, vm.numberOf(obj))
		if err != nil {
			return nil, err
		}
		*link = addrOf(vm, l)
	}
	return heap.At[Loader](vm.Space, *link), nil
}

func (vm *VM) newLoader(arena heap.Arena, obj heap.Ref, number LoaderNumber) (*Loader, error) {
	l, _, err := newRecord[Loader](vm, arena)
	if err != nil {
		return nil, err
	}
	l.arena, l.Number = arena, number
	l.object, err = vm.NewCell(arena, obj)
	return l, err
}

func (vm *VM) numberOf(loader heap.Ref) LoaderNumber {
	switch c := vm.Class(vm.ClassOf(loader)); {
	case !c.Loader.IsBoot():
	case c.Name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
		return PlatformNumber
	case c.Name == "jdk/internal/loader/ClassLoaders$AppClassLoader":
		return ApplicationNumber
	}
	return NoNumber
}

// LoaderName spells a loader as error messages do: 'app', or a class name and a hash.
func (vm *VM) LoaderName(l *Loader) string {
	if l.IsBoot() {
		return "'bootstrap'"
	}
	if vm.LoaderObject(l) == 0 {
		return "'stand-in'"
	}
	return vm.GoString(vm.GetRef(vm.LoaderObject(l), "nameAndId"))
}

// FindLoaded returns the class or array class that a loader already knows by an internal name, or nil.
func (vm *VM) FindLoaded(l *Loader, name string) *Class {
	c, _ := vm.loadClass(nil, l, name)
	return c
}

func (vm *VM) findLocked(l *Loader, name string) ClassID {
	return ClassID(l.classes.find(vm, hashText(0, name), func(id uint32) bool {
		return vm.text(vm.recordOf(ClassID(id)).name) == name
	}))
}

// record makes l an initiating loader of c, unless it already knows a class of that name.
// It returns the class that l knows.
func (vm *VM) record(l *Loader, c *Class) (*Class, error) {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	if id := vm.findLocked(l, c.Name); id != 0 {
		return vm.Class(id), nil
	}
	if err := vm.constraints.admit(l, c); err != nil {
		return nil, err
	}
	if err := vm.tie(l.arena, c); err != nil {
		return nil, err
	}
	if err := l.classes.add(vm, l.arena, hashText(0, c.Name), uint32(c.ID)); err != nil {
		return nil, err
	}
	c.Status.CompareAndSwap(uint32(Dormant), uint32(Loaded)) // only now may saved code use a class that has been adopted
	return c, nil
}

// FindClass loads the class or array class of an internal name through a loader (JVMS 5.3).
// If there is none it throws ClassNotFoundException, as Class.forName does.
func (t *Thread) FindClass(l *Loader, name string) (*Class, error) {
	c, err := t.VM.loadClass(t, l, name)
	if c == nil && err == nil {
		err = Errorf(ClassNotFoundException, "%s", classfile.ToGoString(name))
	}
	return c, err
}

// LoadClass is FindClass for a symbolic reference: a missing class is a NoClassDefFoundError.
// On a nil thread it loads nothing, and fails with ErrUnresolved instead.
func (vm *VM) LoadClass(t *Thread, l *Loader, name string) (*Class, error) {
	c, err := vm.loadClass(t, l, name)
	if c != nil && err == nil {
		return c, nil
	}
	if t == nil {
		return nil, ErrUnresolved
	}
	missing := &Exception{Class: NoClassDefFoundError, Message: classfile.ToGoString(name)}
	if err == nil {
		return nil, missing
	}
	if t.Is(err, ClassNotFoundException) {
		return nil, t.WithCause(missing, err)
	}
	return nil, err
}

// BootClass loads a class of the boot loader. Objects do not move.
func (t *Thread) BootClass(name string) (*Class, error) {
	return t.VM.LoadClass(t, t.VM.BootLoader(), name)
}

// FindBootClass is BootClass, but gives nil if there is no such class.
func (t *Thread) FindBootClass(name string) (*Class, error) {
	return t.VM.loadClass(t, t.VM.BootLoader(), name)
}

// InitializedClass loads and initialises a class of the boot loader.
func (t *Thread) InitializedClass(name string) (*Class, error) {
	c, err := t.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, t.Initialize(c)
}

// LoadType is LoadClass for a field or return descriptor.
func (vm *VM) LoadType(t *Thread, l *Loader, descriptor string) (*Class, error) {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return vm.Primitive(kind), nil
	}
	return vm.LoadClass(t, l, classfile.ClassNameOf(descriptor))
}

// loadClass returns neither a class nor an error if the loader finds nothing and throws nothing.
func (vm *VM) loadClass(t *Thread, l *Loader, name string) (*Class, error) {
	if strings.HasPrefix(name, "[") {
		return vm.loadArrayClass(t, l, name)
	}
	vm.tablesLock.Lock()
	id := vm.findLocked(l, name)
	vm.tablesLock.Unlock()
	switch {
	case id != 0 || t == nil:
		return vm.Class(id), nil
	case l.IsBoot():
		return t.loadBootClass(name)
	case vm.layer != nil:
		return nil, ErrUnresolved
	}
	return t.askLoader(l, name)
}

func (vm *VM) loadArrayClass(t *Thread, l *Loader, name string) (c *Class, err error) {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	switch kind := classfile.KindOf(element); {
	case dimensions > classfile.MaxArrayDimensions:
	case kind == classfile.Reference && len(element) > 2 && element[1] != '[' && strings.HasSuffix(element, ";"):
		c, err = vm.loadClass(t, l, classfile.ClassNameOf(element))
	case kind != classfile.Reference && kind != classfile.Void && len(element) == 1:
		c = vm.Primitive(kind)
	}
	for ; c != nil && err == nil && dimensions > 0; dimensions-- {
		c, err = c.ArrayClass()
	}
	return c, err
}

func (t *Thread) loadBootClass(name string) (*Class, error) {
	vm := t.VM
	module := "java.base"
	if m := vm.namedModuleOf(vm.BootLoader(), PackageName(name)); m != nil {
		module = vm.ModuleName(m)
	} else if vm.root.modulesReady {
		module = ""
	}
	data, source, err := vm.Library.BootClass(module, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, Errorf(NoClassDefFoundError, "%s (%v)", name, err)
	}
	return t.DefineClass(Definition{Loader: vm.BootLoader(), Name: name, Bytes: data, Source: source, shared: true})
}

// askLoader calls ClassLoader.loadClass (JVMS 5.3.2).
func (t *Thread) askLoader(l *Loader, name string) (c *Class, err error) {
	vm := t.VM
	// Loaders that are not parallel capable may rely on the VM to lock them.
	if vm.GetRef(vm.LoaderObject(l), "parallelLockMap") == 0 {
		if err := t.Lock(vm.LoaderObject(l)); err != nil {
			return nil, err
		}
		defer func() {
			if unlockErr := t.Unlock(vm.LoaderObject(l)); err == nil {
				err = unlockErr
			}
		}()
		if c := vm.FindLoaded(l, name); c != nil {
			return c, nil
		}
	}
	binaryName, err := t.NewModifiedString(classfile.BinaryName(name))
	if err != nil {
		return nil, err
	}
	mirror, err := t.CallVirtual("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", Object(vm.LoaderObject(l)), Object(binaryName))
	if err != nil {
		return nil, err
	}
	if c = vm.ClassOfMirror(mirror.Ref()); c == nil || c.Name != name {
		return nil, nil
	}
	t.expectOnly(l, c)
	known, err := vm.record(l, c)
	if err == nil && known != c {
		err = vm.duplicateClass(l, known)
	}
	return known, err
}

func (vm *VM) duplicateClass(l *Loader, c *Class) error {
	where := c.Whereabouts()
	if loader := vm.LoaderObject(c.Loader); loader != 0 && vm.Class(vm.ClassOf(loader)).Super.Name != "jdk/internal/loader/BuiltinClassLoader" {
		if parent, err := vm.LoaderOf(vm.GetRef(loader, "parent")); err == nil {
			where += ", parent loader " + vm.LoaderName(parent)
		}
	}
	return Errorf(LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", vm.LoaderName(l), c.Noun(), c, where)
}
