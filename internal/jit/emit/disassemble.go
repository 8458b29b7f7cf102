package emit

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"
)

// Table is where the entries of a switch's table lie in some code.
type Table struct{ Start, End int }

// Instructions yields the offset and a line for each instruction. It takes the code's tables, in order.
func Instructions(t Target, text []byte, tables []Table) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset, tables := 0, tables; offset < len(text); {
			line, size := "", distanceSize
			if len(tables) > 0 && offset >= tables[0].Start {
				line = fmt.Sprintf("(a switch's way to %#x)", tables[0].Start+int(int32(binary.LittleEndian.Uint32(text[offset:]))))
				if offset+size >= tables[0].End {
					tables = tables[1:]
				}
			} else {
				line, size = t.Describe(text[offset:], offset)
			}
			if !yield(offset, fmt.Sprintf("%5x  %s", offset, line)) {
				return
			}
			offset += size
		}
	}
}

// Disassemble lists code, an instruction to a line. Tables and constants come out as nonsense.
func Disassemble(t Target, text []byte) string {
	var listing strings.Builder
	for _, line := range Instructions(t, text, nil) {
		listing.WriteString(line + "\n")
	}
	return listing.String()
}
