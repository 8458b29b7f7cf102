#include "textflag.h"

// func Prefetch(address unsafe.Pointer, size uintptr)
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVD address+0(FP), R0
	MOVD size+8(FP), R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $64, R1
	BGT  line
	RET
