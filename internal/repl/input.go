package repl

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/bromo-vm/bromo/internal/java/scan"
	"github.com/bromo-vm/bromo/internal/java/syntax"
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
type plainReader struct {
	in   *bufio.Reader
	rest string // what has been read past a lone carriage return, which also ends a line (JLS 3.4)
}

func newPlainReader(in io.Reader) *plainReader { return &plainReader{in: bufio.NewReader(in)} }

func (p *plainReader) programInput() (line string, err error) {
	if p.rest == "" {
		if p.rest, err = p.in.ReadString('\n'); p.rest == "" {
			return "", err
		}
	}
	line, p.rest = p.rest, ""
	if i := strings.IndexByte(line, '\r'); i >= 0 && line[i:] != "\r\n" {
		line, p.rest = line[:i+1], line[i+1:]
	}
	return line, nil
}

func (p *plainReader) readLine(string) (string, error) {
	line, err := p.programInput()
	return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n"), err
}

// pendingInput gathers lines until they end a snippet.
type pendingInput struct {
	strings.Builder
	open    []scan.Kind // the brackets that are open at scanned
	scanned int
	inToken bool // the text ends within a comment or a text block
}

// add returns the snippets that a line completes. It parses nothing while a bracket is open, or while
// an expression goes on from line to line, since each attempt starts from the snippet's first line.
func (p *pendingInput) add(line string) (snippets []string) {
	p.WriteString(line + "\n")
	if p.inToken && !strings.Contains(line, "*/") && !strings.Contains(line, `"""`) {
		return nil
	}
	text := p.String()
	fresh, continued := text[p.scanned:], p.scanned > 0
	open, ok := syntax.OpenBrackets(p.open, fresh)
	if p.inToken = !ok; p.inToken {
		return nil
	}
	if p.open, p.scanned = open, len(text); len(open) > 0 || continued && syntax.AwaitsOperand(fresh) {
		return nil
	}
	snippets, rest := syntax.SplitSnippets(text)
	*p = pendingInput{scanned: len(rest)}
	p.WriteString(rest)
	return snippets
}
