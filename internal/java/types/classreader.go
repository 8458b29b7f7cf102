package types

import (
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// text converts a class file's string to UTF-8.
func text(s string) string { return classfile.ToGoString(s) }

func (c *Class) complete() *Class {
	if !c.completed.Load() {
		c.readHeader()
	}
	return c
}

// readHeader fills in a class from its file. The only other class that it completes is the enclosing one, whose
// name is shorter, so locks are taken in one order.
func (c *Class) readHeader() {
	c.completing.Lock()
	defer c.completing.Unlock()
	if c.completed.Load() {
		return
	}
	defer c.completed.Store(true)
	u := c.universe
	c.Simple = c.Name[strings.LastIndexByte(c.Name, '/')+1:]
	if c != u.Object.class {
		c.Super = u.Object
	}
	f := u.find(c)
	if f == nil {
		c.missing, c.Flags = true, Public
		return
	}
	c.file, c.inner, c.Flags = f, f.InnerClasses(), Flags(f.Access&^classfile.AccSuper)
	c.readNesting()
	if signature := f.Signature(f.Attributes); signature != "" {
		in := signatureReader{rest: text(signature), class: c}
		c.SetTypeParams(in.typeParams())
		c.Super = in.classType()
		for in.rest != "" {
			c.Interfaces = append(c.Interfaces, in.classType())
		}
	} else {
		c.SetTypeParams(nil)
		if f.SuperClass != 0 {
			c.Super = c.poolClass(f.SuperClass)
		}
		for _, index := range f.Interfaces {
			c.Interfaces = append(c.Interfaces, c.poolClass(index))
		}
	}
	for _, index := range f.PermittedSubclasses() {
		c.Flags |= Sealed
		c.Permitted = append(c.Permitted, c.poolClass(index))
	}
	if f.SuperName() == "java/lang/Record" {
		c.Flags |= Record
	}
	c.Flags |= c.marks(f.Attributes)
	if c.Flags.Has(IsAnnotation) {
		c.readMeta()
	}
}

func (c *Class) poolClass(index uint16) *ClassType {
	return c.universe.Named(text(c.file.Pool.ClassName(index)))
}

func (c *Class) readNesting() {
	for _, entry := range c.inner {
		if c.file.Pool.ClassName(entry.Inner) != c.file.Name() {
			continue
		}
		outer, nesting := entry.Outer, Member
		if outer == 0 {
			enclosing, _ := c.file.EnclosingMethod()
			outer, nesting = enclosing.Class, Local
		}
		if outer == 0 || len(c.file.Pool.ClassName(outer)) >= len(c.file.Name()) {
			return
		}
		if entry.Name == "" {
			nesting = Anonymous
		}
		c.Simple, c.Flags, c.Nesting = text(entry.Name), Flags(entry.Access), nesting
		c.Outer = c.poolClass(outer).Class()
		c.HasOuterInstance = nesting == Member && !c.Flags.Has(Static|Interface)
		return
	}
}

func (c *Class) readMembers() {
	f := c.file
	c.members.byName = make(map[string]namesakes, len(f.Fields)+len(f.Methods))
	fields, methods := make([]Var, len(f.Fields)), make([]Method, len(f.Methods))
	for i := range f.Fields {
		if member := &f.Fields[i]; !member.Access.Has(classfile.AccSynthetic) {
			c.readField(&fields[i], member)
			c.AddField(&fields[i])
		}
	}
	for i := range f.Methods {
		if member := &f.Methods[i]; !member.Access.Has(classfile.AccSynthetic) && member.Name != classfile.ClassInitializerName {
			c.readMethod(&methods[i], member)
			c.AddMethod(&methods[i])
		}
	}
}

func (c *Class) signatureOf(member *classfile.Member) (in signatureReader, generic bool) {
	if signature := c.file.Signature(member.Attributes); signature != "" {
		return signatureReader{rest: text(signature), class: c}, true
	}
	return signatureReader{rest: text(member.Descriptor), class: c}, false
}

func (c *Class) readField(v *Var, member *classfile.Member) {
	in, _ := c.signatureOf(member)
	*v = Var{Name: text(member.Name), Flags: Flags(member.Access) | c.marks(member.Attributes), Owner: c, Type: in.typ()}
	if c.Flags.Has(Record) && !v.Flags.Has(Static) {
		v.Flags |= Record
	}
	body, ok := c.file.Attribute(member.Attributes, classfile.AttrConstantValue)
	if !ok || !v.Flags.Has(Final) {
		return
	}
	switch pool, index := &c.file.Pool, classfile.NewCursor(body).U2(); v.Type {
	case Boolean:
		v.Const = pool.Int(index) != 0
	case Byte, Char, Short, Int:
		v.Const = pool.Int(index)
	case Long:
		v.Const = pool.Long(index)
	case Float:
		v.Const = pool.Float(index)
	case Double:
		v.Const = pool.Double(index)
	case c.universe.String:
		v.Const = pool.StringValue(index)
	}
}

func (c *Class) readMethod(m *Method, member *classfile.Member) {
	in, generic := c.signatureOf(member)
	*m = Method{Name: text(member.Name), Flags: Flags(member.Access) | c.marks(member.Attributes), Owner: c, MethodType: in.methodType()}
	if m.IsConstructor() && c.HasOuterInstance && !generic && len(m.Params) > 0 {
		m.Params = m.Params[1:]
	}
	if m.Throws == nil {
		for _, index := range c.file.Exceptions(member) {
			m.Throws = append(m.Throws, c.poolClass(index))
		}
	}
	if n := len(m.Params); n == 0 {
		m.Flags &^= Varargs
	} else if _, ok := m.Params[n-1].(*Array); !ok {
		m.Flags &^= Varargs
	}
	if c.Flags.Has(Interface) && !m.Flags.Has(Abstract|Static|Private) {
		m.Flags |= Default
	}
	if c.Flags.Has(IsAnnotation) {
		_, m.HasDefault = c.file.Attribute(member.Attributes, classfile.AttrAnnotationDefault)
	}
}
