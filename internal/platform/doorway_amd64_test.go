//go:build linux

package platform

import (
	"runtime"
	"testing"
	"time"
	"unsafe"
)

// run calls machine code through the doorway.
func run(t *testing.T, text []byte, context unsafe.Pointer, serve func(code uintptr) uintptr) {
	t.Helper()
	reservation, err := Reserve(HugePageSize)
	if err != nil {
		t.Fatal(err)
	}
	memory, err := MapCode(unsafe.Slice((*byte)(reservation.Pointer(0)), HugePageSize), 0, false)
	if err != nil {
		t.Fatal(err)
	}
	copy(memory.Writable, text)
	code := uintptr(reservation.Pointer(0))
	Enter(context, code, func() uintptr { return serve(code) })
	if err := memory.Close(); err != nil {
		t.Error(err)
	}
	if err := reservation.Close(); err != nil {
		t.Error(err)
	}
}

// Generated code polls by reading the guard, so this pins what bromo assumes of the Go runtime.
func TestGoAsksForPreemptionThroughTheGuard(t *testing.T) {
	text := []byte{
		0x49, 0x8B, 0x46, StackGuardOffset, // again: mov rax, [r14+guard]
		0x48, 0x39, 0xC4, // cmp rsp, rax
		0x77, 0xF7, // ja again
		0x49, 0x89, 0x45, 0x00, // mov [r13], rax
		0xC3, // ret
	}
	seen := new(uintptr)
	defer time.AfterFunc(time.Millisecond, runtime.GC).Stop()
	run(t, text, unsafe.Pointer(seen), nil)
	if *seen != preemptRequest {
		t.Errorf("the guard was %#x, want %#x", *seen, preemptRequest)
	}
}

func TestCallbacksSurviveTheStackMoving(t *testing.T) {
	text := []byte{
		0x49, 0x89, 0x5D, 0x00, // mov [r13], rbx
		0x49, 0xFF, 0x45, 0x08, // again: inc qword [r13+8]
		0x41, 0xFF, 0x65, 0x00, // jmp [r13]
		0xC3, // done: ret
	}
	const again, done, rounds = 4, 12, 12
	var recurse func(depth int) int
	recurse = func(depth int) int {
		if depth == 0 {
			Interrupt(CurrentGoroutine())
			runtime.GC()
			return 0
		}
		return recurse(depth-1) + 1
	}
	context, depths := new([2]uintptr), 0
	run(t, text, unsafe.Pointer(context), func(code uintptr) uintptr {
		if depths += recurse(1 << context[1]); context[1] < rounds {
			return code + again
		}
		return code + done
	})
	if want := 2<<rounds - 2; depths != want {
		t.Errorf("the callbacks recursed %d times, want %d", depths, want)
	}
}
