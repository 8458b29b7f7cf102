package bromo

import (
	"context"

	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/heap"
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
