package vm

import (
	"slices"

	"github.com/bromo-vm/bromo/internal/classfile"
)

// LookupField finds a field in a class or its supertypes (JVMS 5.4.3.2), or returns nil.
func (c *Class) LookupField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		if c.File != nil {
			if i := c.File.AllFields().Index(name, descriptor); i >= 0 {
				return &c.Fields()[i]
			}
		}
		for _, super := range c.Interfaces {
			if f := super.LookupField(name, descriptor); f != nil {
				return f
			}
		}
	}
	return nil
}

// LookupMethod finds a method in a class or interface or its supertypes (JVMS 5.4.3.3
// and 5.4.3.4), or returns nil.
func (c *Class) LookupMethod(name, descriptor string) *Method {
	if m := c.lookupInClasses(name, descriptor); m != nil {
		return m
	}
	candidates := c.maximallySpecific(name, descriptor)
	if bodies := withBodies(candidates); len(bodies) == 1 {
		return bodies[0]
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

func (c *Class) lookupInClasses(name, descriptor string) *Method {
	for holder := c; holder != nil; holder = holder.Super {
		m := holder.DeclaredMethod(name, descriptor)
		// Interfaces inherit only Object's public instance methods.
		if m != nil && (holder == c || !c.IsInterface() || m.Access.Has(classfile.AccPublic) && !m.IsStatic()) {
			return m
		}
	}
	return nil
}

// maximallySpecific returns the methods of c's superinterfaces that no subinterface redeclares.
func (c *Class) maximallySpecific(name, descriptor string) []*Method {
	var found []*Method
	var search func(c *Class)
	search = func(c *Class) {
		for _, super := range c.Interfaces {
			m := super.DeclaredMethod(name, descriptor)
			if m == nil || m.Access.Has(classfile.AccPrivate|classfile.AccStatic) {
				search(super)
			} else if !slices.ContainsFunc(found, func(old *Method) bool { return old.Class.searchSupertypes(super) }) {
				found = append(slices.DeleteFunc(found, func(old *Method) bool { return super.searchSupertypes(old.Class) }), m)
			}
		}
	}
	for ; c != nil; c = c.Super {
		search(c)
	}
	return found
}

func withBodies(methods []*Method) []*Method {
	return slices.DeleteFunc(slices.Clone(methods), func(m *Method) bool { return m.Access.Has(classfile.AccAbstract) })
}

// SelectInterface returns the method that a call of the interface method m runs on an
// instance of c (JVMS 5.4.6), and remembers it in c's Answers.
func (c *Class) SelectInterface(m *Method) (*Method, error) {
	if id := c.Answers.Find(c.VM.Space, uint32(m.ID)); id != 0 {
		return c.VM.Method(MethodID(id)), nil
	}
	if !c.searchSupertypes(m.Class) {
		return nil, NotImplementing(c, m.Class)
	}
	selected, err := c.selectImplementation(m)
	if err == nil && c.VM.layer != nil && constrainsCustomLoader(selected, m) {
		err = ErrUnresolved // an answer that is saved would spare later runs the constraint
	} else if err == nil {
		err = checkOverrideLoaders(selected, m)
	}
	if err != nil {
		return nil, err
	}
	c.remember(uint32(m.ID), uint32(selected.ID))
	return selected, nil
}

func (c *Class) selectImplementation(m *Method) (*Method, error) {
	for holder := c; holder != nil; holder = holder.Super {
		found := holder.DeclaredMethod(m.Name, m.Descriptor)
		switch {
		case found == nil || found.Access.Has(classfile.AccPrivate|classfile.AccStatic):
			continue
		case !found.Access.Has(classfile.AccPublic):
			return nil, Errorf(IllegalAccessError, "'%s'", spellMethod(c, m.Name, m.Descriptor))
		case found.Access.Has(classfile.AccAbstract):
			return nil, abstractMethodError(c, m)
		}
		return found, nil
	}
	return c.selectDefault(m)
}

func (c *Class) selectDefault(m *Method) (*Method, error) {
	switch bodies := withBodies(c.maximallySpecific(m.Name, m.Descriptor)); len(bodies) {
	case 0:
		return nil, abstractMethodError(c, m)
	case 1:
		return bodies[0], nil
	default:
		names := ""
		for _, body := range bodies {
			names += " " + body.Class.Name + "." + body.Name
		}
		return nil, Errorf(IncompatibleClassChangeError, "Conflicting default methods:%s", names)
	}
}

// NotImplementing is the error of an interface call on an instance of a class that lacks the interface.
func NotImplementing(receiver, iface *Class) error {
	return Errorf(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", receiver, iface)
}

func abstractMethodError(receiver *Class, m *Method) error {
	return Errorf(AbstractMethodError, "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		receiver, accessWords(m.Access&classfile.AccAbstract), spellSignature(m.Name, m.Descriptor), m.Class.Noun(), m.Class)
}

func noSuchMethod(c *Class, name, descriptor string) error {
	return Errorf(NoSuchMethodError, "'%s'", spellMethod(c, name, descriptor))
}

// FindField resolves a field that accessor names through c (JVMS 5.4.3.2). A nil accessor
// may access anything. The thread may be nil, as for ResolveClass.
func (c *Class) FindField(t *Thread, accessor *Class, name, descriptor string) (*Field, error) {
	f := c.LookupField(name, descriptor)
	if f == nil {
		return nil, Errorf(NoSuchFieldError, "Class %s does not have member field '%s %s'", c, classfile.SourceName(descriptor), classfile.ToGoString(name))
	}
	if accessor == nil {
		return f, nil
	}
	if ok, err := accessor.canAccessMember(t, c, f.Class, f.Access); err != nil {
		return nil, err
	} else if !ok {
		return nil, Errorf(IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)",
			accessor, accessWords(f.Access), f.Class, f.Name, whereaboutsOfBoth(accessor, f.Class))
	}
	return f, checkLoaders(accessor, f.Class, descriptor, func() string { return `resolving field "` + name + `"` })
}

// FindMethod is FindField for a method (JVMS 5.4.3.3 and 5.4.3.4). For the signature polymorphic
// methods it gives a linker, or else the generic native method, whose descriptor differs.
func (c *Class) FindMethod(t *Thread, accessor *Class, name, descriptor string) (m *Method, err error) {
	if m = c.polymorphicMethod(name); m == nil {
		m = c.LookupMethod(name, descriptor)
	} else if linker := linkerNamed(name); linker != NoLinker {
		if m, err = c.VM.linkerMethod(m, linker, descriptor); err != nil {
			return nil, err
		}
	}
	if m == nil {
		return nil, noSuchMethod(c, name, descriptor)
	}
	if m.IsConstructor() && m.Class != c {
		return nil, Errorf(NoSuchMethodError, "%s: method '%s' not found", c, spellSignature(name, descriptor))
	}
	if accessor == nil || c.Element != nil && name == "clone" {
		return m, nil
	}
	if ok, err := accessor.canAccessMember(t, c, m.Class, m.Access); err != nil {
		return nil, err
	} else if !ok {
		return nil, Errorf(IllegalAccessError, "class %s tried to access %smethod '%s' (%s)",
			accessor, accessWords(m.Access), m, whereaboutsOfBoth(accessor, m.Class))
	}
	return m, checkLoaders(accessor, m.Class, m.Descriptor, func() string { return "resolving method '" + m.String() + "'" })
}

// SelectSpecial returns the method that invokespecial runs in c, when it has resolved m
// through the class named (JVMS 6.5).
func (c *Class) SelectSpecial(named *Class, m *Method) (*Method, error) {
	if m.IsConstructor() {
		return m, nil
	}
	if !named.IsInterface() && c != named && c.IsSubclassOf(named) {
		named = c.Super
		if m = named.LookupMethod(m.Name, m.Descriptor); m.IsStatic() {
			return nil, Errorf(IncompatibleClassChangeError, "Expecting non-static method '%s'", m)
		}
	}
	if m.Class.IsInterface() && m.Class != named {
		return named.selectDefault(m)
	}
	if m.Access.Has(classfile.AccAbstract) {
		return nil, Errorf(AbstractMethodError, "'%s'", spellMethod(named, m.Name, m.Descriptor))
	}
	return m, nil
}
