package amd64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
)

func decodeOne(t *testing.T, write func(*assembler)) x86asm.Inst {
	t.Helper()
	a := newAssembler()
	write(a)
	instruction, err := x86asm.Decode(a.Code, 64)
	if err != nil || instruction.Len != len(a.Code) {
		t.Fatalf("% x is not one instruction: %v, %v", a.Code, instruction, err)
	}
	return instruction
}

func TestEncodings(t *testing.T) {
	m := at(r12, 8)
	for want, write := range map[string]func(*assembler){
		"mov r9d, dword ptr [r12+0x8]":          func(a *assembler) { a.Load(bits32, r9, m) },
		"mov byte ptr [rax], sil":               func(a *assembler) { a.Store(bits8, at(rax, 0), rsi) },
		"mov word ptr [r12+0x8], 0x1234":        func(a *assembler) { a.StoreImmediate(bits16, m, 0x1234) },
		"mov r10d, 0x7":                         func(a *assembler) { a.LoadImmediate(bits64, r10, 7) },
		"mov rcx, -0x2":                         func(a *assembler) { a.LoadImmediate(bits64, rcx, -2) },
		"mov r8, 0x100000000":                   func(a *assembler) { a.LoadImmediate(bits64, r8, 1<<32) },
		"xor r8, qword ptr [r12+0x8]":           func(a *assembler) { a.Apply(xor, bits64, r8, m) },
		"and ebp, 0x80":                         func(a *assembler) { a.ApplyImmediate(and, bits32, in(rbp), 128) },
		"sub rsp, 0x7f":                         func(a *assembler) { a.ApplyImmediate(sub, bits64, in(rsp), 127) },
		"test byte ptr [r12+0x8], 0x2":          func(a *assembler) { a.TestImmediate(bits8, m, 2) },
		"sar r9, 0x3f":                          func(a *assembler) { a.ShiftBy(emit.Sar, bits64, r9, 63) },
		"imul edi, r8d, 0x1f":                   func(a *assembler) { a.MultiplyBy(bits32, rdi, in(r8), 31) },
		"idiv r9":                               func(a *assembler) { a.divideSigned(bits64, in(r9)) },
		"imul rbx":                              func(a *assembler) { a.multiplySigned(bits64, in(rbx)) },
		"mul rbx":                               func(a *assembler) { a.multiplyWide(bits64, in(rbx)) },
		"neg r10d":                              func(a *assembler) { a.negate(bits32, r10) },
		"bswap r9":                              func(a *assembler) { a.short(bits64, escape0F|0xC8, r9) },
		"movsx eax, dil":                        func(a *assembler) { a.encode(bits8, opMovsxB, rax, in(rdi)) },
		"setl sil":                              func(a *assembler) { a.encode(bits8, opSet|opcode(less), 0, in(rsi)) },
		"cmovnbe r8, rdx":                       func(a *assembler) { a.encode(bits64, opCmov|opcode(above), r8, in(rdx)) },
		"lzcnt r8, rdx":                         func(a *assembler) { a.encode(bits64, opLzcnt, r8, in(rdx)) },
		"popcnt eax, r8d":                       func(a *assembler) { a.encode(bits32, opPopcnt, rax, in(r8)) },
		"lock cmpxchg qword ptr [r12+0x8], rsi": func(a *assembler) { a.locked(bits64, opCmpxchg, rsi, m) },
		"lock xadd dword ptr [r12+0x8], r9d":    func(a *assembler) { a.locked(bits32, opXadd, r9, m) },
		"call r11":                              func(a *assembler) { a.CallTo(in(scratch)) },
		"push r12":                              func(a *assembler) { a.Push(r12) },
		"vaddsd xmm15, xmm1, xmm2":              func(a *assembler) { a.vex(bits32, prefixF2|vAdd, floatScratch, xmm1, in(xmm2)) },
		"vdivss xmm0, xmm3, xmm15":              func(a *assembler) { a.vex(bits32, prefixF3|vDiv, xmm0, xmm3, in(floatScratch)) },
		"vmovq xmm4, r9":                        func(a *assembler) { a.vex(bits64, vFromBits, xmm4, unused, in(r9)) },
		"vcvttsd2si r8, xmm5":                   func(a *assembler) { a.vex(bits64, prefixF2|vToInt, r8, unused, in(xmm5)) },
		"vfmadd231sd xmm0, xmm1, xmm2":          func(a *assembler) { a.vex(bits64, vFmadd231s, xmm0, xmm1, in(xmm2)) },
		"vmovups ymm2, ymmword ptr [r12+0x8]":   func(a *assembler) { a.vex(bits32, ymm|vLoad, xmm2, unused, m) },
		"vzeroupper":                            func(a *assembler) { a.vzeroupper() },
	} {
		if got := x86asm.IntelSyntax(decodeOne(t, write), 0, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryAddressingMode(t *testing.T) {
	decoded := func(r reg) x86asm.Reg {
		if r == regalloc.NoReg {
			return 0
		}
		return x86asm.RAX + x86asm.Reg(r)
	}
	for base := regalloc.NoReg; base <= space; base++ {
		for index := regalloc.NoReg; index <= space; index++ {
			if index == rsp || base == regalloc.NoReg && index == regalloc.NoReg {
				continue
			}
			for scale, disp := range []int32{0, -128, 128, heap.CardTableStart} {
				got := decodeOne(t, func(a *assembler) { a.LoadAddress(bits64, r9, indexed(base, index, uint8(scale), disp)) })
				m := got.Args[1].(x86asm.Mem)
				if got.Args[0] != x86asm.R9 || m.Base != decoded(base) || m.Index != decoded(index) || int32(m.Disp) != disp ||
					m.Index != 0 && m.Scale != 1<<scale {
					t.Errorf("base %d, index %d, scale %d and displacement %d give %v", base, index, scale, disp, got)
				}
			}
		}
	}
}

func TestJumpsReachTheirTargets(t *testing.T) {
	a := newAssembler()
	start, end := a.Here(), a.NewLabel()
	a.JumpIf(less, end)
	a.Jump(start)
	a.Align(256)
	a.JumpIf(equal, start)
	a.CallStub(heap.CodeStart + 0x2000)
	a.Bind(end)
	a.Finish()
	Target{}.Link(a.Code, heap.CodeStart+0x1000, a.Relocations(), nil)

	var got []string
	for offset := 0; offset < len(a.Code); {
		instruction, err := x86asm.Decode(a.Code[offset:], 64)
		if err != nil {
			t.Fatal(err)
		}
		offset += instruction.Len
		if distance, ok := instruction.Args[0].(x86asm.Rel); ok {
			got = append(got, fmt.Sprintf("%v/%d %#x", instruction.Op, instruction.Len, offset+int(distance)))
		}
	}
	if got, want := strings.Join(got, ", "), "JL/6 0x10b, JMP/2 0x0, JE/6 0x0, CALL/5 0x1000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
