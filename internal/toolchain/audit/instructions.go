package audit

import (
	"debug/gosym"
	"encoding/binary"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

type architecture interface {
	// fused returns the offsets of the fused instructions in a function's code.
	fused(code []byte) []int
	// callAfterNop reports whether code starts with a no-op and a call, and how far from the start it calls.
	callAfterNop(code [8]byte) (distance int64, ok bool)
}

// findGoText returns where in text the table's addresses count from. Its landmark is runtime.goexit,
// which in every release is a no-op and a call of runtime.goexit1.
func findGoText(arch architecture, text []byte, table *gosym.Table) (start uint64, ok bool) {
	goexit := table.LookupFunc("runtime.goexit")
	if goexit == nil || goexit.Entry > uint64(len(text)) {
		return 0, false
	}
	var distances []int64 // to the function, and to the wrapper that shares its name
	for _, function := range table.Funcs {
		if function.Name == "runtime.goexit1" {
			distances = append(distances, int64(function.Entry-goexit.Entry))
		}
	}
	for ; start+goexit.Entry+8 <= uint64(len(text)); start += 4 {
		if distance, ok := arch.callAfterNop([8]byte(text[start+goexit.Entry:])); ok && slices.Contains(distances, distance) {
			return start, true
		}
	}
	return 0, false
}

type amd64 struct{}

func (amd64) callAfterNop(code [8]byte) (int64, bool) {
	return 6 + int64(int32(binary.LittleEndian.Uint32(code[2:]))), code[0] == 0x90 && code[1] == 0xe8
}

func (a amd64) fused(code []byte) []int {
	// Decoding is slow, and is needed only to tell an instruction from the inside of another.
	suspect := false
	for i := 0; i < len(code) && !suspect; i++ {
		suspect = a.startsFused(code[i:])
	}
	var offsets []int
	for i := 0; suspect && i < len(code); {
		if a.startsFused(code[i:]) {
			offsets = append(offsets, i)
		}
		instruction, _ := x86asm.Decode(code[i:], 64) // what it cannot decode is stepped over
		i += max(instruction.Len, 1)
	}
	return offsets
}

// startsFused knows the FMA3 family: a VEX or EVEX prefix for 66 0F 38, then an opcode from
// 96 to 9F, A6 to AF or B6 to BF.
func (amd64) startsFused(code []byte) bool {
	var opcode byte
	switch {
	case len(code) > 4 && code[0] == 0xc4 && code[1]&0x1f == 2 && code[2]&3 == 1:
		opcode = code[3]
	case len(code) > 5 && code[0] == 0x62 && code[1]&0x0f == 2 && code[2]&7 == 5:
		opcode = code[4]
	}
	return opcode >= 0x96 && opcode <= 0xbf && opcode&0x0f >= 6
}

type arm64 struct{}

func (arm64) callAfterNop(code [8]byte) (int64, bool) {
	const movR0R0, branchAndLink = 0xaa0003e0, 0b100101
	first, second := binary.LittleEndian.Uint32(code[:]), binary.LittleEndian.Uint32(code[4:])
	return 4 + 4*int64(int32(second<<6)>>6), first == movR0R0 && second>>26 == branchAndLink
}

func (arm64) fused(code []byte) []int {
	var offsets []int
	var constants [][2]int // ranges of data among the instructions, which may look like anything
	for i := 0; i+4 <= len(code); i += 4 {
		if slices.ContainsFunc(constants, func(c [2]int) bool { return c[0] <= i && i < c[1] }) {
			continue
		}
		switch word := binary.LittleEndian.Uint32(code[i:]); {
		case word&0xff800000 == 0x1f000000, // FMADD, FMSUB, FNMADD, FNMSUB
			word&0xbf20fc00 == 0x0e20cc00: // FMLA, FMLS
			offsets = append(offsets, i)
		case word&0x3b000000 == 0x18000000: // LDR (literal)
			at := i + 4*int(int32(word<<8)>>13)
			size := 4 << (word >> 30)
			if isVector := word&(1<<26) != 0; !isVector && size > 8 {
				size = 4 // LDRSW
			}
			constants = append(constants, [2]int{at, at + size})
		}
	}
	return offsets
}
