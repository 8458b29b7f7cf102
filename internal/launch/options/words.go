package options

import (
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	launcherVariable = "JDK_JAVA_OPTIONS"
	whiteSpace       = " \t\f\r\n"
)

// A word is one argument, and where it came from.
type word struct {
	text         string
	fromVariable bool // it is part of JDK_JAVA_OPTIONS
	fromFile     bool // so it cannot name another @argfile
}

// wordStream expands each @argfile only when it is reached, which leaves the
// program's own arguments alone.
type wordStream struct {
	pending []word
	expand  bool
}

func newWordStream(fromVariable, args []string) *wordStream {
	pending := append(wordsLike(word{fromVariable: true}, fromVariable), wordsLike(word{}, args)...)
	return &wordStream{pending: pending, expand: true}
}

func wordsLike(origin word, texts []string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		origin.text = text
		words[i] = origin
	}
	return words
}

func (s *wordStream) next() (w word, ok bool, err error) {
	for len(s.pending) > 0 {
		w, s.pending = s.pending[0], s.pending[1:]
		path, isFile := strings.CutPrefix(w.text, "@")
		if !isFile || !s.expand || w.fromFile || path == "" {
			return w, true, nil
		}
		if path[0] == '@' { // @@x is the word @x
			w.text = path
			return w, true, nil
		}
		text, err := readText(path)
		if err != nil {
			return word{}, false, err
		}
		w.fromFile = true
		s.pending = append(wordsLike(w, splitArgFile(text)), s.pending...)
	}
	return word{}, false, nil
}

func (s *wordStream) rest() []string {
	var texts []string
	for _, w := range s.pending {
		texts = append(texts, w.text)
	}
	return texts
}

// ExpandArgFiles replaces each @argfile among args with the words in it.
func ExpandArgFiles(args []string) (expanded []string, err error) {
	for s := newWordStream(nil, args); ; {
		w, ok, err := s.next()
		if !ok {
			return expanded, err
		}
		expanded = append(expanded, w.text)
	}
}

// readText reads a file of options, decoding it if it has a byte order mark.
func readText(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return "", errorf("Cannot read the options in %s: %w", path, err)
	}
	if strings.ContainsRune(string(content), 0) {
		return "", errorf("Cannot read the options in %s: it is not text; save it as UTF-8", path)
	}
	return string(content), nil
}

// splitArgFile splits at white space and drops # comments. Quotes may cover any
// part of a word and end with the line at the latest. Only inside them is a
// backslash an escape, so unquoted Windows paths survive.
func splitArgFile(text string) []string {
	var words []string
	for {
		text = strings.TrimLeft(text, whiteSpace)
		switch {
		case text == "":
			return words
		case text[0] == '#':
			_, text = cutBeforeAny(text, "\r\n")
		default:
			var w string
			w, text = cutArgFileWord(text)
			words = append(words, w)
		}
	}
}

func cutArgFileWord(text string) (w, rest string) {
	var b strings.Builder
	for {
		plain, rest := cutBeforeAny(text, whiteSpace+`#"'`)
		b.WriteString(plain)
		if rest == "" || rest[0] != '"' && rest[0] != '\'' {
			return b.String(), rest
		}
		text = unquote(&b, rest[1:], rest[:1])
	}
}

// unquote copies text to b up to the closing quote, and returns what follows.
func unquote(b *strings.Builder, text, quote string) string {
	for {
		plain, rest := cutBeforeAny(text, quote+"\\\r\n")
		b.WriteString(plain)
		if !strings.HasPrefix(rest, `\`) {
			return strings.TrimPrefix(rest, quote)
		}
		if len(rest) == 1 {
			return ""
		}
		escaped := rest[1]
		text = rest[2:]
		if escaped == '\r' || escaped == '\n' { // the word goes on after the next line's indent
			text = strings.TrimLeft(text, whiteSpace)
		} else if i := strings.IndexByte("nrtf", escaped); i >= 0 {
			b.WriteByte("\n\r\t\f"[i])
		} else {
			b.WriteByte(escaped)
		}
	}
}

// splitQuoted splits at white space outside quotes. There are no escapes.
func splitQuoted(text, source string) ([]string, error) {
	var words []string
	for {
		if text = strings.TrimLeft(text, whiteSpace); text == "" {
			return words, nil
		}
		var b strings.Builder
		for text != "" && !strings.Contains(whiteSpace, text[:1]) {
			part, rest := cutBeforeAny(text, whiteSpace+`"'`)
			if part == "" {
				var closed bool
				if part, rest, closed = strings.Cut(text[1:], text[:1]); !closed {
					return nil, errorf("Unmatched quote in %s", source)
				}
			}
			b.WriteString(part)
			text = rest
		}
		words = append(words, b.String())
	}
}

func cutBeforeAny(text, stops string) (before, rest string) {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
