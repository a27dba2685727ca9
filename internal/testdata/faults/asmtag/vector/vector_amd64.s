//go:build !purego

#include "textflag.h"

// It adds from the last number to the first.
TEXT ·sum(SB), NOSPLIT, $0-32
	MOVQ  x_base+0(FP), SI
	MOVQ  x_len+8(FP), CX
	XORPS X0, X0

next:
	DECQ  CX
	JS    done
	ADDSD (SI)(CX*8), X0
	JMP   next

done:
	MOVSD X0, ret+24(FP)
	RET

TEXT ·Larger(SB), NOSPLIT, $0-24
	MOVSD a+0(FP), X0
	MAXSD b+8(FP), X0
	MOVSD X0, ret+16(FP)
	RET
