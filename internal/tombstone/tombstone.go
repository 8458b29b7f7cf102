// Package tombstone reads a notation for programs, translators, interpreters and machines, checks that the pieces fit,
// derives what each translation produces, and draws the result as tombstone diagrams. See docs/tombstone.md.
//
// There is one rule: a piece that is written in a language can be given only to a piece that accepts that language, or
// one of which it is a subset. A Diagram exists only if all its steps keep the rule.
package tombstone

import (
	"fmt"
	"strconv"
	"strings"
)

// SVG draws a notation as one svg element. Inside a page it takes the colour of the text around it, so it suits light
// and dark alike, and it has no ids or rules that could touch the page. A fault is a *textfile.Error.
func SVG(notation string) (string, error) {
	d, err := Parse(strings.NewReader(notation))
	if err != nil {
		return "", err
	}
	return d.SVG(), nil
}

// Quote makes any text, but for the empty one, a single word of the notation.
func Quote(text string) string { return strconv.Quote(text) }

type kind uint8

const (
	program kind = iota
	translator
	interpreter
	machine
)

func (k kind) String() string {
	return [...]string{"program", "translator", "interpreter", "machine"}[k]
}

type language string

// piece is one tombstone.
type piece struct {
	kind      kind
	name      string
	accepts   language // what a translator, an interpreter or a machine takes
	produces  language // what a translator gives
	writtenIn language // of all but a machine
	derived   bool     // a translation made it
	line      int
}

// String describes the piece in the words that would declare it.
func (p *piece) String() string {
	switch p.kind {
	case translator:
		return fmt.Sprintf("translator %s from %s to %s in %s", p.name, p.accepts, p.produces, p.writtenIn)
	case interpreter:
		return fmt.Sprintf("interpreter %s for %s in %s", p.name, p.accepts, p.writtenIn)
	case machine:
		return "machine " + p.name
	}
	return fmt.Sprintf("program %s in %s", p.name, p.writtenIn)
}

// step runs a piece, or translates it.
type step struct {
	caption             string
	subject             *piece
	translator, product *piece   // nil for a run
	hosts               []*piece // under whatever runs: any interpreters, and then a machine
}

func (s step) String() string {
	var hosts strings.Builder
	for _, host := range s.hosts {
		hosts.WriteString(" on " + host.name)
	}
	if s.translator == nil {
		return s.subject.name + " runs" + hosts.String()
	}
	return fmt.Sprintf("%s%s translates %s, giving %s", s.translator.name, hosts.String(), s.subject.name, s.product)
}

// Diagram is a notation whose pieces fit.
type Diagram struct {
	pieces []*piece // as declared
	steps  []step
}

// Steps says in a sentence what each step does, and what it produces.
func (d *Diagram) Steps() []string {
	sentences := make([]string, len(d.steps))
	for i, s := range d.steps {
		sentences[i] = s.String()
	}
	return sentences
}
