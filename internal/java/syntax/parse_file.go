package syntax

import (
	"path/filepath"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/scan"
)

// file parses a compilation unit (JLS 7.3). Its declarations are first gathered as the members of a class, which
// is kept if a method or a field shows the unit to be compact.
func (p *parser) file() *File {
	f := &File{Source: p.diags.Source}
	top := &ClassDecl{Implicit: true, Name: strings.TrimSuffix(filepath.Base(f.Source.Name), ".java")}
	p.packageDecl(f)
	p.imports(f)
	for first := true; !p.at(scan.EOF); first = false {
		if start := p.index; !p.got(scan.Semi) {
			p.topLevel(f, top, first)
			p.resume(start, 0)
		}
	}
	for _, member := range top.Members {
		class, ok := member.(*ClassDecl)
		if !ok {
			p.makeCompact(f, top)
			break
		}
		f.Classes = append(f.Classes, class)
	}
	f.Header = p.header(0, p.tokens[0].Pos)
	f.NodeCount = int(p.lastID) + 1
	return f
}

func (p *parser) makeCompact(f *File, top *ClassDecl) {
	if f.Package != nil {
		p.errorf(f.Package.Pos, "compact source file should not have package declaration")
	}
	pos := top.Members[0].Head().Start
	top.Header, top.NamePos = p.header(pos, pos), pos
	f.Classes = []*ClassDecl{top}
}

// packageDecl parses the package declaration, if there is one (JLS 7.4).
func (p *parser) packageDecl(f *File) {
	if p.kind(p.skipAnnotations(p.index)) != scan.Package {
		return
	}
	start, annotations := p.pos(), p.annotations()
	pos := p.take()
	name := p.qualifiedName()
	p.want(scan.Semi)
	f.Package, p.hasPackage = &PackageDecl{p.header(start, pos), annotations, name}, true
}

func (p *parser) imports(f *File) {
	for {
		if p.lost() {
			p.skip(atImport)
		}
		pos := p.tok.Pos
		for p.got(scan.Semi) {
		}
		if !p.at(scan.Import) {
			return
		}
		if pos != p.tok.Pos {
			p.report(pos, "extraneous semicolon")
		}
		f.Imports = append(f.Imports, p.importDecl())
	}
}

func (p *parser) topLevel(f *File, top *ClassDecl, first bool) {
	start := p.tok.Pos
	mods := p.modifiers()
	switch {
	case first && p.atModule():
		f.Module = p.module(start, mods)
	case p.atClass(), startsStatement(p.tok.Kind), p.atMethodOrField():
		p.member(top, start, mods)
	default:
		p.notAClass()
	}
}

func (p *parser) notAClass() {
	pos := p.tok.Pos
	if isName(p.tok.Kind) {
		p.name()
		p.lostUntil = p.tok.Pos
	}
	if p.hasPackage {
		p.syntaxError(pos, "class, interface, enum, or record expected")
	} else {
		p.syntaxError(pos, "class, interface, annotation type, enum, record, method or field expected")
	}
}

// importDecl parses an import declaration (JLS 7.5).
func (p *parser) importDecl() *Import {
	pos := p.take()
	i := &Import{Static: p.got(scan.Static)}
	if !i.Static && p.peek(1) == scan.Ident && p.gotWord("module") {
		i.Module, i.Name = true, p.qualifiedName()
	} else {
		i.Name = p.ident()
		for more := true; more && !i.OnDemand; more = p.at(scan.Dot) {
			dot := p.tok.Pos
			p.want(scan.Dot)
			if i.OnDemand = p.got(scan.Star); i.OnDemand {
				i.StarPos = dot
			} else {
				i.Name = p.selection(i.Name, dot)
			}
		}
	}
	p.want(scan.Semi)
	i.Header = p.header(pos, pos)
	return i
}

func (p *parser) atModule() bool {
	if p.peek(1) != scan.Ident {
		return false
	}
	return p.atWord("module") || p.atWord("open") && p.tokens[p.index+1].Text == "module"
}

// module parses a module declaration (JLS 7.7).
func (p *parser) module(start Pos, mods Modifiers) *ModuleDecl {
	m := &ModuleDecl{Mods: mods, Open: p.gotWord("open")}
	pos := p.take()
	m.Name = p.qualifiedName()
	p.want(scan.LBrace)
	for p.at(scan.Ident) {
		d := p.directive()
		if d == nil {
			p.syntaxError(p.tok.Pos, "module directive keyword or '}' expected")
			break
		}
		m.Directives = append(m.Directives, d)
	}
	p.want(scan.RBrace)
	m.Header = p.header(start, pos)
	return m
}

func (p *parser) directive() *Directive {
	pos := p.tok.Pos
	d := &Directive{}
	preposition := ""
	switch {
	case p.gotWord("requires"):
		for {
			if p.got(scan.Static) {
				d.Static = true
			} else if p.peek(1) != scan.Semi && p.peek(1) != scan.Dot && p.gotWord("transitive") {
				d.Transitive = true
			} else {
				break
			}
		}
	case p.gotWord("exports"):
		d.Kind, preposition = Exports, "to"
	case p.gotWord("opens"):
		d.Kind, preposition = Opens, "to"
	case p.gotWord("uses"):
		d.Kind = Uses
	case p.gotWord("provides"):
		d.Kind, preposition = Provides, "with"
	default:
		return nil
	}
	d.Name = p.qualifiedName()
	if p.gotWord(preposition) {
		d.Targets = p.separated(scan.Comma, p.qualifiedName)
	} else if d.Kind == Provides {
		p.syntaxError(p.tok.Pos, "'with' expected")
	}
	p.want(scan.Semi)
	d.Header = p.header(pos, pos)
	return d
}
