package disasm

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

const (
	indentWidth   = 2
	commentColumn = 40 // counted from the indentation
)

// page gathers indented lines, none of which ends in a space.
type page struct {
	text  []byte
	start int // of the current line
	depth int
}

// indent moves the margin in, until its result is called.
func (p *page) indent() (undo func()) {
	p.depth++
	return func() { p.depth-- }
}

// put adds to the current line. Names in a class file may hold line ends.
func (p *page) put(parts ...string) {
	for _, part := range parts {
		for more := true; more; {
			var first string
			first, part, more = strings.Cut(part, "\n")
			if len(p.text) == p.start && first != "" {
				p.spaces(indentWidth * p.depth)
			}
			if p.text = append(p.text, first...); more {
				p.end()
			}
		}
	}
}

func (p *page) spaces(n int) {
	for range n {
		p.text = append(p.text, ' ')
	}
}

func (p *page) end() {
	p.text = append(bytes.TrimRight(p.text, " "), '\n')
	p.start = len(p.text)
}

func (p *page) line(parts ...string) {
	p.put(parts...)
	p.end()
}

func (p *page) linef(format string, args ...any) { p.line(fmt.Sprintf(format, args...)) }

// right puts text at the right of a column.
func (p *page) right(width int, text string) { p.put(blanks(width-len(text)), text) }

// left puts text at the left of a column.
func (p *page) left(width int, text string) { p.put(text, blanks(width-len(text))) }

// comment ends a line with a remark in the column for those.
func (p *page) comment(parts ...string) {
	p.spaces(max(p.start+indentWidth*p.depth+commentColumn-len(p.text), 1))
	p.put("// ")
	p.line(parts...)
}

func blanks(n int) string { return strings.Repeat(" ", max(n, 0)) }

func decimal[T ~int | ~int32 | ~uint16 | ~uint8](n T) string { return strconv.Itoa(int(n)) }

func ref(index uint16) string { return "#" + decimal(index) }
