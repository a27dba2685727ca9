// Package okmapsum is deterministic: integer sums and a maximum ignore map order.
package okmapsum

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick       uint32
	Total, Max int64
	Stock      map[uint32]int64
}

func New(seed uint64) *Game { return &Game{Stock: map[uint32]int64{0: int64(seed % 100)}} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Stock[input%20] += int64(input >> 8)
	s.Total, s.Max = 0, 0
	for _, n := range s.Stock { // LOOKALIKE
		s.Total += n
		if n > s.Max {
			s.Max = n
		}
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "okmapsum", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
