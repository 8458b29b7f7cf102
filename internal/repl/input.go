package repl

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// errCancelled is Ctrl-C in place of a line.
var errCancelled = errors.New("cancelled")

// lineReader is a source of lines. At the end, its methods give io.EOF.
type lineReader interface {
	// readLine returns a line of snippets or a command, without its terminator.
	readLine(prompt string) (string, error)
	// programInput returns a line for System.in, as it was given.
	programInput() (string, error)
}

// plainReader reads a file or a pipe, and shows no prompts.
type plainReader struct{ in *bufio.Reader }

func newPlainReader(in io.Reader) *plainReader { return &plainReader{bufio.NewReader(in)} }

func (p *plainReader) programInput() (string, error) {
	line, err := p.in.ReadString('\n')
	if line != "" {
		return line, nil
	}
	return "", err
}

func (p *plainReader) readLine(string) (string, error) {
	line, err := p.programInput()
	return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n"), err
}
