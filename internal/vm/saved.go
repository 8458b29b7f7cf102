package vm

import (
	"cmp"
	"errors"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
)

// savedRecord holds what a VM otherwise keeps in Go, so that its address space alone can stand for it.
type savedRecord struct {
	known      [knownCount]ClassID
	offsets    Offsets
	references heap.ReferenceLayout
	threads    heap.Cell // a Thread[]: the main one, then those that are yet to start
	hashSeed   uint32
	classes    List[ClassID]
	subtypes   List[subtyping] // sorted by super
}

type subtyping struct{ super, sub ClassID }

// SavedSubtypeLimit is enough to tell a class with few subtypes from one with many.
const SavedSubtypeLimit = 4

const knownCount = unsafe.Sizeof(Known{}) / unsafe.Sizeof((*Class)(nil))

// all lists the classes in the order of their declaration, in which arrays follow their interfaces.
func (k *Known) all() *[knownCount]*Class { return (*[knownCount]*Class)(unsafe.Pointer(k)) }

// Suspended is the memory of a VM that has been put to rest.
type Suspended struct {
	Extent heap.Extent
	Parts  [][]byte
}

// PutToRest readies a VM for saving, after which it must not run. t is its only thread, and has
// no frames. unstarted holds the java.lang.Threads that the library believes it has started.
func (t *Thread) PutToRest(unstarted []heap.Cell) (Suspended, error) {
	vm := t.VM
	threads, err := t.Holding(t.NewRefArray(vm.Known.Thread, 1+len(unstarted), func(i int) (heap.Ref, error) {
		if i == 0 {
			return t.Object, nil
		}
		return vm.Get(unstarted[i-1]), nil
	}))
	if err == nil {
		err = t.SettleReferences()
	}
	if err != nil {
		return Suspended{}, err
	}
	if len(vm.constraints) != 0 || len(vm.monitors.used) != 0 || len(vm.threads.all()) != 1 {
		return Suspended{}, errors.New("the VM has loader constraints, monitors or threads")
	}
	saved, addr, err := newRecord[savedRecord](vm, vm.root.arena)
	if err != nil {
		return Suspended{}, err
	}
	*saved = savedRecord{offsets: vm.Offsets, references: vm.Heap.ReferenceLayout(), hashSeed: t.hashSeed}
	for i, c := range vm.Known.all() {
		if c != nil {
			saved.known[i] = c.ID
		}
	}
	if saved.threads, err = vm.NewCell(vm.root.arena, threads.Ref()); err != nil {
		return Suspended{}, err
	}
	if err := vm.saveClasses(saved); err != nil {
		return Suspended{}, err
	}
	vm.root.saved = addr
	extent, parts, err := vm.Heap.Save(vm.root.code.Size)
	return Suspended{extent, parts}, err
}

// SettleReferences collects, and does the Reference Handler's work, until there is none left.
func (t *Thread) SettleReferences() error {
	for {
		t.Collect()
		*heap.At[int64](t.Space, t.VM.Heap.ReferenceLayout().SoftClock) = 0
		if !t.VM.Heap.HasPendingReferences() {
			return nil
		}
		if _, err := t.CallStatic("java/lang/ref/Reference", "processPendingReferences", "()V"); err != nil {
			return err
		}
	}
}

func (vm *VM) saveClasses(saved *savedRecord) error {
	var ids []ClassID
	var pairs []subtyping
	subtypes := map[*Class][]*Class{}
	var list func(sub, super *Class)
	list = func(sub, super *Class) {
		if super == nil || len(subtypes[super]) == SavedSubtypeLimit || slices.Contains(subtypes[super], sub) {
			return
		}
		if sub != super {
			subtypes[super], pairs = append(subtypes[super], sub), append(pairs, subtyping{super.ID, sub.ID})
		}
		list(sub, super.Super)
		for _, direct := range super.Interfaces {
			list(sub, direct)
		}
	}
	for _, c := range vm.Classes() {
		ids = append(ids, c.ID)
		if !c.Access.Has(classfile.AccAbstract | classfile.AccInterface) {
			list(c, c)
		}
	}
	for _, c := range vm.classes.all() {
		for m := range c.Methods() {
			m.coolDown()
		}
		if c.File == nil || c.outline.length != 0 {
			continue
		}
		if err := c.outline.Set(vm, vm.root.arena, c.File.Outline()); err != nil {
			return err
		}
	}
	slices.SortStableFunc(pairs, func(a, b subtyping) int { return cmp.Compare(a.super, b.super) })
	return errors.Join(saved.classes.Set(vm, vm.root.arena, ids), saved.subtypes.Set(vm, vm.root.arena, pairs))
}

