package repl

import (
	"strings"
	"testing"
)

func TestALongExpressionIsNotParsedAtEachLine(t *testing.T) {
	for _, link := range []string{"\"words\" + // and\n", "next(1).\n", "b ||\n"} {
		allocations := func(lines int) float64 {
			text := "var all = " + strings.Repeat(link, lines) + "last"
			return testing.AllocsPerRun(1, func() {
				if snippets, rest := splitLines(text + "\n"); len(snippets) != 1 || snippets[0] != text || rest != "" {
					t.Errorf("%d lines of %q gave %d snippets, and left %q", lines, link, len(snippets), rest)
				}
			})
		}
		if few, many := allocations(50), allocations(500); many > 15*few {
			t.Errorf("%q: 50 lines take %v allocations, and 500 take %v", link, few, many)
		}
	}
}
