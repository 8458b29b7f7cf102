package bromo

import (
	"context"
	"fmt"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Target is what has members: an [*Object], a [*Class] for its static ones, or a struct that embeds either.
//
// A struct whose only field is an embedded *Object converts to and from Java as that does.
type Target interface {
	// parts returns the object, which for a class is its java.lang.Class, and the class if the target is one.
	parts() (*Object, *Class)
}

// partsOf takes a target that is nil, or embeds a nil, for null.
func partsOf(target Target) (object *Object, class *Class) {
	switch target := target.(type) {
	case nil:
		return nil, nil
	case *Object:
		return target, nil
	case *Class:
		return target.parts()
	}
	defer func() { _ = recover() }() // only the way to an embedded field can panic
	return target.parts()
}

// Object is a Java object. It stays alive for as long as Go can reach the Object. Null is a nil *Object.
//
// Two Objects may stand for the same Java object: compare them with [Object.Same].
type Object struct {
	root  guest.Root
	owner *VM
	class string
}

func (o *Object) parts() (*Object, *Class) { return o, nil }

// VM returns the VM that the object belongs to.
func (o *Object) VM() *VM {
	if o == nil {
		return nil
	}
	return o.owner
}

// String names the object's class. It runs no Java, as calling toString would.
func (o *Object) String() string {
	if o == nil {
		return "null"
	}
	return o.class
}

// Call calls the method that Java would choose for these arguments. [Call] does so for a result of a given type.
func (o *Object) Call(ctx context.Context, method string, args ...any) (any, error) {
	return Call[any](ctx, o, method, args...)
}

// Class returns the object's class.
func (o *Object) Class(ctx context.Context) (class *Class, err error) {
	err = o.VM().run(ctx, func(t *thread) error {
		obj, err := t.refOf(o)
		if err == nil {
			class, err = t.newClass(t.ClassOf(obj))
		}
		return err
	})
	return unlessFailed(class, err)
}

// Same is Java's ==.
func (o *Object) Same(ctx context.Context, other *Object) (same bool, err error) {
	if o == nil || other == nil || o.owner != other.owner {
		return o == other, nil
	}
	err = o.owner.run(ctx, func(t *thread) error {
		first, err := t.refOf(o)
		if err != nil {
			return err
		}
		second, err := t.refOf(other)
		same = first == second
		return err
	})
	return unlessFailed(same, err)
}

// Release lets Java collect the object without waiting for Go to drop o. Using o afterwards is an error.
// It is never needed, but frees a large object sooner.
func (o *Object) Release() {
	_ = o.VM().run(context.Background(), func(*thread) error { // it fails only if there is nothing to release
		o.root.Release()
		return nil
	})
}

// newObject returns nil for null. Objects do not move.
func (t *thread) newObject(obj heap.Ref) (*Object, error) {
	if obj == 0 {
		return nil, nil
	}
	o := &Object{owner: t.owner, class: nameOf(t.ClassOf(obj))}
	return unlessFailed(o, t.SetRoot(&o.root, obj))
}

// refOf returns null for nil. Objects do not move.
func (t *thread) refOf(o *Object) (heap.Ref, error) {
	switch {
	case o == nil:
		return 0, nil
	case o.owner != t.owner:
		return 0, errOtherVM
	}
	if obj := o.root.Ref(); obj != 0 {
		return obj, nil
	}
	return 0, errReleased
}

// Class is a Java class or interface. It stays loaded for as long as Go can reach the Class.
type Class struct {
	mirror *Object // which is never released
	view   *vm.Class
	name   string
}

func (c *Class) parts() (*Object, *Class) {
	if c == nil {
		return nil, nil
	}
	return c.mirror, c
}

// VM returns the VM that the class belongs to.
func (c *Class) VM() *VM {
	mirror, _ := c.parts()
	return mirror.VM()
}

// String returns the class's name.
func (c *Class) String() string {
	if c == nil {
		return "null"
	}
	return c.name
}

// New makes an instance, with the constructor that Java would choose for these arguments.
func (c *Class) New(ctx context.Context, args ...any) (*Object, error) {
	return Call[*Object](ctx, c, constructorName, args...)
}

// Call calls the static method that Java would choose for these arguments. [Call] does so for a result of a given type.
func (c *Class) Call(ctx context.Context, method string, args ...any) (any, error) {
	return Call[any](ctx, c, method, args...)
}

// IsInstance is Java's instanceof.
func (c *Class) IsInstance(ctx context.Context, o *Object) (is bool, err error) {
	err = c.run(ctx, func(t *thread) error {
		obj, err := t.refOf(o)
		is = c.view.IsInstance(obj)
		return err
	})
	return unlessFailed(is, err)
}

// Convert makes an instance of the class out of a Go value, as if that were passed to a parameter of this type. So it can
// make one object of a function or of [Methods], to use many times.
func (c *Class) Convert(ctx context.Context, value any) (object *Object, err error) {
	err = c.run(ctx, func(t *thread) error {
		if c.view.IsPrimitive() {
			return fmt.Errorf("%w anything to an object of type %s", ErrConversion, c)
		}
		converted, err := t.toJava(argumentOf(value), &javaType{kind: classfile.Reference, class: c.view})
		if err == nil {
			object, err = t.newObject(converted.Ref())
		}
		return err
	})
	return unlessFailed(object, err)
}

// run keeps the class loaded while f runs.
func (c *Class) run(ctx context.Context, f func(*thread) error) error {
	return c.VM().run(ctx, func(t *thread) error {
		t.Hold(c.mirror.root.Ref())
		return f(t)
	})
}

func (t *thread) newClass(c *vm.Class) (*Class, error) {
	mirror, err := t.newObject(c.Mirror)
	return unlessFailed(&Class{mirror, c, nameOf(c)}, err)
}
