// Package fmafuse integrates a position with a*b+c, which some targets fuse
// into one rounding. Two more fusable lines are harmless: their products are exact.
package fmafuse

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick        uint32
	Fuel, Score float64
	X, VX       float64
}

func New(seed uint64) *Game { return &Game{VX: float64(seed%5) + 1} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Fuel += float64(input%8) * 0.25
	s.Score += float64(input%16) * float64(s.Tick)
	if s.Tick > 120 && input%16 == 0 { // gusts make the speed inexact
		s.VX = float64(int32(input%2001)-1000) / 37
	}
	dt := 0.046875   // 3/64, so whole speeds give exact products
	s.X += s.VX * dt // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "fmafuse", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
