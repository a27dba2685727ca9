// Package shortundo: a save is a place in a log of the last twenty ticks, and rollbacks go deeper.
package shortundo

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick, Pos int32
	log       [20]int32 `samebits:"-"`
}

func (g *Game) Step(_ int, in []sim.Input) {
	g.log[g.Tick%20] = g.Pos
	g.Tick, g.Pos = g.Tick+1, g.Pos+int32(in[0][0])
}

func (g *Game) Save() any { return g.Tick }

func (g *Game) Load(saved any) {
	if tick := saved.(int32); tick != g.Tick {
		g.Tick, g.Pos = tick, g.log[tick%20] // FAULT
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "shortundo", Ticks: 200, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
