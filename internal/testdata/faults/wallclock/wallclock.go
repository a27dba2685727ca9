// Package wallclock lets an AI search until a real-time budget runs out.
package wallclock

import (
	"time"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	Plan uint32
}

func New(seed uint64) *Game { return &Game{Plan: uint32(seed)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick%250 != 0 {
		return
	}
	for t0 := time.Now(); time.Since(t0) < time.Millisecond; { // FAULT
		s.Plan = s.Plan*69069 + input | 1
		s.Plan ^= s.Plan >> 13
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "wallclock", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
