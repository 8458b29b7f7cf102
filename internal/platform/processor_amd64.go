package platform

import "golang.org/x/sys/cpu"

// CanRunGeneratedCode reports whether the processor has the instructions that the compiler uses: x86-64-v3.
func CanRunGeneratedCode() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA && cpu.X86.HasPOPCNT
}

// HasFastAVX512 reports whether the processor has AVX-512, and is of a generation that does not slow down to run it.
func HasFastAVX512() bool {
	x := &cpu.X86
	return x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VBMI2 && x.HasAVX512VPOPCNTDQ
}
