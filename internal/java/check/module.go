package check

import (
	"path/filepath"
	"slices"

	"github.com/bromo-vm/bromo/internal/java/modules"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// Directives checks what a module declaration says of other modules (JLS 7.7.1, 7.7.2), which needs no classes.
// It returns the modules that it has reported as missing.
func Directives(g *modules.Graph, unit Unit) (missing []string) {
	decl, report := unit.File.Module, unit.Diags.Errorf
	if filepath.Base(unit.File.Source.Name) != modules.Declaration+".java" {
		report(decl.Pos, "module declarations should be in a file named module-info.java")
	}
	var seen [syntax.Provides + 1][]string
	for _, d := range decl.Directives {
		name, at := syntax.QualifiedName(d.Name), d.Name.Head().Pos
		repeated := slices.Contains(seen[d.Kind], name)
		seen[d.Kind] = append(seen[d.Kind], name)
		switch {
		case d.Kind == syntax.Exports:
			checkGrant(unit, d, "exports", repeated)
		case d.Kind == syntax.Opens && decl.Open:
			report(d.Pos, "'opens' only allowed in strong modules")
		case d.Kind == syntax.Opens:
			checkGrant(unit, d, "opens", repeated)
		case d.Kind != syntax.Requires:
		case g.Find(name) == nil:
			missing = append(missing, name)
			report(at, "module not found: %s", name)
		case repeated:
			report(at, "duplicate requires: %s", name)
		case d.Static && name == modules.Base:
			report(d.Pos, "modifier static not allowed here")
		case g.Requires(name, unit.Module):
			report(at, "cyclic dependence involving %s", name)
		}
	}
	for _, clash := range g.Clashes(unit.Module) {
		report(decl.Pos, "%s", clash)
	}
	return missing
}

// checkGrant checks an exports or an opens directive.
func checkGrant(unit Unit, d *syntax.Directive, word string, repeated bool) {
	if repeated {
		unit.Diags.Errorf(d.Name.Head().Pos, "duplicate or conflicting %s: %s", word, syntax.QualifiedName(d.Name))
	}
	var seen []string
	for _, target := range d.Targets {
		name := syntax.QualifiedName(target)
		if slices.Contains(seen, name) {
			unit.Diags.Errorf(target.Head().Pos, "duplicate or conflicting %s to module: %s", word, name)
		}
		seen = append(seen, name)
	}
}

// claimPackage makes the file's package one of its module's.
func (c *checker) claimPackage() {
	if other := c.u.Modules.Exporter(c.pkg.Name, c.Module); other != "" && c.File.Package != nil {
		c.errorf(c.File.Package, "package exists in another module: %s", other)
	}
	c.pkg.HasSource, c.pkg.Module = true, c.Module
}

// checkExported reports a package that is not visible to the file's module (JLS 7.4.3).
func (c *checker) checkExported(at syntax.Node, p *types.Package) {
	if reason := c.u.Modules.Conceals(p.Module, p.Name, c.Module); reason != "" {
		c.errorf(at, "package %s is not visible\n  (%s)", p, reason)
	}
}

// importModule imports the packages that a module and those that it makes readable export (JLS 7.5.5).
func (c *checker) importModule(at syntax.Node, name string) {
	switch g := c.u.Modules; {
	case g.Find(name) == nil:
		c.errorf(at, "imported module not found: %s", name)
	case g.Reads(c.Module, name):
		for _, exported := range g.Imported(name, c.Module) {
			if p := c.u.Package(exported); !slices.Contains(c.imports.modules, p) {
				c.imports.modules = append(c.imports.modules, p)
			}
		}
	case c.Module == modules.Unnamed:
		c.errorf(at, "unnamed module does not read: %s", name)
	default:
		c.errorf(at, "module %s does not read: %s", c.Module, name)
	}
}

// checkModule checks what a module declaration says of packages and classes (JLS 7.7.2 to 7.7.4).
func (c *checker) checkModule(decl *syntax.ModuleDecl) {
	c.info.ModuleAnnotations = c.declarationAnnotations(decl.Mods, nil, syntax.QualifiedName(decl.Name), "MODULE")
	var used, provided []*types.Class
	for _, d := range decl.Directives {
		switch d.Kind {
		case syntax.Exports:
			if p := c.u.Package(modules.Internal(syntax.QualifiedName(d.Name))); !c.u.Exists(p) || p.Module != c.Module {
				c.errorf(d.Name, "package is empty or does not exist: %s", p)
			}
		case syntax.Uses:
			service := c.serviceClass(d.Name)
			if service != nil && service.Flags.Has(types.Enum) {
				c.errorf(d.Name, "the service definition is an enum: %s", service)
			} else if service != nil && slices.Contains(used, service) {
				c.errorf(d, "duplicate uses: %s", service)
			}
			used = append(used, service)
		case syntax.Provides:
			if service := c.serviceClass(d.Name); service != nil {
				if slices.Contains(provided, service) {
					c.errorf(d.Name, "multiple 'provides' for service %s", service)
				}
				provided = append(provided, service)
				c.checkProviders(d, service)
			}
		}
	}
}

func (c *checker) serviceClass(name syntax.Expr) *types.Class {
	k := types.ClassOf(c.typeExpr(name))
	if k != nil {
		c.attach(name, k)
	}
	return k
}

func (c *checker) checkProviders(d *syntax.Directive, service *types.Class) {
	var seen []*types.Class
	for _, name := range d.Targets {
		k := c.serviceClass(name)
		if k == nil {
			continue
		}
		if c.checkProvider(name, k, service); slices.Contains(seen, k) {
			c.errorf(name, "duplicate provides: service %s, implementation %s", service, k)
		} else if k.Package.Module != c.Module {
			c.errorf(d, "service implementation must be defined in the same module as the provides directive")
		}
		seen = append(seen, k)
	}
}

func (c *checker) checkProvider(at syntax.Node, k, service *types.Class) {
	const publicStatic = types.Public | types.Static
	factory, constructor := k.Accessor("provider"), k.Accessor(syntax.ConstructorName)
	switch {
	case factory != nil && factory.Flags&publicStatic == publicStatic:
		if !c.u.IsSubtype(factory.Result, service.Raw()) {
			c.errorf(at, `the "provider" method return type must be a subtype of the service interface type`)
		}
	case !k.IsSubclass(service):
		c.errorf(at, "the service implementation type must be a subtype of the service interface type, "+
			`or have a public static no-args method named "provider" returning the service implementation`)
	case k.Flags.Has(types.Abstract):
		c.errorf(at, "the service implementation is an abstract class: %s", k)
	case k.HasOuterInstance:
		c.errorf(at, "the service implementation is an inner class: %s", k)
	case constructor == nil:
		c.errorf(at, "the service implementation does not have a default constructor: %s", k)
	case !constructor.Flags.Has(types.Public):
		c.errorf(at, "the no arguments constructor of the service implementation is not public: %s", k)
	}
}
