// Package leaver: the second player's input is read without a look at its length.
package leaver

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ Score [2]int32 }

func (g *Game) Step(_ int, in []sim.Input) {
	if len(in[0]) > 0 {
		g.Score[0] += int32(in[0][0])
	}
	g.Score[1] += int32(in[1][0]) // FAULT
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "leaver", Ticks: 200, Seed: 1, Input: script.Input, Players: 2,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
