package vm

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/platform"
)

const (
	// crashStatus is what a shell shows for HotSpot, which aborts.
	crashStatus = 134
	// maxCrashFrames is the most Java frames that a report shows.
	maxCrashFrames = 100
)

// Guard runs the body of a thread's goroutine. If that panics the VM fails: with one line if the JDK is damaged, and
// otherwise with a report. Guard also returns if an embedded VM halts.
func (t *Thread) Guard(body func()) {
	debug.SetPanicOnFault(true)
	defer func() {
		if fault := recover(); fault != nil {
			t.Recover(fault)
		}
	}()
	body()
}

func (t *Thread) failWith(fault any) {
	if err := t.VM.FindDamage(); err != nil {
		t.abort(1, err)
	}
	problem := fmt.Sprint(fault)
	if address, ok := faultAddress(fault); ok {
		problem = fmt.Sprintf("invalid memory access at %#x", address)
	}
	_, goStack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	t.Crash(problem, "\nGo stack:\npanic("+goStack)
}

func faultAddress(fault any) (uintptr, bool) {
	if access, ok := fault.(interface{ Addr() uintptr }); ok {
		return access.Addr(), true
	}
	return 0, false
}

// Crash fails the VM for a fault of its own, or a wild use of Unsafe. The report has the thread's Java stack, and
// then details. It does not return.
func (t *Thread) Crash(problem, details string) {
	var report strings.Builder
	report.WriteString("fatal error: " + problem + "\nUnless the program misuses Unsafe, this is a bug in bromo.\n")
	t.writeCrashedStack(&report)
	t.abort(crashStatus, errors.New(strings.TrimRight(report.String()+details, "\n")))
}

func (t *Thread) writeCrashedStack(report *strings.Builder) {
	defer func() {
		if recover() != nil {
			report.WriteString("\t(the rest cannot be read)\n")
		}
	}()
	if t.Object == 0 {
		return
	}
	fmt.Fprintf(report, "\nJava stack of thread \"%s\":\n", t.VM.GoString(t.VM.GetRef(t.Object, "name")))
	shown := 0
	for a := range t.Activations() {
		if shown++; shown > maxCrashFrames {
			report.WriteString("\t...\n")
			break
		}
		report.WriteString("\tat " + a.String())
		if a.Compilation != "" {
			report.WriteString(" in " + a.Compilation)
		}
		report.WriteByte('\n')
	}
}

// abort is halt for a thread that may have locks which stopping the world needs, so it tells of the end first.
func (t *Thread) abort(status int, cause error) {
	if t.VM.Config.Embedder != nil {
		t.endEmbedded(status, cause)
	}
	t.VM.announceEnd(status, cause)
	t.halt(status, cause)
}

// UnsafeFault describes the failure of an access to a mapped file past its end, or of a misaligned atomic one on arm64.
func UnsafeFault() error {
	return Errorf(InternalError, "a fault occurred in an unsafe memory access operation")
}

// Shield makes natives throw UnsafeFault for such an access. They must be running, and have no lock,
// whenever they touch memory that the program names.
func Shield(natives Natives) Natives {
	for name, native := range natives {
		natives[name] = func(t *Thread, a Args) (_ Value, err error) {
			defer t.RecoverFault(&err)
			return native(t, a)
		}
	}
	return natives
}

// RecoverFault, when deferred, does for one function what Shield does for natives. The function must run no Java.
func (t *Thread) RecoverFault(err *error) {
	fault := recover()
	if fault == nil {
		return
	}
	address, ok := faultAddress(fault)
	isTruncated := address-uintptr(t.Base()) >= heap.SpaceSize && platform.IsMapped(address)
	if !ok || !isTruncated && !isMisaligned(address) {
		panic(fault)
	}
	*err = UnsafeFault()
}

// isMisaligned reports whether a fault was for that alone. Go does not say, but then the word that it lies in can be read.
func isMisaligned(address uintptr) bool {
	const size = unsafe.Sizeof(uint64(0))
	if address%size == 0 {
		return false
	}
	defer func() { _ = recover() }()
	(*atomic.Uint64)(unsafe.Add(nil, address-address%size)).Load()
	return true
}
