#include "textflag.h"

TEXT ·faultHandlerAddress(SB), NOSPLIT, $0-8
	LEAQ ·faultHandler(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// faultHandler is called as a C function, with the signal in DI, its information in SI and the context in DX.
TEXT ·faultHandler(SB), NOSPLIT|NOFRAME, $0-0
	PUSHQ BX
	PUSHQ BP
	PUSHQ R12
	PUSHQ R13
	PUSHQ R14
	PUSHQ R15
	PUSHQ DI
	PUSHQ SI
	PUSHQ DX
	MOVQ  (TLS), AX
	PUSHQ AX // room for the result
	PUSHQ AX
	PUSHQ DX
	PUSHQ SI
	CALL  ·handleFault(SB)
	POPQ  AX
	POPQ  AX
	POPQ  AX
	POPQ  AX
	POPQ  DX
	POPQ  SI
	POPQ  DI
	POPQ  R15
	POPQ  R14
	POPQ  R13
	POPQ  R12
	POPQ  BP
	POPQ  BX
	TESTB AX, AX
	JEQ   chain
	RET

chain:
	LEAQ ·previousHandlers(SB), AX
	MOVL DI, DI
	MOVQ (AX)(DI*8), AX
	JMP  AX
