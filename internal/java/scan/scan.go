// Package scan turns the text of a Java source file into tokens (JLS 3).
//
// Unicode escapes are translated first, but every position that leaves the package is an offset into the original
// text. Names are substrings of the source, so scanning allocates only for literals with escapes.
package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bromo-vm/bromo/internal/java/diag"
)

type scanner struct {
	text   string // with Unicode escapes translated
	shifts []shift
	at     int
	diags  *diag.List
	errors int
}

// Tokens appends the tokens of diags.Source to buffer. The last one is EOF.
func Tokens(diags *diag.List, buffer []Token) []Token {
	s := scanner{diags: diags}
	s.translate(diags.Source.Text)
	if strings.HasPrefix(s.text, "\uFEFF") {
		s.at = len("\uFEFF")
	}
	for {
		deprecated := s.skipBlanks()
		start := s.at
		kind, text := s.token()
		buffer = append(buffer, Token{kind, deprecated, s.original(start), s.original(s.at), text})
		if kind == EOF {
			return buffer
		}
	}
}

func (s *scanner) errorf(at int, format string, args ...any) {
	s.errors++
	s.diags.Errorf(s.original(at), format, args...)
}

// peek is the byte n places ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.at+n < len(s.text) {
		return s.text[s.at+n]
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek(0) != c {
		return false
	}
	s.at++
	return true
}

// skipBlanks passes white space and closed comments, and reports whether the last documentation comment deprecates.
func (s *scanner) skipBlanks() (deprecated bool) {
	text, at := s.text, s.at
	for at < len(text) {
		c := text[at]
		if c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' {
			at++
			continue
		}
		if c != '/' {
			break
		}
		if strings.HasPrefix(text[at:], "//") {
			at = lineEnd(text, at)
			continue
		}
		if !strings.HasPrefix(text[at:], "/*") {
			break
		}
		n := strings.Index(text[at+2:], "*/")
		if n < 0 {
			break
		}
		if comment := text[at+2 : at+2+n]; strings.HasPrefix(comment, "*") {
			deprecated = deprecated || deprecates(comment)
		}
		at += n + len("/**/")
	}
	s.at = at
	return deprecated
}

func lineEnd(text string, at int) int {
	line := text[at:]
	if n := strings.IndexByte(line, '\n'); n >= 0 {
		line = line[:n]
	}
	if n := strings.IndexByte(line, '\r'); n >= 0 {
		return at + n
	}
	return at + len(line)
}

// deprecates looks for the tag at the start of a line of a comment.
func deprecates(comment string) bool {
	for {
		before, after, found := strings.Cut(comment, "@deprecated")
		if !found {
			return false
		}
		before = strings.TrimRight(before, " \t*")
		if (before == "" || before[len(before)-1] < ' ') && (after == "" || after[0] <= ' ') {
			return true
		}
		comment = after
	}
}

func (s *scanner) token() (Kind, string) {
	if s.at == len(s.text) {
		return EOF, ""
	}
	switch c := s.text[s.at]; {
	case isLetter(c):
		return s.word()
	case isDigit(c), c == '.' && (isDigit(s.peek(1)) || s.foreignDigit(s.at+1) > 0):
		return s.number()
	case c == '.' && s.peek(1) == '.' && s.peek(2) != '.':
		s.errorf(s.at+1, "illegal '.'")
		s.at += 2
		return Error, ""
	case c == '"':
		return s.stringLiteral()
	case c == '\'':
		return s.charLiteral()
	case c == '/' && s.peek(1) == '*':
		s.errorf(s.at, "unclosed comment")
		s.at = len(s.text)
		return Error, ""
	}
	if kind := s.operator(); kind != Error {
		s.at += len(spellings[kind])
		return kind, ""
	}
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	switch {
	case startsName(r):
		return s.word()
	case r == 0x1A: // JLS 3.5 allows it only at the very end, but javac stops reading at any
		return EOF, ""
	case unicode.IsDigit(r):
		return s.number()
	case s.surrogate() != 0:
		s.errorf(s.at, `illegal character: '\u%04x'`, s.surrogate())
		size = surrogateSize
	case r > ' ' && r < 0x7F:
		s.errorf(s.at, "illegal character: '%c'", r)
	default:
		s.errorf(s.at, "illegal character: '%s'%s", escaped(r), hintAbout(r))
	}
	s.at += size
	return Error, ""
}

