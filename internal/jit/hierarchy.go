package jit

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/event"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// hierarchy is what the compiler tracks of the loaded classes.
type hierarchy struct {
	// dependents lists, for a method, the code that assumes that nothing overrides it.
	dependents map[heap.Addr][]*compiled
	// subtypes lists the proper subtypes of a class that can have instances, until there are more than fewSubtypes.
	subtypes map[vm.ClassID][]*vm.Class
}

const fewSubtypes = 2

// A list of saved subtypes that was cut short must count as more than a few.
const _ = uint(vm.SavedSubtypeLimit - fewSubtypes - 1)

func newHierarchy() hierarchy {
	return hierarchy{map[heap.Addr][]*compiled{}, map[vm.ClassID][]*vm.Class{}}
}

func (h *hierarchy) addDependent(method *compiled) {
	for _, id := range method.NotOverridden {
		h.dependents[id] = append(h.dependents[id], method)
	}
}

func (c *Compiler) stillHolds(method *compiled) bool {
	return !slices.ContainsFunc(method.NotOverridden, func(id heap.Addr) bool {
		return heap.At[vm.MethodRecord](c.vm.Space, id).Overridden.Load() != 0
	})
}

func isConcrete(c *vm.Class) bool {
	return !c.Access.Has(classfile.AccAbstract | classfile.AccInterface)
}

// addSubtype lists a class under the supertypes of another. Once a list is full, so are those above it.
func (h *hierarchy) addSubtype(subtype, of *vm.Class) {
	add := func(super *vm.Class) {
		if known := h.subtypes[super.ID]; len(known) <= fewSubtypes && !slices.Contains(known, subtype) {
			h.subtypes[super.ID] = append(known, subtype)
			h.addSubtype(subtype, super)
		}
	}
	if of.Super != nil {
		add(of.Super)
	}
	for _, super := range of.Interfaces {
		add(super)
	}
}

// Implementors implements build.History.
func (c *Compiler) Implementors(class *vm.Class) (classes []*vm.Class) {
	if isConcrete(class) {
		classes = append(classes, class)
	}
	classes = append(classes, class.SavedSubtypes()...)
	c.lock.Lock()
	defer c.lock.Unlock()
	if classes = append(classes, c.hierarchy.subtypes[class.ID]...); len(classes) > fewSubtypes {
		return nil
	}
	return classes
}

// ClassDefined implements vm.Compiler. It invalidates the code that calls an overridden method without dispatch.
func (c *Compiler) ClassDefined(t *vm.Thread, class *vm.Class, overridden []*vm.Method) {
	if class.Super == nil { // virtual calls of Object.hashCode should not have to cross the bridge
		class.DeclaredMethod("hashCode", "()I").Entry.Store(uint32(c.stubs.IdentityHash))
	}
	var outdated []*compiled
	c.lock.Lock()
	if isConcrete(class) {
		c.hierarchy.addSubtype(class, class)
	}
	for _, m := range overridden {
		outdated = append(outdated, c.hierarchy.dependents[heap.Addr(m.ID)]...)
		outdated = append(outdated, c.savedDependents(heap.Addr(m.ID))...)
	}
	c.lock.Unlock()
	if len(outdated) == 0 {
		return
	}
	if c.vm.Events.Wants(event.Deoptimizations) {
		for _, method := range outdated {
			c.vm.Events.Report(event.Invalidated{Compilation: method.id, By: event.ClassID(class.ID)})
		}
	}
	c.invalidate(t, outdated)
	// Only now, so that a thread which is defining another such class waits for the same.
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, m := range overridden {
		delete(c.hierarchy.dependents, heap.Addr(m.ID))
	}
}
