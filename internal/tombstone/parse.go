package tombstone

import (
	"errors"
	"fmt"
	"io"

	"github.com/bromo-vm/bromo/internal/textfile"
)

// A drawing past these limits could not be read, and they bound the search through subsets.
const (
	maxStatements = 1000
	maxLineBytes  = 4000
)

// Parse reads a notation and checks it. A fault in a line is a *textfile.Error.
func Parse(r io.Reader) (*Diagram, error) {
	p := parser{named: map[string]*piece{}, supersets: subsets{}}
	if err := textfile.EachLineUpTo(r, maxLineBytes, p.statement); err != nil {
		return nil, err
	}
	if p.caption != "" {
		return nil, &textfile.Error{Line: p.captionLine, Err: errors.New("no run or translate follows this caption")}
	}
	if len(p.pieces) == 0 {
		return nil, errors.New("there is nothing to draw: declare a program, a translator, an interpreter or a machine")
	}
	return &p.Diagram, nil
}

type parser struct {
	Diagram
	named            map[string]*piece
	supersets        subsets
	caption          string // for the next step
	captionLine      int
	line, statements int
}

func (p *parser) statement(line int, text string) error {
	words, err := split(text)
	if len(words) == 0 {
		return err
	}
	if p.statements++; p.statements > maxStatements {
		return fmt.Errorf("a diagram can have at most %d statements", maxStatements)
	}
	p.line = line
	s := &sentence{words: words[1:]}
	switch words[0] {
	case "program":
		s.form = "program NAME in LANGUAGE"
		return p.declare(s, piece{kind: program, name: s.next("a name"), writtenIn: s.languageAfter("in")})
	case "translator":
		s.form = "translator NAME from LANGUAGE to LANGUAGE in LANGUAGE"
		return p.declare(s, piece{kind: translator, name: s.next("a name"),
			accepts: s.languageAfter("from"), produces: s.languageAfter("to"), writtenIn: s.languageAfter("in")})
	case "interpreter":
		s.form = "interpreter NAME for LANGUAGE in LANGUAGE"
		return p.declare(s, piece{kind: interpreter, name: s.next("a name"),
			accepts: s.languageAfter("for"), writtenIn: s.languageAfter("in")})
	case "machine":
		s.form = "machine LANGUAGE"
		name := s.next("a language")
		return p.declare(s, piece{kind: machine, name: name, accepts: language(name)})
	case "subset":
		s.form = "subset LANGUAGE of LANGUAGE"
		small, large := language(s.next("a language")), s.languageAfter("of")
		if err := s.end(); err != nil {
			return err
		}
		return p.supersets.add(small, large)
	case "caption":
		s.form = `caption "TEXT"`
		if p.caption != "" {
			s.fail("the next step already has the caption on line %d", p.captionLine)
		}
		p.caption, p.captionLine = s.next("some text"), line
		return s.end()
	case "run":
		s.form = "run NAME [on INTERPRETER]... on MACHINE"
		return p.add(s, step{subject: p.lookUp(s), hosts: p.hosts(s)})
	case "translate":
		s.form = "translate NAME with TRANSLATOR [on INTERPRETER]... on MACHINE giving NAME"
		return p.translate(s)
	}
	return fmt.Errorf("a line starts with program, translator, interpreter, machine, subset, run, translate or caption, not %.40q", words[0])
}

func (p *parser) declare(s *sentence, declared piece) error {
	if err := s.end(); err != nil {
		return err
	}
	p.pieces = append(p.pieces, &declared)
	return p.define(&declared)
}

func (p *parser) define(defined *piece) error {
	if earlier := p.named[defined.name]; earlier != nil {
		return fmt.Errorf("%q is already the name of the %s on line %d", earlier.name, earlier.kind, earlier.line)
	}
	defined.line = p.line
	p.named[defined.name] = defined
	return nil
}

func (p *parser) lookUp(s *sentence) *piece {
	name := s.next("a name")
	if p.named[name] == nil {
		s.fail("no line above declares %q", name)
	}
	return p.named[name]
}

func (p *parser) hosts(s *sentence) []*piece {
	s.need("on")
	hosts := []*piece{p.lookUp(s)}
	for s.has("on") {
		hosts = append(hosts, p.lookUp(s))
	}
	return hosts
}

func (p *parser) translate(s *sentence) error {
	subject := p.lookUp(s)
	s.need("with")
	translation := step{subject: subject, translator: p.lookUp(s), hosts: p.hosts(s), product: new(piece)}
	s.need("giving")
	name := s.next("a name")
	if err := p.add(s, translation); err != nil {
		return err
	}
	// A translation changes the language that a piece is written in, and nothing that it does.
	product := translation.product
	*product = *subject
	product.name, product.writtenIn, product.derived = name, translation.translator.produces, true
	return p.define(product)
}

func (p *parser) add(s *sentence, added step) error {
	if err := s.end(); err != nil {
		return err
	}
	added.caption, p.caption = p.caption, ""
	p.steps = append(p.steps, added)
	return p.supersets.check(added)
}
