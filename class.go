package bromo

import (
	"context"
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/vm"
)

// Class is a Java class or interface. It stays loaded for as long as Go can reach the Class.
type Class struct {
	mirror *Object // which is never released
	view   *vm.Class
	name   string
}

// Class loads a class by the name that Class.getName gives, such as "java.util.Map$Entry". Its static initialiser runs
// when it is first used.
func (v *VM) Class(ctx context.Context, name string) (class *Class, err error) {
	err = v.run(ctx, func(t *thread) error {
		c, err := t.findClass(name)
		if err == nil {
			class, err = t.newClass(c)
		}
		return err
	})
	return unlessFailed(class, err)
}

func (t *thread) findClass(name string) (*vm.Class, error) {
	if strings.Contains(name, "/") || name == "" {
		return nil, vm.Errorf(vm.ClassNotFoundException, "%s", name)
	}
	return t.FindClass(t.owner.machine.Loader, classfile.FromGoString(strings.ReplaceAll(name, ".", "/")))
}

// DefineClass adds a class file to the application's class loader, as if it had been found on the class path. So a Go package
// can bring some Java of its own to a VM that it is given.
func (v *VM) DefineClass(ctx context.Context, file []byte) (class *Class, err error) {
	err = v.run(ctx, func(t *thread) error {
		c, err := t.DefineClass(vm.Definition{Loader: v.machine.Loader, Bytes: file, Source: "Go"})
		if err == nil {
			class, err = t.newClass(c)
		}
		return err
	})
	return unlessFailed(class, err)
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
		converted, err := t.toJava(Arg(value), &javaType{kind: classfile.Reference, class: c.view})
		if err == nil {
			object, err = t.newObject(converted.Ref())
		}
		return err
	})
	return unlessFailed(object, err)
}

// Cast is [Class.Convert] for the class of a name. So it checks the class of an object, and makes one of any other value.
func (v *VM) Cast(ctx context.Context, class string, value any) (*Object, error) {
	c, err := v.Class(ctx, class)
	if err != nil {
		return nil, err
	}
	return c.Convert(ctx, value)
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
