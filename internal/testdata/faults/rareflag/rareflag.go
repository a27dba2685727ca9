// Package rareflag: a once-a-match flag, set by a rare pair of buttons, is not restored.
package rareflag

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Health   [2]int32
	Finisher [2]bool
}

func (g *Game) Step(tick int, in []sim.Input) {
	in = script.Idle(in, 2)
	for p := range in {
		g.Health[1-p] -= int32(in[p][0] % 3)
		if in[p][0] == 200 && in[p][1] < 4 && !g.Finisher[p] {
			g.Finisher[p] = true
			g.Health[1-p] -= 500
		}
	}
}

func (g *Game) Save() any { return g.Health } // FAULT

func (g *Game) Load(saved any) { g.Health = saved.([2]int32) }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "rareflag", Ticks: 600, Seed: 1, Players: 2,
		New: func(seed uint64) sim.Simulation { return &Game{} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
