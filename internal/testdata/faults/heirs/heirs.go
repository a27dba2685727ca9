// Package heirs: what a leaver owned goes to whoever a map gives first.
package heirs

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ Gold [3]int32 }

func (g *Game) Step(_ int, in []sim.Input) {
	present := map[int]bool{}
	for player, input := range in {
		if len(input) > 0 {
			present[player], g.Gold[player] = true, g.Gold[player]+int32(input[0])
		}
	}
	for player, input := range in {
		if len(input) > 0 || g.Gold[player] == 0 {
			continue
		}
		for heir := range present { // FAULT
			g.Gold[heir], g.Gold[player] = g.Gold[heir]+g.Gold[player], 0
		}
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "heirs", Ticks: 200, Seed: 1, Input: script.Input, Players: 3,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
