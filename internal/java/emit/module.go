package emit

import (
	"slices"
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
	"github.com/bromo-vm/bromo/internal/java/types"
)

// The flags of the Module attribute (JVMS 4.7.25).
const (
	moduleOpen        = 0x20
	requireTransitive = 0x20
	requireStatic     = 0x40
)

func internalName(name syntax.Expr) string {
	return strings.ReplaceAll(syntax.QualifiedName(name), ".", "/")
}

// writeModuleInfo writes module-info.class (JLS 7.7).
func (f *unit) writeModuleInfo(decl *syntax.ModuleDecl) {
	c := f.u.NewLocal("module-info", f.u.Package(""))
	w := f.newClassWriter(c, decl.Pos)
	w.pool.Access = cf.AccModule
	var sections [syntax.Provides + 1][][]uint16
	isBase := func(name syntax.Expr) bool { return syntax.QualifiedName(name) == "java.base" }
	requiresBase := func(d *syntax.Directive) bool { return d.Kind == syntax.Requires && isBase(d.Name) }
	if !isBase(decl.Name) && !slices.ContainsFunc(decl.Directives, requiresBase) {
		sections[syntax.Requires] = [][]uint16{{w.pool.Module("java.base"), uint16(cf.AccMandated), 0}}
	}
	for _, d := range decl.Directives {
		sections[d.Kind] = append(sections[d.Kind], w.directive(d))
	}
	body := []uint16{w.moduleEntry(decl.Name), uint16(boolToInt(decl.Open) * moduleOpen), 0}
	for _, entries := range sections {
		body = append(append(body, uint16(len(entries))), slices.Concat(entries...)...)
	}
	w.pool.AddAttribute("Module", cf.U2(body...))
	w.addAttributes(w.declarationAttributes("", types.Flags(decl.Mods.Flags), f.info.ModuleAnnotations))
	w.finish()
}

func (w *classWriter) moduleEntry(name syntax.Expr) uint16 {
	return w.pool.Module(cf.FromGoString(syntax.QualifiedName(name)))
}

func (w *classWriter) directive(d *syntax.Directive) (entry []uint16) {
	target := w.moduleEntry
	switch d.Kind {
	case syntax.Requires:
		if name := syntax.QualifiedName(d.Name); w.u.Module(name) == nil {
			w.diags.Errorf(d.Name.Head().Pos, "module not found: %s", name)
		}
		flags := boolToInt(d.Transitive)*requireTransitive | boolToInt(d.Static)*requireStatic
		return []uint16{w.moduleEntry(d.Name), uint16(flags), 0}
	case syntax.Uses:
		return []uint16{w.serviceEntry(d.Name)}
	case syntax.Provides:
		entry, target = []uint16{w.serviceEntry(d.Name)}, w.serviceEntry
	default:
		if d.Kind == syntax.Exports && !w.u.Exists(w.u.Package(internalName(d.Name))) {
			w.diags.Errorf(d.Name.Head().Pos, "package is empty or does not exist: %s", syntax.QualifiedName(d.Name))
		}
		entry = []uint16{w.pool.Package(cf.FromGoString(internalName(d.Name))), 0}
	}
	entry = append(entry, uint16(len(d.Targets)))
	for _, name := range d.Targets {
		entry = append(entry, target(name))
	}
	return entry
}

func (w *classWriter) serviceEntry(name syntax.Expr) uint16 {
	c := w.service(name)
	if c == nil {
		w.diags.Errorf(name.Head().Pos, "cannot find symbol\n  symbol: class %s", syntax.QualifiedName(name))
		return 0
	}
	return w.classEntry(c)
}

// service finds a class that a module declaration names, where only imports are in scope.
func (w *classWriter) service(name syntax.Expr) *types.Class {
	if name, ok := name.(*syntax.Select); ok {
		if outer := w.service(name.X); outer != nil {
			return outer.MemberClass(name.Name)
		}
		return w.u.TopLevel(w.u.Package(internalName(name.X)), name.Name)
	}
	simple := name.(*syntax.Ident).Name
	found := w.u.TopLevel(w.u.Package("java/lang"), simple)
	for _, i := range w.info.File.Imports {
		if i.OnDemand && found == nil {
			found = w.u.TopLevel(w.u.Package(internalName(i.Name)), simple)
		} else if last, ok := i.Name.(*syntax.Select); ok && !i.OnDemand && last.Name == simple &&
			!strings.HasPrefix(syntax.QualifiedName(last), simple+".") {
			return w.service(last)
		}
	}
	return found
}
