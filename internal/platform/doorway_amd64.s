#include "textflag.h"
#include "funcdata.h"

TEXT ·Enter(SB), 0, $16-24
	NO_LOCAL_POINTERS
	MOVQ context+0(FP), R13
	MOVQ serve+16(FP), AX
	MOVQ R13, 0(SP)
	MOVQ AX, 8(SP)
	MOVQ (TLS), R14
	LEAQ ·upcall(SB), BX
	MOVQ stub+8(FP), AX
	CALL AX
	RET

// upcall calls the closure as compiled Go does (cmd/compile/abi-internal.md), which saves the frames of two wrappers.
TEXT ·upcall(SB), NOSPLIT, $8-16
	NO_LOCAL_POINTERS
	MOVQ  serve+8(FP), DX
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  (DX), AX
	CALL  AX
	MOVQ  context+0(FP), R13
	RET   ·resume(SB)

TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-0
	JMP AX

TEXT ·CurrentGoroutine(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
