package classfile

// AttrModule is the attribute that makes a class file the declaration of a module.
const AttrModule = "Module"

// ModuleGraph is what a module's declaration says of other modules and of services (JVMS 4.7.25).
type ModuleGraph struct {
	Requires []string
	Uses     []string // services, in internal form, as are those provided
	Provides []string
}

// ModuleGraph returns the zero value for a class file that declares no module.
func (f *File) ModuleGraph() (g ModuleGraph) {
	r := f.open(f.Attributes, AttrModule)
	r.skip(6)
	g.Requires = readTable(&r, 6, func() string {
		defer r.skip(4)
		return f.Pool.ModuleName(r.u2())
	})
	for range 2 { // exports, then opens
		for range r.count(6) {
			r.skip(4)
			r.indices()
		}
	}
	g.Uses = readTable(&r, 2, func() string { return f.Pool.ClassName(r.u2()) })
	g.Provides = readTable(&r, 4, func() string {
		defer r.indices()
		return f.Pool.ClassName(r.u2())
	})
	return g
}
