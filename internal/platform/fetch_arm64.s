#include "textflag.h"

#define ISH $11
#define SY $15

// The sequence is that of Arm's Architecture Reference Manual, B2.2.5. CTR_EL0 has the sizes of the smallest lines.
TEXT ·syncCode(SB), NOSPLIT, $0-24
	MOVD text_base+0(FP), R0
	MOVD text_len+8(FP), R1
	CBZ  R1, done
	ADD  R0, R1
	MRS  CTR_EL0, R2
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

clean:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO clean
	DSB ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

invalidate:
	WORD $0xd50b7525 // IC IVAU, R5
	ADD  R4, R5
	CMP  R1, R5
	BLO  invalidate
	DSB  ISH
	ISB  SY

done:
	RET
