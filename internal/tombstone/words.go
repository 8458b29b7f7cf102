package tombstone

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// split returns the words of a line, up to any comment. A # within a word, as in C#, starts none.
func split(line string) (words []string, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" || line[0] == '#' {
			return words, nil
		}
		var word string
		if word, line, err = cutWord(line); err != nil {
			return nil, err
		}
		words = append(words, word)
	}
}

func cutWord(line string) (word, rest string, err error) {
	if line[0] != '"' {
		if strings.HasPrefix(line, "“") {
			return "", "", errors.New(`use straight quotes ("), not curly ones (“)`)
		}
		if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
			return line[:end], line[end:], nil
		}
		return line, "", nil
	}
	quoted, err := strconv.QuotedPrefix(line)
	if err != nil {
		return "", "", errors.New(`the quotes are not closed, or hold a lone backslash; write \" for " and \\ for \`)
	}
	if word, err = strconv.Unquote(quoted); word == "" {
		err = errors.New("there is nothing between the quotes")
	}
	return word, line[len(quoted):], err
}

// sentence reads the words of one statement in order. It keeps the first fault, after which it gives only zeros.
type sentence struct {
	words []string
	form  string // how such a statement is written
	err   error
}

func (s *sentence) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
	s.words = nil
}

func (s *sentence) expected(what string) {
	if len(s.words) == 0 {
		s.fail("expected %s at the end of the line; the form is: %s", what, s.form)
		return
	}
	s.fail("expected %s, not %.40q; the form is: %s (with quotes around words that belong together)", what, s.words[0], s.form)
}

func (s *sentence) next(what string) (word string) {
	if len(s.words) == 0 {
		s.expected(what)
		return ""
	}
	word, s.words = s.words[0], s.words[1:]
	return word
}

// has skips the keyword if it is next.
func (s *sentence) has(keyword string) bool {
	if len(s.words) == 0 || s.words[0] != keyword {
		return false
	}
	s.words = s.words[1:]
	return true
}

func (s *sentence) need(keyword string) {
	if !s.has(keyword) {
		s.expected(strconv.Quote(keyword))
	}
}

func (s *sentence) languageAfter(keyword string) language {
	s.need(keyword)
	return language(s.next("a language"))
}

// end returns the fault in the statement, if it has one.
func (s *sentence) end() error {
	if len(s.words) > 0 {
		s.expected("the end of the line")
	}
	return s.err
}
