package jit

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/code"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Code keeps its classes and constants alive only while a frame is in it. Otherwise it goes when one of them does, and
// so unloading never has to deoptimise.

// ReachCode implements vm.Compiler.
func (c *Compiler) ReachCode(header *vm.FrameHeader, reach func(heap.Ref)) {
	if run := (*abi.Run)(unsafe.Pointer(header)); run.Errand == abi.Prologue {
		reach(c.vm.Method(vm.MethodID(c.callee(run))).Class.Mirror)
	}
	var previous *compiled
	for f := range c.frames(header) {
		if f.method.saved {
			c.reachFromSaved(f, reach)
		}
		if f.method == previous {
			continue
		}
		previous = f.method
		for _, class := range f.method.mortals {
			reach(class.Mirror)
		}
		for _, cell := range f.method.cells {
			reach(c.vm.Get(cell))
		}
	}
}

// reachFromSaved passes on the classes that a frame of saved code is using. The code needs no others: their ids are never
// used again, so its tests for them only fail once they have gone.
func (c *Compiler) reachFromSaved(f frame, reach func(heap.Ref)) {
	reachClass := func(id vm.ClassID) { reach(heap.At[vm.ClassRecord](c.vm.Space, heap.Addr(id)).Mirror) }
	reachHolder := func(method heap.Addr) { reachClass(heap.At[vm.MethodRecord](c.vm.Space, method).HolderID) }
	reachConstant := func(l code.Location) {
		if l.Storage == code.Immediate && c.vm.IsSavedMirror(heap.Ref(l.Index)) {
			reach(heap.Ref(l.Index))
		}
	}
	if !f.site.HasState {
		for _, scope := range f.method.Scopes {
			reachHolder(scope.Method)
		}
		return
	}
	for _, state := range f.method.Frames(f.site) {
		reachHolder(state.Method)
		for _, held := range state.Values {
			reachConstant(held.In)
		}
		for _, object := range state.Objects {
			reachClass(vm.ClassID(object.Class))
			for _, field := range object.Fields {
				reachConstant(field.In)
			}
		}
	}
}

// Unload implements vm.Compiler.
func (c *Compiler) Unload(classes []*vm.Class) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.free(func(method *compiled) bool {
		lost := slices.ContainsFunc(method.mortals, (*vm.Class).HasDied) ||
			slices.ContainsFunc(method.cells, func(cell heap.Cell) bool { return c.vm.Get(cell) == 0 })
		if lost {
			c.retire(method)
			method.entrance.compilations = max(method.entrance.compilations-1, 0) // it lost no bet, so the next one must not get more patience
		}
		return lost
	})
	c.queue = slices.DeleteFunc(c.queue, func(t task) bool { return t.method.Class.HasDied() })
	if saved := savedOf(c.vm).methods.Get(c.vm); classes != nil {
		for i := range saved {
			saved[i].profile.ForgetDead(c.vm)
		}
	}
	for _, class := range classes {
		if class.HasDied() {
			delete(c.hierarchy.subtypes, class.ID)
			continue
		}
		c.hierarchy.forgetDeadSubtypes(class)
		for m := range class.MethodsInUse() {
			if state, ok := m.CompilerState.Load().(*methodState); ok {
				state.profile.ForgetDead()
			}
		}
	}
}

// forgetDeadSubtypes leaves a full list full, since it cannot tell how many were left off.
func (h *hierarchy) forgetDeadSubtypes(of *vm.Class) {
	if known := h.subtypes[of.ID]; len(known) > fewSubtypes {
		clear(known)
	} else if known != nil {
		h.subtypes[of.ID] = slices.DeleteFunc(known, (*vm.Class).HasDied)
	}
}

// free gives back the code that is unwanted, which nothing may lead to. It needs the lock, and the world stopped.
func (c *Compiler) free(unwanted func(*compiled) bool) {
	c.cache.retain(func(method *compiled) bool {
		if method.freed = unwanted(method); method.freed {
			c.freeCells(method)
		}
		return !method.freed
	})
	dependents := c.hierarchy.dependents
	for id, methods := range dependents {
		dependents[id] = slices.DeleteFunc(methods, func(method *compiled) bool { return method.freed })
	}
	maps.DeleteFunc(dependents, func(_ heap.Addr, methods []*compiled) bool { return len(methods) == 0 })
}

func (c *Compiler) freeCells(method *compiled) {
	for _, cell := range method.cells {
		c.vm.Heap.FreeConstantCell(cell)
	}
}
