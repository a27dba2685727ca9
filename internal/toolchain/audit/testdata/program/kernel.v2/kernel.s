// These assemble for every architecture.

TEXT ·Linked(SB), 4, $0-0
	RET

TEXT ·Unused(SB), 4, $0-0
	RET
