// Package fmainline has no line holding both a product and a sum: they only
// meet once the two helpers are inlined.
package fmainline

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Vec struct{ X, Y float64 }

func (v Vec) scale(k float64) Vec { return Vec{v.X * k, v.Y * k} }
func (v Vec) plus(o Vec) Vec      { return Vec{v.X + o.X, v.Y + o.Y} }

type Game struct {
	Tick     uint32
	Pos, Vel Vec
}

func New(seed uint64) *Game { return &Game{Pos: Vec{float64(seed % 3), 0}} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick > 150 {
		s.Vel = Vec{float64(int32(input%201) - 100), float64(int32(input>>8%201) - 100)}
	}
	s.Pos = s.Pos.plus(s.Vel.scale(1.0 / 60)) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "fmainline", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
