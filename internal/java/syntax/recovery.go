package syntax

import (
	"fmt"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/scan"
)

// After an error the parser pretends that what was missing was there, and says nothing more until it has moved on.
// Where it resumes decides which errors follow, so it resumes where javac does.

// expected reports a missing token just after the previous one, where it should have been.
func (p *parser) expected(kinds ...scan.Kind) {
	names := make([]any, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.String()
		switch kind {
		case scan.Dot, scan.Comma, scan.Semi, scan.LParen, scan.RParen, scan.LBracket, scan.RBracket, scan.LBrace, scan.RBrace:
			names[i] = "'" + kind.String() + "'"
		}
	}
	p.missing(fmt.Sprintf([...]string{1: "%s expected", 2: "%s or %s expected", 3: "%s, %s, or %s expected"}[len(kinds)], names...))
}

func (p *parser) missing(message string) {
	p.syntaxError(p.prevEnd, message)
	p.lostUntil = p.tok.Pos
}

// syntaxError reports that the parser has lost its way.
func (p *parser) syntaxError(pos Pos, message string) {
	if p.at(scan.EOF) {
		message = "reached end of file while parsing"
	}
	p.report(pos, message)
	p.lostUntil = max(p.lostUntil, pos)
}

// report gives an error unless the last one may have caused it.
func (p *parser) report(pos Pos, message string) {
	if pos > p.quietUntil {
		p.errorf(pos, "%s", message)
		p.quietUntil = pos
	}
}

// errorf reports a construct that parsed but is not allowed.
func (p *parser) errorf(pos Pos, format string, args ...any) {
	if !p.abandoned {
		p.diags.Errorf(pos, format, args...)
	}
}

func (p *parser) bad(pos Pos, message string) Expr {
	p.syntaxError(pos, message)
	return &Bad{p.header(pos, pos)}
}

// lost reports whether the parser is still where it last lost its way.
func (p *parser) lost() bool { return p.tok.Pos <= p.lostUntil }

// starts is a set of constructs at which parsing can resume. A class always is one.
type starts uint8

const (
	atImport starts = 1 << iota
	atMember
	atName
	atStatement
)

func (s starts) has(kind scan.Kind) bool {
	switch kind {
	case scan.Public, scan.Final, scan.Abstract, scan.At, scan.Class, scan.Interface, scan.Enum, scan.EOF:
		return true
	case scan.Import:
		return s&atImport != 0
	case scan.Ident, scan.Underscore:
		return s&atName != 0
	case scan.Case, scan.Default, scan.Else, scan.Finally, scan.Catch, scan.This, scan.Super, scan.New:
		return s&atStatement != 0
	case scan.LBrace, scan.RBrace, scan.Lt:
		return s&atMember != 0
	}
	return s&atStatement != 0 && startsStatement(kind) || s&atMember != 0 && (modifierFlags[kind] != 0 || primitiveKind(kind) != 0)
}

// startsStatement reports whether a keyword can start nothing but a statement.
func startsStatement(kind scan.Kind) bool {
	switch kind {
	case scan.If, scan.While, scan.Do, scan.Switch, scan.Return, scan.Try, scan.For, scan.Assert, scan.Break,
		scan.Continue, scan.Throw:
		return true
	}
	return false
}

// skip passes tokens up to the start of a construct, or past a semicolon.
func (p *parser) skip(until starts) {
	for !until.has(p.tok.Kind) && !p.got(scan.Semi) {
		p.next()
	}
}

// resume runs after each element of a list that began at token start. It always makes progress.
func (p *parser) resume(start int, until starts) {
	if p.lost() {
		p.skip(until)
	}
	if p.index == start {
		p.next()
	}
}

// orphan passes the rest of a construct that cannot stand where it does, and then reports it.
func (p *parser) orphan(pos Pos, message string, rest func()) {
	quiet := p.quietUntil
	rest()
	later := p.quietUntil
	p.quietUntil = quiet
	p.syntaxError(pos, message)
	p.quietUntil = max(p.quietUntil, later)
}

// bodyFollows guesses whether a method whose header ends in an error has a body, perhaps without the opening brace.
func (p *parser) bodyFollows(inParameters bool) bool {
	if inParameters {
		p.skip(atMember)
		return p.at(scan.LBrace)
	}
	const patience = 100 // Each guess may read the rest of the file.
	switch p.skip(atMember | atName | atStatement); {
	case p.at(scan.LBrace), atStatement.has(p.tok.Kind) && !starts(0).has(p.tok.Kind) && !p.at(scan.Assert):
		return true
	case p.guessing || p.diags.Errors() > patience:
		return false
	case p.at(scan.RBrace):
		unclosed := 1
		for _, tok := range p.tokens[p.index+1:] {
			switch tok.Kind {
			case scan.LBrace:
				unclosed++
			case scan.RBrace:
				unclosed--
			}
		}
		return unclosed == 0
	}
	// Members would parse as declarations and blocks, up to an error.
	guess := parser{tokens: p.tokens, index: p.index, tok: p.tok, diags: diag.NewList(p.diags.Source), depth: p.depth, guessing: true}
	stmts := guess.statements()
	for i, s := range stmts {
		switch s := s.(type) {
		case *VarDecl, *ClassDecl, *Block:
			if i < len(stmts)-1 {
				continue
			}
		case *ExprStmt:
			if _, bad := s.X.(*Bad); i == len(stmts)-1 && (bad || !IsStatementExpr(s.X)) {
				return false
			}
		}
		return true
	}
	return false
}
