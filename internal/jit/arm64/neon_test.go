package arm64

import (
	"strings"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/emit"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

func TestOperationsOnVectors(t *testing.T) {
	const v17, every, narrow = v0 + 17, "16b 8h 4s 2d", "16b 8h 4s"
	binary := func(a *assembler, op opcode, s size) { a.lanes(op, s, v1, v17, floatScratch) }
	unary := func(a *assembler, op opcode, s size) { a.lanes(op, s, v1, v17, none) }
	for _, group := range []struct {
		emit     func(a *assembler, op opcode, s size)
		operands string // with # for the arrangement
		sizes    string // the arrangements, from bytes up
		names    map[opcode]string
	}{
		{binary, "v1.#, v17.#, v31.#", every, map[opcode]string{
			vAdd: "add", vSub: "sub", vSshl: "sshl", vUshl: "ushl", vCmeq: "cmeq", vCmgt: "cmgt", vCmge: "cmge", vCmhi: "cmhi",
			vCmtst: "cmtst", vUzp1: "uzp1", vZip1: "zip1", vZip2: "zip2",
		}},
		{binary, "v1.#, v17.#, v31.#", narrow, map[opcode]string{vMul: "mul", vMla: "mla", vSmax: "smax", vSmin: "smin", vUmaxp: "umaxp"}},
		{binary, "v1.#, v17.#, v31.#", "16b", map[opcode]string{vAnd: "and", vOrr: "orr", vEor: "eor", vBsl: "bsl", vBit: "bit", vBif: "bif"}},
		{binary, "v1.#, {v17.#}, v31.#", "16b", map[opcode]string{vTbl: "tbl"}},
		{binary, "v1.#, {v17.#-v20.#}, v31.#", "16b", map[opcode]string{vTbl | ofFour: "tbl", vTbx | ofFour: "tbx"}},
		{unary, "v1.#, v17.#", every, map[opcode]string{vNeg: "neg"}},
		{unary, "v1.#, v17.#", "16b 8h", map[opcode]string{vRev32: "rev32", vRev64: "rev64"}},
		{unary, "v1.#, v17.#", "16b", map[opcode]string{vCnt: "cnt", vAese: "aese", vAesd: "aesd", vAesmc: "aesmc", vAesimc: "aesimc"}},
		{func(a *assembler, op opcode, s size) { a.floating(op, bits32+s, v1, v17, floatScratch) }, "v1.#, v17.#, v31.#", "4s 2d", map[opcode]string{
			vFadd: "fadd", vFsub: "fsub", vFmul: "fmul", vFdiv: "fdiv", vFmax: "fmax", vFmin: "fmin", vFmla: "fmla", vFcmeq: "fcmeq",
			vFcmge: "fcmge", vFcmgt: "fcmgt",
		}},
		{func(a *assembler, op opcode, s size) { a.floating(op, bits32+s, v1, v17, none) }, "v1.#, v17.#", "4s 2d", map[opcode]string{
			vFsqrt: "fsqrt", vFrintn: "frintn", vFrintm: "frintm", vFrintp: "frintp", vScvtf: "scvtf", vFcvtzs: "fcvtzs",
		}},
		{func(a *assembler, op opcode, s size) { a.shiftLanes(op, s, v1, v17, 3) }, "v1.#, v17.#, 3", every, map[opcode]string{
			vShl: "shl", vSli: "sli", vSshr: "sshr", vUshr: "ushr", vSsra: "ssra", vSri: "sri",
		}},
	} {
		for op, name := range group.names {
			for s, arrangement := range strings.Fields(group.sizes) {
				want := name + " " + strings.NewReplacer("#", arrangement, ", 3", ", #3").Replace(group.operands)
				checkEncodings(t, map[string]func(*assembler){want: func(a *assembler) { group.emit(a, op, size(s)) }})
			}
		}
	}
}

func TestOperationsAcrossLanes(t *testing.T) {
	with := func(op opcode, s size, m reg) func(*assembler) {
		return func(a *assembler) { a.lanes(op, s, v1, v2, m) }
	}
	checkEncodings(t, map[string]func(*assembler){
		"cmlt v1.8b, v2.8b, #0":                with(vCmltZero.narrowed(), bits8, none),
		"uaddlp v1.2d, v2.4s":                  with(vUaddlp, bits32, none),
		"uadalp v1.8h, v2.16b":                 with(vUadalp, bits8, none),
		"addv s1, v2.4s":                       with(vAddv, bits32, none),
		"uaddlv d1, v2.4s":                     with(vUaddlv, bits32, none),
		"umaxv s1, v2.4s":                      with(vUmaxv, bits32, none),
		"xtn v1.4h, v2.4s":                     with(vXtn, bits16, none),
		"sqxtn2 v1.4s, v2.2d":                  with(vSqxtn.ofHalf(1), bits32, none),
		"umull v1.8h, v2.8b, v3.8b":            with(vUmull, bits8, v3),
		"umlal2 v1.2d, v2.4s, v3.4s":           with(vUmlal.ofHalf(1), bits32, v3),
		"mla v1.4s, v2.4s, v31.s[0]":           with(vMlaByFirst, bits32, floatScratch),
		"umull2 v1.2d, v2.4s, v3.s[0]":         with(vUmullByFirst.ofHalf(1), bits32, v3),
		"umlal v1.2d, v2.2s, v3.s[0]":          with(vUmlalByFirst, bits32, v3),
		"pmull v1.1q, v2.1d, v3.1d":            with(vPmull, 0, v3),
		"pmull2 v1.1q, v2.2d, v3.2d":           with(vPmull.ofHalf(1), 0, v3),
		"sha256h q1, q2, v3.4s":                with(vSha256h, 0, v3),
		"sha256h2 q1, q2, v3.4s":               with(vSha256h2, 0, v3),
		"sha256su0 v1.4s, v2.4s":               with(vSha256su0, 0, none),
		"sha256su1 v1.4s, v2.4s, v3.4s":        with(vSha256su1, 0, v3),
		"shrn v1.8b, v2.8h, #4":                func(a *assembler) { a.shiftLanes(vShrn, bits8, v1, v2, 4) },
		"ushr v1.2d, v2.2d, #64":               func(a *assembler) { a.shiftByConstant(ssa.ShrUnsigned, bits64, v1, v2, 64) },
		"movi v1.16b, #0x0":                    func(a *assembler) { a.shiftByConstant(ssa.Shl, bits16, v1, v2, 16) },
		"movi v1.16b, #0xa5":                   func(a *assembler) { a.spreadConstant(bits8, v1, 0xA5) },
		"mov w15, #0x9; dup v1.8h, w15":        func(a *assembler) { a.spreadConstant(bits16, v1, 9) },
		"dup v1.2d, v2.d[0]":                   func(a *assembler) { a.spread(bits64, v1, v2) },
		"dup v1.4s, v2.s[3]":                   func(a *assembler) { a.spreadLane(bits32, v1, v2, 3) },
		"fmov d1, x2; mov v1.d[1], x3":         func(a *assembler) { a.join(v1, x2, x3) },
		"ext v1.16b, v2.16b, v3.16b, #12":      func(a *assembler) { a.extract(v1, v2, v3, 12) },
		"ld3 {v1.16b-v3.16b}, [x2],#48":        func(a *assembler) { a.transferLanes(vLd3, bits8, v1, x2) },
		"ld4 {v1.4s-v4.4s}, [x2],#64":          func(a *assembler) { a.transferLanes(vLd4, bits32, v1, x2) },
		"ld4r {v1.4s-v4.4s}, [x2],#16":         func(a *assembler) { a.transferLanes(vLd4r, bits32, v1, x2) },
		"st3 {v1.8b-v3.8b}, [x2],#24":          func(a *assembler) { a.transferLanes(vSt3.narrowed(), bits8, v1, x2) },
		"st4 {v1.16b-v4.16b}, [x2],#64":        func(a *assembler) { a.transferLanes(vSt4, bits8, v1, x2) },
		"ldp q1, q2, [x3]; ldr q3, [x3,#32]":   func(a *assembler) { a.transferVectors(opLdr, v1, 3, emit.At(x3, 0)) },
		"ldur b1, [x3,#-1]":                    func(a *assembler) { a.transferPiece(opLdr, 1, v1, emit.At(x3, -1)) },
		"stp x1, x2, [x3,#-512]":               func(a *assembler) { a.transferPair(opStp, x1, x2, emit.At(x3, -512)) },
		"adcs x1, x2, x3; sbcs x1, x2, xzr":    func(a *assembler) { a.general(opAdcs, bits64, x1, x2, x3); a.general(opSbcs, bits64, x1, x2, zero) },
		"udiv x1, x2, x3; mvn w1, w2":          func(a *assembler) { a.general(opUdiv, bits64, x1, x2, x3); a.general(opOrn, bits32, x1, zero, x2) },
		"crc32h w1, w2, w3; crc32x w1, w2, x3": func(a *assembler) { a.crc32(bits16, x1, x2, x3); a.crc32(bits64, x1, x2, x3) },
	})
}

func TestPairsOfVectors(t *testing.T) {
	convert := func(from, to cf.Kind, bytes int) func(*assembler) {
		return func(a *assembler) { a.convertLanes(from, to, bytes, v1, v2) }
	}
	choose := func(lane cf.Kind, cond ssa.Cond, dst reg) func(*assembler) {
		return func(a *assembler) { a.chooseLanes(&ssa.Value{Kind: lane, Cond: cond}, dst, v1, v2, v3, v4) }
	}
	load := func(dst reg, src operand) func(*assembler) {
		return func(a *assembler) { a.LoadVector(pairSize, dst, src) }
	}
	checkEncodings(t, map[string]func(*assembler){
		"ldp q14, q29, [x1,#1008]":                         load(v0+14, emit.At(x1, 1008)),
		"add x17, x1, #0x400; ldp q31, q30, [x17]":         load(floatScratch, emit.At(x1, 1024)),
		"add x17, x1, #0x8; ldp q0, q15, [x17]":            load(v0, emit.At(x1, 8)),
		"add x17, x1, x2, lsl #2; ldp q0, q15, [x17,#-16]": load(v0, emit.Indexed(x1, x2, 2, -16)),
		"mov v0.16b, v1.16b; mov v15.16b, v16.16b":         load(v0, emit.In(v1)),
		"str s1, [x1]; str d1, [x1]; str q1, [x1]": func(a *assembler) {
			for bytes := ssa.MinVectorSize; bytes < pairSize; bytes *= 2 {
				a.StoreVector(bytes, emit.At(x1, 0), v1)
			}
		},

		"uxtl v1.8h, v2.8b; uxtl2 v16.4s, v1.8h; uxtl v1.4s, v1.4h": convert(cf.Boolean, cf.Int, 32),
		"sxtl v1.4s, v2.4h":                        convert(cf.Short, cf.Int, 16),
		"uzp1 v1.4s, v2.4s, v17.4s":                convert(cf.Long, cf.Int, 32),
		"xtn v1.8b, v2.8h":                         convert(cf.Short, cf.Byte, 8),
		"fcvtn v1.2s, v2.2d; fcvtn2 v1.4s, v17.2d": convert(cf.Double, cf.Float, 32),
		"fcvtl2 v16.2d, v2.4s; fcvtl v1.2d, v2.2s; fcvtzs v1.2d, v1.2d; fcvtzs v16.2d, v16.2d": convert(cf.Float, cf.Long, 32),
		"fcvtzs v1.2d, v2.2d; fcvtzs v16.2d, v17.2d; sqxtn v1.2s, v1.2d; sqxtn2 v1.4s, v16.2d": convert(cf.Double, cf.Int, 32),

		"cmge v1.4s, v2.4s, v1.4s; bsl v1.16b, v3.16b, v4.16b":    choose(cf.Int, ssa.Le, v1),
		"cmeq v31.2d, v1.2d, v2.2d; bit v3.16b, v4.16b, v31.16b":  choose(cf.Long, ssa.Ne, v3),
		"fcmge v31.4s, v1.4s, v2.4s; bif v4.16b, v3.16b, v31.16b": choose(cf.Float, ssa.Below, v4),
	})
}

func TestWhatStaysScalar(t *testing.T) {
	for name, test := range map[string]struct {
		v         ssa.Value
		arguments int
	}{
		"a masked store":     {ssa.Value{Op: ssa.Store, Kind: cf.Int}, 4},
		"a product of longs": {ssa.Value{Op: ssa.Mul, Kind: cf.Long}, 2},
		"a quotient of ints": {ssa.Value{Op: ssa.Div, Kind: cf.Int}, 2},
		"a long as a float":  {ssa.Value{Op: ssa.Convert, Kind: cf.Float, Aux: int64(cf.Long)}, 1},
	} {
		if (neon{}).Supports(test.v, test.arguments) {
			t.Errorf("there is said to be code for %s", name)
		}
	}
}
