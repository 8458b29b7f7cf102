package explain

import (
	"fmt"
	"path/filepath"

	"github.com/bromo-vm/bromo/internal/textfile"
)

// Origin is the source of a program in another language.
type Origin struct {
	Name, Language string
	Lines          []string
	// Fault is the first bad line, if there is one. There are no classes then.
	Fault *textfile.Error
}

// rejection is the report of an Origin that has a Fault.
func (o *Origin) rejection() *Report {
	const context = 100 // lines
	at := o.Fault.Line
	return &Report{
		Program: filepath.Base(o.Name), Status: 1, Rejected: true,
		Errors:  []Mistake{{o.Name, "The parser, which turns lines into statements", fmt.Sprintf("%s: %v\n", o.Name, o.Fault), at}},
		Methods: []*Method{{Name: o.Name, HasLines: true, Source: o.list(at-context, at+context)}},
	}
}

// list returns a range of lines.
func (o *Origin) list(first, last int) []Row {
	var numbers []int
	for line := first; line <= last; line++ {
		numbers = append(numbers, line)
	}
	return listLines(o.Lines, numbers)
}
