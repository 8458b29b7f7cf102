package disasm

import (
	"fmt"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

func (p *printer) readModule(data []byte) cf.Module {
	body := cf.NewCursor(data)
	m := body.Module()
	if body.Truncated() {
		p.damaged("the Module attribute is cut short")
	}
	return m
}

func (p *printer) moduleHeading(m cf.Module) {
	p.put(when(m.Flags.Has(cf.AccOpen), "open "), "module ", p.name(m.Name, cf.TagModule))
	if m.Version != 0 {
		p.put("@", p.utf8(m.Version))
	}
}

// directives shows a module in the manner of its source.
func (p *printer) directives(m cf.Module) {
	for _, d := range m.Requires {
		p.put("requires", when(d.Flags.Has(cf.AccStaticPhase), " static"), when(d.Flags.Has(cf.AccTransitive), " transitive"))
		p.line(" ", p.name(d.Name, cf.TagModule), ";")
	}
	targeted := func(keyword string, all []cf.Directive, tag cf.Tag, preposition string, targetTag cf.Tag) {
		for _, d := range all {
			p.put(keyword, cf.BinaryName(p.name(d.Name, tag)), when(d.Targets != nil, preposition))
			undo := p.indent()
			for i, target := range d.Targets {
				p.put(when(i > 0, ","), "\n", cf.BinaryName(p.name(target, targetTag)))
			}
			p.line(";")
			undo()
		}
	}
	targeted("exports ", m.Exports, cf.TagPackage, " to", cf.TagModule)
	targeted("opens ", m.Opens, cf.TagPackage, " to", cf.TagModule)
	for _, service := range m.Uses {
		p.line("uses ", p.className(service), ";")
	}
	targeted("provides  ", m.Provides, cf.TagClass, " with", cf.TagClass)
}

// remarked puts an index on a line, with a comment.
func (p *printer) remarked(label string, index uint16, remark ...string) {
	p.put(label, ref(index))
	p.comment(remark...)
}

func (p *printer) moduleAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case cf.AttrModule:
		defer p.section(name)()
		p.moduleTables(body.Module())
	case "ModuleMainClass":
		class := body.U2()
		p.remarked(name+": ", class, p.className(class))
	case "ModulePackages":
		defer p.section(name)()
		for _, index := range body.Indices() {
			p.remarked("", index, cf.BinaryName(p.name(index, cf.TagPackage)))
		}
	case "ModuleTarget":
		defer p.section(name)()
		platform := body.U2()
		p.remarked("target_platform: ", platform, p.utf8(platform))
	case "ModuleResolution":
		defer p.section(name)()
		flags, words := body.U2(), ""
		for _, word := range flagNames("DO_NOT_RESOLVE_BY_DEFAULT WARN_DEPRECATED WARN_DEPRECATED_FOR_REMOVAL WARN_INCUBATING").of(cf.AccessFlags(flags)) {
			words += " " + word
		}
		p.put(fmt.Sprintf("%x", flags))
		p.comment(words)
	case "ModuleHashes":
		defer p.section(name)()
		algorithm, count := body.U2(), body.Count(4)
		p.remarked("algorithm: ", algorithm, p.utf8(algorithm))
		p.put(decimal(count))
		p.comment("hashes")
		for range count {
			index, hash := body.U2(), body.Bytes(body.Count(1))
			p.remarked("", index, p.name(index, cf.TagModule))
			p.linef("hash_length: %d\nhash: [%x]", len(hash), hash)
		}
	default:
		return false
	}
	return true
}

func (p *printer) moduleTables(m cf.Module) {
	flag := func(d cf.Directive, bit cf.AccessFlags, name string) string {
		return when(d.Flags.Has(bit), " ACC_"+name)
	}
	origin := func(d cf.Directive) string {
		return flag(d, cf.AccMandated, "MANDATED") + flag(d, cf.AccSynthetic, "SYNTHETIC")
	}
	qualified := func(d cf.Directive) {
		p.flagged(d, origin(d)+when(d.Targets != nil, " to ... "+decimal(len(d.Targets))))
		p.targets("to", d)
	}
	p.versioned(m.Directive, flag(m.Directive, cf.AccOpen, "OPEN")+origin(m.Directive))
	counted(p, "requires", m.Requires, func(d cf.Directive) {
		p.versioned(d, flag(d, cf.AccTransitive, "TRANSITIVE")+flag(d, cf.AccStaticPhase, "STATIC_PHASE")+
			flag(d, cf.AccSynthetic, "SYNTHETIC")+flag(d, cf.AccMandated, "MANDATED"))
	})
	counted(p, "exports", m.Exports, qualified)
	counted(p, "opens", m.Opens, qualified)
	counted(p, "uses", m.Uses, func(service uint16) { p.remarked("", service, p.value(service)) })
	counted(p, "provides", m.Provides, func(d cf.Directive) {
		p.remarked("", d.Name, p.value(d.Name), " with ... ", decimal(len(d.Targets)))
		p.targets("with", d)
	})
}

func counted[T any](p *printer, heading string, entries []T, show func(T)) {
	p.put(decimal(len(entries)))
	p.comment(heading)
	defer p.indent()()
	for _, entry := range entries {
		show(entry)
	}
}

func (p *printer) flagged(d cf.Directive, remark string) {
	p.put(fmt.Sprintf("#%d,%x", d.Name, uint16(d.Flags)))
	p.comment(p.value(d.Name), remark)
}

func (p *printer) versioned(d cf.Directive, remark string) {
	if p.flagged(d, remark); d.Version == 0 {
		p.line(ref(0))
	} else {
		p.remarked("", d.Version, p.value(d.Version))
	}
}

func (p *printer) targets(preposition string, d cf.Directive) {
	defer p.indent()()
	for _, target := range d.Targets {
		p.remarked("", target, "... ", preposition, " ", p.value(target))
	}
}
