#include "textflag.h"
#include "funcdata.h"

TEXT ·Enter(SB), 0, $16-24
	NO_LOCAL_POINTERS
	MOVD context+0(FP), R26
	MOVD serve+16(FP), R0
	MOVD R26, 8(RSP)
	MOVD R0, 16(RSP)
	MOVD $·upcall(SB), R19
	MOVD stub+8(FP), R0
	CALL (R0)
	RET

// upcall calls the closure as compiled Go does (cmd/compile/abi-internal.md), which saves the frames of two wrappers.
TEXT ·upcall(SB), NOSPLIT, $8-16
	NO_LOCAL_POINTERS
	MOVD serve+8(FP), R26
	MOVD (R26), R0
	CALL (R0)
	MOVD context+0(FP), R26
	RET  ·resume(SB)

TEXT ·resume(SB), NOSPLIT|NOFRAME, $0-0
	JMP (R0)

TEXT ·CurrentGoroutine(SB), NOSPLIT, $0-8
	MOVD g, R0
	MOVD R0, ret+0(FP)
	RET
