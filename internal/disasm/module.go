package disasm

import (
	"fmt"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const attrModule = "Module"

// The flags that only a Module attribute has (JVMS 4.7.25).
const (
	accOpen        cf.AccessFlags = 0x20
	accTransitive  cf.AccessFlags = 0x20
	accStaticPhase cf.AccessFlags = 0x40
)

type module struct {
	directive
	requires, exports, opens, provides []directive
	uses                               []uint16
}

// directive is one entry of a module's tables. Each table leaves some of the fields zero.
type directive struct {
	name    uint16
	flags   cf.AccessFlags
	version uint16
	targets []uint16
}

func (p *printer) readModule(data []byte) module {
	body := cf.NewCursor(data)
	m := readModule(body)
	if body.Truncated() {
		p.damaged("the Module attribute is cut short")
	}
	return m
}

func readModule(body *cf.Cursor) module {
	versioned := func() directive {
		return directive{name: body.U2(), flags: cf.AccessFlags(body.U2()), version: body.U2()}
	}
	qualified := func() directive {
		return directive{name: body.U2(), flags: cf.AccessFlags(body.U2()), targets: body.Indices()}
	}
	table := func(read func() directive) (all []directive) {
		for range body.Count(4) {
			all = append(all, read())
		}
		return all
	}
	m := module{directive: versioned(), requires: table(versioned), exports: table(qualified), opens: table(qualified), uses: body.Indices()}
	m.provides = table(func() directive { return directive{name: body.U2(), targets: body.Indices()} })
	return m
}

func (p *printer) moduleHeading(m module) {
	p.put(when(m.flags.Has(accOpen), "open "), "module ", p.name(m.name, cf.TagModule))
	if m.version != 0 {
		p.put("@", p.utf8(m.version))
	}
}

// directives shows a module in the manner of its source.
func (p *printer) directives(m module) {
	for _, d := range m.requires {
		p.put("requires", when(d.flags.Has(accStaticPhase), " static"), when(d.flags.Has(accTransitive), " transitive"))
		p.line(" ", p.name(d.name, cf.TagModule), ";")
	}
	targeted := func(keyword string, all []directive, tag cf.Tag, preposition string, targetTag cf.Tag) {
		for _, d := range all {
			p.put(keyword, cf.BinaryName(p.name(d.name, tag)), when(d.targets != nil, preposition))
			undo := p.indent()
			for i, target := range d.targets {
				p.put(when(i > 0, ","), "\n", cf.BinaryName(p.name(target, targetTag)))
			}
			p.line(";")
			undo()
		}
	}
	targeted("exports ", m.exports, cf.TagPackage, " to", cf.TagModule)
	targeted("opens ", m.opens, cf.TagPackage, " to", cf.TagModule)
	for _, service := range m.uses {
		p.line("uses ", p.className(service), ";")
	}
	targeted("provides  ", m.provides, cf.TagClass, " with", cf.TagClass)
}

// remarked puts an index on a line, with a comment.
func (p *printer) remarked(label string, index uint16, remark ...string) {
	p.put(label, ref(index))
	p.comment(remark...)
}

func (p *printer) moduleAttribute(name string, body *cf.Cursor) bool {
	switch name {
	case attrModule:
		defer p.section(name)()
		p.moduleTables(readModule(body))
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

func (p *printer) moduleTables(m module) {
	flag := func(d directive, bit cf.AccessFlags, name string) string { return when(d.flags.Has(bit), " ACC_"+name) }
	origin := func(d directive) string {
		return flag(d, cf.AccMandated, "MANDATED") + flag(d, cf.AccSynthetic, "SYNTHETIC")
	}
	qualified := func(d directive) {
		p.flagged(d, origin(d)+when(d.targets != nil, " to ... "+decimal(len(d.targets))))
		p.targets("to", d)
	}
	p.versioned(m.directive, flag(m.directive, accOpen, "OPEN")+origin(m.directive))
	counted(p, "requires", m.requires, func(d directive) {
		p.versioned(d, flag(d, accTransitive, "TRANSITIVE")+flag(d, accStaticPhase, "STATIC_PHASE")+
			flag(d, cf.AccSynthetic, "SYNTHETIC")+flag(d, cf.AccMandated, "MANDATED"))
	})
	counted(p, "exports", m.exports, qualified)
	counted(p, "opens", m.opens, qualified)
	counted(p, "uses", m.uses, func(service uint16) { p.remarked("", service, p.value(service)) })
	counted(p, "provides", m.provides, func(d directive) {
		p.remarked("", d.name, p.value(d.name), " with ... ", decimal(len(d.targets)))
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

func (p *printer) flagged(d directive, remark string) {
	p.put(fmt.Sprintf("#%d,%x", d.name, uint16(d.flags)))
	p.comment(p.value(d.name), remark)
}

func (p *printer) versioned(d directive, remark string) {
	if p.flagged(d, remark); d.version == 0 {
		p.line(ref(0))
	} else {
		p.remarked("", d.version, p.value(d.version))
	}
}

func (p *printer) targets(preposition string, d directive) {
	defer p.indent()()
	for _, target := range d.targets {
		p.remarked("", target, "... ", preposition, " ", p.value(target))
	}
}
