//go:build amd64 || arm64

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

// The kernel's struct sigaction, and the start of its siginfo.
type (
	signalAction struct{ handler, flags, restorer, mask uintptr }
	signalInfo   struct {
		signal, _, code int32
		address         uintptr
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

// Code lies within codeReach of the base of its address space, and objects within spaceReach.
const codeReach, spaceReach = 1 << 32, 1 << 35

// busMisaligned is BUS_ADRALN, by which arm64 refuses an ordered or atomic access.
const busMisaligned = 1

// handleFault runs on the signal stack, so it must not check its stack, allocate or panic. It knows generated code by
// its registers, one of which has the base of an address space that holds the instruction.
//
//go:nosplit
//go:norace
//go:nocheckptr
func handleFault(info *signalInfo, context *signalContext, g unsafe.Pointer) (handled bool) {
	if info.signal == int32(probeSignal) {
		answerProbe(g, context.pc)
		return false
	}
	base, sent := context.base, info.code <= 0
	if sent || !context.isGenerated(g) || base < codeReach || base%HugePageSize != 0 || context.pc-base >= codeReach {
		return false
	}
	fault := context.fault
	fault.Signal, fault.Address, fault.PC = syscall.Signal(info.signal), info.address, context.pc
	inRoutine := context.pc >= fault.RoutinesStart && context.pc < fault.RoutinesEnd
	if fault.Signal != syscall.SIGBUS || info.code != busMisaligned && info.address-base < spaceReach {
		if inRoutine {
			context.showCaller()
		}
		context.pc = fault.Landing
		return true
	}
	if inRoutine { // or each step of a long copy would fault
		context.leaveRoutine()
	} else {
		context.skipAccess()
	}
	if guard := (*uintptr)(unsafe.Add(g, StackGuardOffset)); int(*guard) > 0 {
		*guard = preemptRequest
	}
	return true
}
