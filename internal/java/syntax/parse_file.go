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
	for !p.at(scan.EOF) {
		if start := p.index; !p.got(scan.Semi) {
			p.topLevel(f, top)
			p.recover(start, resumesClasses)
		}
	}
	for _, member := range top.Members {
		class, ok := member.(*ClassDecl)
		if !ok {
			p.makeCompact(f, top, member.Head().Pos)
			break
		}
		f.Classes = append(f.Classes, class)
	}
	f.Header = p.header(0, p.tokens[0].Pos)
	f.NodeCount = int(p.lastID) + 1
	return f
}

func (p *parser) makeCompact(f *File, top *ClassDecl, pos Pos) {
	if f.Package != nil {
		p.diags.Errorf(f.Package.Pos, "compact source file should not have package declaration")
	}
	top.Header, top.NamePos = p.header(top.Members[0].Head().Start, pos), pos
	f.Classes = []*ClassDecl{top}
}

func (p *parser) topLevel(f *File, top *ClassDecl) {
	start, first := p.tok.Pos, p.index == 0
	if p.at(scan.Import) && top.Members == nil && f.Module == nil {
		f.Imports = append(f.Imports, p.importDecl())
		return
	}
	mods := p.modifiers()
	switch after := p.skipType(p.index); {
	case first && p.at(scan.Package) && mods.Flags&^Deprecated == 0:
		pos := p.take()
		name := p.qualifiedName()
		p.want(scan.Semi)
		f.Package = &PackageDecl{p.header(start, pos), mods.Annotations, name}
	case top.Members == nil && f.Module == nil && p.atModule():
		f.Module = p.module(start, mods)
	case p.atClass(), p.at(scan.Lt), isName(p.kind(after)), p.at(scan.Ident) && p.peek(1) == scan.LParen:
		p.member(top, start, func() Modifiers { return mods })
	default:
		p.syntaxError(p.tok.Pos, "class, interface, annotation type, enum, record, method or field expected")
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
