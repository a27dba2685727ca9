// Package nansign normalises a zero distance. The sign of the resulting NaN is
// the processor's choice; one tick later it leaks into an integer.
package nansign

import (
	"math"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick   uint32
	Gap    float64
	Dir    float64
	Facing int32
}

func New(seed uint64) *Game { return &Game{Gap: 80 + float64(seed%10), Dir: 1} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Facing = 1
	if math.Signbit(s.Dir) {
		s.Facing = -1
	}
	if s.Gap > 0 {
		s.Gap -= float64(input % 2)
	}
	s.Dir = s.Gap / math.Abs(s.Gap) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "nansign", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
