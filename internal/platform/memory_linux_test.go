package platform

import "testing"

func TestReleasedMemoryIsZeroAndUsable(t *testing.T) {
	memory, err := Reserve(1 << 30)
	if err != nil {
		t.Fatal(err)
	}
	if start := uintptr(memory.Pointer(0)); start%HugePageSize != 0 {
		t.Errorf("reservation starts at %#x", start)
	}
	if err := memory.Commit(0, 2*HugePageSize); err != nil {
		t.Fatal(err)
	}
	memory.PreferHugePages(0, 2*HugePageSize)
	kept, released := (*byte)(memory.Pointer(HugePageSize-1)), (*byte)(memory.Pointer(HugePageSize))
	*kept, *released = 1, 2
	memory.Release(HugePageSize, HugePageSize)
	if *released += 5; *kept != 1 || *released != 5 {
		t.Errorf("bytes = %d, %d, want 1, 5", *kept, *released)
	}
	if err := memory.Close(); err != nil {
		t.Error(err)
	}
}
