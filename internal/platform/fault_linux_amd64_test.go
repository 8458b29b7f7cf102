package platform

import (
	"encoding/hex"
	"syscall"
	"testing"
	"unsafe"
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

func TestOnlyFaultsOfGeneratedCodeAreTaken(t *testing.T) {
	const base, pc, landing = 1 << 40, 1<<40 + 1<<29, 77
	g := unsafe.Pointer(CurrentGoroutine())
	for name, c := range map[string]struct {
		code         int32
		r14, r15, pc uintptr
		want         uintptr
	}{
		"generated code":   {1, uintptr(g), base, pc, landing},
		"a signal by kill": {0, uintptr(g), base, pc, pc},
		"foreign code":     {1, 0, base, pc, pc},
		"Go code":          {1, uintptr(g), HugePageSize, 3 * HugePageSize, 3 * HugePageSize},
	} {
		context := signalContext{fault: &Fault{Landing: landing}, goroutine: c.r14, base: c.r15, pc: c.pc}
		handled := handleFault(&signalInfo{signal: int32(syscall.SIGSEGV), code: c.code}, &context, g)
		if handled != (c.want == landing) || context.pc != c.want {
			t.Errorf("%s: handled is %v, and it goes on at %#x", name, handled, context.pc)
		}
	}
}
