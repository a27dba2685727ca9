// Package asmpick calls a library that adds in pairs where the processor has AVX2, and has no tag to stop that.
package asmpick

import (
	"faults/asmpick/lanes"
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Loads [4]float64
	Total float64
}

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Loads[input%4] = float64(input>>8%1000) / 7
	s.Total = lanes.Sum(&s.Loads) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "asmpick", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return new(Game) },
	}}
}
