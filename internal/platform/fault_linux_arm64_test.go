package platform

import (
	"syscall"
	"testing"
	"unsafe"
)

func TestFaultsOfGeneratedCode(t *testing.T) {
	text := instructions(
		0xB9400020, // ldr w0, [x1]
		0x885FFC20, // again: ldaxr w0, [x1]
		0x1100040F, // add w15, w0, #1
		0x881EFC2F, // stlxr w30, w15, [x1]
		0x35FFFFBE, // cbnz w30, again
		ret)
	const landing, caller, cardTable = 77, 88, 64 << 20
	_, base := install(t, text)
	g := unsafe.Pointer(new([StackGuardOffset]uintptr))
	const segv, bus, noPage = int32(syscall.SIGSEGV), int32(syscall.SIGBUS), 2
	wild, truncated := signalInfo{signal: segv, code: 1}, signalInfo{signal: bus, code: noPage}
	for name, c := range map[string]struct {
		info            signalInfo
		cards, pc, want uintptr
	}{
		"a wild access":      {wild, cardTable, base, landing},
		"foreign code":       {wild, 0, base, base},
		"a truncated file":   {truncated, cardTable, base, base + 4},
		"an exclusive load":  {truncated, cardTable, base + 4, base + 20},
		"an exclusive store": {truncated, cardTable, base + 12, base + 20},
		"a truncated image":  {signalInfo{signal: bus, code: noPage, address: base + 8}, cardTable, base, landing},
		"a misaligned field": {signalInfo{signal: bus, code: busMisaligned, address: base + 9}, cardTable, base + 4, base + 20},
		"a routine":          {truncated, cardTable, base + 20, caller},
	} {
		fault := &Fault{Landing: landing, RoutinesStart: base + 20, RoutinesEnd: base + 24}
		context := signalContext{fault: fault, base: base, cards: base - base>>9 - c.cards, link: caller, pc: c.pc}
		handled := handleFault(&c.info, &context, g)
		if handled != (c.cards != 0) || context.pc != c.want {
			t.Errorf("%s: handled is %v, and it goes on at %#x", name, handled, context.pc-base)
		}
	}
}
