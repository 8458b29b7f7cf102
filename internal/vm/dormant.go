package vm

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
)

// A saved VM can hold classes that an earlier run of a program defined (layer.go). They are Dormant: laid out, verified
// and compiled, but known to no loader, so the program cannot tell that they are there. A definition with the same
// bytes and supertypes adopts one, in place of deriving a class. Saved code has the ids of dormant classes in it, and
// waits for them as Condition says.
//
// Those of a custom loader belong to a stand-in for it, whose place is taken by the first loader to define one of them.

// IsSaved reports whether the class is or was dormant, or is an array of such.
func (c *Class) IsSaved() bool { return c.Innermost().Flags&SavedClass != 0 }

// IsFresh reports whether this run has derived the class from its class file.
func (c *Class) IsFresh() bool { return c.published && !c.IsSaved() }

// IsDormant reports whether a class is, without building its view.
func (vm *VM) IsDormant(id ClassID) bool {
	record := vm.recordOf(id)
	for record.ElementID != 0 {
		record = vm.recordOf(record.ElementID)
	}
	return record.State() == Dormant
}

// IsSavedMirror reports whether a value, which may be any number, refers to the mirror of a saved class that can be unloaded.
func (vm *VM) IsSavedMirror(value heap.Ref) bool {
	if offset := uint64(value) << heap.RefShift; offset < heap.PinnedStart || offset >= heap.CodeStart ||
		!vm.Heap.IsMortal(heap.Addr(offset)) || vm.ClassOf(value) != vm.Known.Class.ID {
		return false
	}
	id := *heap.Field[ClassID](vm.Space, value, vm.Offsets.MirrorClass)
	return id >= heap.MetadataStart && vm.Heap.IsRestored(heap.Addr(id)) && vm.recordOf(id).Mirror == value
}

// namesakes passes on the saved classes of a name until visit returns true, and returns that one.
func (vm *VM) namesakes(name string, visit func(ClassID, *ClassRecord) bool) ClassID {
	return ClassID(vm.root.dormant.find(vm, hashText(0, name), func(id uint32) bool {
		record := vm.recordOf(ClassID(id))
		return vm.text(record.name) == name && visit(ClassID(id), record)
	}))
}

// findDormant returns a class that a definition may be able to adopt, or nil.
func (vm *VM) findDormant(d *Definition) *Class {
	suits := func(_ ClassID, record *ClassRecord) bool {
		if record.State() != Dormant || !vm.mayTakeOver(d.Loader, record) {
			return false
		}
		saved := vm.classBytes(record)
		return len(saved) == len(d.Bytes) && (unsafe.SliceData(saved) == unsafe.SliceData(d.Bytes) || bytes.Equal(saved, d.Bytes))
	}
	switch {
	case d.dormant != nil && suits(d.dormant.ID, d.dormant.ClassRecord):
		return d.dormant
	case d.Hidden || d.Loader.IsBoot():
		return nil
	}
	return vm.Class(vm.namesakes(d.Name, suits))
}

// LastingCopy returns the bytes of a class file where they cannot move. Those of a dormant class need no copying.
func (vm *VM) LastingCopy(l *Loader, name string, data []byte) []byte {
	if dormant := vm.findDormant(&Definition{Loader: l, Name: name, Bytes: data}); dormant != nil {
		return vm.classBytes(dormant.ClassRecord)
	}
	if l.IsBuiltin() && vm.inImage(data) {
		return data
	}
	return slices.Clone(data)
}

func (vm *VM) mayTakeOver(l *Loader, dormant *ClassRecord) bool {
	owner := heap.At[Loader](vm.Space, dormant.loader)
	return owner == l || dormant.loader == l.standIn || l.Number == NoNumber && !owner.IsBuiltin() && !owner.replaced
}

