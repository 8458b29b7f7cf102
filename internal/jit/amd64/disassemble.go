package amd64

import (
	"fmt"
	"iter"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble lists code in Intel's syntax, an instruction to a line. Tables and constants come out as nonsense.
func Disassemble(text []byte) string {
	var listing strings.Builder
	for _, line := range Instructions(text) {
		listing.WriteString(line + "\n")
	}
	return listing.String()
}

// Instructions yields the lines of Disassemble, each with its offset.
func Instructions(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset := 0; offset < len(text); {
			line, size := describe(text[offset:], offset)
			if !yield(offset, fmt.Sprintf("%5x  %s", offset, line)) {
				return
			}
			offset += size
		}
	}
}

func describe(text []byte, offset int) (line string, size int) {
	instruction, err := x86asm.Decode(text, 64)
	if err != nil {
		return fmt.Sprintf("db %#x", text[0]), 1
	}
	return x86asm.IntelSyntax(instruction, uint64(offset), nil), instruction.Len
}
