package verify

import (
	"errors"
	"fmt"
	"path"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
)

var errMissing = errors.New("no such class")

// world is a set of classes for tests, standing in for a class loader.
type world struct {
	find    func(name string) []byte
	classes map[string]*worldClass
}

type worldClass struct {
	file  *classfile.File
	super Loaded
}

func (c *worldClass) File() *classfile.File { return c.file }
func (c *worldClass) Super() Loaded         { return c.super }
func (c *worldClass) SamePackage(other Loaded) bool {
	return path.Dir(c.file.Name()) == path.Dir(other.File().Name())
}

func newWorld(find func(name string) []byte) *world {
	return &world{find: find, classes: map[string]*worldClass{}}
}

func (w *world) load(name string) (*worldClass, error) {
	if c := w.classes[name]; c != nil {
		return c, nil
	}
	f, err := classfile.Parse(w.find(name))
	if err != nil {
		return nil, fmt.Errorf("%w: %s", errMissing, name)
	}
	c, err := w.define(f)
	if err == nil {
		w.classes[name] = c
	}
	return c, err
}

func (w *world) define(f *classfile.File) (*worldClass, error) {
	if f.SuperClass == 0 {
		return &worldClass{file: f}, nil
	}
	super, err := w.load(f.SuperName())
	if err != nil {
		return nil, err
	}
	return &worldClass{file: f, super: super}, nil
}

// view is the Hierarchy of one class. It records what the verifier asks for.
type view struct {
	world  *world
	self   *worldClass
	loaded []string
}

func (v *view) Self() Loaded { return v.self }

func (v *view) Load(name string) (Loaded, error) {
	v.loaded = append(v.loaded, name)
	c, err := v.world.load(name)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// verify checks and verifies a class file, and returns the names that it loaded.
func (w *world) verify(data []byte, name string) (loaded []string, err error) {
	f, err := classfile.ParseChecked(data, classfile.CheckOptions{Name: name, Preview: true})
	if err != nil {
		return nil, err
	}
	self, _ := w.load(f.Name()) // so that its subclasses extend the very same class
	if self == nil || &self.file.Bytes[0] != &data[0] {
		if self, err = w.define(f); err != nil {
			return nil, err
		}
	}
	v := view{world: w, self: self}
	err = Class(f, &v)
	return v.loaded, err
}

func mustBytes(t testing.TB, b *classfile.Builder) []byte {
	t.Helper()
	data, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const (
	objectName = classfile.ObjectName
	stringName = "java/lang/String"
)

// smallWorld has just enough of the class library for the programs in these tests.
func smallWorld(t testing.TB) *world {
	supers := map[string]string{
		objectName: "", stringName: objectName, "java/lang/Runnable": objectName, "java/lang/Cloneable": objectName,
		"java/lang/Throwable": objectName, "java/lang/Exception": "java/lang/Throwable",
		"java/lang/Number": objectName, "java/lang/Integer": "java/lang/Number", "java/lang/Long": "java/lang/Number",
		"other/Base": objectName,
	}
	classes := map[string][]byte{}
	for name, super := range supers {
		b := classfile.NewBuilder(name, super)
		switch name {
		case objectName:
			b.AddMethod(classfile.AccProtected|classfile.AccNative, "clone", "()Ljava/lang/Object;", 0, 0)
		case "other/Base":
			b.AddField(classfile.AccProtected, "guarded", "I")
			b.AddMethod(classfile.AccProtected, "<init>", "()V", 0, 0)
		case "java/lang/Runnable", "java/lang/Cloneable":
			b.Access = classfile.AccPublic | classfile.AccInterface | classfile.AccAbstract
		}
		classes[name] = mustBytes(t, b)
	}
	return newWorld(func(name string) []byte { return classes[name] })
}
