package host

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func TestSizeClassesAreDenseAndAligned(t *testing.T) {
	lastClass, lastSize := sizeClass(0)
	for size := int64(1); size <= largestSmall; size++ {
		class, rounded := sizeClass(size)
		if rounded < size || rounded%16 != 0 || class-lastClass != min(1, int(rounded-lastSize)) {
			t.Fatalf("size %d: class %d of %d bytes follows class %d of %d", size, class, rounded, lastClass, lastSize)
		}
		lastClass, lastSize = class, rounded
	}
	if lastClass != classCount-1 {
		t.Errorf("the last class is %d, want %d", lastClass, classCount-1)
	}
}

func TestBlocksKeepTheirContent(t *testing.T) {
	h, random := New(), rand.New(rand.NewPCG(1, 2))
	var blocks [64]struct{ address, size int64 }
	for range 2000 {
		i, size := random.IntN(len(blocks)), random.Int64N(2<<random.IntN(21))
		b := &blocks[i]
		address, ok := h.Reallocate(b.address, size)
		if !ok || address%16 != 0 {
			t.Fatalf("Reallocate(%d) = %#x, %v", size, address, ok)
		}
		want := bytes.Repeat([]byte{byte(i)}, int(size))
		if kept := int(min(size, b.size)); !bytes.Equal(Bytes(address, kept), want[:kept]) {
			t.Fatalf("block %d was overwritten", i)
		}
		copy(Bytes(address, int(size)), want)
		b.address, b.size = address, size
	}
	for _, size := range []int64{-1, 1 << 50, math.MaxInt64} {
		if _, ok := h.Allocate(size); ok {
			t.Errorf("Allocate(%d) succeeded", size)
		}
	}
	if err := h.Close(); err != nil {
		t.Error(err)
	}
}
