//go:build amd64 || arm64

package platform

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestGoroutineLeadsToItsThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(CurrentGoroutine()), threadOffset))
	if got := *(*uint64)(unsafe.Add(thread, threadIDOffset)); int(got) != unix.Gettid() {
		t.Errorf("got %d, want %d", got, unix.Gettid())
	}
}

func TestProbeFindsCodeThatNeverPolls(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	text := spinWhileSet()
	var start atomic.Uintptr
	g, offset := CurrentGoroutine(), make(chan uintptr, 1)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // which would wait for the loop
	go func() {
		for start.Load() == 0 {
		}
		answer := Probe(g)
		for probe.pc.Load() == 0 {
		}
		offset <- answer() - start.Swap(0)
	}()
	run(t, text, unsafe.Pointer(&start), nil)
	if got := <-offset; got >= uintptr(len(text)) {
		t.Errorf("it is %#x past the start of the code", got)
	}
}
