// Package modules tells the compiler where classes are, and which of them its sources may use (JLS 7.3, 7.7).
//
// A Graph has the JDK's modules, those on the module path, those with sources, and the unnamed one with the class
// path. The JDK's are read only when asked for, so a small program pays for none that it does not use.
//
// Packages have one name space: two modules that are compiled together cannot both have a package.
package modules

import (
	"errors"
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// Names that the language and the tools give a meaning.
const (
	Base = "java.base"
	// Unnamed is the name of the unnamed module.
	Unnamed = ""
	// Declaration is the name of the class that declares a module.
	Declaration = "module-info"
)

// firstModular is the release that brought modules.
const firstModular = 9

// Module is what compilation needs to know of a module.
type Module struct {
	Name, Version string
	Requires      []Requirement
	Exports       []Export
	Content

	automatic  bool
	system     bool
	incubating bool
	optional   bool // no default root (JEP 11)
}

// Requirement is a requires directive.
type Requirement struct {
	Module     string
	Transitive bool
}

// Export is an exports directive.
type Export struct {
	Package string
	To      []string // nil for all modules
}

// Content is where the classes of a module, and their sources, are looked for.
type Content struct {
	Classes []Location
	Sources []Folder
}

// Before returns the content that has c's places and then other's.
func (c Content) Before(other Content) Content {
	return Content{slices.Concat(c.Classes, other.Classes), slices.Concat(c.Sources, other.Sources)}
}

func (e Export) reaches(reader string) bool { return e.To == nil || slices.Contains(e.To, reader) }

func (m *Module) exports(pkg, reader string) bool {
	return slices.ContainsFunc(m.Exports, func(e Export) bool { return e.Package == pkg && e.reaches(reader) })
}

// Internal spells the name of a package with slashes.
func Internal(dotted string) string { return strings.ReplaceAll(dotted, ".", "/") }

func dotted(pkg string) string { return strings.ReplaceAll(pkg, "/", ".") }

// Declare describes a module from its source.
func Declare(decl *syntax.ModuleDecl) *Module {
	m := &Module{Name: syntax.QualifiedName(decl.Name)}
	for _, d := range decl.Directives {
		switch name := syntax.QualifiedName(d.Name); d.Kind {
		case syntax.Requires:
			m.Requires = append(m.Requires, Requirement{name, d.Transitive})
		case syntax.Exports:
			e := Export{Package: Internal(name)}
			for _, target := range d.Targets {
				e.To = append(e.To, syntax.QualifiedName(target))
			}
			m.Exports = append(m.Exports, e)
		}
	}
	return m
}

// Decode describes a module from its module-info.class (JVMS 4.7.25).
func Decode(data []byte) (*Module, error) {
	const optional, incubating = 0x1, 0x8
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, err
	}
	declared, text := file.ModuleGraph(), classfile.ToGoString
	if declared.Name == "" {
		return nil, errors.New("it declares no module")
	}
	m := &Module{Name: text(declared.Name), Version: text(declared.Version)}
	for _, name := range declared.Requires {
		m.Requires = append(m.Requires, Requirement{text(name), slices.Contains(declared.Transitive, name)})
	}
	for _, e := range declared.Exports {
		for i, name := range e.To {
			e.To[i] = text(name)
		}
		m.Exports = append(m.Exports, Export{text(e.Package), e.To})
	}
	body, _ := file.Attribute(file.Attributes, "ModuleResolution")
	flags := classfile.NewCursor(body).U2()
	m.optional, m.incubating = flags&optional != 0, flags&incubating != 0
	return m, nil
}
