package platform

import "unsafe"

// signalContext is the start of the kernel's ucontext.
type signalContext struct {
	_       [22 + 1]uintptr // flags, link, stack, mask and padding; the fault's address
	result  uintptr         // X0
	_       [23]uintptr
	cards   uintptr // X24
	stack   uintptr
	fault   *Fault
	base    uintptr
	_, _    uintptr // the goroutine and the frame pointer
	link, _ uintptr
	pc      uintptr
}

// isGenerated knows generated code by the card table in X24, which follows from the base. Go takes the goroutine from
// its register here, so that tells nothing.
//
//go:nosplit
//go:norace
func (c *signalContext) isGenerated(unsafe.Pointer) bool {
	const cardShift = 9
	return c.cards == c.base-(c.base+spaceReach)>>cardShift
}

//go:nosplit
//go:norace
func (c *signalContext) leaveRoutine() { c.result, c.pc = 0, c.link }

// showCaller puts the return address of a routine on the Java stack.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) showCaller() {
	c.stack -= unsafe.Sizeof(c.link)
	*(*uintptr)(unsafe.Add(nil, c.stack)) = c.link
}

// skipAccess skips the whole loop round an exclusive access, which could never end. That closes with the instruction
// after the store.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (c *signalContext) skipAccess() {
	const size, exclusiveMask, exclusiveLoad, exclusiveStore = 4, 0x3FE00000, 0x08400000, 0x08000000
	if kind := *(*uint32)(unsafe.Add(nil, c.pc)) & exclusiveMask; kind == exclusiveLoad || kind == exclusiveStore {
		for *(*uint32)(unsafe.Add(nil, c.pc))&exclusiveMask != exclusiveStore {
			c.pc += size
		}
		c.pc += size
	}
	c.pc += size
}
