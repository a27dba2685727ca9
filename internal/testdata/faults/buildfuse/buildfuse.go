// Package buildfuse fuses in a release build, where a product is inlined into a sum, and not in a
// debug build, which inlines nothing. So one machine gives two results.
package buildfuse

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ X, V float64 }

func travel(v, dt float64) float64 { return v * dt }

func (g *Game) Step(_ int, inputs []sim.Input) {
	g.V += float64(int32(script.Word(inputs)%256)-128) / 977
	g.X += travel(g.V, 0.37) // FAULT
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "buildfuse", Ticks: 600, Seed: 1, Input: script.Input, PerFloatClass: true,
		New: func(uint64) sim.Simulation { return &Game{V: 0.3} },
	}}
}
