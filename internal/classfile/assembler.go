package classfile

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The ways in which assembling can fail.
var (
	ErrCodeTooLarge = errors.New("classfile: code too large")
	ErrBranchTooFar = errors.New("classfile: branch too far for a 16-bit offset")
	ErrUnboundLabel = errors.New("classfile: label used but never bound")
)

// Label names a position in the code of one [Assembler].
type Label int

// Assembler encodes instructions, choosing the shortest form of each. Its zero value is ready for use.
// It does not check that the code makes sense, so tests can write programs that do not.
type Assembler struct {
	// Far makes every branch reach the whole method. Set it and emit again after [ErrBranchTooFar].
	Far bool

	code      []byte
	positions []int // by label; -1 until bound
	jumps     []jump
	catches   []catch
}

// jump is an offset that is filled in once every label is bound.
type jump struct {
	at, from int // where the offset is stored, and the instruction that it counts from
	to       Label
	wide     bool
}

type catch struct {
	start, end, handler Label
	class               uint16
}

// SwitchCase is one case of a switch.
type SwitchCase struct {
	Key    int32
	Target Label
}

// Len returns the bci of the next instruction.
func (a *Assembler) Len() int { return len(a.code) }

// NewLabel returns a label that is not yet bound.
func (a *Assembler) NewLabel() Label {
	a.positions = append(a.positions, -1)
	return Label(len(a.positions) - 1)
}

// Bind makes the label name the next instruction.
func (a *Assembler) Bind(l Label) { a.positions[l] = len(a.code) }

// Here returns a new label, bound to the next instruction.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Position returns the label's bci, or -1 if it is not bound yet.
func (a *Assembler) Position(l Label) int { return a.positions[l] }

// Raw appends bytes as they are.
func (a *Assembler) Raw(bytes ...byte) { a.code = append(a.code, bytes...) }

func (a *Assembler) u2(v int)   { a.code = binary.BigEndian.AppendUint16(a.code, uint16(v)) }
func (a *Assembler) s4(v int32) { a.code = binary.BigEndian.AppendUint32(a.code, uint32(v)) }

// Op appends instructions that have no operands.
func (a *Assembler) Op(ops ...Opcode) {
	for _, op := range ops {
		a.Raw(byte(op))
	}
}

// Push appends the instruction that pushes a small int.
func (a *Assembler) Push(value int16) {
	switch {
	case -1 <= value && value <= 5:
		a.Op(IconstM1 + Opcode(value+1))
	case value == int16(int8(value)):
		a.Raw(byte(Bipush), byte(value))
	default:
		a.Op(Sipush)
		a.u2(int(value))
	}
}

// Local appends a load, a store or a ret. The opcode is the general form, such as Iload.
func (a *Assembler) Local(op Opcode, slot int) {
	switch {
	case slot < 4 && Iload <= op && op <= Aload:
		a.Op(Iload0 + 4*(op-Iload) + Opcode(slot))
	case slot < 4 && Istore <= op && op <= Astore:
		a.Op(Istore0 + 4*(op-Istore) + Opcode(slot))
	case slot <= math.MaxUint8:
		a.Raw(byte(op), byte(slot))
	default:
		a.Op(Wide, op)
		a.u2(slot)
	}
}

// Iinc appends an iinc.
func (a *Assembler) Iinc(slot int, increment int16) {
	if slot <= math.MaxUint8 && increment == int16(int8(increment)) {
		a.Raw(byte(Iinc), byte(slot), byte(increment))
		return
	}
	a.Op(Wide, Iinc)
	a.u2(slot)
	a.u2(int(increment))
}

// Indexed appends an instruction that names a pool entry, followed by any further operand bytes.
func (a *Assembler) Indexed(op Opcode, index uint16, more ...byte) {
	if op == Ldc {
		if index <= math.MaxUint8 {
			a.Raw(byte(Ldc), byte(index))
			return
		}
		op = LdcW
	}
	a.Op(op)
	a.u2(int(index))
	a.Raw(more...)
}

// Newarray appends a newarray of a primitive kind.
func (a *Assembler) Newarray(element Kind) {
	for atype := range math.MaxUint8 {
		if NewarrayKind(atype) == element {
			a.Raw(byte(Newarray), byte(atype))
			return
		}
	}
}

// Branch appends a goto, a jsr or a conditional branch.
func (a *Assembler) Branch(op Opcode, target Label) {
	if a.Far && op.Info().Format == FormatBranch {
		switch op {
		case Goto:
			op = GotoW
		case Jsr:
			op = JsrW
		default:
			a.Op(op.Negate())
			a.u2(op.Length() + GotoW.Length())
			op = GotoW
		}
	}
	from := a.Len()
	a.Op(op)
	a.offset(from, target, op.Info().Format == FormatBranchWide)
}

func (a *Assembler) offset(from int, to Label, wide bool) {
	a.jumps = append(a.jumps, jump{at: a.Len(), from: from, to: to, wide: wide})
	if wide {
		a.s4(0)
	} else {
		a.u2(0)
	}
}

// Switch appends a tableswitch or a lookupswitch. Keys must ascend; gaps in a table go to the default.
func (a *Assembler) Switch(op Opcode, otherwise Label, cases []SwitchCase) {
	if len(cases) == 0 {
		op = Lookupswitch // a table cannot be empty
	}
	from := a.Len()
	a.Op(op)
	a.Raw(make([]byte, SwitchOperands(from)-a.Len())...)
	a.offset(from, otherwise, true)
	if op == Lookupswitch {
		a.s4(int32(len(cases)))
		for _, c := range cases {
			a.s4(c.Key)
			a.offset(from, c.Target, true)
		}
		return
	}
	key := cases[0].Key
	a.s4(key)
	a.s4(cases[len(cases)-1].Key)
	for _, c := range cases {
		for ; key < c.Key && a.Len() <= MaxCodeLength; key++ {
			a.offset(from, otherwise, true)
		}
		a.offset(from, c.Target, true)
		key++
	}
}

// Catch appends to the exception table. The class is a Class entry, or 0 to catch everything.
func (a *Assembler) Catch(start, end, handler Label, class uint16) {
	a.catches = append(a.catches, catch{start, end, handler, class})
}

// Assemble resolves the labels. The caller fills in the result's MaxStack, MaxLocals and Attributes.
func (a *Assembler) Assemble() (*Code, error) {
	if len(a.code) > MaxCodeLength {
		return nil, ErrCodeTooLarge
	}
	code := &Code{Bytecode: slices.Clone(a.code)}
	for _, j := range a.jumps {
		switch offset := a.positions[j.to] - j.from; {
		case a.positions[j.to] < 0:
			return nil, ErrUnboundLabel
		case j.wide:
			binary.BigEndian.PutUint32(code.Bytecode[j.at:], uint32(offset))
		case offset != int(int16(offset)):
			return nil, ErrBranchTooFar
		default:
			binary.BigEndian.PutUint16(code.Bytecode[j.at:], uint16(offset))
		}
	}
	for _, c := range a.catches {
		start, end, handler := a.positions[c.start], a.positions[c.end], a.positions[c.handler]
		if min(start, end, handler) < 0 {
			return nil, ErrUnboundLabel
		}
		code.Handlers = append(code.Handlers, Handler{uint16(start), uint16(end), uint16(handler), c.class})
	}
	return code, nil
}