// coolDown makes a method that has run look as if it had run once: what was hot in booting need not be
// in a program. Its first budgets are large enough that starting a program does not wake the compiler.
func (r *MethodRecord) coolDown() {
	r.CallBudget, r.LoopBudget = int32(min(r.Calls, largestCallBudget/2)), int32(min(r.Loops, 16*LoopBudget))
	r.Calls, r.Loops = min(r.Calls, firstCallBudget), min(r.Loops, LoopBudget)
	if r.IsCompiled() {
		r.CallBudget = 0 // which is when the interpreter looks for code
	}
}

// ForgetCalls makes a method that is translated look as if it were yet to be called.
func (r *MethodRecord) ForgetCalls() {
	r.Calls, r.CallBudget, r.Loops, r.LoopBudget = firstCallBudget, firstCallBudget, 0, 0
}

// Wake is Boot for a VM whose heap has been restored. It runs no Java. The library's own threads
// are returned, for the caller to StartLate once it has brought the library up to date.
func (t *Thread) Wake(source string) (unstarted []Handle) {
	vm := t.VM
	saved := vm.saved()
	vm.Offsets, t.hashSeed = saved.offsets, saved.hashSeed
	vm.Heap.SetReferenceLayout(saved.references)
	for i, id := range saved.known {
		vm.Known.all()[i] = vm.Class(id)
	}
	threads := heap.Elements[heap.Ref](t.Space, vm.Get(saved.threads))
	vm.Heap.FreeCell(vm.root.arena, saved.threads)
	t.Object = threads[0]
	t.enrol()
	for _, thread := range threads[1:] {
		unstarted = append(unstarted, t.Hold(thread))
	}
	if vm.Compiler != nil {
		vm.Compiler.ClassDefined(t, vm.Known.Object, nil) // it finds the others through SavedSubtypes
	}
	if vm.Events.Wants(event.ClassLoading) {
		for _, c := range vm.Classes() {
			if c.File != nil {
				vm.Events.Report(event.ClassLoaded{Name: c.String(), Source: source})
			}
		}
	}
	return unstarted
}

// saved returns an empty record if the VM was booted.
func (vm *VM) saved() *savedRecord {
	if vm.root.saved == 0 {
		return new(savedRecord)
	}
	return heap.At[savedRecord](vm.Space, vm.root.saved)
}

// Classes returns every class that is loaded.
func (vm *VM) Classes() []*Class {
	for _, id := range vm.saved().classes.Get(vm) {
		vm.Class(id)
	}
	return vm.ClassesInUse()
}

// ClassesInUse is Classes less those that the VM woke up with and has had no need to look at.
func (vm *VM) ClassesInUse() []*Class {
	return slices.DeleteFunc(vm.classes.all(), func(c *Class) bool { return vm.IsDormant(c.ID) })
}

// SavedCode is the generated code that a VM is saved with: Size bytes from heap.CodeStart, and the Compiler's Record of it.
type SavedCode struct {
	Record heap.Addr
	Size   uint32
}

// SavedCode is for the Compiler to read and write.
func (vm *VM) SavedCode() *SavedCode { return &vm.root.code }

// SavedSubtypes returns the first few proper subtypes of c that can have instances, among the
// classes that the VM woke up with. The Compiler is not told of their definition.
func (c *Class) SavedSubtypes() (subtypes []*Class) {
	pairs := c.VM.saved().subtypes.Get(c.VM)
	i, _ := slices.BinarySearchFunc(pairs, c.ID, func(pair subtyping, id ClassID) int { return cmp.Compare(pair.super, id) })
	for ; i < len(pairs) && pairs[i].super == c.ID; i++ {
		subtypes = append(subtypes, c.VM.Class(pairs[i].sub))
	}
	return subtypes
}
