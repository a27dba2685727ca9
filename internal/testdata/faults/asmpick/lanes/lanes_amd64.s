#include "textflag.h"

// It gives (x[0] + x[2]) + (x[1] + x[3]).
TEXT ·sumAVX2(SB), NOSPLIT, $0-16
	MOVQ    x+0(FP), SI
	VMOVUPD (SI), Y0
	VPERMPD $0x4e, Y0, Y1
	VADDPD  X1, X0, X0
	VHADDPD X0, X0, X0
	VZEROUPPER
	MOVSD   X0, ret+8(FP)
	RET
