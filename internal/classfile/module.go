package classfile

// AttrModule is the attribute that makes a class file the declaration of a module.
const AttrModule = "Module"

// The flags that only a Module attribute has (JVMS 4.7.25).
const (
	AccOpen        AccessFlags = 0x20
	AccTransitive  AccessFlags = 0x20
	AccStaticPhase AccessFlags = 0x40
)

// Module is a Module attribute, in terms of the constant pool.
type Module struct {
	Directive
	Requires, Exports, Opens, Provides []Directive
	Uses                               []uint16
}

// Directive is one entry of a module's tables. Each table leaves some of the fields zero.
type Directive struct {
	Name    uint16
	Flags   AccessFlags
	Version uint16
	Targets []uint16
}

// Module reads the body of a Module attribute.
func (c *Cursor) Module() Module {
	r := &c.r
	versioned := func() Directive { return Directive{Name: r.u2(), Flags: AccessFlags(r.u2()), Version: r.u2()} }
	qualified := func() Directive { return Directive{Name: r.u2(), Flags: AccessFlags(r.u2()), Targets: r.indices()} }
	return Module{
		Directive: versioned(), Requires: readTable(r, 6, versioned), Exports: readTable(r, 6, qualified), Opens: readTable(r, 6, qualified),
		Uses: r.indices(), Provides: readTable(r, 4, func() Directive { return Directive{Name: r.u2(), Targets: r.indices()} }),
	}
}

// ModuleGraph is what a module's declaration says of other modules and of services (JVMS 4.7.25).
type ModuleGraph struct {
	Name, Version string
	Requires      []string
	Transitive    []string // those of Requires that the module passes on
	Exports       []Export
	Uses          []string // services, in internal form, as are those provided
	Provides      []string
}

// Export is a package, in internal form, and the modules that may use it.
type Export struct {
	Package string
	To      []string // nil for all
}

// ModuleGraph returns the zero value for a class file that declares no module.
func (f *File) ModuleGraph() (g ModuleGraph) {
	body, _ := f.Attribute(f.Attributes, AttrModule)
	m, pool := NewCursor(body).Module(), &f.Pool
	g.Name, g.Version = pool.ModuleName(m.Name), pool.Utf8(m.Version)
	for _, d := range m.Requires {
		if g.Requires = append(g.Requires, pool.ModuleName(d.Name)); d.Flags.Has(AccTransitive) {
			g.Transitive = append(g.Transitive, pool.ModuleName(d.Name))
		}
	}
	for _, d := range m.Exports {
		export := Export{Package: pool.PackageName(d.Name)}
		for _, target := range d.Targets {
			export.To = append(export.To, pool.ModuleName(target))
		}
		g.Exports = append(g.Exports, export)
	}
	for _, service := range m.Uses {
		g.Uses = append(g.Uses, pool.ClassName(service))
	}
	for _, d := range m.Provides {
		g.Provides = append(g.Provides, pool.ClassName(d.Name))
	}
	return g
}
