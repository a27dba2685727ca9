// Package floattoint converts a compounding score that outgrows int32.
package floattoint

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Combo float64
	Score int32
}

func New(seed uint64) *Game { return &Game{Combo: 1 + float64(seed%3)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if input%4 == 0 {
		s.Combo *= 1.5
	}
	s.Score = int32(s.Combo) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "floattoint", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
