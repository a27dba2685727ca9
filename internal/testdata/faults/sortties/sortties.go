// Package sortties orders turns with an unstable sort whose keys tie.
package sortties

import (
	"sort"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Unit struct{ ID, Speed uint32 }

type Game struct {
	Tick  uint32
	Salt  uint32
	Queue []Unit
}

func New(seed uint64) *Game { return &Game{Salt: uint32(seed)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick%15 == 0 {
		s.Queue = append(s.Queue, Unit{s.Tick, (input ^ s.Salt) % 3})
	}
	sort.Slice(s.Queue, func(i, j int) bool { return s.Queue[i].Speed < s.Queue[j].Speed }) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "sortties", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
