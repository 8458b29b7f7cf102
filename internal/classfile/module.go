package classfile

// AttrModule is the attribute that makes a class file the declaration of a module.
const AttrModule = "Module"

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
	r := f.open(f.Attributes, AttrModule)
	module := func() string { return f.Pool.ModuleName(r.u2()) }
	g.Name = module()
	r.skip(2)
	g.Version = f.Pool.Utf8(r.u2())
	g.Requires = readTable(&r, 6, func() string {
		const transitive = 0x20
		name := module()
		if r.u2()&transitive != 0 {
			g.Transitive = append(g.Transitive, name)
		}
		r.skip(2)
		return name
	})
	grant := func() (e Export) {
		e.Package = f.Pool.PackageName(r.u2())
		r.skip(2)
		for range r.count(2) {
			e.To = append(e.To, module())
		}
		return e
	}
	g.Exports = readTable(&r, 6, grant)
	readTable(&r, 6, grant) // opens
	g.Uses = readTable(&r, 2, func() string { return f.Pool.ClassName(r.u2()) })
	g.Provides = readTable(&r, 4, func() string {
		defer r.indices()
		return f.Pool.ClassName(r.u2())
	})
	return g
}
