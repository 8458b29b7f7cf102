package syntax

import "github.com/bromo-vm/bromo/internal/java/scan"

// The functions here decide between productions without consuming tokens. Each skip function takes a token's
// index and returns the index after the construct, or noMatch, which the others pass on.
const noMatch = -1

func (p *parser) kind(i int) scan.Kind {
	if i < 0 || i >= len(p.tokens) {
		return scan.EOF
	}
	return p.tokens[i].Kind
}

func (p *parser) peek(n int) scan.Kind { return p.kind(p.index + n) }

// primitiveKind is the descriptor of a primitive type's keyword or void, and otherwise 0.
func primitiveKind(kind scan.Kind) byte {
	switch kind {
	case scan.Boolean:
		return 'Z'
	case scan.Byte:
		return 'B'
	case scan.Char:
		return 'C'
	case scan.Short:
		return 'S'
	case scan.Int:
		return 'I'
	case scan.Long:
		return 'J'
	case scan.Float:
		return 'F'
	case scan.Double:
		return 'D'
	case scan.Void:
		return 'V'
	}
	return 0
}

// isName includes the keywords that were once identifiers, for which name has a better message.
func isName(kind scan.Kind) bool {
	return kind == scan.Ident || kind == scan.Underscore || kind == scan.Assert || kind == scan.Enum
}

func (p *parser) skipParens(i int) int {
	for depth := 0; ; i++ {
		switch p.kind(i) {
		case scan.LParen:
			depth++
		case scan.RParen:
			if depth--; depth == 0 {
				return i + 1
			}
		case scan.EOF:
			return noMatch
		}
	}
}

func (p *parser) skipAnnotations(i int) int {
	for p.kind(i) == scan.At && p.kind(i+1) == scan.Ident {
		for i += 2; p.kind(i) == scan.Dot; {
			i += 2
		}
		if p.kind(i) == scan.LParen {
			i = p.skipParens(i)
		}
	}
	return i
}

// skipTypeArguments also skips type parameters. It takes neither `a < b ? c > d` nor `a < b & c > d` for them.
func (p *parser) skipTypeArguments(i int) int {
	bounded := false
	for depth := 0; depth <= MaxNesting; i++ {
		before := p.kind(i - 1)
		i = p.skipAnnotations(i)
		switch kind := p.kind(i); kind {
		case scan.Lt:
			depth++
		case scan.Gt, scan.Shr, scan.Ushr:
			if depth -= len(kind.String()); depth == 0 {
				return i + 1
			} else if depth < 0 {
				return noMatch
			}
		case scan.Question:
			if before != scan.Lt && before != scan.Comma {
				return noMatch
			}
		case scan.Extends:
			bounded = true
		case scan.And:
			if !bounded {
				return noMatch
			}
		case scan.Ident, scan.Dot, scan.Comma, scan.Super, scan.LBracket, scan.RBracket:
		default:
			if primitiveKind(kind) == 0 {
				return noMatch
			}
		}
	}
	return noMatch
}

func (p *parser) skipType(i int) int {
	for i = p.skipAnnotations(i); ; {
		if kind := p.kind(i); kind != scan.Ident && primitiveKind(kind) == 0 {
			return noMatch
		}
		if i++; p.kind(i) == scan.Lt {
			i = p.skipTypeArguments(i)
		}
		if p.kind(i) != scan.Dot || p.kind(p.skipAnnotations(i+1)) != scan.Ident {
			break
		}
		i = p.skipAnnotations(i + 1)
	}
	for p.bracketsAt(i) {
		i = p.skipAnnotations(i) + 2
	}
	return i
}

// bracketsAt tests for `[]`, perhaps annotated.
func (p *parser) bracketsAt(i int) bool {
	i = p.skipAnnotations(i)
	return p.kind(i) == scan.LBracket && p.kind(i+1) == scan.RBracket
}

// atVariable tests for a local variable declaration with a sound type.
func (p *parser) atVariable() bool {
	return p.at(scan.Final) || p.at(scan.At) || isName(p.kind(p.skipType(p.index)))
}

// atOnlyType tests for what, at the start of a statement, is taken for a type whatever follows it.
func (p *parser) atOnlyType() bool {
	end := p.index + 1
	for p.kind(end) == scan.Dot && p.kind(end+1) == scan.Ident {
		end += 2
	}
	generic := p.at(scan.Ident) && (p.kind(end) == scan.Lt || p.bracketsAt(end))
	if !generic && (primitiveKind(p.tok.Kind) == 0 || p.at(scan.Void)) {
		return false
	}
	after := p.kind(p.skipType(p.index))
	return after != scan.Dot && after != scan.ColonColon && (generic || p.peek(1) != scan.Dot)
}

