package arm64

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/jit/abi"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/regalloc"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

// listing has arm64asm decode some code, which starts at an offset.
func listing(text []byte, offset int) string {
	var lines []string
	for i := 0; i < len(text); i += instructionSize {
		line, _ := Target{}.Describe(text[i:], offset+i)
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func assemble(write func(*assembler)) string {
	a := newAssembler()
	write(a)
	a.Finish()
	return listing(a.Code, 0)
}

// checkEncodings takes what each piece of code should be.
func checkEncodings(t *testing.T, cases map[string]func(*assembler)) {
	t.Helper()
	for want, write := range cases {
		if got := assemble(write); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOperationsOnRegisters(t *testing.T) {
	for _, group := range []struct {
		emit     func(a *assembler, op opcode, s size)
		operands string // with # for the letter of the size
		letters  string
		names    map[opcode]string
	}{
		{func(a *assembler, op opcode, s size) { a.general(op, s, x1, x19, link) }, "#1, #19, #30", "wx", map[opcode]string{
			opAdd: "add", opAdds: "adds", opSub: "sub", opSubs: "subs", opAnd: "and", opOrr: "orr", opEor: "eor", opAnds: "ands",
			opSdiv: "sdiv", opLslv: "lsl", opLsrv: "lsr", opAsrv: "asr", opRorv: "ror", opMul: "mul",
		}},
		{func(a *assembler, op opcode, s size) { a.general(op, s, x1, x19, none) }, "#1, #19", "wx", map[opcode]string{opRbit: "rbit", opClz: "clz"}},
		{func(a *assembler, op opcode, s size) { a.general(op.plus(x4), s, x1, x2, x3) }, "#1, #2, #3, #4", "wx", map[opcode]string{opMadd: "madd", opMsub: "msub"}},
		{func(a *assembler, op opcode, s size) { a.general(op.when(emit.Less), s, x1, x2, x3) }, "#1, #2, #3, lt", "wx", map[opcode]string{
			opCsel: "csel", opCsinc: "csinc", opCsinv: "csinv",
		}},
		{func(a *assembler, op opcode, s size) { a.floating(op, s, v1, v2, floatScratch) }, "#1, #2, #31", "sd", map[opcode]string{
			opFmul: "fmul", opFdiv: "fdiv", opFadd: "fadd", opFsub: "fsub", opFmax: "fmax", opFmin: "fmin",
		}},
		{func(a *assembler, op opcode, s size) { a.floating(op, s, v1, v2, none) }, "#1, #2", "sd", map[opcode]string{
			opFmov: "fmov", opFabs: "fabs", opFneg: "fneg", opFsqrt: "fsqrt", opFrintn: "frintn", opFrintp: "frintp", opFrintm: "frintm", opFrintz: "frintz",
		}},
		{func(a *assembler, op opcode, s size) { a.floating(op.plus(v4), s, v1, v2, v3) }, "#1, #2, #3, #4", "sd", map[opcode]string{opFmadd: "fmadd", opFmsub: "fmsub"}},
		{func(a *assembler, op opcode, s size) { a.floating(op.when(emit.Above), s, v1, v2, v3) }, "#1, #2, #3, hi", "sd", map[opcode]string{opFcsel: "fcsel"}},
		{func(a *assembler, op opcode, s size) { a.floating(op, s, none, v2, v3) }, "#2, #3", "sd", map[opcode]string{opFcmp: "fcmp"}},
		{func(a *assembler, op opcode, s size) { a.ordered(op, s, x1, x2, none) }, "#1, [x2]", "wx", map[opcode]string{opLdar: "ldar", opStlr: "stlr", opLdaxr: "ldaxr"}},
		{func(a *assembler, op opcode, s size) { a.ordered(op, s, x1, x2, x3) }, "w3, #1, [x2]", "wx", map[opcode]string{opStlxr: "stlxr"}},
	} {
		for op, name := range group.names {
			for i, s := range []size{bits32, bits64} {
				want := name + " " + strings.ReplaceAll(group.operands, "#", group.letters[i:i+1])
				if got := assemble(func(a *assembler) { group.emit(a, op, s) }); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		}
	}
}

func TestEncodings(t *testing.T) {
	type asm = assembler
	checkEncodings(t, map[string]func(*assembler){
		"smull x1, w2, w3; umull x1, w2, w3": func(a *asm) { a.registers(opSmull, x1, x2, x3); a.registers(opUmull, x1, x2, x3) },
		"smulh x1, x2, x3; umulh x1, x2, x3": func(a *asm) { a.registers(opSmulh, x1, x2, x3); a.registers(opUmulh, x1, x2, x3) },
		"rev w1, w2; rev x1, x2":             func(a *asm) { a.general(opRev, bits32, x1, x2, none); a.general(opRev|1<<10, bits64, x1, x2, none) },
		"cnt v1.8b, v2.8b; addv b1, v2.8b":   func(a *asm) { a.registers(opCountBits, v1, v2, none); a.registers(opSumBytes, v1, v2, none) },

		"and x1, x2, x3, lsr #32": func(a *asm) { a.general(opAnd.shifted(emit.Shr, 32), bits64, x1, x2, x3) },
		"sub w1, w2, w3, asr #5":  func(a *asm) { a.general(opSub.shifted(emit.Sar, 5), bits32, x1, x2, x3) },
		"lsl w1, w2, #3":          func(a *asm) { a.shift(emit.Shl, bits32, x1, x2, 35) },
		"lsl x1, x2, #35":         func(a *asm) { a.shift(emit.Shl, bits64, x1, x2, 35) },
		"lsr x1, x2, #63":         func(a *asm) { a.shift(emit.Shr, bits64, x1, x2, 63) },
		"asr w1, w2, #31":         func(a *asm) { a.shift(emit.Sar, bits32, x1, x2, 31) },
		"ror w1, w2, #27":         func(a *asm) { a.shift(emit.Rol, bits32, x1, x2, 5) },
		"ror x1, x2, #59":         func(a *asm) { a.shift(emit.Rol, bits64, x1, x2, 5) },
		"sxtw x1, w2":             func(a *asm) { a.extend(true, bits64, bits32, x1, x2) },
		"sxtb w1, w2":             func(a *asm) { a.LoadKind(cf.Byte, x1, emit.In(x2)) },
		"uxth w1, w2":             func(a *asm) { a.LoadKind(cf.Char, x1, emit.In(x2)) },

		"sub x1, x2, #0xfff":                 func(a *asm) { a.withConstant(opAdd, bits64, x1, x2, -4095) },
		"add w1, w2, #0x5, lsl #12":          func(a *asm) { a.withConstant(opAdd, bits32, x1, x2, 5<<12) },
		"cmn w2, #0x1":                       func(a *asm) { a.ApplyImmediate(emit.Cmp, bits32, emit.In(x2), -1) },
		"mov w17, #0x1001; cmp w2, w17":      func(a *asm) { a.ApplyImmediate(emit.Cmp, bits32, emit.In(x2), 4097) },
		"tst w2, #0xfffffff3":                func(a *asm) { a.TestImmediate(bits32, emit.In(x2), ^12) },
		"cset w1, gt; csinv w1, w1, wzr, ge": func(a *asm) { a.sign(x1, emit.Greater, emit.Less) },

		"mov w1, w2":                   func(a *asm) { a.copy(bits32, x1, x2) },
		"mov v1.16b, v2.16b":           func(a *asm) { a.copy(bits128, v1, v2) },
		"fmov s1, w2; fmov x2, d1":     func(a *asm) { a.copy(bits32, v1, x2); a.copy(bits64, x2, v1) },
		"fmov d1, xzr":                 func(a *asm) { a.LoadImmediate(bits32, v1, 0) },
		"fcmp d2, #0":                  func(a *asm) { a.floating(opFcmpZero, bits64, none, v2, none) },
		"scvtf s1, x2; scvtf d1, w2":   func(a *asm) { a.convert(ssa.Long, ssa.Float, v1, x2); a.convert(ssa.Int, ssa.Double, v1, x2) },
		"fcvtzs x1, s2; fcvtzs w1, d2": func(a *asm) { a.convert(ssa.Float, ssa.Long, x1, v2); a.convert(ssa.Double, ssa.Int, x1, v2) },
		"fcvt d1, s2; fcvt s1, d2":     func(a *asm) { a.convert(ssa.Float, ssa.Double, v1, v2); a.convert(ssa.Double, ssa.Float, v1, v2) },

		"dmb ish; dmb ishld; dmb ishst": func(a *asm) { a.word(opOrderAll); a.word(opOrderLoads); a.OrderStores() },
		"isb; nop; nop; nop":            func(a *asm) { a.word(opIsb); a.Align(16) },
		"br x16; blr x1; ret":           func(a *asm) { a.JumpTo(emit.In(scratch)); a.CallTo(emit.In(x1)); a.Return() },
	})
}

func TestAccesses(t *testing.T) {
	type asm = assembler
	at, indexed := emit.At, emit.Indexed
	checkEncodings(t, map[string]func(*assembler){
		"ldr w1, [x2,#16380]":                        func(a *asm) { a.Load(bits32, x1, at(x2, 16380)) },
		"ldur x1, [x2,#-256]":                        func(a *asm) { a.Load(bits64, x1, at(x2, -256)) },
		"ldur x1, [x2,#12]":                          func(a *asm) { a.Load(bits64, x1, at(x2, 12)) },
		"ldrb w1, [x2,x3]":                           func(a *asm) { a.Load(bits8, x1, indexed(x2, x3, 0, 0)) },
		"ldrsh w1, [x2,x3,lsl #1]":                   func(a *asm) { a.LoadKind(cf.Short, x1, indexed(x2, x3, 1, 0)) },
		"ldrsb w1, [x2,#1]":                          func(a *asm) { a.LoadKind(cf.Byte, x1, at(x2, 1)) },
		"ldr s1, [x2,#8]; str d1, [x2,#8]":           func(a *asm) { a.Load(bits32, v1, at(x2, 8)); a.Store(bits64, at(x2, 8), v1) },
		"ldr q1, [x2,#32]; stur q1, [x2,#8]":         func(a *asm) { a.Load(bits128, v1, at(x2, 32)); a.Store(bits128, at(x2, 8), v1) },
		"strh wzr, [x2]":                             func(a *asm) { a.StoreImmediate(bits16, at(x2, 0), 0) },
		"add x17, x27, x3, lsl #3; ldr w1, [x17,#8]": func(a *asm) { a.Load(bits32, x1, a.Field(x3, 8)) },
		"mov w17, #0x4000; ldr w1, [x2,x17]":         func(a *asm) { a.Load(bits32, x1, at(x2, 16384)) },
		"str x30, [x25,#-8]!; ldr x30, [x25],#8":     func(a *asm) { a.SaveReturnAddress(); a.RestoreReturnAddress() },

		"add x17, x2, x3; sub x17, x17, #0x12, lsl #12; sub x17, x17, #0x345; ldr w1, [x17]": func(a *asm) {
			a.Load(bits32, x1, indexed(x2, x3, 0, -0x12345))
		},
		"mov x17, #0xfffffffffc000000; add x17, x17, x3; add x17, x27, x17; ldrb w1, [x17]": func(a *asm) {
			a.Load(bits8, x1, a.Record(x3, heap.CardTableStart))
		},
		"add x1, xzr, x2, lsl #2; add x1, x1, #0x17": func(a *asm) { a.LoadAddress(bits64, x1, indexed(regalloc.NoReg, x2, 2, 23)) },
		"mov w17, #0x10000; ldr w15, [x27,x17]; subs w15, w15, #0x1; str w15, [x27,x17]": func(a *asm) {
			a.ApplyImmediate(emit.Sub, bits32, at(space, 1<<16), 1)
		},
		"ldr w1, 0x14; ldr x1, 0x14; ldr s1, 0x14; ldr d1, 0x14; ldr q1, 0x14": func(a *asm) {
			data := emit.AtLabel(a.NewLabel())
			a.Load(bits32, x1, data)
			a.Load(bits64, x1, data)
			for s := bits32; s <= bits128; s++ {
				a.Load(s, v1, data)
			}
			a.Bind(label(data.Disp))
		},
	})
}

func TestAnAddressServesAgainWhileItIsSure(t *testing.T) {
	type asm = assembler
	for name, c := range map[string]struct {
		between func(*asm)
		reused  bool
	}{
		"arithmetic":       {func(a *asm) { a.Advance(x1, 1); a.general(opMul, bits32, x2, x3, x3) }, true},
		"a store":          {func(a *asm) { a.Store(bits32, emit.At(stack, 8), x3) }, true},
		"a guard":          {func(a *asm) { a.jumpIfZero(bits32, x3, true, 1); a.JumpIf(emit.Less, 1) }, true},
		"a new reference":  {func(a *asm) { a.Load(bits32, x3, emit.At(stack, 8)) }, false},
		"a conversion":     {func(a *asm) { a.copy(bits32, x3, v1) }, false},
		"a step":           {func(a *asm) { a.transferThenStep(opStr, bits8, x1, x3, 1) }, false},
		"a large constant": {func(a *asm) { a.Advance(x1, 0x12345) }, false},
		"a call":           {func(a *asm) { a.CallStub(heap.CodeStart) }, false},
		"a label":          {func(a *asm) { a.Here() }, false},
		"a landing":        {func(a *asm) { a.Land(a.SkipIf(emit.Less)) }, false},
	} {
		got := assemble(func(a *asm) {
			a.Here()
			a.Load(bits32, x1, a.Field(x3, 8))
			c.between(a)
			a.Load(bits32, x2, a.Field(x3, 12))
		})
		if reused := strings.Count(got, "add x17, x27, x3") == 1; reused != c.reused {
			t.Errorf("after %s: %s", name, got)
		}
	}
}

// No emulator shows a missing barrier, so this pins them.
func TestOrderedAccesses(t *testing.T) {
	type asm = assembler
	m := emit.At(x2, 0)
	loading := func(kind cf.Kind, flags ssa.Flags, dst reg) func(*asm) {
		return func(a *asm) { a.load(&ssa.Value{Kind: kind, Flags: flags}, dst, m) }
	}
	checkEncodings(t, map[string]func(*assembler){
		"ldarb w15, [x2]; sxtb w1, w15": loading(cf.Byte, ssa.Volatile, x1),
		"ldarh w1, [x2]":                loading(cf.Char, ssa.Volatile, x1),
		"ldar x15, [x2]; fmov d1, x15":  loading(cf.Double, ssa.Volatile, v1),
		"ldr w1, [x2]; dmb ishld":       loading(cf.Int, ssa.Ordered, x1),
		"stlr w1, [x2]":                 func(a *asm) { a.StoreRelease(m, x1) },
		"stlr w1, [x2]; dmb ish":        func(a *asm) { a.StoreFenced(m, x1) },
		"dmb ishld; dmb ishst; dmb ish; dmb ish": func(a *asm) {
			for orders := range int64(ssa.OrdersAll + 1) {
				a.fence(&ssa.Value{Aux: orders})
			}
		},
		"ldaxr w15, [x2]; cmp w15, w0; b.ne 0x14; stlxr w15, w1, [x2]; cbnz w15, 0x0; csel w0, w15, w0, ne": func(a *asm) { a.CompareAndSwap(m, x1) },
		"ldaxr x1, [x2]; add x15, x1, x3; stlxr w30, x15, [x2]; cbnz w30, 0x0":                              func(a *asm) { a.update(ssa.FetchAdd, bits64, x1, x3, x2) },
	})
}

// arm64asm does not know these. The words are those of Go's assembler for CASALD, LDADDALW and SWPALD.
func TestAtomicsOfARMv81(t *testing.T) {
	a := newAssembler()
	a.hasAtomics = true
	a.ordered(opCasal, bits64, x7, x6, x5)
	a.update(ssa.FetchAdd, bits32, x7, x5, x6)
	a.update(ssa.Swap, bits64, x7, x5, x6)
	got := fmt.Sprintf("%x: %s", a.Code, listing(a.Code, 0))
	if want := "c7fce5c8c700e5b8c780e5f8: casal x5, x7, [x6]; ldaddal w5, w7, [x6]; swpal x5, x7, [x6]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConditions(t *testing.T) {
	for c, name := range strings.Fields("vs vc cc cs eq ne ls hi mi pl vs vc lt ge le gt") {
		if got := assemble(func(a *assembler) { a.JumpIf(condition(c), a.Here()) }); got != "b."+name+" 0x0" {
			t.Errorf("condition %d gives %q, want %s", c, got, name)
		}
	}
}

func TestEveryBitMask(t *testing.T) {
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			var mask uint64
			for at := 0; at < 64; at += period {
				mask |= (1<<ones - 1) << at
			}
			for rotation := range period {
				c := bits.RotateLeft64(mask, rotation)
				want := fmt.Sprintf("eor x1, x2, #%#x", c)
				if period < 64 {
					want += fmt.Sprintf("; eor w1, w2, #%#x", uint32(c))
				}
				got := assemble(func(a *assembler) {
					if a.withConstant(opEor, bits64, x1, x2, int64(c)); period < 64 {
						a.withConstant(opEor, bits32, x1, x2, int64(int32(c)))
					}
				})
				if got != want {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
	}
}

func TestConstantsLoadAsThemselves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var want, got uint64
		for range 4 {
			want = want<<16 | []uint64{0, 0xFFFF, 0xFF00, 0x5555, random.Uint64N(1 << 16)}[random.IntN(5)]
		}
		s := bits32 + size(random.IntN(2))
		text := assemble(func(a *assembler) { a.LoadImmediate(s, x1, int64(want)) })
		for line := range strings.SplitSeq(text, "; ") {
			var name, r string
			var part, shift uint64
			_, _ = fmt.Sscanf(line, "%s %s #%v, lsl #%d", &name, &r, &part, &shift) // the shift may be absent
			switch name {
			case "mov":
				got = part
			case "movn":
				got = uint64(uint32(^(part << shift)))
			case "movk":
				got = got&^(0xFFFF<<shift) | part<<shift
			}
		}
		if s == bits32 {
			want = uint64(uint32(want))
		}
		if got != want {
			t.Fatalf("%s gives %#x, want %#x", text, got, want)
		}
	}
}

func TestFarJumps(t *testing.T) {
	const end = 2 * shortReach
	write := func(far bool) (text []byte, reached bool) {
		a := newAssembler()
		a.Far = far
		target := a.NewLabel()
		a.JumpIf(emit.Less, target)
		a.jumpIfZero(bits64, x1, true, target)
		a.jumpIfZero(bits32, x2, false, target)
		a.Load(bits64, v1, emit.AtLabel(target))
		size := len(a.Code)
		a.Align(end)
		a.Bind(target)
		return a.Code[:size], a.Finish()
	}
	if _, reached := write(false); reached {
		t.Error("short jumps claim to reach")
	}
	const want = "b.ge 0x8; b 0x200000; cbnz x1, 0x10; b 0x200000; cbz w2, 0x18; b 0x200000; " +
		"adr x17, 0x18; add x17, x17, #0x1ff, lsl #12; add x17, x17, #0xfe8; ldr d1, [x17]"
	if text, reached := write(true); !reached || listing(text, 0) != want {
		t.Errorf("got %q, %v", listing(text, 0), reached)
	}
}

func TestCallsReachStubsFromAnywhere(t *testing.T) {
	stubs := &abi.Stubs{Slow: heap.CodeStart + 0x40, Invalidated: heap.CodeStart + 0x1080}
	for offset, want := range map[int]string{
		0x2000: "bl 0x40; bl 0x1080; b 0x40",
		longReach + 0x2000: "bl 0x800200c; bl 0x8002018; b 0x800200c; " +
			"adrp x17, .+0xfffffffff7ffe000; add x17, x17, #0x40; br x17; adrp x17, .+0xfffffffff7fff000; add x17, x17, #0x80; br x17",
	} {
		a, address := newAssembler(), heap.CodeStart+heap.Addr(offset)
		a.CallStub(stubs.Slow)
		a.Return()
		a.jumpToStub(stubs.Slow)
		text := Target{}.Link(a.Code, address, a.Relocations(), stubs)
		Target{}.Divert(text, address, instructionSize, stubs)
		if got := listing(text, offset); got != want || len(text) > len(a.Code)+(Target{}).LinkSpace(a.Relocations()) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStubsAreAllInstructions(t *testing.T) {
	text, _ := emit.Stubs(Target{})
	if got := emit.Disassemble(Target{}, text); strings.Contains(got, ".word") {
		t.Errorf("some are unknown:\n%s", got)
	}
}
