package platform

import (
	"errors"
	"fmt"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Signal handlers belong to the process, and so do these. Neither changes once the handler is in place.
var (
	catchOnce sync.Once
	// previousHandlers gets, by signal, every fault that is not in generated code.
	previousHandlers [probeSignal + 1]uintptr
)

// CatchFaults puts a handler for the faults of generated code in front of Go's, which would end the process.
func CatchFaults() (err error) {
	catchOnce.Do(func() {
		for _, signal := range [...]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE} {
			err = errors.Join(err, intercept(signal))
		}
	})
	return err
}

// intercept sends a signal to faultHandler first. It keeps Go's flags, mask and restorer.
func intercept(signal syscall.Signal) error {
	var action signalAction
	if err := changeAction(signal, nil, &action); err != nil {
		return err
	}
	previousHandlers[signal], action.handler = action.handler, faultHandlerAddress()
	return changeAction(signal, &action, nil)
}

// The kernel's struct sigaction, and the starts of its siginfo and ucontext.
type (
	signalAction struct{ handler, flags, restorer, mask uintptr }
	signalInfo   struct {
		signal, _, code int32
		address         uintptr
	}
	signalContext struct {
		_        [5 + 5]uintptr // flags, link and stack; R8 to R12
		r13      *Fault
		r14, r15 uintptr
		_        [5]uintptr // RDI to RDX
		rax, _   uintptr
		sp       uintptr
		pc       uintptr
	}
)

func changeAction(signal syscall.Signal, to, from *signalAction) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(from)), unsafe.Sizeof(to.mask), 0, 0)
	if errno != 0 {
		return fmt.Errorf("handle %s: %w", unix.SignalName(signal), errno)
	}
	return nil
}

func faultHandlerAddress() uintptr

func faultHandler() //nolint:unused // assembly uses it

// handleFault runs on the signal stack, so it must not check its stack, allocate or panic. It knows generated code by
// its registers: the goroutine in R14, and in R15 the base of an address space that holds the instruction.
//
//go:nosplit
//go:norace
//go:nocheckptr
func handleFault(info *signalInfo, context *signalContext, g unsafe.Pointer) (handled bool) {
	const codeReach, spaceReach = 1 << 32, 1 << 35
	if info.signal == int32(probeSignal) {
		answerProbe(g, context.pc)
		return false
	}
	base, sent := context.r15, info.code <= 0
	if sent || context.r14 != uintptr(g) || base < codeReach || base%HugePageSize != 0 || context.pc-base >= codeReach {
		return false
	}
	fault := context.r13
	fault.Signal, fault.Address, fault.PC = syscall.Signal(info.signal), info.address, context.pc
	if fault.Signal != syscall.SIGBUS || info.address-base < spaceReach {
		context.pc = fault.Landing
		return true
	}
	if context.pc >= fault.RoutinesStart && context.pc < fault.RoutinesEnd { // or each step of a long copy would fault
		context.rax, context.pc, context.sp = 0, *(*uintptr)(unsafe.Add(nil, context.sp)), context.sp+8
	} else {
		context.pc += accessLength((*[longestInstruction]byte)(unsafe.Add(nil, context.pc)))
	}
	if guard := (*uintptr)(unsafe.Add(g, StackGuardOffset)); int(*guard) > 0 {
		*guard = preemptRequest
	}
	return true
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
