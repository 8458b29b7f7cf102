package platform

import (
	"encoding/hex"
	"runtime"
	"testing"
)

func TestAccessLength(t *testing.T) {
	for instruction, bytes := range map[string]string{
		"mov eax, [rsi]":                    "8b06",
		"mov rax, [r12+r13*8+16]":           "4b8b44ec10",
		"mov eax, [rcx*4+256]":              "8b048d00010000",
		"mov word [rbp+256], 1":             "66c785000100000100",
		"mov qword [rdi], -1":               "48c707ffffffff",
		"cmp byte [rax], 7":                 "803807",
		"test dword [rax], 1":               "f70001000000",
		"neg dword [rax]":                   "f718",
		"lock cmpxchg [rdx], rcx":           "f0480fb10a",
		"movbe eax, [rdx+1]":                "0f38f04201",
		"pextrd [rax], xmm0, 1":             "660f3a160001",
		"rep movsb":                         "f3a4",
		"vmovdqu ymm0, [rsi+32]":            "c5fe6f4620",
		"vpshufd ymm0, [rsi], 1":            "c5fd700601",
		"rorx eax, [r8], 3":                 "c4c37bf00003",
		"vmovdqu8 zmm0{k1}, [rsi+rdx+4096]": "62f17f496f441640",
	} {
		var text [longestInstruction]byte
		want, err := hex.Decode(text[:], []byte(bytes))
		if got := accessLength(&text); err != nil || int(got) != want {
			t.Errorf("%s is %d bytes long, want %d (%v)", instruction, got, want, err)
		}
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
