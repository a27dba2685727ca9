// Package fused has a multiply-add that amd64-v3 fuses, as it does only if the factors are in registers.
package fused

import "github.com/samebits/samebits/sim"

type game struct{ x float64 }

//go:noinline
func move(x, speed, dt float64) float64 {
	return x + speed*dt // FAULT
}

func (g *game) Step(tick int, _ []sim.Input) { g.x = move(g.x, float64(tick%7)-2.9, 0.3) }

func (g *game) State(w *sim.Writer) { w.Float64("x", g.x) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "fused", Ticks: 100, New: func(uint64) sim.Simulation { return new(game) }}}
}
