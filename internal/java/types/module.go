package types

import "github.com/bromo-vm/bromo/internal/classfile"

// Module is a module of the JDK, as far as it matters to code outside it.
type Module struct {
	Name       string
	Exports    []string // the packages exported to everyone, in internal form
	Transitive []string // the modules that whoever reads this one reads too
}

// Module returns the JDK's module of that name, or nil.
func (u *Universe) Module(name string) *Module {
	if m := intern(u, u.modules, name, func() *Module { return u.readModule(name) }); m.Name != "" {
		return m
	}
	return nil
}

// readModule decodes the start of the Module attribute (JVMS 4.7.25).
func (u *Universe) readModule(name string) *Module {
	const transitive = 0x20
	data, _ := u.image.Resource(name, "module-info.class")
	file, err := classfile.Parse(data)
	if err != nil {
		return &Module{}
	}
	m := &Module{Name: name}
	body, _ := file.Attribute(file.Attributes, "Module")
	in := cursor(body)
	in.skip(6)
	for range in.u2() {
		required, flags := in.u2(), in.u2()
		in.skip(2)
		if flags&transitive != 0 {
			m.Transitive = append(m.Transitive, file.Pool.ModuleName(required))
		}
	}
	for range in.u2() {
		exported, _, friends := in.u2(), in.u2(), in.u2()
		in.skip(2 * int(friends))
		if friends == 0 {
			m.Exports = append(m.Exports, file.Pool.PackageName(exported))
		}
	}
	return m
}

// cursor reads an attribute's body. Past the end it reads zeros.
type cursor []byte

func (c *cursor) skip(n int) { *c = (*c)[min(n, len(*c)):] }

func (c *cursor) u1() (value byte) {
	if len(*c) > 0 {
		value = (*c)[0]
	}
	c.skip(1)
	return value
}

func (c *cursor) u2() uint16 { return uint16(c.u1())<<8 | uint16(c.u1()) }
