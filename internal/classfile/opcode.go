package classfile

import "strconv"

// Opcode is the first byte of an instruction.
type Opcode uint8

// OpcodeInfo is what is known of an instruction before its operands are read.
type OpcodeInfo struct {
	Name string // the mnemonic; "" for a byte that is no opcode

	// Pops and Pushes give the effect on the operand stack, deepest value first. Each letter is a value: I, J, F, D,
	// or L for any reference, so that [KindOf] reads them. With Shuffles each letter is instead one slot, named a, b,
	// c, d from the deepest. With VariableStack both are empty.
	Pops, Pushes string

	Format Format
	Flags  OpcodeFlags
	Kind   Kind // of the local variable, array element or result that the instruction moves; otherwise Void

	general  Opcode // the instruction that this one is a short or long spelling of, if any
	implicit int8   // the local variable or constant that the opcode itself names
}

// OpcodeFlags describe how an instruction behaves.
type OpcodeFlags uint16

// The properties of instructions.
const (
	Branches      OpcodeFlags = 1 << iota // may go to Instruction.Target
	Switches                              // goes to one of the targets of Instruction.Switch
	Stops                                 // never goes on to the next instruction
	Returns                               // leaves the method normally
	Invokes                               // calls a method
	CanThrow                              // may complete abruptly; a return may, through unbalanced monitors
	ReadsLocal                            // reads Instruction.Local
	WritesLocal                           // writes Instruction.Local
	Shuffles                              // rearranges stack slots whatever they hold
	VariableStack                         // its operands decide the stack effect, or it pushes a return address
)

// Format is the layout of an instruction's operands.
type Format uint8

// The operand layouts.
const (
	FormatNone            Format = iota
	FormatByte                   // s1 value
	FormatShort                  // s2 value
	FormatLocal                  // u1 local
	FormatIinc                   // u1 local, s1 increment
	FormatPoolByte               // u1 pool index
	FormatPool                   // u2 pool index
	FormatBranch                 // s2 offset
	FormatBranchWide             // s4 offset
	FormatNewarray               // u1 element type
	FormatMultianewarray         // u2 pool index, u1 dimensions
	FormatInvokeinterface        // u2 pool index, u1 argument slots, 0
	FormatInvokedynamic          // u2 pool index, 0, 0
	FormatTableswitch            // padding, s4 default, s4 low, s4 high, s4 offsets
	FormatLookupswitch           // padding, s4 default, s4 count, pairs of s4 key and s4 offset
	FormatWide                   // u1 opcode, u2 local, and for iinc an s2 increment
)

var formatLengths = [FormatWide + 1]uint8{
	FormatNone: 1, FormatByte: 2, FormatShort: 3, FormatLocal: 2, FormatIinc: 3, FormatPoolByte: 2, FormatPool: 3,
	FormatBranch: 3, FormatBranchWide: 5, FormatNewarray: 2, FormatMultianewarray: 4, FormatInvokeinterface: 5,
	FormatInvokedynamic: 5,
}

// Info returns the opcode's row of the table, which callers must not change.
func (op Opcode) Info() *OpcodeInfo { return &opcodeTable[op] }

// Valid reports whether a class file may hold this opcode.
func (op Opcode) Valid() bool { return op < NumOpcodes }

// Has reports whether the opcode has any of the given flags.
func (op Opcode) Has(flags OpcodeFlags) bool { return opcodeTable[op].Flags&flags != 0 }

// FallsThrough reports whether control can go on to the next instruction; for jsr, once the subroutine returns.
func (op Opcode) FallsThrough() bool { return !op.Has(Stops) }

// Length returns the instruction's size in bytes, or 0 for wide and the switches, whose size varies.
func (op Opcode) Length() int { return int(formatLengths[opcodeTable[op].Format]) }

// Negate returns the conditional branch that is taken exactly when op, which must be one, is not.
func (op Opcode) Negate() Opcode {
	if op == Ifnull || op == Ifnonnull {
		return op ^ 1
	}
	return Ifeq + ((op - Ifeq) ^ 1)
}

func (op Opcode) String() string {
	if !op.Valid() {
		return "opcode(" + strconv.Itoa(int(op)) + ")"
	}
	return opcodeTable[op].Name
}
