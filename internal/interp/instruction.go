package interp

import "github.com/bromo-vm/bromo/internal/vm"

// instruction is one operation on the slots of a frame. It is a single word, so that
// linking can replace it while other threads run it. There are two layouts:
//
//	63         40 39       24 23      8 7    0
//	|     c      |     b     |    a    |  op  |
//	|      word        | tag |    a    |  op  |
//	63               32 31 24
//
// a and b are slots; a takes the result, if there is one. c is a slot, a signed constant, a
// field offset, a class id without its zero bits, or a jump counted in instructions.
type instruction uint64

const instructionSize = 8

func encode(o op, a, b, c int) instruction {
	return instruction(o) | instruction(uint16(a))<<8 | instruction(uint16(b))<<24 | instruction(c)<<40
}

func encodeWord(o op, a int, tag uint8, word uint32) instruction {
	return instruction(o) | instruction(uint16(a))<<8 | instruction(tag)<<24 | instruction(word)<<32
}

func (in instruction) op() op       { return op(in) }
func (in instruction) a() int       { return int(uint16(in >> 8)) }
func (in instruction) b() int       { return int(uint16(in >> 24)) }
func (in instruction) c() int       { return int(in) >> 40 }
func (in instruction) tag() uint8   { return uint8(in >> 24) }
func (in instruction) word() uint32 { return uint32(in >> 32) }

// smallB is b as a signed constant.
func (in instruction) smallB() int32 { return int32(int16(in >> 24)) }

func fitsC(v int32) bool { return v == v<<8>>8 }

type op uint8

// The operations that dispatch runs. It leaves them to step only when they fail or need more work.
const (
	opMove      op = iota // a = b
	opConst               // a = word, sign-extended
	opConstWide           // a = the next instruction's bits

	// a = b • c. Each row has the order of the bytecodes that it stands for.
	opIAdd
	opLAdd
	opFAdd
	opDAdd
	opISub
	opLSub
	opFSub
	opDSub
	opIMul
	opLMul
	opFMul
	opDMul
	opIDiv
	opLDiv
	opFDiv
	opDDiv
	opIRem
	opLRem
	opFRem
	opDRem
	opINeg
	opLNeg
	opFNeg
	opDNeg
	opIShl
	opLShl
	opIShr
	opLShr
	opIUshr
	opLUshr
	opIAnd
	opLAnd
	opIOr
	opLOr
	opIXor
	opLXor
	opAddConst // in the place of iinc; it serves ints and longs
	opI2L
	opI2F
	opI2D
	opL2I
	opL2F
	opL2D
	opF2I
	opF2L
	opF2D
	opD2I
	opD2L
	opD2F
	opI2B
	opI2C
	opI2S
	opLCmp
	opFCmpL
	opFCmpG
	opDCmpL
	opDCmpG

	// a = b • the constant c.
	opMulConst
	opAndConst
	opShlConst
	opIShrConst
	opIUshrConst

	// Jump by c if a • b. Each row has the order of the conditions of bytecode.
	opIfEq
	opIfNe
	opIfLt
	opIfGe
	opIfGt
	opIfLe
	opIfEqConst
	opIfNeConst
	opIfLtConst
	opIfGeConst
	opIfGtConst
	opIfLeConst
	opIfLongEq
	opIfLongNe
	opIfLongLt
	opIfLongGe
	opIfLongGt
	opIfLongLe

	opJump
	opLoop     // heads a loop, and counts it; a is the depth of the operand stack
	opJumpLoop // a jump to an opLoop, and that too
	// A switch on a has word cases after it, and then the default. Each of those holds its
	// key in the low half, and a jump from itself in c.
	opTableSwitch
	opLookupSwitch

	// a = b[c], and b[c] = a.
	opLoad8
	opLoadChar
	opLoadShort
	opLoad32
	opLoad64
	opStore8
	opStore16
	opStore32
	opStore64
	opStoreRef
	opLength

	// a = the field of b at offset c, and the reverse.
	opGet8
	opGetChar
	opGetShort
	opGet32
	opGet64
	opGetVolatile32
	opPutBool
	opPut8
	opPut16
	opPut32
	opPut64
	opPutRef

	// a = what is at Addr word, and the reverse.
	opGetStatic8
	opGetStatic32
	opGetStatic64
	opPutStatic32
	opPutStatic64
	opPutStaticRef

	opNew        // a = an instance of class word
	opNewArray   // a = an instance of class c, of length b
	opCheckCast  // b must be null or an instance of class c
	opInstanceOf // a = whether b is an instance of class c

	// Calls take their arguments from a upwards, and leave the result in a.
	opCallStatic    // word is the method
	opCallDirect    // word is the method
	opCallVirtual   // word is the offset of the vtable entry
	opCallInterface // word is the interface's method
	opCallChecked   // word is the Addr of a checkedCall
	opCallSite      // word is the Addr of the site's Resolution
	opCallBasic     // word is the invokeBasic linker
	opCallMember    // word is a linkToStatic linker, and tag the index of its MemberName

	opReturn
	opReturnBool
)

// The operations that only step runs.
const (
	opLink         op = opReturnBool + 1 + iota // resolves what its bytecode refers to, and is replaced
	opGetAny                                    // as opGet32, with the kind in the top four bits of c
	opPutAny                                    // likewise; both are volatile
	opGetStaticAny                              // as opGetStatic32, with the kind in tag
	opPutStaticAny                              // likewise; both are volatile
	opNewSlowly                                 // opNew that does not skip the VM
	opNewMulti                                  // a = an array of class word, with tag lengths from a upwards
	opThrow
	opLock
	opUnlock
	opLockMethod
	opLockListed   // opLock in a method whose locking is not known to be structured
	opUnlockListed // likewise
	opCheckLocks   // comes before each return of such a method
	opTrace        // comes before each bytecode of a plain program, if steps may be wanted
)

// checkedCall is an interface call whose receiver must have an interface that selecting the method does not vouch for.
type checkedCall struct {
	named  vm.ClassID
	method vm.MethodID
}

// anyKindShift places the kind within c for opGetAny and opPutAny. Objects are smaller than this.
const anyKindShift = 20
