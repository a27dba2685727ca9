// Package mathsin aims a turret with math.Sin.
package mathsin

import (
	"math"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	Base float64
	AimY float64
}

func New(seed uint64) *Game { return &Game{Base: float64(seed%4) + 1} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick < 110 {
		return
	}
	x := s.Base + float64(input%100000)/31111
	s.AimY = math.Sin(x) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "mathsin", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
