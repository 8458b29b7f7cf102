package glue

import (
	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Builder fills in the fields of an object by name, following it as it moves. After a
// step has failed the others do nothing, and Done reports the failure.
type Builder struct {
	t   *vm.Thread
	obj vm.Handle
	err error
}

// Build starts on a new instance of a boot class. No constructor runs.
func Build(t *vm.Thread, class string) Builder {
	c, err := t.BootClass(class)
	if err != nil {
		return Builder{t, t.Hold(0), err}
	}
	obj, err := t.Holding(t.New(c))
	return Builder{t, obj, err}
}

// Fill starts on an existing object.
func Fill(t *vm.Thread, obj heap.Ref) Builder { return Builder{t: t, obj: t.Hold(obj)} }

// Done returns the object, and releases the handles made since the builder was.
func (b *Builder) Done() (heap.Ref, error) {
	obj := b.obj.Ref()
	b.obj.Release()
	return obj, b.err
}

// Set stores a primitive, or a reference that is valid now.
func (b *Builder) Set(field string, kind classfile.Kind, value vm.Value) {
	if b.err == nil {
		b.t.VM.StoreValue(b.obj.Ref(), b.t.VM.OffsetOf(b.obj.Ref(), field), kind, value)
	}
}

// Int stores an int.
func (b *Builder) Int(field string, value int) { b.Set(field, classfile.Int, vm.Int(value)) }

// Class stores the mirror of a class.
func (b *Builder) Class(field string, c *vm.Class) {
	b.Set(field, classfile.Reference, vm.Object(c.Mirror))
}

// Make stores what produce returns.
func (b *Builder) Make(field string, produce func() (heap.Ref, error)) {
	if b.err == nil {
		var obj heap.Ref
		obj, b.err = produce()
		b.Set(field, classfile.Reference, vm.Object(obj))
	}
}

// Text stores what OptionalText makes.
func (b *Builder) Text(field, text string) {
	b.Make(field, func() (heap.Ref, error) { return OptionalText(b.t, text) })
}

// Attribute stores what the function of that name makes.
func (b *Builder) Attribute(field string, c *vm.Class, attributes classfile.Attributes, name string) {
	b.Make(field, func() (heap.Ref, error) { return Attribute(b.t, c, attributes, name) })
}

// Type loads and stores the class of a descriptor, as the loader of c sees it.
func (b *Builder) Type(field string, c *vm.Class, descriptor string) {
	b.Make(field, func() (heap.Ref, error) {
		mirror, err := Mirror(b.t.VM.LoadType(b.t, c.Loader, descriptor))
		return mirror.Ref(), err
	})
}