// adopt makes a dormant class the one that d defines, if it has these supertypes and nothing has taken its place.
func (t *Thread) adopt(d *Definition, c, super *Class, interfaces []*Class) (adopted bool, err error) {
	vm := t.VM
	if c == nil || c.Super != super || !slices.Equal(c.Interfaces, interfaces) {
		return false, nil
	}
	pkg, err := vm.packageFor(d.Loader, PackageName(d.Name))
	if err != nil || pkg.module != c.runtimePackage().module {
		return false, err
	}
	known, claimed := vm.claim(d.Loader, c)
	if !claimed {
		return false, nil
	}
	if err := vm.tie(d.Loader.arena, c); err != nil { // before anything can collect
		return false, err
	}
	for _, other := range known {
		t.expectOnly(d.Loader, other)
	}
	if d.NestHost != nil {
		c.nestHost.Store(uint32(d.NestHost.ID))
	}
	if c.Loader == d.Loader {
		return true, nil
	}
	for class := c; class != nil; class = vm.Class(ClassID(class.ArrayID.Load())) {
		class.Loader, class.loader, class.pkg = d.Loader, addrOf(vm, d.Loader), addrOf(vm, pkg)
		vm.SetRef(class.Mirror, "classLoader", vm.LoaderObject(d.Loader))
		vm.SetRef(class.Mirror, "module", vm.moduleObjectOf(class))
	}
	return true, nil
}

// claim reserves a dormant class for a loader. If that now replaces a stand-in, it lists what the loader already knows.
func (vm *VM) claim(l *Loader, c *Class) (known []*Class, ok bool) {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	if c.Flags&claimedClass != 0 || !vm.mayTakeOver(l, c.ClassRecord) {
		return nil, false
	}
	c.Flags |= claimedClass
	if l.Number != NoNumber {
		return nil, true
	}
	l.Number, l.standIn, c.Loader.replaced = c.Loader.Number, c.loader, true
	if vm.Heap.IsMortal(addrOf(vm, l)) {
		vm.Heap.MakeMortal(c.Arena)
	}
	return vm.classesOf(l), true
}

// classesOf lists the classes that a loader knows. It needs the lock on tables.
func (vm *VM) classesOf(l *Loader) (classes []*Class) {
	for _, entry := range l.classes.slots(vm) {
		if entry.value != 0 {
			classes = append(classes, vm.Class(ClassID(entry.value)))
		}
	}
	return classes
}

// expectOnly comes before a loader knows c. Code that took the name for a saved class must not run from then on.
func (t *Thread) expectOnly(l *Loader, c *Class) {
	vm := t.VM
	if l.Number == NoNumber {
		return
	}
	vm.namesakes(c.Name, func(id ClassID, record *ClassRecord) bool {
		if id == c.ID || record.State() != Dormant {
			return false
		}
		// A definition that has claimed the class, and then failed or lost a race, has made it l's own.
		if owner := heap.At[Loader](vm.Space, record.loader); record.loader == l.standIn || owner == l || l.IsBuiltin() && owner.IsBuiltin() {
			t.supersede(id)
		}
		return false
	})
}

func (t *Thread) supersede(id ClassID) {
	vm := t.VM
	vm.tablesLock.Lock()
	vm.recordOf(id).Flags |= claimedClass
	vm.tablesLock.Unlock()
	vm.anySuperseded.Store(true)
	if vm.Compiler != nil {
		vm.Compiler.ClassSuperseded(t, id)
	}
}

// replayVerification loads what the verifier did when the class was saved, in the same order. If those are the same
// classes, so is the verdict.
func (t *Thread) replayVerification(c *Class) (verified bool, err error) {
	vm := t.VM
	if c.Flags&verifiedClass == 0 {
		return false, nil
	}
	for _, id := range c.verifierLoads.Get(vm) {
		loaded, err := vm.loadID(t, c.Loader, vm.text(vm.recordOf(id).name))
		if err != nil || loaded != id {
			return false, err
		}
	}
	return true, nil
}

// loadID is LoadClass for a caller that needs no view.
func (vm *VM) loadID(t *Thread, l *Loader, name string) (ClassID, error) {
	vm.tablesLock.Lock()
	id := vm.findLocked(l, name)
	vm.tablesLock.Unlock()
	if id != 0 {
		return id, nil
	}
	c, err := vm.LoadClass(t, l, name)
	if err != nil {
		return 0, err
	}
	return c.ID, nil
}
