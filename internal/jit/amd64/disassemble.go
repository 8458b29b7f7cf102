package amd64

import (
	"bytes"
	"fmt"

	"golang.org/x/arch/x86/x86asm"
)

// Describe implements emit.Target, in Intel's syntax. It makes up for what x86asm gets wrong: the length of vzeroupper,
// and the base of a VEX operand at RIP.
func (Target) Describe(text []byte, offset int) (line string, size int) {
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
