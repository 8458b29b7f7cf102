package amd64

import (
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/jit/emit"
)

func TestInstructionsKeepInStep(t *testing.T) {
	text := []byte{
		0xEB, 0x00, // at offset zero
		0xC5, 0xF8, 0x77,
		0xC5, 0xFB, 0x59, 0x05, 0x10, 0x00, 0x00, 0x00,
		0xF3, 0xFF, 0xFF, 0xFF, // a table
		0xC3,
	}
	var got []string
	for _, line := range emit.Instructions(Target{}, text, []emit.Table{{Start: 13, End: 17}}) {
		got = append(got, strings.TrimSpace(line))
	}
	const want = "0  jmp 0x2; 2  vzeroupper; 5  vmulsd xmm0, xmm0, qword ptr [rip+0x10]; d  (a switch's way to 0x0); 11  ret"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
