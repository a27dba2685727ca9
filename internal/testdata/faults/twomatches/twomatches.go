// Package twomatches: two matches in one server share a scratch array.
package twomatches

import (
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Pos  [256]int32
	Hits int64
}

var near [256]int32 // rewritten in full on each tick, to spare an allocation

func (g *Game) Step(tick int, in []sim.Input) {
	g.Pos[in[0][0]] += int32(in[0][1])
	for i, p := range g.Pos {
		near[i] = p / 16 // FAULT
	}
	for i := range near {
		for j := range i {
			if near[i] == near[j] {
				g.Hits++
			}
		}
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "twomatches", Ticks: 600, Seed: 1,
		New: func(seed uint64) sim.Simulation { return &Game{} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
