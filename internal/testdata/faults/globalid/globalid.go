// Package globalid numbers units from a counter that outlives the match.
package globalid

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

var lastID uint32

type Game struct {
	Tick   uint32
	Salt   uint32
	Newest uint32
}

func New(seed uint64) *Game { return &Game{Salt: uint32(seed)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick > 100 && (input+s.Salt)%10 == 0 {
		lastID++ // FAULT
		s.Newest = lastID
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "globalid", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
