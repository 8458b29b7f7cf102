package arm64

import (
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// Describe implements emit.Target, in GNU's syntax.
func (Target) Describe(text []byte, offset int) (line string, size int) {
	instruction, err := arm64asm.Decode(text)
	if err != nil {
		return describeUnknown(instructionAt(text)), instructionSize
	}
	line = strings.TrimSpace(arm64asm.GNUSyntax(instruction))
	for _, arg := range instruction.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok && instruction.Op != arm64asm.ADRP {
			line = strings.Replace(line, strings.ToLower(distance.String()), fmt.Sprintf("%#x", offset+int(distance)), 1)
		}
	}
	return line, instructionSize
}

// describeUnknown spells the instructions that are newer than arm64asm.
func describeUnknown(word opcode) string {
	const operands = 3<<30 | 31<<16 | 31<<5 | 31
	name, ok := map[opcode]string{opCasal: "casal", opLdaddal: "ldaddal", opSwpal: "swpal"}[word&^operands]
	if !ok {
		return fmt.Sprintf(".word %#x", uint32(word))
	}
	bank := "wx"[word>>30&1]
	return fmt.Sprintf("%s %c%d, %c%d, [x%d]", name, bank, word>>16&31, bank, word&31, word>>5&31)
}
