package vm

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/heap"
)

// Module is the record of a named module, or of the boot loader's unnamed one. Who reads
// and exports what is kept by java.lang.Module alone, which access checks ask.
type Module struct {
	object                  heap.Cell
	name, version, location symbol
}

// Package is the record of a run-time package (JVMS 5.3).
type Package struct {
	name   symbol
	module heap.Addr // zero in an unnamed module
	// exportedToAll spares most access checks the call to Java.
	exportedToAll bool
	hasClasses    bool
}

// PackageName returns the package of a class, both in internal form.
func PackageName(class string) string { return class[:max(0, strings.LastIndexByte(class, '/'))] }

func (vm *VM) findPackage(l *Loader, name string) *Package {
	addr := l.packages.find(vm, hashText(0, name), func(addr uint32) bool {
		return vm.text(heap.At[Package](vm.Space, heap.Addr(addr)).name) == name
	})
	if addr == 0 {
		return nil
	}
	return heap.At[Package](vm.Space, heap.Addr(addr))
}

func (vm *VM) ensurePackage(l *Loader, name string) (*Package, error) {
	if p := vm.findPackage(l, name); p != nil {
		return p, nil
	}
	p, addr, err := newRecord[Package](vm, l.arena)
	if err != nil {
		return nil, err
	}
	if p.name, err = vm.newSymbol(l.arena, name); err != nil {
		return nil, err
	}
	return p, l.packages.add(vm, l.arena, hashText(0, name), uint32(addr))
}

// packageFor returns the package that a new class joins.
func (vm *VM) packageFor(l *Loader, name string) (*Package, error) {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	p, err := vm.ensurePackage(l, name)
	if err == nil {
		p.hasClasses = true
	}
	return p, err
}

func (vm *VM) moduleAt(addr heap.Addr) *Module {
	if addr == 0 {
		return nil
	}
	return heap.At[Module](vm.Space, addr)
}

func (vm *VM) namedModuleOf(l *Loader, pkg string) *Module {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	if p := vm.findPackage(l, pkg); p != nil {
		return vm.moduleAt(p.module)
	}
	return nil
}

func (c *Class) runtimePackage() *Package { return heap.At[Package](c.VM.Space, c.pkg) }

// SamePackage reports whether two classes are in one run-time package.
func (c *Class) SamePackage(other *Class) bool { return c.pkg == other.pkg }

// Module returns the named module of the class, or nil.
func (c *Class) Module() *Module { return c.VM.moduleAt(c.runtimePackage().module) }

// ModuleName returns the name of a named module.
func (vm *VM) ModuleName(m *Module) string { return vm.text(m.name) }

// ModuleLocation returns the URL of a named module, or "".
func (vm *VM) ModuleLocation(m *Module) string { return vm.text(m.location) }

// ModuleVersion returns the version of a named module, or "".
func (vm *VM) ModuleVersion(m *Module) string { return vm.text(m.version) }

// moduleObjectOf returns the java.lang.Module of c, which is null until java.base is defined.
func (vm *VM) moduleObjectOf(c *Class) heap.Ref {
	m := c.Module()
	switch {
	case m != nil:
	case !c.Loader.IsBoot() && vm.LoaderObject(c.Loader) == 0: // a stand-in
		return 0
	case !c.Loader.IsBoot():
		return vm.GetRef(vm.LoaderObject(c.Loader), "unnamedModule")
	case vm.root.javaBase == 0:
		return 0
	default:
		m = vm.moduleAt(c.Loader.unnamed)
	}
	return vm.Get(m.object)
}

func (vm *VM) newModule(l *Loader, obj heap.Ref, name, version, location string) (addr heap.Addr, err error) {
	m, addr, err := newRecord[Module](vm, l.arena)
	if err != nil {
		return 0, err
	}
	texts := [...]string{name, version, location}
	for i, field := range [...]*symbol{&m.name, &m.version, &m.location} {
		if *field, err = vm.newSymbol(l.arena, texts[i]); err != nil {
			return 0, err
		}
	}
	*heap.Field[heap.Addr](vm.Space, obj, vm.Offsets.moduleRecord) = addr
	m.object, err = vm.NewCell(l.arena, obj)
	return addr, err
}

// DefineModule is Module.defineModule0. Package names are in internal form.
func (vm *VM) DefineModule(obj heap.Ref, open bool, version, location string, packages []string) error {
	l, err := vm.LoaderOf(vm.GetRef(obj, "loader"))
	if err != nil {
		return err
	}
	name := vm.GoString(vm.GetRef(obj, "name"))
	isBase := l.IsBoot() && name == "java.base"
	if err := vm.addModule(l, obj, name, version, location, open, isBase, packages); err != nil || !isBase {
		return err
	}
	for _, c := range vm.Classes() {
		vm.SetRef(c.Mirror, "module", obj)
	}
	return nil
}

func (vm *VM) addModule(l *Loader, obj heap.Ref, name, version, location string, open, isBase bool, packages []string) error {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	for _, pkg := range packages {
		p := vm.findPackage(l, pkg)
		if p == nil || isBase {
			continue
		}
		other := "the unnamed module"
		if p.module != 0 {
			other = "another module, " + vm.ModuleName(vm.moduleAt(p.module)) + ","
		}
		return Errorf("java/lang/IllegalStateException", "Package %s for module %s is already in %s defined to the class loader", pkg, name, other)
	}
	module, err := vm.newModule(l, obj, name, version, location)
	if err != nil {
		return err
	}
	if isBase {
		vm.root.javaBase = module
	}
	for _, pkg := range packages {
		p, err := vm.ensurePackage(l, pkg)
		if err != nil {
			return err
		}
		p.module, p.exportedToAll = module, open
	}
	return nil
}

// SetBootUnnamedModule records the module of the classes on the boot class path.
func (vm *VM) SetBootUnnamedModule(obj heap.Ref) (err error) {
	vm.BootLoader().unnamed, err = vm.newModule(vm.BootLoader(), obj, "", "", "")
	return err
}

// ExportToAll records that a module exports a package, in internal form, without qualification.
// Other exports and all reads need no recording.
func (vm *VM) ExportToAll(module heap.Ref, pkg string) error {
	l, err := vm.LoaderOf(vm.GetRef(module, "loader"))
	if err != nil {
		return err
	}
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	if p := vm.findPackage(l, pkg); p != nil && p.module == *heap.Field[heap.Addr](vm.Space, module, vm.Offsets.moduleRecord) {
		p.exportedToAll = true
	}
	return nil
}

// BootPackages returns, for each package of which the boot loader has loaded a class, the
// location of its module. That is "" for a package on the boot class path.
func (vm *VM) BootPackages() map[string]string {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	locations := map[string]string{}
	for _, entry := range vm.BootLoader().packages.slots(vm) {
		if p := heap.At[Package](vm.Space, heap.Addr(entry.value)); entry.value != 0 && p.hasClasses {
			locations[vm.text(p.name)] = ""
			if m := vm.moduleAt(p.module); m != nil {
				locations[vm.text(p.name)] = vm.text(m.location)
			}
		}
	}
	return locations
}
