// Package diag holds source files and what the compiler has to say about them, in javac's layout.
//
// A position is a byte offset into a source's UTF-8 text. A Source may be shared between goroutines, and so may a List.
package diag

import (
	"slices"
	"strings"
	"sync"
)

// Source is the decoded text of one file.
type Source struct {
	Name string // as the user spelled it
	Text string

	once  sync.Once
	lines []int32 // where each line starts
}

// NewSource wraps text that is already UTF-8.
func NewSource(name, text string) *Source { return &Source{Name: name, Text: text} }

// Line is the line that holds pos, counted from 1.
func (s *Source) Line(pos int32) int {
	s.once.Do(s.findLines)
	i, exact := slices.BinarySearch(s.lines, pos)
	if exact {
		i++
	}
	return max(i, 1)
}

// LineText is the line that holds pos without its terminator, and the offset of pos in it.
func (s *Source) LineText(pos int32) (text string, offset int) {
	line := s.Line(pos)
	start := s.lines[line-1]
	text = s.Text[start:]
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	return text, min(int(pos-start), len(text))
}

// findLines honours the three line terminators of JLS 3.4.
func (s *Source) findLines() {
	text := s.Text
	s.lines = make([]int32, 1, strings.Count(text, "\n")+1)
	if !strings.Contains(text, "\r") {
		for at := 0; ; {
			n := strings.IndexByte(text[at:], '\n')
			if n < 0 {
				return
			}
			at += n + 1
			s.lines = append(s.lines, int32(at))
		}
	}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			s.lines = append(s.lines, int32(i+1))
		}
	}
}
