package amd64

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble lists code in Intel's syntax, an instruction to a line. Tables and constants come out as nonsense.
func Disassemble(text []byte) string {
	var listing strings.Builder
	for offset := 0; offset < len(text); {
		line, size := describe(text[offset:], offset)
		fmt.Fprintf(&listing, "%5x  %s\n", offset, line)
		offset += size
	}
	return listing.String()
}

func describe(text []byte, offset int) (line string, size int) {
	instruction, err := x86asm.Decode(text, 64)
	if err != nil {
		return fmt.Sprintf("db %#x", text[0]), 1
	}
	return x86asm.IntelSyntax(instruction, uint64(offset), nil), instruction.Len
}
