package vm

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
)

// Class is Go's view of a class, an interface, an array class or a primitive type.
// It is built from the record alone, on first use.
type Class struct {
	*ClassRecord
	ID ClassID
	VM *VM
	// Name is in internal form and modified UTF-8: "java/lang/String", "[I" or "int".
	// That of a hidden class ends in "+0x" and a number.
	Name   string
	Access classfile.AccessFlags
	// File is nil for array classes and primitive types.
	File       *classfile.File
	Loader     *Loader
	Super      *Class
	Interfaces []*Class
	Element    *Class
	// EmbedderState belongs to the Embedder.
	EmbedderState atomic.Value

	// A run uses few of the members of its classes, so their views are built on first use too (declared.go).
	methods     []atomic.Pointer[Method]
	fields      atomic.Pointer[[]Field]
	substitutes Natives

	published   bool         // whether its definition succeeded
	reentries   atomic.Int32 // while it is being initialised
	nativesOnce sync.Once
	natives     Natives
	nesting     atomic.Pointer[Nesting]
	bootstraps  atomic.Pointer[[]classfile.BootstrapMethod]
}

// Class returns the view of a class, or nil for id zero.
func (vm *VM) Class(id ClassID) *Class {
	recent := &vm.recentClasses[id>>ClassAlignShift%recentViews]
	c := recent.Load()
	if c != nil && c.ID == id {
		return c
	}
	if id == 0 {
		return nil
	}
	if c = vm.classes.get(vm.recordOf(id).serial); c == nil {
		c = vm.rebuildView(id)
	}
	recent.Store(c)
	return c
}

// recentViews is the size of the caches that save following a record to its view, which takes several cache misses.
const recentViews = 2048

func (vm *VM) rebuildView(id ClassID) *Class {
	record := vm.recordOf(id)
	var file *classfile.File
	if record.bytes.length != 0 { // so the class is from a saved VM: any other keeps the view that it was defined with
		data := vm.classBytes(record)
		if record.nearCopy.length != 0 {
			data = heap.SliceAt[byte](vm.Space, record.nearCopy.addr, len(data))
		}
		file = classfile.FromOutline(data, record.outline.Get(vm))
	}
	return vm.classes.setOnce(record.serial, vm.newView(id, file))
}

func (vm *VM) classBytes(record *ClassRecord) []byte {
	if record.Flags&InImage != 0 {
		return vm.Library.Image()[record.bytes.addr:][:record.bytes.length]
	}
	return heap.SliceAt[byte](vm.Space, record.bytes.addr, int(record.bytes.length))
}

func (vm *VM) newView(id ClassID, file *classfile.File) *Class {
	record := vm.recordOf(id)
	c := &Class{
		ClassRecord: record, ID: id, VM: vm, Name: vm.text(record.name), File: file,
		Loader: heap.At[Loader](vm.Space, record.loader), Super: vm.Class(record.SuperID), Element: vm.Class(record.ElementID),
		Access: classfile.AccPublic | classfile.AccFinal | classfile.AccAbstract,
	}
	if c.Element != nil {
		c.Access = c.Element.Access&classfile.AccPublic | classfile.AccFinal | classfile.AccAbstract
		c.Interfaces = []*Class{vm.Known.Cloneable, vm.Known.Serializable}
	}
	if file == nil {
		return c
	}
	c.Access = file.Access
	c.Interfaces = make([]*Class, len(file.Interfaces))
	for i, id := range heap.SliceAt[ClassID](vm.Space, record.interfaces, len(c.Interfaces)) {
		c.Interfaces[i] = vm.Class(id)
	}
	c.methods = make([]atomic.Pointer[Method], file.AllMethods().Len())
	if c.Loader.IsBoot() {
		c.substitutes = vm.Library.Substitutes(c.Name)
	}
	return c
}

// IsInterface reports whether the class is an interface.
func (c *Class) IsInterface() bool { return c.Access.Has(classfile.AccInterface) }

// IsPrimitive reports whether the class stands for a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Primitive != classfile.Reference }

