// Package fpflush lets a speed decay into the subnormal range. It is portable
// until something else on the thread turns on flush-to-zero.
package fpflush

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Speed float32
}

func New(seed uint64) *Game { return &Game{Speed: 1 + float32(seed%4)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if input%2 == 0 {
		s.Speed *= 0.5 // FAULT
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "fpflush", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
