// Package quip implements QuipScript, the smallest worked example of a language on bromo. See docs/quip.md.
//
//	source ── parse ──┬── Interpret                          quip.go, interpret.go
//	                  └── [Optimise] ──┬── Classes           optimise.go, class.go, runtime.go
//	                                   └── JavaScript        javascript.go
//
// Every route prints the same bytes: UTF-8, with a line feed after each print. A character is a Unicode code point.
package quip

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bromo-vm/bromo/internal/textfile"
)

// Op is what a statement does.
type Op uint8

// The first three are those of the source. Only Optimise makes the last.
const (
	Append        Op = iota // adds Text to the string
	Remove                  // takes Count characters from its end, or as many as it has
	Print                   // prints it
	PrintConstant           // prints Text
)

// Statement is a line that does something.
type Statement struct {
	Op    Op
	Text  string
	Count int32
	Line  int
}

// Program is a list of statements, which work on one string that is empty at first.
type Program []Statement

// Parse reads a whole program. A bad line is a *textfile.Error.
func Parse(source io.Reader) (program Program, err error) {
	err = eachStatement(source, func(s Statement) error {
		program = append(program, s)
		return nil
	})
	return program, err
}

// IsSource reports whether a path has the name of a QuipScript file.
func IsSource(path string) bool { return strings.EqualFold(filepath.Ext(path), ".qs") }

// eachStatement is the whole front end.
func eachStatement(source io.Reader, visit func(Statement) error) error {
	return textfile.EachLine(source, func(line int, text string) error {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		switch text[0] {
		case '#':
			return nil
		case '+':
			return visit(Statement{Op: Append, Text: text[1:], Line: line})
		case '-':
			digits := strings.TrimSpace(text[1:])
			if digits == "" || strings.Trim(digits, "0123456789") != "" {
				return fmt.Errorf("expected a number of characters after -, not %.40q", digits)
			}
			count, _ := strconv.ParseInt(digits, 10, 32) // one that is too large becomes the largest
			return visit(Statement{Op: Remove, Count: int32(count), Line: line})
		case 'p':
			return visit(Statement{Op: Print, Line: line})
		}
		return fmt.Errorf("a line starts with +, -, p or #, not %.1q", text)
	})
}
