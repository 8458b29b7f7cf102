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
		sections[syntax.Requires] = [][]uint16{w.requirement("java.base", uint16(cf.AccMandated))}
	}
	for _, d := range decl.Directives {
		sections[d.Kind] = append(sections[d.Kind], w.directive(d))
	}
	body := []uint16{w.moduleEntry(decl.Name), uint16(boolToInt(decl.Open) * moduleOpen), w.versionEntry(w.ModuleVersion)}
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
		flags := boolToInt(d.Transitive)*requireTransitive | boolToInt(d.Static)*requireStatic
		return w.requirement(syntax.QualifiedName(d.Name), uint16(flags))
	case syntax.Uses:
		return []uint16{w.serviceEntry(d.Name)}
	case syntax.Provides:
		entry, target = []uint16{w.serviceEntry(d.Name)}, w.serviceEntry
	default:
		entry = []uint16{w.pool.Package(cf.FromGoString(internalName(d.Name))), 0}
	}
	entry = append(entry, uint16(len(d.Targets)))
	for _, name := range d.Targets {
		entry = append(entry, target(name))
	}
	return entry
}

func (w *classWriter) serviceEntry(name syntax.Expr) uint16 {
	return w.classEntry(w.info.SymbolOf(name).(*types.Class))
}

// requirement records the version of the module that the code was compiled against.
func (w *classWriter) requirement(module string, flags uint16) []uint16 {
	return []uint16{w.pool.Module(cf.FromGoString(module)), flags, w.versionEntry(w.u.Modules.Find(module).Version)}
}

func (w *classWriter) versionEntry(version string) uint16 {
	if version == "" {
		return 0
	}
	return w.utf8(version)
}
