#include "textflag.h"

TEXT ·faultHandlerAddress(SB), NOSPLIT, $0-8
	MOVD $·faultHandler(SB), R0
	MOVD R0, ret+0(FP)
	RET

// faultHandler is called as a C function, with the signal in R0, its information in R1 and the context in R2. It keeps
// the general registers that C expects it to, and handleFault uses no others.
TEXT ·faultHandler(SB), NOSPLIT|NOFRAME, $0-0
	SUB   $176, RSP
	STP   (R19, R20), 48(RSP)
	STP   (R21, R22), 64(RSP)
	STP   (R23, R24), 80(RSP)
	STP   (R25, R26), 96(RSP)
	STP   (R27, g), 112(RSP)
	STP   (R29, R30), 128(RSP)
	STP   (R0, R1), 144(RSP)
	MOVD  R2, 160(RSP)
	STP   (R1, R2), 8(RSP)
	MOVD  g, 24(RSP)
	CALL  ·handleFault(SB)
	MOVBU 32(RSP), R3
	MOVD  160(RSP), R2
	LDP   144(RSP), (R0, R1)
	LDP   128(RSP), (R29, R30)
	LDP   112(RSP), (R27, g)
	LDP   96(RSP), (R25, R26)
	LDP   80(RSP), (R23, R24)
	LDP   64(RSP), (R21, R22)
	LDP   48(RSP), (R19, R20)
	ADD   $176, RSP
	CBZ   R3, chain
	RET

chain:
	MOVD  $·previousHandlers(SB), R3
	MOVWU R0, R0
	MOVD  (R3)(R0<<3), R3
	JMP   (R3)
