// Package intwidth multiplies in plain int, which wraps on 32-bit targets.
package intwidth

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	Gold int
	Tax  int
}

func New(seed uint64) *Game { return &Game{Gold: int(seed % 100)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Gold += int(input % 10000)
	s.Tax = s.Gold * 1750 / 10000 // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "intwidth", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
