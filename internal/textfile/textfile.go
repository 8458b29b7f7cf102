// Package textfile reads the lines of a file as editors save it: UTF-8, or UTF-16 after a byte-order mark, with LF,
// CRLF or CR at the ends of lines.
package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error is a fault in one line.
type Error struct {
	Line int // from 1
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// EachLine calls visit for each line as soon as it is read, and stops at the first error. One from visit becomes an
// *Error.
func EachLine(r io.Reader, visit func(number int, text string) error) error {
	return EachLineUpTo(r, math.MaxInt, visit)
}

// EachLineUpTo is EachLine with a limit on the bytes of a line. It does not read the rest of one that is too long.
func EachLineUpTo(r io.Reader, limit int, visit func(number int, text string) error) error {
	const notText = "this is not UTF-8 text; save the file as UTF-8"
	in := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var line []byte
	number, afterCR := 0, false
	for {
		b, err := in.ReadByte()
		switch {
		case err == io.EOF && len(line) == 0:
			return nil
		case err != nil && err != io.EOF:
			return err
		case b == '\n' && afterCR:
		case b == '\n' || b == '\r' || err == io.EOF:
			number++
			text := string(line)
			if !utf8.ValidString(text) {
				return &Error{number, errors.New(notText)}
			}
			if err := visit(number, text); err != nil {
				return &Error{number, err}
			}
			line = line[:0]
		case b == 0:
			return &Error{number + 1, errors.New(notText)}
		case len(line) == limit:
			return &Error{number + 1, fmt.Errorf("a line can have at most %d bytes", limit)}
		default:
			line = append(line, b)
		}
		afterCR = b == '\r'
	}
}
