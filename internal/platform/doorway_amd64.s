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

TEXT ·upcall(SB), NOSPLIT, $16-16
	NO_LOCAL_POINTERS
	MOVQ serve+8(FP), AX
	MOVQ AX, 0(SP)
	CALL ·service(SB)
	MOVQ 8(SP), AX
	MOVQ context+0(FP), R13
	MOVQ (TLS), R14
	RET  ·resume(SB)

TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-0
	JMP AX

TEXT ·CurrentGoroutine(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
