package vm

import (
	"errors"
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Layer adds a program's classes to a VM that is to be saved, and leaves them dormant (dormant.go). While it is open no
// loader is asked for a class: each knows only what it has been given. None of the program's code runs.
type Layer struct {
	t *Thread
	// Constants is for metadata that no run writes, and so that runs can share pages of.
	Constants heap.Arena

	loaders map[LoaderNumber]*Loader
	classes []*Class
	varying map[*Field]bool
	// verifying holds the classes that the verifier has loaded for the current class.
	verifying []ClassID
}

// OpenLayer starts a layer. Each run is going to write the varying fields, although they are final.
func (t *Thread) OpenLayer(varying []*Field) (*Layer, error) {
	vm := t.VM
	layer := &Layer{t: t, loaders: map[LoaderNumber]*Loader{BootNumber: vm.BootLoader()}, varying: map[*Field]bool{}}
	for _, f := range varying {
		layer.varying[f] = true
	}
	builtin, err := t.BootClass("jdk/internal/loader/ClassLoaders")
	if err != nil {
		return nil, err
	}
	var failures [3]error
	layer.loaders[PlatformNumber], failures[0] = vm.LoaderOf(*StaticField[heap.Ref](builtin, "PLATFORM_LOADER"))
	layer.loaders[ApplicationNumber], failures[1] = vm.LoaderOf(*StaticField[heap.Ref](builtin, "APP_LOADER"))
	layer.Constants, failures[2] = vm.Heap.NewArena()
	vm.layer, vm.Config.VerifyApplication = layer, true
	return layer, errors.Join(failures[:]...)
}

// loader returns one of the JDK's loaders, or the stand-in for another.
func (layer *Layer) loader(number LoaderNumber) (*Loader, error) {
	if l := layer.loaders[number]; l != nil {
		return l, nil
	}
	vm := layer.t.VM
	arena, err := vm.Heap.NewArenaApart()
	if err != nil {
		return nil, err
	}
	l, err := vm.newLoader(arena, 0, number)
	layer.loaders[number], vm.root.standIns = l, max(vm.root.standIns, number)
	return l, err
}

// Find returns the class that a loader has been given under a name, or nil.
func (layer *Layer) Find(number LoaderNumber, name string) *Class {
	if l := layer.loaders[number]; l != nil {
		return layer.t.VM.FindLoaded(l, name)
	}
	return nil
}

// Define adds a class that is not the boot loader's. Its loader must have been given its supertypes.
func (layer *Layer) Define(number LoaderNumber, name string, data []byte) (*Class, error) {
	l, err := layer.loader(number)
	if err != nil {
		return nil, err
	}
	c, err := layer.t.DefineClass(Definition{Loader: l, Name: name, Bytes: data})
	if err == nil {
		layer.add(c)
	}
	return c, err
}

func (layer *Layer) add(c *Class) {
	c.Flags |= SavedClass
	layer.classes = append(layer.classes, c)
}

// Gather puts what a run reads to make the view of a class beside that of the last, so that it touches few pages.
func (layer *Layer) Gather(c *Class) (err error) {
	vm := layer.t.VM
	if c.Flags&InImage != 0 {
		c.nearCopy, err = vm.newSymbol(layer.Constants, string(c.File.Bytes))
	}
	return errors.Join(err, c.outline.Set(vm, layer.Constants, c.File.Outline()))
}

// IsScattered reports whether a class is read from among the JDK's others, which Gather would spare a run.
func (c *Class) IsScattered() bool { return c.Flags&InImage != 0 && c.nearCopy.length == 0 }

// Introduce has a loader know a class of another.
func (layer *Layer) Introduce(number LoaderNumber, c *Class) error {
	l, err := layer.loader(number)
	if err == nil && (!l.IsBuiltin() || c.Loader.Number < number) { // the JDK's loaders only ever ask their parents
		_, err = layer.t.VM.record(l, c)
	}
	return err
}

// noteVerified keeps what a later run needs to do in place of verifying a class.
func (layer *Layer) noteVerified(c *Class) error {
	loads := slices.DeleteFunc(layer.verifying, func(id ClassID) bool { return c.alwaysKnows(c.VM.Class(id)) })
	c.Flags |= verifiedClass
	return c.verifierLoads.Set(c.VM, layer.Constants, loads)
}

// Resolve resolves the entries of c for classes that its loader knows, and for their members. No failure is recorded:
// a later run may have added to the exports of a module.
func (layer *Layer) Resolve(c *Class) {
	t, pool := layer.t, &c.File.Pool
	for i := range pool.Len() {
		index := uint16(i)
		if pool.Tag(index) != classfile.TagClass {
			continue
		}
		if target := t.VM.FindLoaded(c.Loader, pool.ClassName(index)); target != nil && c.CheckClassAccess(t, target) == nil {
			c.resolution(index).word.CompareAndSwap(0, uint64(target.ID))
		}
	}
	for i := range pool.Len() {
		switch index := uint16(i); pool.Tag(index) {
		case classfile.TagFieldref:
			_, _ = c.ResolveFieldRef(nil, index)
		case classfile.TagMethodref, classfile.TagInterfaceMethodref:
			_, _, _ = c.resolveMethodRef(nil, index)
		}
	}
}

// LinkAdapter links the invokedynamic instruction at bci in m to an adapter, and returns that, or nil.
func (layer *Layer) LinkAdapter(m *Method, bci int) (*Class, error) {
	t, caller := layer.t, m.Class
	var index uint16
	for in := range classfile.Instructions(m.Body().Bytecode) {
		if in.BCI == bci && in.Op == classfile.Invokedynamic {
			index = in.Index
		}
	}
	if index == 0 {
		return nil, nil
	}
	site, err := m.site(bci)
	if err != nil {
		return nil, err
	}
	if target, _ := site.Load(); target > resolutionFailed {
		return t.VM.Method(MethodID(target)).Class, nil
	}
	adapter, err := caller.defineAdapter(t, site, index)
	if adapter == nil || err != nil {
		return nil, err
	}
	if caller.Loader.IsBoot() && adapter.initializesQuietly() {
		err = t.startAdapter(adapter)
	} else if err = t.Link(adapter); err == nil {
		site.dormant = adapter.ID
		layer.add(adapter)
	}
	for i := 0; i < adapter.File.Pool.Len() && err == nil; i++ {
		if adapter.File.Pool.Tag(uint16(i)) == classfile.TagString { // which is not interned, so no program can tell
			_, err = adapter.ResolveObject(t, uint16(i))
		}
	}
	if err != nil {
		return nil, err
	}
	site.word.Store(uint64(adapter.adapterEntry()))
	return adapter, nil
}

// constrainsCustomLoader reports whether selecting one method for another has a program's loader agree with some other.
func constrainsCustomLoader(selected, m *Method) bool {
	a, b := selected.Class.Loader, m.Class.Loader
	return a != b && (!a.IsBuiltin() || !b.IsBuiltin()) && needsConstraints(m.Descriptor)
}

// Close makes the layer's classes dormant, and has the VM forget all that their being loaded led to.
func (layer *Layer) Close() error {
	vm := layer.t.VM
	for _, c := range layer.classes {
		c.forgetResolutions()
	}
	for _, entry := range vm.root.sites.slots(vm) {
		if site := heap.At[siteRecord](vm.Space, heap.Addr(entry.value)); entry.value != 0 && site.dormant != 0 {
			site.word.Store(0)
		}
	}
	for _, l := range layer.loaders {
		l.classes.retain(vm, func(id uint32) bool { return l.IsBuiltin() && !vm.Class(ClassID(id)).IsSaved() })
	}
	for _, c := range layer.classes {
		c.Status.Store(uint32(Dormant))
		c.nestHost.Store(0) // even a class that is its own host may be so only until the one that it names is mended
		if c.IsHidden() {
			continue
		}
		if err := vm.root.dormant.add(vm, layer.Constants, hashText(0, c.Name), uint32(c.ID)); err != nil {
			return err
		}
	}
	vm.root.classesLoaded.Add(-int64(len(layer.classes)))
	vm.constraints, vm.layer = nil, nil
	return nil
}

// forgetResolutions keeps only those that hold unconditionally.
func (c *Class) forgetResolutions() {
	var forgotten []uint16
	for i := range c.File.Pool.Len() {
		index := uint16(i)
		if target, _ := c.resolution(index).Load(); target == resolutionFailed {
			forgotten = append(forgotten, index)
		} else if target != 0 && c.File.Pool.Tag(index) != classfile.TagString {
			if conditions, _ := c.Conditions(index, false); conditions != nil {
				forgotten = append(forgotten, index)
			}
		}
	}
	for _, index := range forgotten {
		c.resolution(index).word.Store(0)
	}
}

// Adapters returns the adapter class of each invokedynamic instruction that is linked to one, by method and bci.
func (vm *VM) Adapters() map[ClassID]Position {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	adapters := map[ClassID]Position{}
	for _, entry := range vm.root.sites.slots(vm) {
		if entry.value == 0 {
			continue
		}
		site := heap.At[siteRecord](vm.Space, heap.Addr(entry.value))
		if target, _ := site.Load(); target > resolutionFailed {
			if holder := heap.At[MethodRecord](vm.Space, heap.Addr(target)).HolderID; vm.recordOf(holder).Flags&AdapterClass != 0 {
				adapters[holder] = Position{site.method, int(site.bci)}
			}
		}
	}
	return adapters
}

// Position is an instruction.
type Position struct {
	Method MethodID
	BCI    int
}

// Initiated returns the classes of other loaders that a loader knows (JVMS 5.3).
func (vm *VM) Initiated(l *Loader) []*Class {
	vm.tablesLock.Lock()
	defer vm.tablesLock.Unlock()
	return slices.DeleteFunc(vm.classesOf(l), func(c *Class) bool { return c.Loader == l })
}

// FirstFreeNumber returns a number above that of every loader that the VM was saved with.
func (vm *VM) FirstFreeNumber() LoaderNumber { return max(vm.root.standIns, ApplicationNumber) + 1 }
