package types

import (
	"strings"
	"sync"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/modules"
)

// Universe holds the classes of one compilation, from source or else from its modules.
type Universe struct {
	Object, String, Throwable, RuntimeException, Error, Cloneable, Serializable *ClassType
	// ArrayLength is the length field of every array.
	ArrayLength *Var
	Modules     *modules.Graph

	boxes [Double + 1]*ClassType

	mu       sync.RWMutex
	classes  map[string]*Class
	packages map[string]*Package
}

// Package is a package, or a name that might be one.
type Package struct {
	Name      string // in internal form, such as "java/lang"; "" if unnamed
	Module    string // the module that has it, or "" for the unnamed one
	HasSource bool

	home *modules.Home
}

func (p *Package) String() string { return strings.ReplaceAll(p.Name, "/", ".") }

// NewUniverse reads nothing yet, so source classes can still take the place of any of the JDK's.
func NewUniverse(graph *modules.Graph) *Universe {
	u := &Universe{
		ArrayLength: &Var{Name: "length", Flags: Public | Final, Type: Int},
		Modules:     graph,
		classes:     map[string]*Class{}, packages: map[string]*Package{},
	}
	u.Object, u.String = u.Named(classfile.ObjectName), u.Named("java/lang/String")
	u.Throwable, u.Error = u.Named("java/lang/Throwable"), u.Named("java/lang/Error")
	u.RuntimeException = u.Named("java/lang/RuntimeException")
	u.Cloneable, u.Serializable = u.Named("java/lang/Cloneable"), u.Named("java/io/Serializable")
	for b, name := range [...]string{Void: "Void", Boolean: "Boolean", Byte: "Byte", Char: "Character",
		Short: "Short", Int: "Integer", Long: "Long", Float: "Float", Double: "Double"} {
		if name != "" {
			u.boxes[b] = u.Named("java/lang/" + name)
		}
	}
	return u
}

// intern returns the entry of a table, making it on first use.
func intern[T any](u *Universe, table map[string]*T, name string, create func() *T) *T {
	u.mu.RLock()
	entry := table[name]
	u.mu.RUnlock()
	if entry != nil {
		return entry
	}
	created := create()
	u.mu.Lock()
	defer u.mu.Unlock()
	if table[name] == nil {
		table[name] = created
	}
	return table[name]
}

// Package returns the package with a name in internal form, whether or not it exists.
func (u *Universe) Package(name string) *Package {
	return intern(u, u.packages, name, func() *Package {
		home := u.Modules.Locate(name)
		return &Package{Name: name, Module: home.Module, home: home}
	})
}

// Exists reports whether a package has any classes.
func (u *Universe) Exists(p *Package) bool { return p.HasSource || p.home.Exists() }

// Named returns the raw type of the class with a binary name in internal form, without looking for the class.
func (u *Universe) Named(name string) *ClassType {
	return &intern(u, u.classes, name, func() *Class {
		return u.newClass(name, u.Package(modules.PackageOf(name)))
	}).raw
}

func (u *Universe) newClass(name string, p *Package) *Class {
	c := &Class{Name: name, Package: p, universe: u}
	c.raw.class, c.This = c, &c.raw
	return c
}

// Class returns the class with a binary name in internal form, or nil if there is none.
func (u *Universe) Class(name string) *Class {
	if c := u.Named(name).Class(); !c.missing {
		return c
	}
	return nil
}

// Qualify returns the binary name of a package's top-level class.
func (p *Package) Qualify(simple string) string {
	if p.Name == "" {
		return simple
	}
	return p.Name + "/" + simple
}

// TopLevel returns a package's top-level class of that name, or nil.
func (u *Universe) TopLevel(p *Package, simple string) *Class {
	if !u.Exists(p) {
		return nil
	}
	if c := u.Class(p.Qualify(simple)); c != nil && c.Nesting == TopLevel {
		return c
	}
	return nil
}

// Declare claims a name for a class declared in source, whose header the caller fills in. If the name is taken,
// it returns a class that no look-up finds, and false.
func (u *Universe) Declare(name string) (c *Class, fresh bool) {
	c = u.Named(name).class
	if fresh = c.completed.CompareAndSwap(false, true); !fresh {
		c = u.NewLocal(name, c.Package)
	}
	return c, fresh
}

// NewLocal returns a class declared in source that no look-up by name finds.
func (u *Universe) NewLocal(name string, p *Package) *Class {
	c := u.newClass(name, p)
	c.completed.Store(true)
	return c
}

// Missing returns the binary names that were looked for in vain, in no order.
func (u *Universe) Missing() []string {
	u.mu.RLock()
	defer u.mu.RUnlock()
	var names []string
	for name, c := range u.classes {
		if c.completed.Load() && c.missing {
			names = append(names, name)
		}
	}
	return names
}

// find returns a class's file, or nil if it has none that is sound.
func (u *Universe) find(c *Class) *classfile.File {
	data := c.Package.home.Class(c.Name)
	if data == nil {
		return nil
	}
	file, err := classfile.Parse(data)
	if err != nil || text(file.Name()) != c.Name {
		return nil
	}
	return file
}

// Box returns the box class of a primitive type or void (JLS 5.1.7), and any other type as it is.
func (u *Universe) Box(t Type) Type {
	if b, ok := t.(Basic); ok && u.boxes[b] != nil {
		return u.boxes[b]
	}
	return t
}

// Unbox returns the primitive type that t unboxes to (JLS 5.1.8), and any other type as it is.
func (u *Universe) Unbox(t Type) Type {
	bound := UpperBound(t)
	if both, ok := bound.(*Intersection); ok {
		bound = UpperBound(both.Types[0])
	}
	if c, ok := bound.(*ClassType); ok {
		for b := Boolean; b <= Double; b++ {
			if u.boxes[b] == c {
				return b
			}
		}
	}
	return t
}

// IsChecked reports whether t is a checked exception type (JLS 11.1.1).
func (u *Universe) IsChecked(t Type) bool {
	return t != Null && !u.IsSubtype(t, u.RuntimeException) && !u.IsSubtype(t, u.Error)
}
