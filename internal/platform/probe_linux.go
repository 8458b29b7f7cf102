//go:build amd64 || arm64

package platform

import (
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These two are private to the Go runtime. A test pins them.
const (
	threadOffset   = 48 // of g.m, which is nil unless the goroutine is on a thread of the system
	threadIDOffset = 64 // of m.procid
)

// probeSignal is the one that Go preempts with, and so expects at any time.
const probeSignal = syscall.SIGURG

// probe is shared with the signal handler.
var probe struct {
	sync.Mutex
	handling      sync.Once
	goroutine, pc atomic.Uintptr
}

// Probe finds out which instruction a goroutine is at now, wherever it may next stop. The caller must let the goroutine
// get on, as by waiting for it to stop, and then call answer. That gives zero if the goroutine was not running.
func Probe(g Goroutine) (answer func() (pc uintptr)) {
	probe.Lock()
	probe.handling.Do(func() { _ = intercept(probeSignal) }) // or else there are no answers
	probe.pc.Store(0)
	probe.goroutine.Store(uintptr(g))
	if thread := atomic.LoadPointer((*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(g), threadOffset))); thread != nil {
		_ = unix.Tgkill(unix.Getpid(), int(*(*uint64)(unsafe.Add(thread, threadIDOffset))), probeSignal) // it may have ended
	}
	return func() uintptr {
		defer probe.Unlock()
		probe.goroutine.Store(0)
		return probe.pc.Load()
	}
}

// answerProbe runs on the signal stack.
//
//go:nosplit
//go:norace
func answerProbe(g unsafe.Pointer, pc uintptr) {
	if probe.goroutine.Load() == uintptr(g) {
		probe.pc.CompareAndSwap(0, pc)
	}
}
