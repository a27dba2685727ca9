// Package asmtag calls a library that adds in another order in its amd64 assembly than in its Go code.
// Two more calls are harmless: one is exact, and the other comes long after the first bad tick.
package asmtag

import (
	"faults/asmtag/vector"
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Stock               [8]float64
	Most, Worth, Closed float64
}

func (s *Game) Step(tick int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Stock[input%8] = float64(input>>8%1000) / 7
	s.Most = vector.Larger(s.Most, s.Stock[0])
	s.Worth = vector.Total(s.Stock[:]) // FAULT
	if tick > 500 {
		s.Closed = vector.Total(s.Stock[:4])
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "asmtag", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return new(Game) },
	}}
}
