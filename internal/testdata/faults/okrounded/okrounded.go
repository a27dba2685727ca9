// Package okrounded is deterministic: each product is rounded by a conversion.
package okrounded

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	X, VX float64
	HP    float32
}

func New(seed uint64) *Game { return &Game{VX: float64(seed % 5), HP: 100} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.VX = float64(int32(input%2001)-1000) / 37
	s.X += float64(s.VX * (1.0 / 60)) // LOOKALIKE
	s.HP -= float32(float32(input%50) / 7 * 0.013)
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "okrounded", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
