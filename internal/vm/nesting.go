package vm

import "github.com/bromo-vm/bromo/internal/classfile"

// Nesting is what a class file says of where its class was declared, and of the classes declared in it. Reflection asks
// for this several times in each call of such methods as isAnonymousClass, and keeps none of it.
type Nesting struct {
	// Entry describes the class itself in its InnerClasses attribute (JVMS 4.7.6), if anything does.
	Entry *classfile.InnerClass
	// Enclosing is nil unless the class is local or anonymous (JVMS 4.7.7).
	Enclosing *classfile.EnclosingMethod
	// Members holds the Class entries of its member classes.
	Members []uint16
}

// Nesting is empty for an array class or a primitive type.
func (c *Class) Nesting() *Nesting {
	if n := c.nesting.Load(); n != nil {
		return n
	}
	n := new(Nesting)
	if f := c.File; f != nil {
		for _, entry := range f.InnerClasses() {
			if n.Entry == nil && f.Pool.ClassName(entry.Inner) == f.Name() {
				n.Entry = new(entry)
			}
			if entry.Outer != 0 && f.Pool.ClassName(entry.Outer) == f.Name() {
				n.Members = append(n.Members, entry.Inner)
			}
		}
		if method, ok := f.EnclosingMethod(); ok {
			n.Enclosing = new(method)
		}
	}
	c.nesting.Store(n)
	return n
}
