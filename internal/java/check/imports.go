package check

import (
	"cmp"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// imports remembers what a file's imports (JLS 7.5) come to. They are resolved when a name needs them, because
// an import may name a class that is inherited through a supertype that another import names.
type imports struct {
	classes  map[string]*types.Class // nil for a name that denotes none
	prefixes map[*syntax.Import]entity
	modules  []*types.Package
	single   map[string][]*syntax.Import // by simple name
	onDemand []*syntax.Import
}

func (c *checker) enterImports() {
	c.imports = imports{
		classes: map[string]*types.Class{}, prefixes: map[*syntax.Import]entity{},
		single: make(map[string][]*syntax.Import, len(c.File.Imports)),
	}
	for _, imp := range c.File.Imports {
		if imp.Module {
			c.importModule(imp, syntax.QualifiedName(imp.Name))
		} else if imp.OnDemand {
			c.imports.onDemand = append(c.imports.onDemand, imp)
		} else if name, ok := imp.Name.(*syntax.Select); ok {
			c.imports.single[name.Name] = append(c.imports.single[name.Name], imp)
		}
	}
}

// importPrefix resolves the package or class from which an import takes its names.
func (c *checker) importPrefix(imp *syntax.Import) entity {
	prefix, ok := c.imports.prefixes[imp]
	if ok {
		return prefix
	}
	name, want := imp.Name, asType
	if !imp.Static {
		want |= asPackage
	}
	if single, ok := name.(*syntax.Select); ok && !imp.OnDemand {
		name = single.X
	}
	c.imports.prefixes[imp] = entity{typ: types.Invalid}
	prefix = c.canonical(name, want)
	c.imports.prefixes[imp] = prefix
	return prefix
}

// canonical resolves a name in an import, where nothing but top-level packages is in scope.
func (c *checker) canonical(name syntax.Expr, want meaning) entity {
	defer c.restore(c.env)
	c.env = env{}
	if qualified, ok := name.(*syntax.Select); ok {
		return c.selectFrom(c.canonical(qualified.X, asType|asPackage), qualified, want)
	}
	simple := syntax.QualifiedName(name)
	if want == asType {
		c.errorNotFound(name, "class "+simple, "")
		return entity{typ: types.Invalid}
	}
	return entity{pkg: c.u.Package(simple)}
}

// importedClass returns the class that a simple name denotes at the top of the file (JLS 6.4.1), or nil.
func (c *checker) importedClass(id *syntax.Ident) (found *types.Class, ambiguous bool) {
	found, ok := c.imports.classes[id.Name]
	if ok {
		return found, false
	}
	offer := func(k *types.Class) {
		ambiguous = ambiguous || k != nil && found != nil && k != found
		found = cmp.Or(found, k)
	}
	for _, imp := range c.imports.single[id.Name] {
		offer(c.classThrough(imp, id.Name))
	}
	if found == nil {
		offer(c.u.TopLevel(c.pkg, id.Name))
	}
	if found == nil {
		offer(c.visibleIn(c.u.Package("java/lang"), id.Name))
		for _, imp := range c.imports.onDemand {
			offer(c.classThrough(imp, id.Name))
		}
	}
	if found == nil {
		for _, p := range c.imports.modules {
			offer(c.visibleIn(p, id.Name))
		}
	}
	if ambiguous {
		c.errorf(id, "reference to %s is ambiguous", id.Name)
	} else {
		c.imports.classes[id.Name] = found
	}
	return found, ambiguous
}

func (c *checker) visibleIn(p *types.Package, name string) *types.Class {
	if k := c.u.TopLevel(p, name); k != nil && (k.Flags.Has(types.Public) || p == c.pkg) {
		return k
	}
	return nil
}

// classThrough returns the class of that name that an import would bring in, or nil.
func (c *checker) classThrough(imp *syntax.Import, name string) *types.Class {
	prefix := c.importPrefix(imp)
	switch owner := types.ClassOf(prefix.typ); {
	case prefix.pkg != nil && imp.OnDemand:
		return c.visibleIn(prefix.pkg, name)
	case prefix.pkg != nil:
		return c.u.TopLevel(prefix.pkg, name)
	case owner != nil:
		k := owner.MemberClass(name)
		if imp.Static || !imp.OnDemand { // An ordinary import on demand leaves out the inherited ones.
			k = c.findMemberClass(owner, name).found
		}
		if k != nil && (!imp.Static || k.Flags.Has(types.Static)) && (!imp.OnDemand || isImportable(k.Flags, k.Package, c.pkg)) {
			return k
		}
	}
	return nil
}

func isImportable(flags types.Flags, from, into *types.Package) bool {
	return flags.Has(types.Public) || !flags.Has(types.Private) && from == into
}

// staticImports returns the classes from which members of that name may be imported, singly or on demand.
func (c *checker) staticImports(name string, onDemand bool) (classes []*types.Class) {
	candidates := c.imports.onDemand
	if !onDemand {
		candidates = c.imports.single[name]
	}
	for _, imp := range candidates {
		if imp.Static {
			if k := types.ClassOf(c.importPrefix(imp).typ); k != nil {
				classes = append(classes, k)
			}
		}
	}
	return classes
}

func (c *checker) importedField(id *syntax.Ident) (found *types.Var) {
	for _, onDemand := range [...]bool{false, true} {
		for _, k := range c.staticImports(id.Name, onDemand) {
			result := c.findField(k, id.Name)
			v := result.found
			if v == nil || !v.Flags.Has(types.Static) || !c.canAccess(v.Flags, v.Owner, nil) {
				continue
			}
			if found != nil && found != v || result.rival != nil && result.rival.Flags.Has(types.Static) {
				c.errorf(id, "reference to %s is ambiguous", id.Name)
			}
			found = v
		}
		if found != nil {
			break
		}
	}
	return found
}

// importedMethods returns the static methods of that name that are imported, with the class that each comes through.
func (c *checker) importedMethods(name string, onDemand bool) (methods []*types.Method, sites []*types.Class) {
	for _, k := range c.staticImports(name, onDemand) {
		for _, m := range c.u.MemberMethods(k, name) {
			if m.Flags.Has(types.Static) && isImportable(m.Flags, m.Owner.Package, c.pkg) && !slices.Contains(methods, m) {
				methods, sites = append(methods, m), append(sites, k)
			}
		}
	}
	return methods, sites
}

func (c *checker) checkImports() {
	for _, imp := range c.File.Imports {
		if imp.Module {
			continue
		}
		switch prefix := c.importPrefix(imp); {
		case prefix.typ == types.Invalid:
			if imp.Static && !imp.OnDemand {
				c.errorf(imp, "static import only from classes and interfaces")
			}
		case !imp.OnDemand:
			c.checkSingleImport(imp, prefix)
		case prefix.pkg == nil:
		case c.u.Exists(prefix.pkg):
			c.checkExported(imp.Name, prefix.pkg)
		default:
			c.errorf(imp, "package %s does not exist", prefix.pkg)
		}
	}
}

func (c *checker) checkSingleImport(imp *syntax.Import, prefix entity) {
	name, ok := imp.Name.(*syntax.Select)
	if !ok {
		return
	}
	if owner := types.ClassOf(prefix.typ); imp.Static {
		v := c.findField(owner, name.Name)
		isStatic := func(m *types.Method) bool {
			return m.Flags.Has(types.Static) && isImportable(m.Flags, m.Owner.Package, c.pkg)
		}
		if (v.found == nil || !v.found.Flags.Has(types.Static)) && c.classThrough(imp, name.Name) == nil &&
			!slices.ContainsFunc(c.u.MemberMethods(owner, name.Name), isStatic) {
			c.errorNotFound(imp, "static "+name.Name, describe(owner))
		}
		return
	}
	k := types.ClassOf(c.selectFrom(prefix, name, asType).typ)
	if k == nil {
		return
	}
	if k.QualifiedName() != syntax.QualifiedName(name) {
		c.errorf(name, "import requires canonical name for %s", k)
	}
	if slices.ContainsFunc(c.File.Classes, func(own *syntax.ClassDecl) bool { return own.Name == name.Name && own != k.Decl }) {
		c.errorf(imp, "%s is already defined in this compilation unit", name.Name)
	}
	namesakes := c.imports.single[name.Name]
	for _, earlier := range namesakes[:slices.Index(namesakes, imp)] {
		if first := c.classThrough(earlier, name.Name); first != nil && first != k {
			how := "single-type-import"
			if earlier.Static {
				how = "static " + how
			}
			c.errorf(imp, "a type with the same simple name is already defined by the %s of %s", how, first)
		}
	}
}
