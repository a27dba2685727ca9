// Package fpround divides. It is portable until something else on the thread
// changes the rounding mode.
package fpround

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick       uint32
	Pot, Share float64
}

func New(seed uint64) *Game { return &Game{Pot: float64(seed % 10)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Pot += float64(input % 10)
	players := float64(4 + s.Tick/190)
	s.Share = s.Pot / players // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "fpround", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