// IsHidden reports whether the class was defined by Lookup.defineHiddenClass.
func (c *Class) IsHidden() bool { return c.Flags&HiddenClass != 0 }

// IsInitialized reports whether the class's initialiser has completed.
func (c *Class) IsInitialized() bool { return c.State() == Initialized }

// IsRecord reports whether the class is a record class.
func (c *Class) IsRecord() bool {
	if c.Super == nil || c.Super.Name != "java/lang/Record" {
		return false
	}
	_, ok := c.File.Attribute(c.File.Attributes, classfile.AttrRecord)
	return ok
}

// Innermost returns the element type of an array class after all dimensions, or the class itself.
func (c *Class) Innermost() *Class {
	for c.Element != nil {
		c = c.Element
	}
	return c
}

// Descriptor returns the class as a field descriptor.
func (c *Class) Descriptor() string {
	if c.IsPrimitive() {
		return c.Primitive.Descriptor()
	}
	return classfile.DescriptorOf(c.Name)
}

// BinaryName returns what Class.getName does, in modified UTF-8.
func (c *Class) BinaryName() string {
	name := classfile.BinaryName(c.Name)
	if c.Innermost().IsHidden() {
		at := strings.LastIndexByte(name, '+')
		name = name[:at] + "/" + name[at+1:]
	}
	return name
}

// String returns what Class.getName does.
func (c *Class) String() string { return classfile.ToGoString(c.BinaryName()) }

// Modifiers returns what Class.getModifiers does: a nested class's are in its InnerClasses entry.
func (c *Class) Modifiers() classfile.AccessFlags {
	const visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
	if c.Element != nil {
		return c.Element.Modifiers()&visibility | classfile.AccFinal | classfile.AccAbstract
	}
	access := c.Access
	if entry := c.Nesting().Entry; entry != nil {
		access = entry.Access
	}
	return access & (visibility | classfile.AccStatic | classfile.AccFinal | classfile.AccInterface | classfile.AccAbstract |
		classfile.AccSynthetic | classfile.AccAnnotation | classfile.AccEnum)
}

// IsSubclassOf reports whether c is other or has it as a superclass.
func (c *Class) IsSubclassOf(other *Class) bool {
	for ; c != nil; c = c.Super {
		if c == other {
			return true
		}
	}
	return false
}

func (c *Class) hasDirectSupertype(other *Class) bool {
	return other == c.Super || slices.Contains(c.Interfaces, other)
}

// IsSubtypeOf reports whether an instance of c may be assigned to other (JVMS 6.5, checkcast).
func (c *Class) IsSubtypeOf(other *Class) bool {
	if other.DisplayIndex < DisplaySize {
		return c.Display[other.DisplayIndex] == other.ID
	}
	answer := c.Answers.Find(c.VM.Space, uint32(other.ID))
	if answer == 0 {
		answer = AnswerNo
		if c.searchSupertypes(other) {
			answer = AnswerYes
		}
		c.remember(uint32(other.ID), answer)
	}
	return answer == AnswerYes
}

// searchSupertypes is IsSubtypeOf without the cache, for questions that are asked once.
func (c *Class) searchSupertypes(other *Class) bool {
	switch {
	case c == other:
		return true
	case c.Element != nil && other.Element != nil:
		return c.Element.searchSupertypes(other.Element)
	case !other.IsInterface():
		return c.IsSubclassOf(other)
	}
	for _, direct := range c.Interfaces {
		if direct.searchSupertypes(other) {
			return true
		}
	}
	return c.Super != nil && c.Super.searchSupertypes(other)
}

// IsInstance reports whether obj is an instance of c. Null is not.
func (c *Class) IsInstance(obj heap.Ref) bool {
	return obj != 0 && c.VM.Class(c.VM.ClassOf(obj)).IsSubtypeOf(c)
}

// ClassOfMirror returns the class that a java.lang.Class stands for, or nil for null.
func (vm *VM) ClassOfMirror(mirror heap.Ref) *Class {
	if mirror == 0 {
		return nil
	}
	return vm.Class(*heap.Field[ClassID](vm.Space, mirror, vm.Offsets.MirrorClass))
}
