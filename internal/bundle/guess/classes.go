package guess

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/account"
	cf "github.com/bromo-vm/bromo/internal/classfile"
)

type class struct {
	index account.ClassIndex
	file  *cf.File // nil for an array or a primitive
	// isOwn says that it is the program's, and isUsed that it may be initialised.
	isOwn, isUsed bool
	// lineage is the class itself, its superclasses and then its interfaces.
	lineage    []*class
	bootstraps []cf.BootstrapMethod
	// instances are its subtypes that are instantiated, and called the methods that are called virtually through it.
	instances []*class
	called    []selector
}

// load tells of a class, after its supertypes. It returns nil if a run could not load it, or there is no room for it.
func (g *guesser) load(name string) *class {
	c, known := g.classes[name]
	if known {
		return c
	}
	g.classes[name] = nil // which ends a cycle
	if element, isArray := strings.CutPrefix(name, "["); isArray {
		c = g.array(element)
	} else if g.classBytes < classBudget {
		c = g.define(g.find(name))
	}
	g.classes[name] = c
	return c
}

func (g *guesser) add(c *class, told account.Class) *class {
	c.index, g.told.Classes = account.ClassIndex(len(g.told.Classes)), append(g.told.Classes, told)
	return c
}

func (g *guesser) array(descriptor string) *class {
	if len(descriptor) < len("Lx;") { // the VM has those of primitives
		return nil
	}
	element := g.load(cf.ClassNameOf(descriptor))
	if element == nil {
		return nil
	}
	told := g.told.Classes[element.index]
	return g.add(new(class), account.Class{Origin: account.ArrayOf, Loader: told.Loader, Of: element.index})
}

func (g *guesser) define(told account.Class) *class {
	file, err := cf.ParseChecked(told.Bytes, cf.CheckOptions{Name: told.Name, Preview: true})
	if err != nil {
		return nil
	}
	c := &class{file: file, isOwn: told.Origin == account.FromBytes}
	c.lineage = []*class{c}
	for _, index := range slices.Concat([]uint16{file.SuperClass}, file.Interfaces) {
		if index == 0 {
			continue
		}
		super := g.load(file.Pool.ClassName(index))
		if super == nil {
			return nil
		}
		for _, s := range super.lineage {
			if !slices.Contains(c.lineage, s) {
				c.lineage = append(c.lineage, s)
			}
		}
	}
	for l := told.Loader + 1; l <= account.ApplicationLoader; l++ { // each asks its parent
		told.Initiators = append(told.Initiators, l)
	}
	g.classBytes += len(told.Bytes)
	return g.add(c, told)
}

// use reaches the initialiser of a class, and loads the classes that verifying it and resolving its references may need.
func (g *guesser) use(c *class) {
	if c == nil || !c.isOwn || c.isUsed {
		return
	}
	c.isUsed, c.bootstraps = true, c.file.BootstrapMethods()
	for _, super := range c.lineage {
		g.use(super)
	}
	g.reach(method{c, c.file.Method(cf.ClassInitializerName, "()V")})
	pool := &c.file.Pool
	for i := range uint16(pool.Len()) {
		switch pool.Tag(i) {
		case cf.TagClass:
			g.load(pool.ClassName(i))
		case cf.TagNameAndType:
			_, descriptor := pool.NameAndType(i)
			g.loadTypes(descriptor)
		case cf.TagMethodType:
			g.loadTypes(pool.MethodType(i))
		}
	}
	for _, m := range c.file.Methods {
		g.loadTypes(m.Descriptor)
	}
}

// loadTypes takes the descriptor of a field or a method.
func (g *guesser) loadTypes(descriptor string) {
	types := []string{descriptor}
	if strings.HasPrefix(descriptor, "(") {
		types = append(slices.Collect(cf.Parameters(descriptor)), cf.ReturnType(descriptor))
	}
	for _, t := range types {
		if len(t) > 1 {
			g.load(cf.ClassNameOf(t))
		}
	}
}

// lookUp finds the method with code that a call would select in c, near enough (JVMS 5.4.6), or one with no member.
func (c *class) lookUp(s selector) method {
	for _, super := range c.lineage {
		if m := super.file.Method(s.name, s.descriptor); m != nil && !m.Access.Has(cf.AccAbstract) {
			return method{super, m}
		}
	}
	return method{}
}

// callsBack reports whether c is a type such as Runnable or Comparator, whose methods the JDK calls.
func (c *class) callsBack() bool {
	name := c.file.Name()
	return strings.HasPrefix(name, "java/lang/") || strings.HasPrefix(name, "java/util/") || strings.HasPrefix(name, "java/io/")
}
