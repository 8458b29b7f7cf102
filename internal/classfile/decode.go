package classfile

import (
	"encoding/binary"
	"iter"
)

// Illegal is the Op of what [Decode] cannot read: an undefined opcode, or an instruction that runs off the end.
const Illegal Opcode = 0xFF

// Instruction is one decoded instruction. Fields that it has no operand for are zero.
type Instruction struct {
	// Op is the general form of the opcode: iload_0 and wide iload are Iload, ldc_w is Ldc, goto_w is Goto and jsr_w
	// is Jsr. The constants (iconst_2, lconst_1 and so on) keep their own opcodes, and also set Value.
	Op        Opcode
	Index     uint16 // a constant pool index
	Value     int32  // a constant, iinc's increment, newarray's type, a count of dimensions or of argument slots
	BCI, Next int    // where this instruction and the following one start
	Local     int    // a local variable's slot
	Target    int    // the bci that a branch goes to, or a switch's default
}

// Decode reads the instruction that starts at bci. It accepts any bytes, and any bci.
func Decode(code []byte, bci int) Instruction {
	var in Instruction
	in.Decode(code, bci)
	return in
}

// Decode overwrites in with the instruction at bci. In a tight loop it saves the copying that [Decode] does.
func (in *Instruction) Decode(code []byte, bci int) {
	length := InstructionLength(code, bci)
	if length == 0 {
		*in = Instruction{Op: Illegal, BCI: bci, Next: len(code)}
		return
	}
	b := code[bci : bci+length]
	*in = Instruction{Op: Opcode(b[0]), BCI: bci, Next: bci + length}
	info := in.Op.Info()
	if info.general != Nop {
		in.Op = info.general
	}
	switch info.Format {
	case FormatNone:
		if info.general != Nop {
			in.Local = int(info.implicit)
		} else {
			in.Value = int32(info.implicit)
		}
	case FormatByte:
		in.Value = int32(int8(b[1]))
	case FormatShort:
		in.Value = s2(b[1:])
	case FormatLocal:
		in.Local = int(b[1])
	case FormatIinc:
		in.Local, in.Value = int(b[1]), int32(int8(b[2]))
	case FormatPoolByte:
		in.Index = uint16(b[1])
	case FormatPool, FormatInvokedynamic:
		in.Index = binary.BigEndian.Uint16(b[1:])
	case FormatMultianewarray, FormatInvokeinterface:
		in.Index, in.Value = binary.BigEndian.Uint16(b[1:]), int32(b[3])
	case FormatNewarray:
		in.Value = int32(b[1])
	case FormatBranch:
		in.Target = bci + int(s2(b[1:]))
	case FormatBranchWide:
		in.Target = bci + int(s4(b[1:]))
	case FormatTableswitch, FormatLookupswitch:
		in.Target = bci + int(s4(code[SwitchOperands(bci):]))
	case FormatWide:
		in.Op, in.Local = Opcode(b[1]), int(binary.BigEndian.Uint16(b[2:]))
		if in.Op == Iinc {
			in.Value = s2(b[4:])
		}
	}
}

func s2(b []byte) int32 { return int32(int16(binary.BigEndian.Uint16(b))) }
func s4(b []byte) int32 { return int32(binary.BigEndian.Uint32(b)) }

// InstructionLength returns the size of the instruction at bci, or 0 if no whole instruction starts there.
func InstructionLength(code []byte, bci int) int {
	if uint(bci) >= uint(len(code)) || !Opcode(code[bci]).Valid() {
		return 0
	}
	length := int64(Opcode(code[bci]).Length())
	if length == 0 {
		length = variableLength(code, bci)
	}
	if length > int64(len(code)-bci) {
		return 0
	}
	return int(length)
}

func variableLength(code []byte, bci int) int64 {
	operands := SwitchOperands(bci)
	switch op := Opcode(code[bci]); {
	case op == Wide && bci+1 < len(code):
		switch Opcode(code[bci+1]).Info().Format {
		case FormatLocal:
			return 4
		case FormatIinc:
			return 6
		}
	case op == Tableswitch && operands+12 <= len(code):
		if low, high := int64(s4(code[operands+4:])), int64(s4(code[operands+8:])); low <= high {
			return int64(operands-bci) + 12 + 4*(high-low+1)
		}
	case op == Lookupswitch && operands+8 <= len(code):
		if pairs := int64(s4(code[operands+4:])); pairs >= 0 {
			return int64(operands-bci) + 8 + 8*pairs
		}
	}
	return 0
}

// Instructions yields each instruction in order. If the code is malformed, the last one is Illegal.
func Instructions(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		var in Instruction
		for in.Next < len(code) {
			if in.Decode(code, in.Next); !yield(in) {
				return
			}
		}
	}
}

// Targets yields every bci that the instruction can jump to, a switch's default first. Targets may repeat.
func (in *Instruction) Targets(code []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !in.Op.Has(Branches|Switches) || !yield(in.Target) {
			return
		}
		table := in.Switch(code)
		for i := range table.Len() {
			if _, target := table.Case(i); !yield(target) {
				return
			}
		}
	}
}

// SwitchOperands returns where the operands of a switch at bci start, after the padding.
func SwitchOperands(bci int) int { return (bci + 4) &^ 3 }

// SwitchTable is a view of the cases of a tableswitch or lookupswitch. In verified code the keys ascend.
type SwitchTable struct {
	entries []byte
	bci     int
	low     int32
	dense   bool
}

// Switch returns the cases of a switch decoded from code. Any other instruction has none.
func (in *Instruction) Switch(code []byte) SwitchTable {
	operands := SwitchOperands(in.BCI)
	switch in.Op {
	case Tableswitch:
		return SwitchTable{entries: code[operands+12 : in.Next], bci: in.BCI, low: s4(code[operands+4:]), dense: true}
	case Lookupswitch:
		return SwitchTable{entries: code[operands+8 : in.Next], bci: in.BCI}
	default:
		return SwitchTable{}
	}
}

// Len returns the number of cases, not counting the default.
func (t SwitchTable) Len() int {
	if t.dense {
		return len(t.entries) / 4
	}
	return len(t.entries) / 8
}

// Case returns the key of case i and the bci that it goes to.
func (t SwitchTable) Case(i int) (key int32, target int) {
	if t.dense {
		return t.low + int32(i), t.bci + int(s4(t.entries[4*i:]))
	}
	return s4(t.entries[8*i:]), t.bci + int(s4(t.entries[8*i+4:]))
}