// atMethodOrField tests for the start of a member of a compact compilation unit.
func (p *parser) atMethodOrField() bool {
	start := p.index
	if p.at(scan.Lt) {
		start = p.skipTypeArguments(start)
	}
	end := p.skipType(start)
	if p.kind(end) != scan.Ident {
		return p.kind(end) == scan.LParen && end == start+1 && p.kind(start) == scan.Ident
	}
	switch p.kind(end + 1) {
	case scan.Assign, scan.Semi, scan.Comma, scan.LBracket:
		return start == p.index && !p.at(scan.Void)
	default:
		return p.kind(end+1) == scan.LParen
	}
}

func (p *parser) atPattern() bool {
	if p.at(scan.Final) || p.at(scan.Underscore) {
		return true
	}
	after := p.kind(p.skipType(p.index))
	return isName(after) || after == scan.LParen
}

// atLambda is asked at an opening parenthesis.
func (p *parser) atLambda() bool {
	switch first, second := p.peek(1), p.peek(2); {
	case first == scan.RParen || first == scan.Final:
		return true
	case isName(first) && second == scan.Comma:
		return !p.atCast()
	case isName(first) && second == scan.RParen:
		return p.peek(3) == scan.Arrow && !p.inLabel
	}
	after := p.kind(p.skipAnnotations(p.skipType(p.index + 1)))
	return isName(after) || after == scan.Ellipsis || p.kind(p.skipAnnotations(p.index+1)) == scan.Final
}

// atCast is asked at an opening parenthesis (JLS 15.16).
func (p *parser) atCast() bool {
	end := p.skipType(p.index + 1)
	for p.kind(end) == scan.And || p.kind(end) == scan.Comma {
		end = p.skipType(end + 1)
	}
	if p.kind(end) != scan.RParen {
		return false
	}
	if p.kind(end-1) != scan.Ident {
		return true
	}
	switch after := p.kind(end + 1); after {
	case scan.Not, scan.Tilde, scan.LParen, scan.This, scan.Super, scan.New, scan.Switch:
		return true
	default:
		return isName(after) || isLiteral(after) || primitiveKind(after) != 0
	}
}

func isLiteral(kind scan.Kind) bool {
	return scan.IntLit <= kind && kind <= scan.StringLit || kind == scan.True || kind == scan.False || kind == scan.Null
}

func (p *parser) atRecord() bool { return p.atWord("record") && p.peek(1) == scan.Ident }

// atYield tells a yield statement from an expression that starts with a variable of that name (JLS 14.21).
func (p *parser) atYield() bool {
	if !p.atWord("yield") {
		return false
	}
	switch next := p.peek(1); next {
	case scan.Inc, scan.Dec:
		return p.peek(2) != scan.Semi
	case scan.LParen:
		return p.kind(p.skipParens(p.index+1)) == scan.Arrow || p.peek(2) != scan.RParen && !p.hasComma(p.index+1)
	case scan.Plus, scan.Minus, scan.Not, scan.Tilde, scan.New, scan.Switch, scan.This, scan.Super, scan.Semi:
		return true
	default:
		return isName(next) || isLiteral(next) || primitiveKind(next) != 0
	}
}

// hasComma reports whether the parentheses that open at token i hold a list.
func (p *parser) hasComma(i int) bool {
	inTypeArgs := false
	for i++; p.kind(i) != scan.RParen && p.kind(i) != scan.EOF; i++ {
		switch kind := p.kind(i); {
		case kind == scan.LParen:
			i = p.skipParens(i) - 1
		case kind == scan.Lt || kind == scan.Gt:
			inTypeArgs = kind == scan.Lt
		case kind == scan.Comma && !inTypeArgs:
			return true
		}
	}
	return false
}

// contextualModifier recognises `sealed` and `non-sealed`, and says how many tokens they take.
func (p *parser) contextualModifier() (flag Flags, tokens int) {
	switch {
	case p.atWord("sealed"):
		flag, tokens = Sealed, 1
	case p.atWord("non") && p.peek(1) == scan.Minus && p.tokens[p.index+2].Text == "sealed" &&
		p.tokens[p.index+2].Pos == p.tok.End+1:
		flag, tokens = NonSealed, 3
	default:
		return 0, 0
	}
	switch next := p.peek(tokens); next {
	case scan.Class, scan.Interface, scan.Enum, scan.At:
	case scan.Ident:
		if text := p.tokens[p.index+tokens].Text; text != "non" && text != "sealed" && text != "record" {
			return 0, 0
		}
	default:
		if modifierFlags[next] == 0 {
			return 0, 0
		}
	}
	return flag, tokens
}
