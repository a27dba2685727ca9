// Package globalrand seeds the process-wide generator, which newer Go ignores.
package globalrand

import (
	"math/rand"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	Loot int32
}

func New(seed uint64) *Game {
	rand.Seed(int64(seed))
	return &Game{}
}

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick > 100 && input%20 == 0 {
		s.Loot = rand.Int31n(1000000) // FAULT
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "globalrand", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
