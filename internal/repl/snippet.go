package repl

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
)

// kind is what a snippet adds to the session.
type kind uint8

const (
	action kind = iota // nothing: it is only run
	importation
	variable
	method
	class
)

type status uint8

const (
	active status = iota
	superseded
	dropped
	rejected
)

// snippet is one thing that the user has entered. A declaration of several variables gives one for each.
type snippet struct {
	id     string // "3"; or "s1" if it came with the start, or "e1" if it was rejected
	order  int
	text   string // with its semicolon; positions refer to it
	listed string // as /list shows it
	node   syntax.Node
	kind   kind
	name   string // of what it declares
	// mentions has every identifier of the text, which includes all the declarations that it needs.
	mentions []string
	status   status
	binding
}

// binding is the part of a declaration that changes when those that it needs do.
type binding struct {
	// holder is the class through which other snippets see the declaration, or "" if they cannot.
	holder string
	// signature is the type of a variable or a method. A holder serves for as long as that stays the same.
	signature string
	// parameters is a method's erased parameter types, which tell its overloads apart.
	parameters string
	// shownType and sourceType spell a variable's type, for the user and for the compiler.
	shownType, sourceType string
	// code is the top-level class that has the snippet's statements and expressions.
	code string
	// uses has the names that denoted declarations of the session when the snippet was compiled.
	uses []string
	// problems say why the declaration does not work yet, and brokenHeader whether they go beyond its code.
	problems     []problem
	brokenHeader bool
}

func newSnippet(text string, node syntax.Node) *snippet {
	s := &snippet{text: text, listed: text, node: node, mentions: identifiers(text)}
	switch n := node.(type) {
	case *syntax.Import:
		s.kind, s.name = importation, syntax.QualifiedName(n.Name)
		if n.OnDemand {
			s.name += ".*"
		}
	case *syntax.VarDecl:
		s.kind, s.name = variable, n.Name
	case *syntax.MethodDecl:
		s.kind, s.name = method, n.Name
	case *syntax.ClassDecl:
		s.kind, s.name = class, n.Name
	}
	return s
}

func tokens(text string) []scan.Token {
	return scan.Tokens(diag.NewList(diag.NewSource("", text)), nil)
}

func identifiers(text string) (names []string) {
	for _, token := range tokens(text) {
		if token.Kind == scan.Ident {
			names = append(names, token.Text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// typeText returns a type as it was written, but with brackets that followed a name moved to it.
func (s *snippet) typeText(t syntax.Expr) string {
	if array, ok := t.(*syntax.ArrayType); ok {
		return s.typeText(array.Elem) + "[]"
	}
	return s.text[t.Head().Start:t.Head().End]
}

// label names a declaration: a method with its parameter types.
func (s *snippet) label() string {
	m, ok := s.node.(*syntax.MethodDecl)
	if !ok {
		return s.name
	}
	types := make([]string, len(m.Params))
	for i, parameter := range m.Params {
		if types[i] = s.typeText(parameter.Type); parameter.Varargs {
			types[i] = strings.TrimSuffix(types[i], "[]") + "..."
		}
	}
	return s.name + "(" + strings.Join(types, ",") + ")"
}

// title is label after the kind of declaration: "method f(int)".
func (s *snippet) title() string {
	noun := [...]string{importation: "import", variable: "variable", method: "method", class: ""}[s.kind]
	if c, ok := s.node.(*syntax.ClassDecl); ok {
		noun = [...]string{"class", "interface", "enum", "record", "annotation interface"}[c.Kind]
	}
	return noun + " " + s.label()
}

// inCode reports whether a position in a declaration is in a body or an initializer, where no other snippet sees it.
func (s *snippet) inCode(pos syntax.Pos) (found bool) {
	syntax.Inspect(s.node, func(n syntax.Node) bool {
		code := n
		if field, ok := n.(*syntax.VarDecl); ok && field.Init != nil {
			code = field.Init
		} else if _, ok := n.(*syntax.Block); !ok {
			return true
		}
		found = found || code.Head().Start <= pos && pos < code.Head().End
		return false
	})
	return found
}
