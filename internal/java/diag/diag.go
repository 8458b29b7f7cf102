package diag

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// Severity says whether a diagnostic stops the compilation.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note // a warning that is turned off, and shows only in the Summary
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Diagnostic is one message. Its first line is javac's headline; further lines are shown below the caret.
type Diagnostic struct {
	Source   *Source // nil if it is about no file
	Pos      int32   // negative if it is about no line
	Severity Severity
	Lint     Lint // the category of a warning, if it has one
	Stage    Stage
	Message  string
}

// Stage is the part of the compiler that found an error.
type Stage uint8

// The stages. Checking, which is most of the compiler, is the default.
const (
	Checking Stage = iota
	Scanning
	Parsing
	FlowAnalysis
	Emitting
)

// List collects the diagnostics of one source, in the order reported.
type List struct {
	Source *Source

	mu     sync.Mutex
	stage  Stage
	items  []Diagnostic
	errors map[int32]bool // the positions that have an error
}

// NewList returns an empty list for source.
func NewList(source *Source) *List { return &List{Source: source} }

// Enter says which stage reports from now on, and returns the one that did.
func (l *List) Enter(stage Stage) (previous Stage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	previous, l.stage = l.stage, stage
	return previous
}

// Errorf reports an error. As in javac, a position takes only one, which hides most consequences of a mistake.
func (l *List) Errorf(pos int32, format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.errors[pos] {
		return
	}
	if l.errors == nil {
		l.errors = map[int32]bool{}
	}
	l.errors[pos] = true
	l.items = append(l.items, Diagnostic{Source: l.Source, Pos: pos, Stage: l.stage, Message: fmt.Sprintf(format, args...)})
}

// Warn adds a warning or a note.
func (l *List) Warn(pos int32, severity Severity, category Lint, message string) {
	if category != 0 && category != Proprietary {
		message = "[" + category.String() + "] " + message
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, Diagnostic{l.Source, pos, severity, category, l.stage, message})
}

// Errors counts the errors so far.
func (l *List) Errors() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.errors)
}

// All returns the diagnostics so far.
func (l *List) All() []Diagnostic {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.items)
}

// String is the diagnostic as javac lays it out, ending in a newline.
func (d Diagnostic) String() string { return d.Render(false) }

// Render is String with the choice of colour for a terminal.
func (d Diagnostic) Render(colour bool) string {
	paint := func(text string) string {
		if !colour {
			return text
		}
		return [...]string{"\x1b[1;31m", "\x1b[1;33m", "\x1b[1m"}[d.Severity] + text + "\x1b[0m"
	}
	var b strings.Builder
	located := d.Source != nil && d.Pos >= 0
	if located {
		fmt.Fprintf(&b, "%s:%d: ", d.Source.Name, d.Source.Line(d.Pos))
	} else if d.Source != nil {
		fmt.Fprintf(&b, "%s: ", d.Source.Name)
	}
	headline, details, _ := strings.Cut(d.Message, "\n")
	fmt.Fprintf(&b, "%s %s\n", paint(d.Severity.String()+":"), headline)
	if located {
		text, offset := d.Source.LineText(d.Pos)
		fmt.Fprintf(&b, "%s\n%s%s\n", text, margin(text[:offset]), paint("^"))
	}
	if details != "" {
		b.WriteString(details + "\n")
	}
	return b.String()
}

// margin is blank space as wide as text. It keeps tabs, so that the caret lines up whatever their width.
func margin(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\t' {
			b.WriteByte('\t')
		} else {
			b.WriteString("  "[:max(utf16.RuneLen(r), 1)])
		}
	}
	return b.String()
}
