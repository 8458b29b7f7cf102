package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isHexDigit(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }

// digits passes a run of digits and underscores in the number that begins at start, and reports whether there was any.
func (s *scanner) digits(start int, hex bool) bool {
	first := s.at
	for {
		if c := s.peek(0); isDigit(c) || c == '_' || hex && isHexDigit(c) {
			s.at++
		} else if size := s.foreignDigit(s.at); size > 0 {
			s.errorf(start+1, "illegal non-ASCII digit")
			s.at += size
		} else {
			break
		}
	}
	if s.at == first {
		return false
	}
	if s.text[first] == '_' {
		s.errorf(first, "illegal underscore")
	} else if s.text[s.at-1] == '_' {
		s.errorf(s.at-1, "illegal underscore")
	}
	return true
}

// foreignDigit returns the size of the digit of another script at an offset, or 0.
func (s *scanner) foreignDigit(at int) int {
	if r, size := utf8.DecodeRuneInString(s.text[min(at, len(s.text)):]); size > 1 && unicode.IsDigit(r) {
		return size
	}
	return 0
}

// number scans an integer or floating-point literal (JLS 3.10.1, 3.10.2). The parser checks its range.
func (s *scanner) number() (Kind, string) {
	start, errors := s.at, s.errors
	fail := func(message string) (Kind, string) {
		_ = s.accept('l') || s.accept('L')
		s.errorf(start, "%s", message)
		return IntLit, "0"
	}
	hex := s.peek(0) == '0' && s.peek(1)|0x20 == 'x'
	binary := s.peek(0) == '0' && s.peek(1)|0x20 == 'b'
	exponent := byte('e')
	if hex || binary {
		s.at += 2
		exponent = 'p'
	}
	some := s.digits(start, hex)
	fraction := !binary && s.accept('.')
	if fraction {
		some = s.digits(start, hex) || some
	}
	scaled := !binary && s.peek(0)|0x20 == exponent
	switch {
	case !some && hex:
		return fail("hexadecimal numbers must contain at least one hexadecimal digit")
	case !some:
		return fail("binary numbers must contain at least one binary digit")
	case scaled:
		s.at++
		_ = s.accept('+') || s.accept('-')
		if !s.digits(start, false) {
			return fail("malformed floating-point literal")
		}
	case hex && fraction:
		return fail("malformed floating-point literal")
	}
	text := strings.ReplaceAll(s.text[start:s.at], "_", "")
	if s.errors > errors {
		text = "0"
	}
	var kind Kind
	switch suffix := s.peek(0) | 0x20; {
	case suffix == 'f' && !binary:
		kind = FloatLit
	case suffix == 'd' && !binary:
		kind = DoubleLit
	case fraction || scaled:
		return DoubleLit, text
	case suffix == 'l':
		kind = LongLit
	default:
		return IntLit, text
	}
	s.at++
	return kind, text
}

// quoted passes characters up to a closing quote or the end of the line, and checks the escapes among them.
func (s *scanner) quoted(quote string, multiline bool) (raw string, closed bool) {
	start := s.at
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == quote[0] && strings.HasPrefix(s.text[s.at:], quote):
			s.at += len(quote)
			return s.text[start : s.at-len(quote)], true
		case (c == '\n' || c == '\r') && !multiline:
			return s.text[start:s.at], false
		case c == '\\':
			s.escape(multiline)
		default:
			s.at++
		}
	}
	return s.text[start:], false
}

