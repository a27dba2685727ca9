// Package rawbytes checksums a struct's memory, padding and byte order included.
package rawbytes

import (
	"hash/crc32"
	"unsafe"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Order struct {
	Kind   uint8
	Amount int64
}

type Game struct {
	Tick uint32
	Last Order
	Seal uint32
}

func New(seed uint64) *Game { return &Game{Seal: uint32(seed)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Last.Kind, s.Last.Amount = uint8(input), int64(input>>8)
	if s.Tick%128 == 0 {
		raw := unsafe.Slice((*byte)(unsafe.Pointer(&s.Last)), unsafe.Sizeof(s.Last)) // FAULT
		s.Seal = crc32.ChecksumIEEE(raw)
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "rawbytes", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
