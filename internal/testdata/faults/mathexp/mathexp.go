// Package mathexp decays a shield with math.Exp.
package mathexp

import (
	"math"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick   uint32
	Base   float64
	Shield float64
}

func New(seed uint64) *Game { return &Game{Base: float64(seed%4) + 1} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick < 100 {
		return
	}
	x := s.Base + float64(input%1000)/311
	s.Shield = math.Exp(-x) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "mathexp", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
