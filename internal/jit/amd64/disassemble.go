package amd64

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble lists code in Intel's syntax, an instruction to a line. Tables and constants come out as nonsense.
func Disassemble(text []byte) string {
	var listing strings.Builder
	for _, line := range Instructions(text, nil) {
		listing.WriteString(line + "\n")
	}
	return listing.String()
}

// Table is where the entries of a switch's table lie in some code.
type Table struct{ Start, End int }

// Instructions yields the lines of Disassemble, each with its offset. It takes the code's tables, in order.
func Instructions(text []byte, tables []Table) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for offset, tables := 0, tables; offset < len(text); {
			line, size := "", 4
			if len(tables) > 0 && offset >= tables[0].Start {
				line = fmt.Sprintf("(a switch's way to %#x)", tables[0].Start+int(int32(binary.LittleEndian.Uint32(text[offset:]))))
				if offset+size >= tables[0].End {
					tables = tables[1:]
				}
			} else {
				line, size = describe(text[offset:], offset)
			}
			if !yield(offset, fmt.Sprintf("%5x  %s", offset, line)) {
				return
			}
			offset += size
		}
	}
}

// describe makes up for what x86asm gets wrong: the length of vzeroupper, and the base of a VEX operand at RIP.
func describe(text []byte, offset int) (line string, size int) {
	if bytes.HasPrefix(text, []byte{0xC5, 0xF8, 0x77}) {
		return "vzeroupper", 3
	}
	instruction, err := x86asm.Decode(text, 64)
	if err != nil {
		return fmt.Sprintf("db %#x", text[0]), 1
	}
	for i, arg := range instruction.Args {
		switch arg := arg.(type) {
		case x86asm.Mem:
			if arg.Base == 0 && arg.Index == 0 { // generated code has no absolute addresses
				arg.Base = x86asm.RIP
				instruction.Args[i] = arg
			}
		case x86asm.Rel:
			if offset == 0 { // which x86asm takes for an unknown address
				instruction.Args[i] = x86asm.Imm(int(arg) + instruction.Len)
			}
		}
	}
	return x86asm.IntelSyntax(instruction, uint64(offset), nil), instruction.Len
}