// hintAbout returns a line of advice about a character that word processors and web pages put in place of another.
func hintAbout(r rune) string {
	switch {
	case unicode.Is(unicode.Zs, r):
		return "\n  hint: it looks like a space; type an ordinary one"
	case unicode.In(r, unicode.Pi, unicode.Pf):
		return "\n  hint: Java's quotes are straight: \" and '"
	case unicode.Is(unicode.Pd, r) || r == '−':
		return "\n  hint: it looks like a minus sign; type -"
	}
	return ""
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' || c == '$' }
func isDigit(c byte) bool  { return c-'0' < 10 }

// startsName is Character.isJavaIdentifierStart.
func startsName(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc) }

// ignorable is Character.isIdentifierIgnorable.
func ignorable(r rune) bool {
	return r <= 8 || 0x0E <= r && r <= 0x1B || 0x7F <= r && r <= 0x9F || r > 0x9F && unicode.Is(unicode.Cf, r)
}

// word scans an identifier or a keyword (JLS 3.8).
func (s *scanner) word() (Kind, string) {
	text, start, at := s.text, s.at, s.at
	for at < len(text) && (isLetter(text[at]) || isDigit(text[at])) {
		at++
	}
	s.at = at
	word := text[start:at]
	if c := s.peek(0); c >= 0x7F || c < ' ' && c != '\n' {
		word = s.restOfWord(word)
	}
	return keyword(word), word
}

func (s *scanner) restOfWord(word string) string {
	var rest []byte
	for s.at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		if startsName(r) || unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn) {
			rest = utf8.AppendRune(rest, r)
		} else if !ignorable(r) {
			break
		}
		s.at += size
	}
	return word + string(rest)
}

// operator finds the longest separator or operator (JLS 3.11, 3.12) without consuming it.
func (s *scanner) operator() Kind {
	c, next := s.peek(0), s.peek(1)
	// choose picks between `c`, `c=` and `cc`.
	choose := func(alone, assign, doubled Kind) Kind {
		switch next {
		case '=':
			return assign
		case c:
			return doubled
		}
		return alone
	}
	switch c {
	case '(':
		return LParen
	case ')':
		return RParen
	case '{':
		return LBrace
	case '}':
		return RBrace
	case '[':
		return LBracket
	case ']':
		return RBracket
	case ';':
		return Semi
	case ',':
		return Comma
	case '@':
		return At
	case '?':
		return Question
	case '~':
		return Tilde
	case '.':
		if next == '.' && s.peek(2) == '.' {
			return Ellipsis
		}
		return Dot
	case ':':
		return choose(Colon, Colon, ColonColon)
	case '=':
		return choose(Assign, Eq, Eq)
	case '!':
		return choose(Not, Ne, Not)
	case '+':
		return choose(Plus, PlusAssign, Inc)
	case '-':
		if next == '>' {
			return Arrow
		}
		return choose(Minus, MinusAssign, Dec)
	case '*':
		return choose(Star, StarAssign, Star)
	case '/':
		return choose(Slash, SlashAssign, Slash)
	case '%':
		return choose(Percent, PercentAssign, Percent)
	case '^':
		return choose(Xor, XorAssign, Xor)
	case '&':
		return choose(And, AndAssign, AndAnd)
	case '|':
		return choose(Or, OrAssign, OrOr)
	case '<', '>':
		for _, k := range [...]Kind{UshrAssign, Ushr, ShrAssign, Shr, ShlAssign, Shl} {
			if next == c && strings.HasPrefix(s.text[s.at:], spellings[k]) {
				return k
			}
		}
		if c == '<' {
			return choose(Lt, Le, Lt)
		}
		return choose(Gt, Ge, Gt)
	}
	return Error
}
