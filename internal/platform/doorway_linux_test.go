//go:build amd64 || arm64

package platform

import (
	"errors"
	"runtime"
	"testing"
	"time"
	"unsafe"
)

// install returns memory that starts with some machine code, and its address.
func install(t *testing.T, text []byte) (CodeMemory, uintptr) {
	t.Helper()
	reservation, err := Reserve(HugePageSize)
	if err != nil {
		t.Fatal(err)
	}
	memory, err := MapCode(unsafe.Slice((*byte)(reservation.Pointer(0)), HugePageSize), 0, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(memory.Close(), reservation.Close()); err != nil {
			t.Error(err)
		}
	})
	memory.Write(0, text)
	return memory, uintptr(reservation.Pointer(0))
}

// run calls machine code through the doorway.
func run(t *testing.T, text []byte, context unsafe.Pointer, serve func(code uintptr) uintptr) {
	t.Helper()
	_, code := install(t, text)
	Enter(context, code, func() uintptr { return serve(code) })
}

func TestChangedCodeRunsAsItIsNow(t *testing.T) {
	memory, code := install(t, nil)
	result := new(byte)
	for n := range byte(3) {
		text := storeByte(n + 1)
		memory.Change(0, len(text), func(old []byte) { copy(old, text) })
		if Enter(unsafe.Pointer(result), code, nil); *result != n+1 {
			t.Errorf("version %d of the code stores %d", n+1, *result)
		}
	}
}

// Generated code polls by reading the guard, so this pins what bromo assumes of the Go runtime.
func TestGoAsksForPreemptionThroughTheGuard(t *testing.T) {
	seen := new(uintptr)
	defer time.AfterFunc(time.Millisecond, runtime.GC).Stop()
	run(t, awaitRequest(), unsafe.Pointer(seen), nil)
	if *seen != preemptRequest {
		t.Errorf("the guard was %#x, want %#x", *seen, preemptRequest)
	}
}

func TestCallbacksSurviveTheStackMoving(t *testing.T) {
	const rounds = 12
	text, again, done := countAndCallBack()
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

func TestGoStillGetsItsOwnFaults(t *testing.T) {
	if err := CatchFaults(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("following a nil pointer did not panic")
		}
	}()
	var nowhere map[int]*int
	t.Log(*nowhere[0])
}