// escape passes an escape sequence (JLS 3.10.7).
func (s *scanner) escape(multiline bool) {
	s.at++
	switch c := s.peek(0); {
	case c-'0' < 8:
		s.at++
		for n := 1; s.peek(0)-'0' < 8 && (n == 1 || n == 2 && c <= '3'); n++ {
			s.at++
		}
	case strings.IndexByte(`btnfrs"'\`, c) >= 0, multiline && (c == '\n' || c == '\r'):
		s.at++
	default:
		s.errorf(s.at, "illegal escape character")
	}
}

// charLiteral scans a character literal (JLS 3.10.4). Like javac, it gives up after one character, so that 'ab' is
// reported at both quotes.
func (s *scanner) charLiteral() (Kind, string) {
	start, errors := s.at, s.errors
	if s.at++; s.accept('\'') {
		s.errorf(start, "empty character literal")
		return Error, ""
	}
	switch r, size := utf8.DecodeRuneInString(s.text[s.at:]); {
	case r == '\n' || r == '\r':
		s.errorf(start, "illegal line end in character literal")
		s.at++
		s.accept('\'')
		return Error, ""
	case r == '\\':
		s.escape(false)
	case r > 0xFFFF:
		s.errorf(start, "character literal contains more than one UTF-16 code unit")
		s.at += size
	case s.surrogate() != 0:
		s.at += surrogateSize
	default:
		s.at += size
	}
	raw := s.text[start+1 : s.at]
	if s.errors > errors {
		s.quoted("'", false)
		return Error, ""
	}
	if !s.accept('\'') {
		s.errorf(start, "unclosed character literal")
		return Error, ""
	}
	return CharLit, unescape(raw)
}

// stringLiteral scans a string literal or a text block (JLS 3.10.5, 3.10.6).
func (s *scanner) stringLiteral() (Kind, string) {
	start, errors := s.at, s.errors
	quote, what := `"`, "string literal"
	block := strings.HasPrefix(s.text[start:], `"""`)
	if block {
		quote, what = `"""`, "text block"
	}
	s.at += len(quote)
	if block {
		s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], " \t\f"))
		if returned := s.accept('\r'); !s.accept('\n') && !returned {
			s.errorf(s.at, "illegal text block open delimiter sequence, missing line terminator")
			return Error, ""
		}
	}
	raw, closed := s.quoted(quote, block)
	if !closed {
		s.errorf(start, "unclosed %s", what)
		if block { // what follows its first line is more likely code
			s.at = lineEnd(s.text, s.at-len(raw))
		}
	}
	if s.errors > errors {
		return Error, ""
	}
	if block {
		raw = stripIndent(raw)
	}
	return StringLit, unescape(raw)
}

// isWhitespace is Character.isWhitespace.
func isWhitespace(r rune) bool {
	return '\t' <= r && r <= '\r' || 0x1C <= r && r <= ' ' || r > 0xA0 && r != 0x2007 && r != 0x202F && unicode.Is(unicode.Z, r)
}

// stripIndent removes a text block's incidental white space and normalises its line ends.
func stripIndent(raw string) string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n"), "\n")
	indent := len(raw)
	for i, line := range lines {
		if rest := strings.TrimLeftFunc(line, isWhitespace); rest != "" || i == len(lines)-1 {
			indent = min(indent, utf8.RuneCountInString(line[:len(line)-len(rest)]))
		}
	}
	for i, line := range lines {
		for n := 0; n < indent && line != ""; n++ {
			_, size := utf8.DecodeRuneInString(line)
			line = line[size:]
		}
		lines[i] = strings.TrimRightFunc(line, isWhitespace)
	}
	return strings.Join(lines, "\n")
}

// unescape interprets escape sequences that are known to be valid (JLS 3.10.7), and yields modified UTF-8.
func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return modified(raw)
	}
	out := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		if raw[i] != '\\' || i+1 == len(raw) {
			out = append(out, raw[i])
			continue
		}
		i++
		if n := strings.IndexByte(`btnfrs"'\`, raw[i]); n >= 0 {
			out = append(out, "\b\t\n\f\r \"'\\"[n])
		} else if raw[i] != '\n' {
			value := rune(raw[i] - '0')
			for n := 1; n < 3 && value < 0o40 && i+1 < len(raw) && raw[i+1]-'0' < 8; n++ {
				i++
				value = value<<3 | rune(raw[i]-'0')
			}
			out = utf8.AppendRune(out, value)
		}
	}
	return modified(string(out))
}
