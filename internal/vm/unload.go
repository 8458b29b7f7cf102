package vm

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
)

// A class is unloaded with its arena (JLS 12.7): that of its loader, or its own if it is a weak hidden class.
// These keep an arena alive:
//
//   - an instance or a mirror of one of its classes, and its loader's object, through an injected field;
//   - a frame of one of its methods, or of code that was compiled with knowledge of it, and a backtrace that shows one;
//   - another arena that has its ids, which is tied to it.
//
// Go code that has a *Class or a *Method from anywhere else holds the mirror. Whatever else has its ids forgets them
// in unload, since they are used again.

// IsMortal reports whether the class could be unloaded.
func (c *Class) IsMortal() bool { return c.VM.Heap.IsMortal(heap.Addr(c.ID)) }

// HasDied reports whether the class is being unloaded.
func (c *Class) HasDied() bool { return c.VM.Heap.HasDied(heap.Addr(c.ID)) }

// newLoaderArena makes the arena of a ClassLoader. The JDK's own loaders last for ever.
func (vm *VM) newLoaderArena(obj heap.Ref) (heap.Arena, error) {
	if !vm.Config.UnloadClasses || vm.numberOf(obj) != NoNumber {
		return vm.Heap.NewArena()
	}
	arena, err := vm.Heap.NewMortalArena()
	if err != nil {
		return 0, err
	}
	anchor, err := vm.Heap.AllocatePinned(arena, vm.Known.Object.ID, heap.HeaderSize, 0, 0)
	vm.Store(obj, vm.Offsets.loaderAnchor, anchor)
	return arena, err
}

// arenaFor returns the arena of a new class.
func (vm *VM) arenaFor(d Definition) (heap.Arena, error) {
	if vm.lacksRoomFor(d) {
		return 0, metadataError(heap.ErrMetadataFull)
	}
	if !d.Weak || !vm.Config.UnloadClasses {
		return d.Loader.arena, nil
	}
	arena, err := vm.Heap.NewMortalArena()
	return arena, metadataError(err)
}

func (vm *VM) lacksRoomFor(d Definition) bool {
	return !d.Loader.IsBoot() && vm.Heap.MetadataRoom() < 2*uintptr(len(d.Bytes))
}

// tie keeps a class for as long as an arena.
func (vm *VM) tie(arena heap.Arena, c *Class) (err error) {
	if c != nil && c.Arena != arena && c.IsMortal() {
		_, err = vm.NewCell(arena, c.Mirror)
	}
	return err
}

// HoldClasses keeps the methods of frames, which may be another thread's, until the current native method returns.
func (t *Thread) HoldClasses(frames []Frame) {
	for _, frame := range frames {
		if c := frame.Method.Class; c.IsMortal() {
			t.Hold(c.Mirror)
		}
	}
}

// relieveMetadata collects before a class is defined, if there are many that may have died, or there is no room.
func (t *Thread) relieveMetadata(d Definition) {
	vm := t.VM
	if d.movesNothing() {
		return
	}
	if _, due := vm.Heap.MetadataPressure(); due || vm.lacksRoomFor(d) {
		t.stopToCollect(func(threads []*Thread) {
			if request, due := vm.Heap.MetadataPressure(); due || vm.lacksRoomFor(d) {
				vm.collect(threads, request, "Metadata GC Threshold")
			}
		})
	}
}

// reachCode passes on what the code of the thread's frames needs.
func (t *Thread) reachCode(reach func(heap.Ref)) {
	for record := range t.Records() {
		if record.Flags&CompiledRun != 0 {
			t.VM.Compiler.ReachCode(record, reach)
		} else if t.VM.Heap.IsMortal(heap.Addr(record.Method)) {
			reach(t.VM.Method(record.Method).Class.Mirror)
		}
	}
}

// unload follows a full collection, while the world is still stopped.
func (vm *VM) unload(report heap.Report) {
	var classes []*Class
	if report.DeadArenas != 0 {
		classes = vm.classes.all()
	}
	if vm.Compiler != nil && report.DeadArenas+report.DeadConstants != 0 {
		vm.Compiler.Unload(classes)
	}
	if report.DeadArenas == 0 {
		return
	}
	for _, c := range classes {
		if c.HasDied() {
			vm.forgetClass(c)
		} else {
			c.forgetDeadAnswers()
		}
	}
	vm.root.sites.retain(vm, func(site uint32) bool { return !vm.Heap.HasDied(heap.Addr(site)) })
	vm.forgetDeadConstraints()
	vm.recentClasses, vm.recentMethods = [recentViews]atomic.Pointer[Class]{}, [recentViews]atomic.Pointer[Method]{}
	vm.Heap.FreeDeadArenas()
}

func (vm *VM) forgetClass(c *Class) {
	vm.classes.slot(c.serial).Store(nil)
	if c.IsSaved() { // its record stays, since saved code and profiles have its id
		c.Innermost().Status.Store(uint32(Dormant))
		c.Innermost().loader = cmp.Or(c.Loader.standIn, c.loader)
	} else {
		vm.freeSerials = append(vm.freeSerials, c.serial)
	}
	if !c.published {
		return
	}
	vm.statistics.ClassesUnloaded++
	if vm.Events.Wants(event.ClassUnloading) {
		vm.Events.Report(event.ClassUnloaded{Name: c.String(), ID: uint32(c.ID)})
	}
}

// nextSerial returns the index for the view of a new class.
func (vm *VM) nextSerial() (serial uint32) {
	vm.serialsLock.Lock()
	defer vm.serialsLock.Unlock()
	if last := len(vm.freeSerials) - 1; last >= 0 {
		serial, vm.freeSerials = vm.freeSerials[last], vm.freeSerials[:last]
		return serial
	}
	return vm.root.classCount.Add(1) - 1
}

func (vm *VM) forgetDeadConstraints() {
	for name, agreements := range vm.constraints {
		vm.constraints[name] = slices.DeleteFunc(agreements, func(a *agreement) bool {
			if a.class != nil && a.class.HasDied() {
				a.class = nil
			}
			a.loaders = slices.DeleteFunc(a.loaders, func(l *Loader) bool { return vm.Heap.HasDied(addrOf(vm, l)) })
			return len(a.loaders) < 2
		})
		if len(vm.constraints[name]) == 0 {
			delete(vm.constraints, name)
		}
	}
}
