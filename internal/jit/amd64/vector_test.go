package amd64

import (
	"fmt"
	"testing"

	cf "github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/jit/ssa"
)

func TestVectorEncodings(t *testing.T) {
	const xmm9, xmm14 = xmm0 + 9, xmm0 + 14
	binary := func(size int, op ssa.Op, lane cf.Kind) func(*assembler) {
		return func(a *assembler) {
			a.lanes(size, laneOpcode(&ssa.Value{Op: op, Kind: lane}, 2), xmm9, xmm1, in(xmm14))
		}
	}
	for _, test := range []struct {
		text, bytes string
		emit        func(*assembler)
	}{
		{"vpaddb zmm9, zmm1, zmm14", "62517548fcce", binary(64, ssa.Add, cf.Byte)},
		{"vpmulld ymm9, ymm1, ymm14", "c4427540ce", binary(32, ssa.Mul, cf.Int)},
		{"vpmullq ymm9, ymm1, ymm14", "6252f52840ce", binary(32, ssa.Mul, cf.Long)},
		{"vpmaxsq xmm9, xmm1, xmm14", "6252f5083dce", binary(16, ssa.Max, cf.Long)},
		{"vdivpd zmm9, zmm1, zmm14", "6251f5485ece", binary(64, ssa.Div, cf.Double)},
		{"vpsrlvq ymm9, ymm1, ymm14", "c442f545ce", binary(32, ssa.ShrUnsigned, cf.Long)},
		{"vmovups zmm9, [r12+r8*4+128]", "62117c48104c8402", func(a *assembler) { a.loadLanes(64, xmm9, indexed(r12, r8, 2, 128)) }},
		{"vmovups zmm1, [rbp+16]", "62f17c48108d10000000", func(a *assembler) { a.loadLanes(64, xmm1, at(rbp, 16)) }},
		{"vmovups [rax+8192], zmm1", "62f17c48118800200000", func(a *assembler) { a.storeLanes(64, at(rax, 8192), xmm1) }},
		{"vmovd [rax], xmm1", "c5f97e08", func(a *assembler) { a.storeLanes(4, at(rax, 0), xmm1) }},
		{"vpsraq zmm9, zmm1, 5", "62f1b54872e105", func(a *assembler) { a.shiftLanes(64, ssa.Shr, cf.Long, xmm9, xmm1, 5) }},
		{"vpbroadcastq zmm9, xmm1", "6272fd4859c9", func(a *assembler) { a.broadcast(64, cf.Double, xmm9, xmm1) }},
		{"vextracti64x4 ymm9, zmm1, 1", "62d3fd483bc901", func(a *assembler) { a.upperHalf(64, xmm9, xmm1) }},
		{"vpmovdw ymm9, zmm1", "62d27e4833c9", func(a *assembler) { a.truncate(64, cf.Int, xmm9, xmm1) }},
		{"vptestmd k1, zmm9, zmm9; kmovw r8d, k1", "62d2354827c9c57893c1", func(a *assembler) { a.anyLane(64, r8, xmm9) }},
		{"vpmaskmovd [rax], ymm9, ymm1", "c4e2358e08", func(a *assembler) { a.storeMasked(32, at(rax, 0), xmm1, xmm9) }},
	} {
		a := newAssembler()
		test.emit(a)
		if got := fmt.Sprintf("%x", a.Code); got != test.bytes {
			t.Errorf("%s: got %s, want %s", test.text, got, test.bytes)
		}
	}
}

func TestSomeOperationsNeedAVX512(t *testing.T) {
	for _, op := range []ssa.Op{ssa.Mul, ssa.Shr, ssa.Min, ssa.PopCount} {
		v := ssa.Value{Op: op, Kind: cf.Long}
		if (Vectors{}).Supports(v, 2) || !(Vectors{AVX512: true}).Supports(v, 2) {
			t.Errorf("%s of longs needs AVX-512 and no more", op)
		}
	}
}
