package disasm

import (
	"strings"

	cf "github.com/bromo-vm/bromo/internal/classfile"
)

const objectName = "java.lang.Object"

// signature turns a descriptor or a generic signature (JVMS 4.7.9.1) into source code's spelling, from left to right.
// After a defect nothing is left of it.
type signature struct {
	p           *printer
	whole, rest string
}

// signatureOf opens the Signature among attributes, or else a descriptor.
func (p *printer) signatureOf(attributes cf.Attributes, descriptor string) *signature {
	if body, ok := p.file.Attribute(attributes, cf.AttrSignature); ok {
		return p.signature(p.utf8(cf.NewCursor(body).U2()))
	}
	return p.signature(text(descriptor))
}

func (p *printer) signature(text string) *signature { return &signature{p, text, text} }

func (s *signature) malformed() string {
	s.rest = ""
	return s.p.damaged("malformed descriptor or signature %q", s.whole)
}

func (s *signature) got(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// until takes the text before the first of the stops.
func (s *signature) until(stops string) (name string) {
	end := strings.IndexAny(s.rest, stops)
	if end <= 0 {
		return s.malformed()
	}
	name, s.rest = s.rest[:end], s.rest[end:]
	return name
}

// list reads items up to and including a closing bracket.
func (s *signature) list(closing string, item func() string) string {
	var items []string
	for !s.got(closing) {
		if s.rest == "" {
			return s.malformed()
		}
		items = append(items, item())
	}
	return strings.Join(items, ", ")
}

func (s *signature) typ() string {
	if element := strings.TrimLeft(s.rest, "["); len(element) < len(s.rest) {
		brackets := strings.Repeat("[]", len(s.rest)-len(element))
		s.rest = element
		return s.typ() + brackets
	}
	switch kind := cf.KindOf(s.rest); {
	case s.got("L") || s.got("T"):
		return s.classType()
	case s.got(kind.Descriptor()):
		return kind.Name()
	}
	return s.malformed()
}

func (s *signature) classType() string {
	var parts []string
	for more := true; more; more = s.got(".") {
		part := cf.BinaryName(s.until("<.;"))
		if s.got("<") {
			part += "<" + s.list(">", s.typeArgument) + ">"
		}
		parts = append(parts, part)
	}
	if !s.got(";") {
		return s.malformed()
	}
	return strings.Join(parts, ".")
}

func (s *signature) typeArgument() string {
	switch {
	case s.got("*"):
		return "?"
	case s.got("+"):
		return "? extends " + s.typ()
	case s.got("-"):
		return "? super " + s.typ()
	}
	return s.typ()
}

// typeParameters gives "" if there are none.
func (s *signature) typeParameters() string {
	if !s.got("<") {
		return ""
	}
	return "<" + s.list(">", s.typeParameter) + ">"
}

func (s *signature) typeParameter() string {
	name := s.until(":")
	var bounds []string
	for s.got("::") || s.got(":") {
		if bound := s.typ(); bound != objectName || s.p.Verbose {
			bounds = append(bounds, bound)
		}
	}
	return name + when(bounds != nil, " extends ") + strings.Join(bounds, " & ")
}

// remaining reads types to the end, each of which may have a mark before it.
func (s *signature) remaining(mark string) string {
	var types []string
	for s.rest != "" {
		s.got(mark)
		types = append(types, s.typ())
	}
	return strings.Join(types, ", ")
}
