// Package script is the input that every fault is played with: one 32-bit word a tick.
package script

import (
	"encoding/binary"

	"github.com/samebits/samebits/sim"
)

func Input(seed uint64, tick, _ int) sim.Input {
	z := seed + uint64(tick)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return binary.LittleEndian.AppendUint32(nil, uint32((z^z>>31)>>32))
}

func Word(inputs []sim.Input) uint32 { return binary.LittleEndian.Uint32(inputs[0]) }

// Idle gives each player who has left an input of zeros.
func Idle(inputs []sim.Input, size int) []sim.Input {
	whole := make([]sim.Input, len(inputs))
	for player, input := range inputs {
		whole[player] = append(make(sim.Input, 0, size), input...)[:size]
	}
	return whole
}
