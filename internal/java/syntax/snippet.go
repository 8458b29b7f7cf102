package syntax

import (
	"slices"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/diag"
	"github.com/bromo-vm/bromo/internal/java/scan"
)

// A snippet is what a REPL evaluates: an import, a class, a method, a declaration of variables, a statement or an
// expression. The last one of an input may lack its semicolon.

func newSnippetParser(text string) *parser {
	diags := diag.NewList(diag.NewSource("", text))
	p := &parser{tokens: scan.Tokens(diags, nil), diags: diags, index: -1, lostUntil: NoPos, quietUntil: NoPos}
	p.next()
	return p
}

// SplitSnippets cuts text into snippets, and a rest that more lines could complete. A snippet with a syntax error
// takes all that follows it.
func SplitSnippets(text string) (snippets []string, rest string) {
	p := newSnippetParser(text)
	lexical := p.diags.All()
	for !p.at(scan.EOF) {
		if p.got(scan.Semi) {
			continue
		}
		start := p.tok.Pos
		p.snippet()
		closed := p.prevEnd > start && (p.kind(p.index-1) == scan.Semi || p.kind(p.index-1) == scan.RBrace)
		spoilt := !closed || len(lexical) > 0 && lexical[0].Pos < p.prevEnd
		if !spoilt && p.diags.Errors() == len(lexical) {
			snippets = append(snippets, text[start:p.prevEnd])
			continue
		}
		if rest = text[start:]; isUnfinished(rest) {
			return snippets, rest
		}
		return append(snippets, rest[:max(p.tokens[len(p.tokens)-2].End-start, 1)]), ""
	}
	if slices.ContainsFunc(lexical, spansLines) {
		rest = text[lexical[len(lexical)-1].Pos:]
	}
	return snippets, rest
}

// spansLines reports whether an error is about a token that a later line can close.
func spansLines(d diag.Diagnostic) bool {
	return d.Message == "unclosed comment" || d.Message == "unclosed text block"
}

// OpenBrackets scans text that follows the brackets in open, and returns those that are open after it.
// It fails if the text ends within a comment or a text block.
func OpenBrackets(open []scan.Kind, text string) (_ []scan.Kind, ok bool) {
	p := newSnippetParser(text)
	if slices.ContainsFunc(p.diags.All(), spansLines) {
		return open, false
	}
	for _, token := range p.tokens {
		switch token.Kind {
		case scan.LParen, scan.LBracket, scan.LBrace:
			open = append(open, token.Kind)
		case scan.RParen, scan.RBracket:
			if last := len(open) - 1; last >= 0 && open[last] != scan.LBrace {
				open = open[:last]
			}
		case scan.RBrace, scan.Error: // these end a parenthesis that was left open by mistake
			for len(open) > 0 && open[len(open)-1] != scan.LBrace {
				open = open[:len(open)-1]
			}
			if token.Kind == scan.RBrace {
				open = open[:max(len(open)-1, 0)]
			}
		}
	}
	return open, true
}

// AwaitsOperand reports whether text ends with an operator or a separator that no snippet can end with.
func AwaitsOperand(text string) bool {
	p := newSnippetParser(text)
	switch last := p.tokens[max(len(p.tokens)-2, 0)].Kind; last {
	case scan.Dot, scan.Comma, scan.Question, scan.Colon:
		return true
	case scan.Star, scan.Gt, scan.Shr, scan.Ushr: // these also end imports and types
		return false
	default:
		return binaryOperators[last].precedence > 0
	}
}

func isUnfinished(text string) bool {
	if open, ok := OpenBrackets(nil, text); !ok || len(open) > 0 {
		return true
	}
	p := newSnippetParser(text)
	nodes := p.snippet()
	errors := p.diags.All()
	if len(errors) == 0 || !p.at(scan.EOF) {
		return false
	}
	if try, ok := lastOf(nodes).(*Try); ok && try.Catches == nil && try.Finally == nil && len(errors) == 1 {
		return true
	}
	last := p.tokens[len(p.tokens)-2]
	if last.Kind == scan.Comma {
		return true
	}
	if !strings.HasPrefix(errors[len(errors)-1].Message, "reached end of file") || len(errors) > 1 {
		return false
	}
	// Only a semicolon may be missing, unless it would stand for a whole body.
	p = newSnippetParser(text[:last.End] + ";")
	bodiless := false
	Inspect(lastOf(p.snippet()), func(n Node) bool {
		_, isEmpty := n.(*Empty)
		_, isMethod := n.(*MethodDecl)
		bodiless = bodiless || (isEmpty || isMethod) && n.Head().End > last.End
		return true
	})
	return bodiless || p.diags.Errors() > 0
}

func lastOf(nodes []Node) Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[len(nodes)-1]
}

// ParseSnippet parses one snippet, and returns its text with any missing semicolon added. There are several nodes only
// for several variables. An expression is an *ExprStmt, even one that could not stand as a statement.
func ParseSnippet(text string) (terminated string, nodes []Node, errors []diag.Diagnostic) {
	p := newSnippetParser(text)
	if nodes = p.snippet(); p.diags.Errors() > 0 && !strings.HasSuffix(text, ";") {
		text += ";"
		p = newSnippetParser(text)
		nodes = p.snippet()
	}
	return text, nodes, p.diags.All()
}

func (p *parser) snippet() (nodes []Node) {
	start := p.tok.Pos
	p.links = 0
	switch {
	case p.at(scan.Import):
		return []Node{p.importDecl()}
	case p.at(scan.Package):
		p.errorf(p.take(), "a snippet cannot declare a package")
		p.qualifiedName()
		p.want(scan.Semi)
		return nil
	case p.at(scan.LBrace):
		return []Node{p.block()}
	}
	if s := p.keywordSnippet(); s != nil {
		*s.Head() = p.header(start, start)
		return []Node{s}
	}
	mods := p.modifiers()
	afterType := p.skipType(p.index)
	switch {
	case p.atClass(), p.at(scan.Lt), isName(p.kind(afterType)) && p.kind(afterType+1) == scan.LParen:
		var holder ClassDecl
		p.member(&holder, start, mods)
		for _, member := range holder.Members {
			nodes = append(nodes, member)
		}
	case p.tok.Pos > start, p.atVariable():
		mark := p.stmts.mark()
		p.localVariables(start, mods, p.anyType())
		p.want(scan.Semi)
		for _, variable := range p.stmts.since(mark) {
			nodes = append(nodes, variable)
		}
	default:
		x := p.expression()
		p.want(scan.Semi)
		nodes = []Node{&ExprStmt{p.header(start, start), x}}
	}
	return nodes
}

// keywordSnippet is keywordStatement where `synchronized` may also be the modifier of a method, and `switch` the start
// of an expression.
func (p *parser) keywordSnippet() Stmt {
	if p.at(scan.Synchronized) && p.peek(1) != scan.LParen || p.at(scan.Switch) && isSwitchExpr(p.diags.Source.Text[p.tok.Pos:]) {
		return nil
	}
	return p.keywordStatement()
}

// isSwitchExpr reports whether the switch that starts text can only be an expression.
func isSwitchExpr(text string) bool {
	asExpr, asStatement := newSnippetParser(text), newSnippetParser(text)
	if asExpr.expression(); asExpr.diags.Errors() > 0 {
		return false
	}
	yields := false
	Inspect(asStatement.keywordStatement(), func(n Node) bool {
		_, isYield := n.(*Yield)
		_, isExpr := n.(Expr)
		yields = yields || isYield
		return !isExpr
	})
	return yields || asStatement.diags.Errors() > 0
}
