package platform

import "unsafe"

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_               [5 + 5]uintptr // flags, link and stack; R8 to R12
	fault           *Fault
	goroutine, base uintptr
	_               [5]uintptr // RDI to RDX
	result, _       uintptr
	sp              uintptr
	pc              uintptr
}

// isGenerated knows generated code by the goroutine in R14.
//
//go:nosplit
//go:norace
func (c *signalContext) isGenerated(g unsafe.Pointer) bool { return c.goroutine == uintptr(g) }

//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) leaveRoutine() {
	c.result, c.pc, c.sp = 0, *(*uintptr)(unsafe.Add(nil, c.sp)), c.sp+8
}

// showCaller has nothing to do: the return address of a routine is on the Java stack.
//
//go:nosplit
func (c *signalContext) showCaller() {}

//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) skipAccess() {
	c.pc += accessLength((*[longestInstruction]byte)(unsafe.Add(nil, c.pc)))
}

const longestInstruction = 15

// accessLength returns the length of an instruction that has an operand in memory (Intel's manual, volume 2, chapter 2).
//
//go:nosplit
//go:norace
func accessLength(text *[longestInstruction]byte) uintptr {
	at, wide := uintptr(0), uintptr(4) // the size of an immediate that is not one byte
	for ; text[at] == 0x66 || text[at] == 0xF0 || text[at]&0xFE == 0xF2 || text[at]&0xF0 == 0x40; at++ {
		if text[at] == 0x66 {
			wide = 2
		}
	}
	var table byte // of opcodes: none, 0F, 0F 38 or 0F 3A
	switch escape := text[at]; {
	case escape == 0xA4 || escape == 0xA5 || escape == 0xAA || escape == 0xAB: // MOVS and STOS
		return at + 1
	case escape == 0xC5:
		table, at = 1, at+2
	case escape == 0xC4:
		table, at = text[at+1]&3, at+3
	case escape == 0x62:
		table, at = text[at+1]&3, at+4
	case escape == 0x0F && text[at+1]&^2 == 0x38:
		table, at = 2+text[at+1]>>1&1, at+2
	case escape == 0x0F:
		table, at = 1, at+1
	}
	opcode, mode, extension, base := text[at], text[at+1]>>6, text[at+1]>>3&7, text[at+1]&7
	if at += 2; base == 4 {
		base, at = text[at]&7, at+1
	}
	if mode == 1 {
		at++
	} else if mode == 2 || base == 5 {
		at += 4
	}
	switch code := uint(table)<<8 | uint(opcode); {
	case code == 0x69 || code == 0x81 || code == 0xC7 || code == 0xF7 && extension == 0:
		return at + wide
	case code == 0x6B || code == 0x80 || code == 0x83 || code == 0xC0 || code == 0xC1 || code == 0xC6 || code == 0xF6 && extension == 0,
		code&^3 == 0x170 || code == 0x1BA || code == 0x1C2 || code == 0x1C4 || code == 0x1C6, table == 3:
		return at + 1
	}
	return at
}
