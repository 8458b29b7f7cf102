package syntax

import (
	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/scan"
)

// MaxNesting bounds how deeply expressions, statements, types and classes may nest.
const MaxNesting = 1000

// MaxChain bounds the operators and selectors in one statement or member. A chain of them is as deep a tree as any.
const MaxChain = 100_000

// Parse parses diags.Source and reports its lexical and syntax errors. It always returns a tree.
func Parse(diags *diag.List) *File { return new(Parser).Parse(diags) }

// Parser parses one file after another and reuses its buffers. The zero value is ready for use.
type Parser struct{ tokens []scan.Token }

// Parse is the function of the same name.
func (r *Parser) Parse(diags *diag.List) *File {
	if r.tokens == nil {
		r.tokens = make([]scan.Token, 0, len(diags.Source.Text)/8)
	}
	defer diags.Enter(diags.Enter(diag.Scanning))
	r.tokens = scan.Tokens(diags, r.tokens[:0])
	diags.Enter(diag.Parsing)
	p := parser{tokens: r.tokens, diags: diags, index: -1, lostUntil: NoPos, quietUntil: NoPos}
	p.next()
	return p.file()
}

// parser descends recursively and never backtracks: where the grammar is ambiguous it looks ahead (lookahead.go).
type parser struct {
	tokens  []scan.Token
	index   int
	tok     *scan.Token
	prevEnd Pos
	rest    scan.Token // what is left of an operator whose first `>` closed type arguments

	diags      *diag.List
	quietUntil Pos  // errors up to here would only repeat the last one
	lostUntil  Pos  // how far the last error reaches
	guessing   bool // this is a trial, whose errors are dropped
	abandoned  bool

	lastID     NodeID
	depth      int
	links      int
	inLabel    bool // an arrow ends a case label, and starts no lambda
	inCreator  bool // type arguments may be a diamond
	hasPackage bool

	idents   slab[Ident]
	selects  slab[Select]
	calls    slab[Call]
	literals slab[Literal]
	binaries slab[Binary]
	vars     slab[VarDecl]
	exprs    lists[Expr]
	stmts    lists[Stmt]
}

// slab allocates the commonest nodes many at a time.
type slab[T any] []T

func (s *slab[T]) add(node T) *T {
	if len(*s) == cap(*s) {
		*s = make([]T, 0, min(2*cap(*s)+4, 64))
	}
	*s = append(*s, node)
	return &(*s)[len(*s)-1]
}

// lists gathers nested lists on one stack, and cuts the finished ones from shared storage.
type lists[T any] struct{ open, store []T }

func (l *lists[T]) mark() int { return len(l.open) }
func (l *lists[T]) add(v T)   { l.open = append(l.open, v) }

func (l *lists[T]) since(mark int) []T {
	items := l.open[mark:]
	l.open = l.open[:mark]
	if len(items) == 0 {
		return nil
	}
	if cap(l.store)-len(l.store) < len(items) {
		l.store = make([]T, 0, max(len(items), min(2*cap(l.store)+8, 256)))
	}
	start := len(l.store)
	l.store = append(l.store, items...)
	return l.store[start:len(l.store):len(l.store)]
}

// header describes a node that ends with the token just consumed.
func (p *parser) header(start, caret Pos) Header {
	p.lastID++
	return Header{p.lastID, start, caret, max(p.prevEnd, start)}
}

func (p *parser) next() {
	if p.index+1 == len(p.tokens) {
		return
	}
	if p.tok != nil {
		p.prevEnd = p.tok.End
	}
	p.index++
	p.tok = &p.tokens[p.index]
	if p.tok.Kind == scan.Error {
		p.quietUntil = max(p.quietUntil, p.tok.Pos)
	}
}

func (p *parser) pos() Pos { return p.tok.Pos }

// take consumes a token and returns its position.
func (p *parser) take() Pos {
	pos := p.tok.Pos
	p.next()
	return pos
}

func (p *parser) at(kind scan.Kind) bool { return p.tok.Kind == kind }

func (p *parser) got(kind scan.Kind) bool {
	if !p.at(kind) {
		return false
	}
	p.next()
	return true
}

// atWord tests for a contextual keyword.
func (p *parser) atWord(word string) bool { return p.at(scan.Ident) && p.tok.Text == word }

func (p *parser) gotWord(word string) bool { return p.atWord(word) && p.got(scan.Ident) }

func (p *parser) want(kind scan.Kind) {
	if !p.got(kind) {
		p.expected(kind)
	}
}

// enter counts a level of nesting.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.abandon("code is nested too deeply (the limit is %d levels)", MaxNesting)
	}
}

// link counts an operator or a selector.
func (p *parser) link() {
	if p.links++; p.links > MaxChain {
		p.abandon("expression is too long (the limit is %d operators)", MaxChain)
	}
}

// abandon skips the rest of the file, which unwinds the descent.
func (p *parser) abandon(format string, limit int) {
	p.errorf(p.tok.Pos, format, limit)
	p.index = len(p.tokens) - 1
	p.tok = &p.tokens[p.index]
	p.abandoned = true
}

func (p *parser) leave() { p.depth-- }

// name parses an identifier.
func (p *parser) name() string {
	text := p.tok.Text
	switch p.tok.Kind {
	case scan.Ident:
	case scan.Assert:
		p.errorf(p.tok.Pos, "as of release 1.4, 'assert' is a keyword, and may not be used as an identifier")
	case scan.Enum:
		p.errorf(p.tok.Pos, "as of release 5, 'enum' is a keyword, and may not be used as an identifier")
	case scan.This:
		p.errorf(p.tok.Pos, "as of release 8, 'this' is allowed as the parameter name for the receiver type only\n"+
			"  this has to be the first parameter and it can't be a lambda parameter")
	case scan.Underscore:
		p.errorf(p.tok.Pos, "underscore not allowed here")
	default:
		p.expected(scan.Ident)
		return "<error>"
	}
	p.next()
	return text
}

// localName parses the name of a variable that may be unnamed (JLS 6.1).
func (p *parser) localName() string {
	if pos := p.tok.Pos; p.got(scan.Underscore) {
		if p.at(scan.LBracket) {
			p.errorf(pos, "the underscore keyword '_' is not allowed to be followed by brackets")
		}
		return "_"
	}
	return p.name()
}

func (p *parser) ident() *Ident {
	pos := p.tok.Pos
	name := p.name()
	return p.idents.add(Ident{p.header(pos, pos), name})
}

// selection parses the name after the dot at pos.
func (p *parser) selection(x Expr, dot Pos) Expr {
	name := p.name()
	return p.selects.add(Select{p.header(x.Head().Start, dot), x, name})
}

func (p *parser) qualifiedName() Expr {
	var name Expr = p.ident()
	for p.links = 0; p.at(scan.Dot); p.link() {
		name = p.selection(name, p.take())
	}
	return name
}

// separated parses one or more elements.
func (p *parser) separated(separator scan.Kind, element func() Expr) []Expr {
	mark := p.exprs.mark()
	for more := true; more; more = p.got(separator) {
		p.exprs.add(element())
	}
	return p.exprs.since(mark)
}
