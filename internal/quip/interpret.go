package quip

import (
	"fmt"
	"io"
	"unicode/utf8"
)

// Interpret runs each line as it is read, so what comes before a bad line has been printed when that fails.
func Interpret(source io.Reader, out io.Writer) error {
	var text state
	return eachStatement(source, func(s Statement) (err error) {
		if text.apply(s); s.Op == Print {
			_, err = fmt.Fprintf(out, "%s\n", text)
		}
		return err
	})
}

// state is the program's one string, in UTF-8.
type state []byte

func (text *state) apply(s Statement) {
	switch s.Op {
	case Append:
		*text = append(*text, s.Text...)
	case Remove:
		for n := s.Count; n > 0 && len(*text) > 0; n-- {
			_, size := utf8.DecodeLastRune(*text)
			*text = (*text)[:len(*text)-size]
		}
	}
}
